"""Making a large counterexample smaller, while it stays a valid input and fails in the same way."""

from collections.abc import Callable, Iterator

from grader.course.cases.case import Case
from grader.course.cases.drawing import changed_case
from grader.errors import GraderError
from grader.feedback.evidence.arguments import Axis
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.leaves import is_finite
from grader.feedback.evidence.study import Study
from grader.judge.trial import Reply

_SMALL_ENOUGH = 6
_SHORTEST = 3  # Many tasks need a few items, and only the generators know how few.
_ROUNDS = 16


def shrunk(evidence: Evidence, reply: Reply, is_alike: Callable[[Reply], bool]) -> Reply:
    """Drop rows, columns or items for as long as the student's reply `is_alike`."""
    study = evidence.study
    if reply.case.is_script or (reply.failure and not reply.failure.builtin):
        return reply
    axes = [a for a in study.axes if a.length(reply.case.script.inputs) > _SMALL_ENOUGH]
    for axis in axes:
        for _ in range(_ROUNDS):
            replies = evidence.search.own(study.once(_smaller, reply.case, axis))
            kept = (r for r in replies if _kind(r) == _kind(reply) and is_alike(r))
            if (smaller := next(kept, None)) is None:
                break
            reply = smaller
    return reply


def _kind(reply: Reply) -> object:
    return reply.failure.kind if reply.failure else reply.difference and reply.difference.kind


def _smaller(study: Study, case: Case, axis: Axis) -> Iterator[Case]:
    """Yield the case without a half, and then without a quarter, of its positions."""
    args = case.script.inputs
    length = axis.length(args)
    for gap in dict.fromkeys([length // 2, max(length // 4, 1)]):
        for start in range(0, length, gap) if length - gap >= _SHORTEST else ():
            kept = [*range(start), *range(start + gap, length)]
            smaller = study.changed(case, axis.take(args, kept), any_size=True)
            if smaller is None or study.is_secret(smaller):
                continue
            if _is_as_clear(study, smaller, case, axis):
                yield smaller


def _is_as_clear(study: Study, smaller: Case, case: Case, axis: Axis) -> bool:
    """Fewer rows can make a tie or a 0 / 0, which the generators may have been avoiding."""
    if not is_finite(smaller.reference_answer):
        return False
    return _ignores_order(study, smaller, axis) or not _ignores_order(study, case, axis)


def _ignores_order(study: Study, case: Case, axis: Axis) -> bool:
    args = case.script.inputs
    backwards = changed_case(case, axis.take(args, range(axis.length(args))[::-1]))
    if study.metered.runs_too_long(backwards):
        return False
    try:
        return case.difference(backwards.reference_answer) is None
    except GraderError:  # The reference needs them in order.
        return False
