"""Cases that may not be shown, since their answer is one that students have to type in."""

import numpy as np

from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.cases.case import Case
from grader.values.compare import compare
from grader.values.rounding import largest_in, sizes_in
from grader.values.tolerance import Tolerance

_LARGE_COUNT = 100


def gives_away(assignment: Assignment, case: Case, *, unless_common: bool = False) -> bool:
    """A common value, such as 3 or 0.5, is the answer to so many calls that it points to none."""
    answer = case.reference_answer
    for typed in assignment.exercises:
        if not isinstance(typed, TypedIn) or isinstance(typed.value, str):
            continue
        long = [size for size in sizes_in(typed.value).tolist() if size != float(f"{size:.2g}")]
        if unless_common and not long and largest_in(typed.value, "iuf") < _LARGE_COUNT:
            continue
        if compare(answer, typed.value, Tolerance(atol=2 * typed.tolerance)) is None:
            return True
        exact = [size for size in long if size != float(f"{size:.6g}")]  # No chance gives these.
        if any(np.isclose(sizes_in(answer), size, rtol=1e-9, atol=0).any() for size in exact):
            return True
    return False
