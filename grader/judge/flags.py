"""Asking for a review where points were lost to our walls, limits or codec."""

from collections.abc import Iterable

from grader.runner.failure import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE, Failure, Obstacle

NOTHING_CHECKED_FLAG = (
    "The reference returns nothing and changes no argument, so any code that raises no error "
    "passes. What it prints or draws is not compared."
)
_MOST_FLAGS = 3
_BY_KIND = {
    TIMEOUT: "Points were lost to the time limit.",
    OVER_LIMIT: "Points were lost to the limit on files or threads.",
    CRASH: "Points were lost because the Python process ended.",
    UNSENDABLE: "Points were lost to an answer that could not be sent to the judge.",
    "MemoryError": "Points were lost to the memory limit.",
}
_BY_OBSTACLE = {
    "library": "Points were lost to `{}`, which is not installed or was not sent",
    "import": "Points were lost to an import that fails here: {}",
    "file": "Points were lost to a file that is not here: {}",
    "encoding": "Points were lost to text that is not {}, which Windows may have read",
    "syntax": "Points were lost to a syntax error that may be none in Python {} or later",
    "refusal": "Points were lost to something that the sandbox refuses: {}",
    "limit": "Points were lost to the {} limit",
    "stand-in": "Points may have been lost because `{}` of Jupyter or Colab is only imitated here",
    "namesake": "Points may have been lost because several files are named `{}`",
    "name clash": "Points may have been lost because `{}`, which it uses, is set again later",
    "other version": "Points were lost, but an earlier cell has another version of `{}`",
    "set again": "Points may have been lost because `{}` is set a second time",
    "margin": "Points may have been lost because the method `{}` is outside its class",
    "weights": "Points may have been lost because parameters have other names than {}",
    "order": "Points may have been lost to the order in which `{}` makes its layers",
    "network": "It is right with the reference's `{}`. The student's may only start from other "
    "weights, or have a bug that shows in training",
    "passed helper": "It is right with the reference's `{}`. The student's may have a bug that the "
    "cases of that exercise miss",
    "helper": "A bug in `{}` may be charged twice: the reference could not take its place",
}


def review_flags(
    failures: Iterable[Failure | None], obstacles: Iterable[Obstacle] = ()
) -> list[str]:
    """Return why a person should look, where a loss of points may be our doing."""
    known = [failure for failure in failures if failure and not failure.endless]
    flags = {_BY_KIND[each.kind] for each in known if each.kind in _BY_KIND and not each.obstacle}
    flags.update(map(_flag, {*obstacles, *(each.obstacle for each in known if each.obstacle)}))
    return sorted(flags)[:_MOST_FLAGS]


def opaque_flag(kind: str) -> str:
    return f"Points were lost to a value of type `{kind}`, which the grader cannot compare."


def _flag(obstacle: Obstacle) -> str:
    place = f" (at {obstacle.place[:200]})" if obstacle.place else ""
    return f"{_BY_OBSTACLE[obstacle.kind].format(obstacle.subject[:100])}{place}."
