"""Cases that may not be shown, since their answer is one that students have to type in."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.cases.case import Case
from grader.values.compare import compare
from grader.values.rounding import largest_in, sizes_in
from grader.values.tolerance import Tolerance

_SIMPLE_DENOMINATOR = 20


def gives_away(assignment: Assignment, case: Case, *, unless_common: bool = False) -> bool:
    """Say whether its answer is a typed-in one, or holds one to the last digit.

    A common value, such as 100 or 1/3, is the answer to so many calls that it points to none.
    """
    answer = case.reference_answer
    for typed in assignment.exercises:
        if not isinstance(typed, TypedIn) or isinstance(typed.value, str):
            continue
        if unless_common and not _rare_sizes(typed):
            continue
        if compare(answer, typed.value, Tolerance(atol=2 * typed.tolerance)) is None:
            return True
        unrounded = (size for size in _rare_sizes(typed) if not _has_digits(size, 6))
        if any(np.isclose(sizes_in(answer), size, rtol=1e-9, atol=0).any() for size in unrounded):
            return True
    return False


@lru_cache(maxsize=256)
def _rare_sizes(typed: TypedIn) -> list[float]:
    sizes = [*sizes_in(typed.value).tolist(), largest_in(typed.value, "iu")]
    return [size for size in sizes if not _has_digits(size, 2) and not _is_simple_fraction(size)]


def _has_digits(size: float, at_most: int) -> bool:
    return size == float(f"{size:.{at_most}g}")


def _is_simple_fraction(size: float) -> bool:
    nearest = Fraction(size).limit_denominator(_SIMPLE_DENOMINATOR)
    return nearest.denominator > 1 and math.isclose(nearest, size)
