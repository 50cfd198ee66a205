"""Cases that may not be shown, since their answer is one that students have to type in."""

import inspect
import math
import sys
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np

from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.cases.case import Case
from grader.values.compare import compare
from grader.values.rounding import largest_in, sizes_in
from grader.values.script import Function
from grader.values.tolerance import Tolerance

_SIMPLE_DENOMINATOR = 20


def gives_away(assignment: Assignment, case: Case, *, unless_common: bool = False) -> bool:
    """Say whether its answer is or holds a typed-in one, or one can be got with its inputs.

    A common value, such as 100 or 1/3, is the answer to so many calls that it points to none.
    """
    if case.handles and _has_secret_answers(assignment) and _lends_the_reference(case):
        return True
    answer = case.reference_answer
    for typed in _typed_in(assignment):
        if isinstance(typed.value, str) or (unless_common and not _rare_sizes(typed)):
            continue
        near = Tolerance(atol=2 * typed.tolerance)
        parts = _rare_sizes(typed) if type(answer) is float else []
        if any(compare(abs(answer), size, near) is None for size in parts):
            return True
        if compare(answer, typed.value, near) is None:
            return True
        unrounded = (size for size in _rare_sizes(typed) if not _has_digits(size, 6))
        if any(np.isclose(sizes_in(answer), size, rtol=1e-9, atol=0).any() for size in unrounded):
            return True
    return False


def hints_at_an_answer(assignment: Assignment, case: Case) -> bool:
    """Say whether its answer is a typed-in one that may be common, such as a column's name."""
    texts = (typed.value for typed in _typed_in(assignment) if _is_a_name(typed.value))
    return any(compare(case.reference_answer, each) is None for each in texts)


def _is_a_name(value: Any) -> bool:
    parts = value if isinstance(value, list | tuple) else [value]
    return all(isinstance(each, str) and len(each) > 1 for each in parts)


def _typed_in(assignment: Assignment) -> list[TypedIn]:
    return [each for each in assignment.exercises if isinstance(each, TypedIn)]


@lru_cache(maxsize=32)
def _has_secret_answers(assignment: Assignment) -> bool:
    """The answer of a function with no parameters is as secret as a typed-in one."""
    functions = filter(inspect.isfunction, assignment.home.graded)
    is_constant = (not inspect.signature(each).parameters for each in functions)
    return bool(_typed_in(assignment)) or any(is_constant)


def _lends_the_reference(case: Case) -> bool:
    """With `lambda y: hw.entropy(y)`, a student's code could ask the reference for any answer."""
    passed = {key: each for key, each in case.handles.items() if not isinstance(each, Function)}
    modules: dict[str, set[str]] = {}  # Whose code each has run.

    def watched(key: str, *args: Any, **kwargs: Any) -> Any:
        seen, before = modules.setdefault(key, set()), sys.getprofile()
        sys.setprofile(lambda frame, *_: seen.add(str(frame.f_globals.get("__name__"))))
        try:
            return passed[key](*args, **kwargs)
        finally:
            sys.setprofile(before)

    if passed:
        case.handles |= {key: partial(watched, key) for key in passed}
        with suppress(Exception):  # It may use more of one than a call.
            case.answer_of(case.exercise.reference, id)
        case.handles |= passed
    owns = case.exercise.home.owns
    return any(any(map(owns, modules.get(key) or _modules_named(passed[key]))) for key in passed)


def _modules_named(uncalled: Any) -> set[str]:
    """Return those of a callable that this case has no use for, and of what it names or holds."""
    held = [
        uncalled,
        getattr(uncalled, "func", None),
        *(getattr(uncalled, "__defaults__", ()) or ()),
    ]
    if inspect.isfunction(uncalled):
        outer = inspect.getclosurevars(uncalled)
        held += [*outer.globals.values(), *outer.nonlocals.values()]
    return {e.__name__ if inspect.ismodule(e) else getattr(e, "__module__", "") or "" for e in held}


@lru_cache(maxsize=256)
def _rare_sizes(typed: TypedIn) -> list[float]:
    sizes = [*sizes_in(typed.value).tolist(), largest_in(typed.value, "iu")]
    return [size for size in sizes if not _has_digits(size, 2) and not _is_simple_fraction(size)]


def _has_digits(size: float, at_most: int) -> bool:
    return size == float(f"{size:.{at_most}g}")


def _is_simple_fraction(size: float) -> bool:
    nearest = Fraction(size).limit_denominator(_SIMPLE_DENOMINATOR)
    return nearest.denominator > 1 and math.isclose(nearest, size)
