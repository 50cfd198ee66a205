"""Cases that may not be shown, since their answer is one that students have to type in."""

import inspect
import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.cases.case import Case
from grader.course.cases.reached_code import objects_named
from grader.values.compare import compare
from grader.values.rounding import largest_in, sizes_in
from grader.values.script import Function
from grader.values.tolerance import Tolerance

_SIMPLE_DENOMINATOR = 20


def gives_away(assignment: Assignment, case: Case, *, unless_common: bool = False) -> bool:
    """Say whether its answer is or holds a typed-in one, or one can be got with its inputs.

    A common value, such as 100 or 1/3, is the answer to so many calls that it points to none.
    """
    answer = case.reference_answer
    for typed in assignment.exercises:
        if not isinstance(typed, TypedIn) or isinstance(typed.value, str):
            continue
        if any(_may_run_an_exercise(assignment, each) for each in case.handles.values()):
            return True
        if unless_common and not _rare_sizes(typed):
            continue
        if compare(answer, typed.value, Tolerance(atol=2 * typed.tolerance)) is None:
            return True
        unrounded = (size for size in _rare_sizes(typed) if not _has_digits(size, 6))
        if any(np.isclose(sizes_in(answer), size, rtol=1e-9, atol=0).any() for size in unrounded):
            return True
    return False


def _may_run_an_exercise(assignment: Assignment, passed: Any) -> bool:
    """With `lambda y: hw.entropy(y)`, a student's code could ask the reference for any answer."""
    if isinstance(passed, Function):
        return False
    held = [cell.cell_contents for cell in getattr(passed, "__closure__", None) or ()]
    held += [passed, getattr(passed, "func", None), getattr(passed, "__func__", type(passed))]
    code: list[Any] = [each for each in held if inspect.isfunction(each) or inspect.isclass(each)]
    return any(
        assignment.home.is_graded(each) for one in code for each in (one, *objects_named(one))
    )


@lru_cache(maxsize=256)
def _rare_sizes(typed: TypedIn) -> list[float]:
    sizes = [*sizes_in(typed.value).tolist(), largest_in(typed.value, "iu")]
    return [size for size in sizes if not _has_digits(size, 2) and not _is_simple_fraction(size)]


def _has_digits(size: float, at_most: int) -> bool:
    return size == float(f"{size:.{at_most}g}")


def _is_simple_fraction(size: float) -> bool:
    nearest = Fraction(size).limit_denominator(_SIMPLE_DENOMINATOR)
    return nearest.denominator > 1 and math.isclose(nearest, size)
