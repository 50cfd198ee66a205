"""Flagging a verdict that the comparison had to guess at, since right and wrong code look alike."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.course.cases.case import UNCHANGED
from grader.course.cases.forms import is_right_in_form, renumbered, reshaped, resigned
from grader.course.cases.intent import (
    changes_only_the_form,
    has_other_column_order,
    is_left_in_its_form,
    lacks_a_gradient,
    lacks_a_name,
    lacks_new_labels,
    leaves_a_lists_order,
    leaves_a_scratch_argument,
    leaves_the_order,
    leaves_the_signs,
    missed_dtype,
    rests_on_its_draws,
    sorts_a_dict,
    stops_when_close,
    tied_in_inputs,
)
from grader.course.cases.other_ties import hangs_on_a_tie
from grader.course.cases.tolerance import (
    differs_only_near_zero,
    hides_beside_large_entries,
    is_as_near_as_float32,
    is_in_doubt,
    is_off_by_whole_units,
)
from grader.course.cues import Cue, says
from grader.judge.trial import Reply, Trial
from grader.values.compare import compare
from grader.values.patterns import AnyOrder
from grader.values.plain import plain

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
LABELS_FLAG = (
    "This answer passes with no labels, though the reference makes an index or names its columns."
)
COLUMN_ORDER_FLAG = (
    "The docstring speaks of the order of the columns, and this answer passes with another. To "
    "settle this for the class, check `list(result.columns)` in a Script, or reword the docstring."
)
HUGE_FLAG = (
    "Some huge answers pass though they are off by whole units. To settle this for the class, "
    "give the exercise an rtol: 1e-6 accepts them, and 1e-12 does not."
)
SCALES_FLAG = (
    "Some small entries are far off, and pass only beside much larger ones. To settle this for the "
    "class, give the exercise an atol."
)
DTYPE_FLAG = (
    "The reference sets a dtype, and this answer passes with another. To settle this for the "
    "class, give the exercise dtypes=True if they count, or dtypes=False."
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
NAME_FLAG = (
    "The docstring may ask for a Series' name, and this answer passes with another. To settle this "
    "for the class, check `result.name` in a Script, or reword the docstring."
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
IN_PLACE_FLAG = (
    "The result is right, but an argument is not changed as the reference changes it. To settle "
    "this for the class, check the argument in a Script too, or have the reference work on a copy."
)
SCRATCH_FLAG = (
    "Points were lost only to an argument that the reference changes, and its docstring does not "
    "name. To settle this for the class, name it there, or have the reference work on a copy."
)
FORM_FLAG = (
    "The reference changes only the type or the order of its argument, and this answer passes "
    "without that. To settle this for the class, check its `type` or its `list` in a Script."
)
GRADIENT_FLAG = (
    "This answer passes, but no gradient can flow back through it. To settle this for the class, "
    "check the gradient in a Script, or draw inputs that need none."
)
_Doubts = Sequence[tuple[Callable[..., object], str]]  # Each with its flag.
_MOST = 0.75
_CLOSE = 0.02
_UNSEEN_NOISE = 100  # A few runs of the reference can miss noise that is this many times larger.


def doubt_about(trial: Trial) -> list[str]:
    """Return the flag for the first doubt that holds, if any does."""
    if any(reply.failure for reply in trial.wrong):
        return []
    if trial.wrong:
        return _first_of(_ABOUT_A_LOSS, trial)
    about_each = (reply.once(_doubt_about_one) for reply in trial.replies)
    found = _first_of(_ABOUT_A_PASS, trial) or next(filter(None, about_each), [])
    return found or _first_of([(_does_nothing, FORM_FLAG)], trial)


def _doubt_about_one(reply: Reply) -> list[str]:
    return _first_of(_ABOUT_A_RIGHT_ANSWER, reply.case, reply.value)


def _first_of(doubts: _Doubts, *about: object) -> list[str]:
    for holds, flag in doubts:
        with suppress(Exception):  # An answer too strange to look at again raises no doubt.
            if holds(*about):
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


def _does_nothing(trial: Trial) -> bool:
    is_trivial = changes_only_the_form(tuple(trial.cases))
    return is_trivial and any(is_left_in_its_form(each.case, each.value) for each in trial.replies)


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
    return case.compare(reply.value, AnyOrder(plain(case.expected))) is None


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


_ABOUT_A_PASS = [
    (_hangs_on_tiny_sizes, TINY_FLAG),
    (_is_an_unsorted_dict, DICT_ORDER_FLAG),
]
_ABOUT_A_RIGHT_ANSWER: _Doubts = [
    (missed_dtype, DTYPE_FLAG),
    (lacks_new_labels, LABELS_FLAG),
    (lacks_a_name, NAME_FLAG),
    (has_other_column_order, COLUMN_ORDER_FLAG),
    (is_off_by_whole_units, HUGE_FLAG),
    (hides_beside_large_entries, SCALES_FLAG),
    (lacks_a_gradient, GRADIENT_FLAG),
]
_ABOUT_A_LOSS = [
    (_hangs_on_tiny_sizes, TINY_FLAG),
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
