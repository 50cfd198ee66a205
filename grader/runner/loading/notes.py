"""Putting the notes of a load into words for the student."""

from collections.abc import Callable

from grader.runner.failure import CRASH, NO_TIME_LEFT, OVER_LIMIT, TIMEOUT, Failure
from grader.runner.protocol import (
    Note,
    NotRun,
    PassedOver,
    Redefined,
    Redirected,
    Restored,
    SkippedStatement,
    Supplied,
)
from grader.sentences import first_few, first_line

_MOST_SHOWN = 25
_MOST_NAMED = 6
_REASONS = {
    TIMEOUT: "it was still running at the time limit",
    NO_TIME_LEFT: "earlier statements kept stalling, so only definitions were run",
    "MemoryError": "it ran out of memory",
    "SystemExit": "it tried to exit",
}


def worded(notes: list[Note], cost: Callable[[Note], str] = lambda _: "") -> list[str]:
    """Return a sentence for each of the first few. A runner can send any number, of any length."""
    supplied = [f"`{note.name[:60]}`" for note in notes if isinstance(note, Supplied)]
    sentences = list(
        dict.fromkeys(f"{_sentence(note, supplied)[:700]} {cost(note)}".strip() for note in notes)
    )
    if (more := len(sentences) - _MOST_SHOWN) > 1:
        return [*sentences[:_MOST_SHOWN], f"There were {more} more like these."]
    return sentences


def why_skipped(reason: Failure) -> str:
    message = first_line(reason.message).rstrip(".?")[:200]
    if reason.kind in (CRASH, OVER_LIMIT):
        return message
    return _REASONS.get(reason.kind) or (f"{reason.kind}: {message}" if message else reason.kind)


def _sentence(note: Note, supplied: list[str]) -> str:
    match note:
        case SkippedStatement(place, source, reason):
            line = f" The line is `{source}`." if source and "`" not in source else ""
            return f"Skipped {place}: {why_skipped(reason)}.{line}"
        case Redirected(place, path, file):
            return f"At {place}, `{path}` is not here, so `{file}` was opened."
        case NotRun(place, command):
            return f"At {place}, `{command}` was not run."
        case PassedOver(place, name, graded):
            return f"`{name}` is also set at {place}; the one at {graded} was graded."
        case Redefined(place, name):
            return (
                f"At {place}, `{name}` is set again. As in Python, the functions above it use this "
                "last one too."
            )
        case Supplied():  # All are named in one sentence.
            was, it = ("were", "them") if supplied[1:] else ("was", "it")
            return (
                f"{first_few(supplied, _MOST_NAMED)} {was} given to you, but your code lacks {it}. "
                f"Grading put {it} back. Do so too, since the calls in this report may need {it}."
            )
        case Restored(place, name):
            return (
                f"At {place}, `{name}` is reused for something else. Your functions were graded "
                "with what it was before."
            )
