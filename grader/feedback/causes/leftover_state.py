"""Recognising code that fails only because of what earlier calls left behind."""

from dataclasses import replace

from grader.course.cases.case import Case
from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.evidence import Evidence

_TRIED_ALONE = 3  # Each costs a new runner.

_REMEMBERS = Cause(
    "remembers_earlier_calls",
    "This call is right by itself, but wrong after others: your code carries something over. "
    "Look for a global, a class attribute or a default argument that it changes.",
)
_SHARES_STATE = Cause(
    "objects_share_state",
    "What one of your objects stores reaches the next one too. A list or dict that is "
    "made in the class body, as a default argument or as a global is one and the same for all.",
)


def leftover_state(evidence: Evidence) -> Cause | None:
    """Return the cause, with a reply that shows it: one that fails when pasted, if any does."""
    search, pool, wrong = evidence.search, evidence.unscored, evidence.failing
    suspect = min(wrong, key=lambda reply: _makes_several(reply.case), default=None)
    if suspect is None or not search.afresh([suspect.case]).passed:
        return None
    # Random code may have passed by luck, but would then fail other cases on a second run.
    again = search.afresh([reply.case for reply in pool]).replies
    if [reply.is_right for reply in again] != [reply.is_right for reply in pool]:
        return None
    for case in [reply.case for reply in pool if _makes_several(reply.case)][:_TRIED_ALONE]:
        if failed := search.afresh([case]).wrong:
            return replace(_SHARES_STATE, example=failed[0])
    return replace(_REMEMBERS, example=suspect)


def _makes_several(case: Case) -> bool:
    """Say whether the case makes more than one object of the student's class."""
    made = sum(step.calls_the_exercise for step in case.script.steps)
    return isinstance(case.exercise.reference, type) and made > 1
