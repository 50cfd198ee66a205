"""Doubts about an answer that loses points, and may be as right as the reference's."""

from collections.abc import Callable
from dataclasses import replace

from grader.course.cases.case import UNCHANGED
from grader.course.cases.forms import is_right_in_form, renumbered, reshaped, resigned
from grader.course.cases.other_ties import hangs_on_a_tie
from grader.course.cases.tolerance import differs_only_near_zero, is_as_near_as_float32
from grader.course.cues import Cue, says
from grader.course.intent.arbitrary import leaves_the_signs, rests_on_its_draws, stops_when_close
from grader.course.intent.details import leaves_a_scratch_argument
from grader.course.intent.orders import leaves_a_lists_order, leaves_the_order, tied_in_inputs
from grader.judge.doubts.common import TINY_FLAG, first_of, hangs_on_tiny_sizes
from grader.judge.trial import Reply, Trial
from grader.values.patterns import AnyOrder
from grader.values.plain import plain

NOISE_FLAG = (
    "Points were lost to answers that are very close, where the arithmetic may magnify rounding "
    "errors. To settle this for the class, give the exercise an rtol and an atol."
)
READ_KEYS_FLAG = (
    "Points may have been lost only because reading a defaultdict adds keys to it. If its keys "
    "matter, pass a plain dict."
)
ROW_ORDER_FLAG = (
    "Points were lost only to the order of rows, which the reference may have left to chance. To "
    "settle this for the class, give the exercise order_matters=True, or any_row_order=True."
)
LIST_ORDER_FLAG = (
    "Points were lost only to the order of a list, which the docstring leaves open. To settle "
    "this for the class, expect an AnyOrder, or give the exercise order_matters=True."
)
STOPPING_FLAG = (
    "Points were lost to answers that are close, where the reference itself stops once it is close "
    "enough. To settle this for the class, give the exercise an rtol and an atol."
)
SHAPE_FLAG = (
    "Points were lost only to an axis of length one, as in (n, 1) for (n,) or [x] for x. To "
    "settle this for the class, state the shape in the reference's docstring, or use `accepts`."
)
ROW_NUMBERS_FLAG = (
    "Points were lost only to whether the rows are numbered afresh. To settle this for the class, "
    "speak of the index in the reference's docstring, or use `accepts`."
)
SIGN_FLAG = (
    "Points were lost only to the sign of whole vectors, which a decomposition leaves open. To "
    "settle this for the class, use `accepts`, or fix the sign in the reference and its docstring."
)
TIE_FLAG = (
    "Points were lost on inputs with ties, and only the reference's way to break them is accepted. "
    "To settle this for the class, use `expects`, or give the exercise order_matters=True."
)
CHANCE_FLAG = (
    "Points were lost where only the reference's own random draws are accepted. To settle this for "
    "the class, use `accepts`, or give the exercise order_matters=True."
)
FLOAT32_FLAG = (
    "Points were lost to answers that are as close as float32 or a small epsilon would leave them. "
    "To settle this for the class, give the exercise an rtol: 1e-4 accepts most, and 1e-6 does not."
)
SCRATCH_FLAG = (
    "Points were lost only to an argument that the reference changes, and its docstring does not "
    "name. To settle this for the class, name it there, or have the reference work on a copy."
)
_MOST = 0.75
_CLOSE = 0.02
_UNSEEN_NOISE = 100  # A few runs of the reference can miss noise that is this many times larger.


def doubt_about_a_loss(trial: Trial) -> list[str]:
    """Return the flag for the first doubt that holds, if any does."""
    has_answered = not any(reply.failure for reply in trial.wrong)
    return first_of(_ABOUT_A_LOSS, trial) if has_answered else []


def _is_near_unsteady_answers(trial: Trial) -> bool:
    if not all(reply.case.is_near(reply.value) for reply in trial.wrong):
        return False
    if not (noisy := [each.widest_tolerance for each in trial.cases if each.is_noisy]):
        return False
    rtol, atol = max(each.rtol for each in noisy), max(each.atol for each in noisy)
    wider = replace(noisy[0], rtol=_UNSEEN_NOISE * rtol, atol=_UNSEEN_NOISE * atol)
    return not any(each.case.compare(each.value, each.case.expected, wider) for each in trial.wrong)


def _fails_on_ties(trial: Trial) -> bool:
    """Most will do, since reordering the rows does not bring out every tie."""
    exercise = trial.cases[0].exercise
    if exercise.order_matters or says(exercise, Cue.TIES):
        return False
    if any(reply.difference is UNCHANGED for reply in trial.wrong):
        return False
    if all(hangs_on_a_tie(reply.case) for reply in trial.wrong):
        return True
    tied = tied_in_inputs(tuple(trial.cases))
    is_tied = [reply.case in tied for reply in trial.wrong]
    return sum(is_tied) > _MOST * len(is_tied)


def _fails_by_chance(trial: Trial) -> bool:
    is_told = trial.cases[0].exercise.order_matters
    return not is_told and all(reply.once(_rests_on_chance) for reply in trial.wrong)


def _rests_on_chance(reply: Reply) -> bool:
    is_of_its_type = reply.difference is not None and reply.difference.kind != "type"
    return is_of_its_type and rests_on_its_draws(reply.case)


def _always(explains: Callable[[Reply], bool], *kinds: str) -> Callable[[Trial], bool]:
    """Return a test that each wrong reply differs in one of these ways, and is explained."""
    return lambda trial: all(
        reply.difference and reply.difference.kind in kinds and reply.once(explains)
        for reply in trial.wrong
    )


def _is_off_beside_zero(reply: Reply) -> bool:
    return differs_only_near_zero(reply.case, reply.value)


def _may_be_float32(reply: Reply) -> bool:
    return is_as_near_as_float32(reply.case, reply.value)


def _is_only_in_another_order(reply: Reply) -> bool:
    case = reply.case
    if not leaves_the_order(case):
        return False
    freed = replace(case.tolerance, any_row_order=True)
    return case.compare(reply.value, case.expected, freed) is None


def _is_only_a_reordered_list(reply: Reply) -> bool:
    case = reply.case
    if not leaves_a_lists_order(case):
        return False
    own, right = plain(reply.value), plain(case.expected)  # So that no dtype plays a part.
    return case.compare(own, right) is not None and case.compare(own, AnyOrder(right)) is None


def _may_have_stopped_elsewhere(reply: Reply) -> bool:
    case = reply.case
    if not stops_when_close(case.exercise):
        return False
    near = replace(case.tolerance, rtol=_CLOSE, atol=_CLOSE * max(case.largest_answer, _CLOSE))
    return case.compare(reply.value, case.expected, near) is None


def _may_be_read_keys(reply: Reply) -> bool:
    # In a single call, the keys that the student's reading adds have been left out already.
    is_extra = reply.difference is not None and reply.difference.kind == "shape"
    return reply.case.has_defaultdict() and (reply.case.is_script or not is_extra)


def _has_a_scratch_argument(reply: Reply) -> bool:
    return leaves_a_scratch_argument(reply.case, reply.value)


def _has_an_unstated_shape(reply: Reply) -> bool:
    return is_right_in_form(reply.case, reply.value, Cue.SHAPE, reshaped)


def _has_an_unstated_index(reply: Reply) -> bool:
    return is_right_in_form(reply.case, reply.value, Cue.INDEX, renumbered)


def _has_an_unstated_sign(reply: Reply) -> bool:
    case = reply.case
    return leaves_the_signs(case.exercise) and is_right_in_form(
        case, reply.value, Cue.SIGN, resigned
    )


_ABOUT_A_LOSS = [
    (hangs_on_tiny_sizes, TINY_FLAG),
    (_always(_is_off_beside_zero, "value"), NOISE_FLAG),
    (_is_near_unsteady_answers, NOISE_FLAG),
    (_always(_may_be_read_keys, "missing", "shape"), READ_KEYS_FLAG),
    (_always(_has_a_scratch_argument, "value"), SCRATCH_FLAG),
    (_always(_is_only_in_another_order, "value"), ROW_ORDER_FLAG),
    (_always(_has_an_unstated_shape, "type", "shape"), SHAPE_FLAG),
    (_always(_has_an_unstated_index, "shape"), ROW_NUMBERS_FLAG),
    (_always(_has_an_unstated_sign, "value"), SIGN_FLAG),
    (_always(_may_be_float32, "value"), FLOAT32_FLAG),
    (_always(_may_have_stopped_elsewhere, "value"), STOPPING_FLAG),
    (_fails_by_chance, CHANCE_FLAG),
    (_fails_on_ties, TIE_FLAG),
    (_always(_is_only_a_reordered_list, "value", "shape", "type"), LIST_ORDER_FLAG),
]
