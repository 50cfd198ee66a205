"""Telling what the code computes instead, by matching its answers with variants of the task."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.leaves import are_all_alike, is_finite
from grader.feedback.evidence.study import LARGEST_STUDIED, Study
from grader.judge.trial import Reply
from grader.values.shown import shown

_FEWEST_MATCHES = 4
_LEAST_SHARE = 0.6  # Of the wrong answers. On the others, the variant must have no opinion.


@dataclass(frozen=True, eq=False)
class Variant:
    cause: Cause
    fits: Callable[[Reply], bool | None]  # None where the variant has no answer to the case.


def first_match(evidence: Evidence, make: Callable[[Study], Iterable[Variant]]) -> Cause | None:
    """Return the cause of the first variant that no reply contradicts, and enough bear out."""
    failing = [reply for reply in evidence.failing if reply.case.size <= LARGEST_STUDIED]
    answered = [reply for reply in failing if not reply.failure]
    enough = max(_FEWEST_MATCHES, _LEAST_SHARE * len(failing))
    if len(answered) < enough:
        return None
    replies = [reply for reply in evidence.replies if reply.case.size <= LARGEST_STUDIED]
    for variant in evidence.study.once(make):
        if not _is_promising(variant, answered):
            continue
        if any(_fits(variant, reply) is False for reply in replies):
            continue
        matches = [reply for reply in answered if _fits(variant, reply)]
        # Many unrelated slips end in one and the same answer, such as 0 or NaN.
        finite = [reply.value for reply in matches if is_finite(reply.value)]
        is_varied = len(set(map(shown, finite))) > 1 and not are_all_alike(finite)
        if is_varied and len(matches) >= enough:
            return replace(variant.cause, is_shown_by=partial(_fits, variant))
    return None


def _is_promising(variant: Variant, wrong: list[Reply]) -> bool:
    """Try a few replies, since a variant that has no opinion is never contradicted."""
    for reply in wrong[len(wrong) // 3 :: len(wrong) // 6 + 1]:
        if (fits := _fits(variant, reply)) is not None:
            return fits
    return False


def _fits(variant: Variant, reply: Reply) -> bool | None:
    return reply.once(_try, variant)


def _try(variant: Variant, reply: Reply) -> bool | None:
    try:
        return variant.fits(reply)
    except Exception:  # A variant need not cope with every input, or with every answer.
        return False
