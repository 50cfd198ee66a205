"""Whether an attempt has a score, or needs a person to look at it."""

from collections.abc import Container

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.records.grade import ItemScore, State
from grader.records.result import Outcome

STILL_TO_GRADE = "fault", "ungraded", "stale"  # The next run tries these again.


def flags_of(attempt: Attempt, dropped: Container[str] = ()) -> list[str]:
    """Return what the grader noticed, which a TA may clear."""
    flags = [*attempt.flags]
    if attempt.unreadable:
        flags.insert(0, attempt.unreadable)
    if attempt.brief and attempt.current:
        flags += attempt.brief.flags
        counted = (each for each in attempt.brief.outcomes if each.name not in dropped)
        flags += [flag for outcome in counted for flag in _named_flags(outcome)]
    return list(dict.fromkeys(flags))


def _named_flags(outcome: Outcome) -> list[str]:
    return [f"{outcome.name}: {flag}" for flag in outcome.flags]


def with_flag(scored: ItemScore, reasons: list[str]) -> ItemScore:
    """Flag an unmarked item if one of the grade's reasons for review is about it."""
    is_open = not scored.marked and any(flag in reasons for flag in _named_flags(scored.outcome))
    return replace(scored, flagged=True) if is_open else scored


def state_of(attempt: Attempt | None) -> tuple[State, str]:
    """Return the state, and why there is no score in it."""
    if attempt is None:
        return "absent", "Nothing was submitted."
    if attempt.unreadable:
        return "unreadable", attempt.unreadable
    if attempt.brief is None:
        return "ungraded", "Not graded yet. Run `grader grade` again."
    if attempt.brief.fault:
        return "fault", attempt.brief.fault
    if not attempt.current:
        return "stale", "The assignment or the grader has changed. Run `grader grade` again."
    return "graded", ""
