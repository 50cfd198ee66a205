"""Asking for a review where points were lost to our walls, limits or codec."""

from collections.abc import Iterable

from grader.runner.protocol import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE, Failure

_MOST_FLAGS = 3
_BY_KIND = {
    TIMEOUT: "Points were lost to the time limit.",
    OVER_LIMIT: "Points were lost to the limit on files or threads.",
    CRASH: "Points were lost because the Python process ended.",
    UNSENDABLE: "Points were lost to an answer that could not be sent to the judge.",
    "MemoryError": "Points were lost to the memory limit.",
    "ImportError": "Points were lost to an import that fails here.",
    "PermissionError": "Points were lost to something that the sandbox refuses.",
}


def review_flags(failures: Iterable[Failure | None]) -> list[str]:
    """Return why a person should look, where a failure may be our doing."""
    flags = {flag for failure in failures if failure and (flag := _flag(failure))}
    return sorted(flags)[:_MOST_FLAGS]


def opaque_flag(kind: str) -> str:
    return f"Points were lost to a `{kind}`, which the grader cannot compare."


def _flag(failure: Failure) -> str | None:
    if failure.library:
        return (
            f"Points were lost to `{failure.library[:60]}`, which is not installed or was not sent."
        )
    if failure.kind == "OSError" and "No space left" in failure.message:
        return "Points were lost while the disk was full."
    return _BY_KIND.get(failure.kind)
