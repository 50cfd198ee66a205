"""Mistakes in the three distances.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

from grader import Exercise, OneOf, Raised

from ..exercises import (
    euclidean,
    hamming,
    manhattan,
)

Array = np.ndarray


@euclidean.mistake("You have the sum of the squares. What is left to do?")
def forgot_the_root(a: Array, b: Array) -> Any:
    return np.sum((a - b) ** 2)


@euclidean.mistake("You halve the sum instead of taking its root: a power binds before a division.")
def halved_instead_of_root(a: Array, b: Array) -> Any:
    return np.sum((a - b) ** 2) / 2


@euclidean.mistake("You square after adding up, so differences of opposite sign cancel out.")
def square_of_the_sum(a: Array, b: Array) -> Any:
    return abs(np.sum(a - b))


@euclidean.mistake("You add up the differences without squaring them.")
def forgot_the_squares(a: Array, b: Array) -> Any:
    totals = [np.sum(abs(a - b)), abs(np.sum(a - b))]
    roots = [np.sqrt(total * doubled) for total in totals for doubled in (1, 2)]
    return OneOf(*roots) if np.sum(a - b) >= 0 else ...


@euclidean.mistake(
    "You square the coordinates, then subtract. It is each difference that is squared."
)
def difference_of_squares(a: Array, b: Array) -> Any:
    total = np.sum(a**2 - b**2)
    return np.sqrt(total) if total >= 0 else ...


@euclidean.symptom("In Python, `^` is not a power: it is a bitwise operation on integers.")
def caret_as_power(answer: Any, a: Array, b: Array) -> bool:
    return isinstance(answer, Raised) and ("bitwise_xor" in answer.message or "^" in answer.message)


@manhattan.mistake("Your differences keep their signs, so they cancel out. No step is negative.")
def forgot_the_absolute_value(a: Array, b: Array) -> Any:
    return OneOf(np.sum(a - b), np.sum(b - a), abs(np.sum(a - b)))


@manhattan.mistake("You drop the signs of the coordinates. It is each difference that has no sign.")
def absolute_coordinates(a: Array, b: Array) -> Any:
    gaps = abs(a) - abs(b)
    return OneOf(np.sum(gaps), np.sum(abs(gaps)), abs(np.sum(gaps)))


@manhattan.mistake("You return the largest difference. All of them should add up.")
def largest_difference(a: Array, b: Array) -> Any:
    return np.max(abs(a - b))


@hamming.mistake("You count the positions that agree. A distance grows as the arrays differ.")
def counts_matches(a: Array, b: Array) -> Any:
    return np.sum(a == b)


@hamming.mistake("You count every position. Do you ask whether two values are the same object?")
def every_position_differs(a: Array, b: Array) -> Any:
    return len(a)


@hamming.mistake("You add up how much the values differ. Each position counts 1 or 0.")
def adds_up_the_differences(a: Array, b: Array) -> Any:
    return ... if a.dtype.kind == "U" else np.sum(abs(a - b))


@hamming.mistake("You compare which values occur, wherever they are. Compare position by position.")
def compares_as_sets(a: Array, b: Array) -> Any:
    absent = sum(value not in b for value in a)
    return OneOf(len(set(a) ^ set(b)), len(set(a) - set(b)), len(a) - len(set(a) & set(b)), absent)


@hamming.mistake("You let values that are merely close count as equal. Any difference counts.")
def close_taken_for_equal(a: Array, b: Array) -> Any:
    return ... if a.dtype.kind == "U" else np.sum(~np.isclose(a, b))


def in_any_distance(hint: str, *targets: Exercise) -> Callable[[Callable[..., Any]], None]:
    """Add `wrong(right, a, b)` to each exercise, where `right` is that exercise's distance."""

    def add(wrong: Callable[..., Any]) -> None:
        for target in targets:
            target.mistake(hint)(wraps(wrong)(partial(wrong, target.reference)))

    return add


@in_any_distance(
    "The coordinates lose their fractions. Are they turned into integers?",
    euclidean,
    manhattan,
    hamming,
)
def coordinates_cut_to_integers(right: Callable[..., Any], a: Array, b: Array) -> Any:
    if a.dtype.kind == "U" or abs(a).max() > 1e9:
        return ...
    return OneOf(right(np.trunc(a), np.trunc(b)), right(np.trunc(a - b), 0 * b))


@in_any_distance("You add the coordinates. A distance is about differences.", euclidean, manhattan)
def coordinates_added(right: Callable[..., Any], a: Array, b: Array) -> Any:
    return right(a, -b)
