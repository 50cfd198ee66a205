"""Flagging a verdict that the comparison had to guess at, since right and wrong code look alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from grader.course.cases.order import sorts_a_dict
from grader.course.cases.tolerance import differs_only_near_zero, is_in_doubt
from grader.judge.trial import Reply, Trial
from grader.values.compare import compare
from grader.values.plain import comparable, is_number, plain

TINY_FLAG = (
    "Some tiny answers are of the wrong size, but as near to 0 as rounding may bring them. To "
    "settle this for the class, give the exercise atol=0 if their size matters, or an atol such as "
    "1e-6 if it does not."
)
NOISE_FLAG = (
    "Points were lost to answers that are very close, where the arithmetic may magnify rounding "
    "errors. To settle this for the class, give the exercise an rtol and an atol."
)
READ_KEYS_FLAG = (
    "Points may have been lost only because reading a defaultdict adds keys to it. If its keys "
    "matter, pass a plain dict."
)
DICT_ORDER_FLAG = (
    "The reference sorts its dict, and this one passes in another order. To settle this for the "
    "class, check the order with `accepts`, or give the exercise any_row_order=True."
)
WRAPPED_FLAG = "Points were lost only because the right number comes in an array of one entry."
_UNSEEN_NOISE = 100  # A few runs of the reference can miss noise that is this many times larger.


def doubt_about(trial: Trial) -> list[str]:
    """Return the flag for the first doubt that holds, if any does."""
    if any(reply.failure for reply in trial.wrong):
        return []
    for holds, flag in _ABOUT_A_LOSS if trial.wrong else _ABOUT_A_PASS:
        with suppress(Exception):  # An answer too strange to look at again is plainly wrong.
            if holds(trial):
                return [flag]
    return []


def _hangs_on_tiny_sizes(trial: Trial) -> bool:
    if not trial.cases[0].tiny_size:
        return False
    in_doubt = [reply for reply in trial.replies if reply.once(_is_tiny_and_off)]
    return bool(in_doubt) and all(reply in in_doubt for reply in trial.wrong)


def _is_tiny_and_off(reply: Reply) -> bool:
    return is_in_doubt(reply.case, reply.value)


def _is_an_unsorted_dict(trial: Trial) -> bool:
    return sorts_a_dict(trial.cases) and any(each.once(_has_other_order) for each in trial.replies)


def _has_other_order(reply: Reply) -> bool:
    right = reply.case.reference_answer
    return isinstance(right, dict) and compare(list(plain(reply.value)), list(right)) is not None


def _is_near_unsteady_answers(trial: Trial) -> bool:
    if not all(reply.case.is_near(reply.value) for reply in trial.wrong):
        return False
    if not (noisy := [each.widest_tolerance for each in trial.cases if each.is_noisy]):
        return False
    rtol, atol = max(each.rtol for each in noisy), max(each.atol for each in noisy)
    wider = replace(noisy[0], rtol=_UNSEEN_NOISE * rtol, atol=_UNSEEN_NOISE * atol)
    return not any(each.case.compare(each.value, each.case.expected, wider) for each in trial.wrong)


def _always(explains: Callable[[Reply], bool], *kinds: str) -> Callable[[Trial], bool]:
    """Return a test that each wrong reply differs in one of these ways, and is explained."""
    return lambda trial: all(
        reply.difference and reply.difference.kind in kinds and reply.once(explains)
        for reply in trial.wrong
    )


def _is_off_beside_zero(reply: Reply) -> bool:
    return differs_only_near_zero(reply.case, reply.value)


def _may_be_read_keys(reply: Reply) -> bool:
    # In a single call, the keys that the student's reading adds have been left out already.
    is_extra = reply.difference is not None and reply.difference.kind == "shape"
    return reply.case.has_defaultdict() and (reply.case.is_script or not is_extra)


def _is_only_wrapped(reply: Reply) -> bool:
    return reply.case.difference(_unwrapped(reply.value, reply.case.reference_answer)) is None


def _unwrapped(answer: Any, right: Any) -> Any:
    """Return the answer with a number in place of each array of one, where a number is right."""
    answer = comparable(answer)
    if isinstance(answer, list | tuple) and isinstance(right, list | tuple):
        return list(map(_unwrapped, answer, right)) if len(answer) == len(right) else answer
    is_wrapped = isinstance(answer, np.ndarray) and answer.size == 1
    return answer.item() if is_wrapped and is_number(comparable(right)) else answer


_ABOUT_A_PASS = [(_hangs_on_tiny_sizes, TINY_FLAG), (_is_an_unsorted_dict, DICT_ORDER_FLAG)]
_ABOUT_A_LOSS = [
    (_hangs_on_tiny_sizes, TINY_FLAG),
    (_always(_is_off_beside_zero, "value"), NOISE_FLAG),
    (_is_near_unsteady_answers, NOISE_FLAG),
    (_always(_may_be_read_keys, "missing", "shape"), READ_KEYS_FLAG),
    (_always(_is_only_wrapped, "type"), WRAPPED_FLAG),
]
