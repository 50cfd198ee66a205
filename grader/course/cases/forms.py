"""Putting an answer into the reference's form, to tell whether only its form is wrong."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.course.cases.case import Case
from grader.course.cues import Cue, says
from grader.values.adapter import LabelledRows
from grader.values.plain import comparable, items_of

Reform = Callable[[Any, Any], Any]  # From an array or table, and the right one.


def is_right_in_form(case: Case, answer: Any, topic: Cue, reform: Reform) -> bool:
    """Say whether it is right once reformed, and the docstring is silent on that `topic`."""
    if says(case.exercise, topic):
        return False
    return case.difference(_each_part(answer, case.reference_answer, reform)) is None


def reshaped(answer: Any, right: Any) -> Any:
    """Give it the right shape, where the two differ only in axes of length one."""
    if isinstance(answer, LabelledRows) and isinstance(right, LabelledRows):
        is_one_column = len(answer.columns) == len(right.columns) == 1
        is_other_kind = (answer.names is None) != (right.names is None)
        return replace(answer, names=right.names) if is_one_column and is_other_kind else answer
    if isinstance(answer, np.ndarray) or isinstance(right, np.ndarray):
        given, wanted = np.asarray(items_of(answer)), np.asarray(items_of(right))
        if given.squeeze().shape == wanted.squeeze().shape:
            return given.reshape(wanted.shape)
    return answer


def renumbered(answer: Any, right: Any) -> Any:
    """Give it the right index, where one of the two has been reset and the other has not."""
    if not (isinstance(answer, LabelledRows) and isinstance(right, LabelledRows)):
        return answer
    are_numbers = all(type(label) is int for label in (*answer.labels, *right.labels))
    is_reset = are_numbers and answer.is_numbered != right.is_numbered
    is_as_long = len(answer.labels) == len(right.labels)
    return replace(answer, labels=right.labels) if is_reset and is_as_long else answer


def resigned(answer: Any, right: Any) -> Any:
    """Negate the columns, or else the rows, that point the other way than the right ones."""
    given, wanted = np.asarray(items_of(answer)), np.asarray(items_of(right))
    if given.shape != wanted.shape or not given.ndim:
        return answer
    turned = (given * np.sign((given * wanted).sum(axis, keepdims=True)) for axis in (0, -1))
    return min(given, *turned, key=lambda each: abs(each - wanted).sum())


def _each_part(answer: Any, right: Any, reform: Reform) -> Any:
    answer, right = comparable(answer), comparable(right)
    if isinstance(answer, dict) and isinstance(right, dict):
        return {key: _each_part(item, right.get(key), reform) for key, item in answer.items()}
    is_several = isinstance(answer, list | tuple) and isinstance(right, list | tuple)
    if is_several and len(answer) == len(right):
        return [_each_part(*parts, reform) for parts in zip(answer, right, strict=True)]
    return reform(answer, right)
