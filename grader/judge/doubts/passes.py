"""Doubts about an answer that passes, and may lack something that the reference means."""

from grader.course.cases.tolerance import hides_beside_large_entries, is_off_by_whole_units
from grader.course.intent.details import (
    changes_only_the_form,
    has_other_column_order,
    is_left_in_its_form,
    is_no_plain_number,
    lacks_a_gradient,
    lacks_a_name,
    lacks_new_labels,
    missed_dtype,
)
from grader.course.intent.orders import sorts_a_dict
from grader.judge.doubts.common import TINY_FLAG, Doubts, first_of, hangs_on_tiny_sizes
from grader.judge.trial import Reply, Trial
from grader.values.compare import compare
from grader.values.plain import plain

DICT_ORDER_FLAG = (
    "The reference sorts its dict, and this one passes in another order. To settle this for the "
    "class, check the order with `accepts`, or give the exercise any_row_order=True."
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
NAME_FLAG = (
    "The docstring may ask for a Series' name, and this answer passes with another. To settle this "
    "for the class, check `result.name` in a Script, or reword the docstring."
)
PLAIN_NUMBER_FLAG = (
    "The docstring asks for a Python number, and this answer passes as a tensor or an array. To "
    "settle this for the class, check its `type` in a Script, or reword the docstring."
)
IN_PLACE_FLAG = (
    "The result is right, but an argument is not changed as the reference changes it. To settle "
    "this for the class, check the argument in a Script too, or have the reference work on a copy."
)
FORM_FLAG = (
    "The reference changes only the type or the order of its argument, and this answer passes "
    "without that. To settle this for the class, check its `type` or its `list` in a Script."
)
GRADIENT_FLAG = (
    "This answer passes, but no gradient can flow back through it. To settle this for the class, "
    "check the gradient in a Script, or draw inputs that need none."
)


def doubt_about_a_pass(trial: Trial) -> list[str]:
    """Return the flag for the first doubt that holds, if any does."""
    about_each = (reply.once(_doubt_about_one) for reply in trial.replies)
    found = first_of(_ABOUT_A_PASS, trial) or next(filter(None, about_each), [])
    return found or first_of([(_does_nothing, FORM_FLAG)], trial)


def _doubt_about_one(reply: Reply) -> list[str]:
    return first_of(_ABOUT_A_RIGHT_ANSWER, reply.case, reply.value)


def _is_an_unsorted_dict(trial: Trial) -> bool:
    return sorts_a_dict(trial.cases) and any(each.once(_has_other_order) for each in trial.replies)


def _does_nothing(trial: Trial) -> bool:
    is_trivial = changes_only_the_form(tuple(trial.cases))
    return is_trivial and any(is_left_in_its_form(each.case, each.value) for each in trial.replies)


def _has_other_order(reply: Reply) -> bool:
    right = reply.case.reference_answer
    return isinstance(right, dict) and compare(list(plain(reply.value)), list(right)) is not None


_ABOUT_A_PASS = [
    (hangs_on_tiny_sizes, TINY_FLAG),
    (_is_an_unsorted_dict, DICT_ORDER_FLAG),
]
_ABOUT_A_RIGHT_ANSWER: Doubts = [
    (missed_dtype, DTYPE_FLAG),
    (lacks_new_labels, LABELS_FLAG),
    (lacks_a_name, NAME_FLAG),
    (is_no_plain_number, PLAIN_NUMBER_FLAG),
    (has_other_column_order, COLUMN_ORDER_FLAG),
    (is_off_by_whole_units, HUGE_FLAG),
    (hides_beside_large_entries, SCALES_FLAG),
    (lacks_a_gradient, GRADIENT_FLAG),
]
