"""Slips in the three distances."""

from typing import Any

import numpy as np

from grader import Exercise, OneOf, Raised

from .exercises import euclidean, hamming, manhattan

Array = np.ndarray


@euclidean.mistake("You have the sum of the squares. What is left to do?")
def forgot_the_root(a: Array, b: Array) -> Any:
    return np.sum((a - b) ** 2)


@euclidean.mistake(
    "You have the Manhattan distance. A root taken of each term only undoes its square: "
    "when should it be taken?"
)
def root_of_each_term(a: Array, b: Array) -> Any:
    return np.sum(abs(a - b))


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


@euclidean.mistake("You average the squares. A distance adds them up.")
def mean_of_the_squares(a: Array, b: Array) -> Any:
    return np.sqrt(np.mean((a - b) ** 2))


@euclidean.mistake("You compare the points' distances from the origin, not from each other.")
def difference_of_lengths(a: Array, b: Array) -> Any:
    difference = np.linalg.norm(a) - np.linalg.norm(b)
    return OneOf(difference, abs(difference))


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


@manhattan.mistake("You square the differences, as for the Euclidean distance. This one does not.")
def squares_the_differences(a: Array, b: Array) -> Any:
    return OneOf(np.linalg.norm(a - b), np.sum((a - b) ** 2))


@manhattan.mistake("You return the largest difference. All of them should add up.")
def largest_difference(a: Array, b: Array) -> Any:
    return np.max(abs(a - b))


@manhattan.mistake("You average the differences. A distance adds them up.")
def mean_difference(a: Array, b: Array) -> Any:
    return np.mean(abs(a - b))


@hamming.mistake("You count the positions that agree. A distance grows as the arrays differ.")
def counts_matches(a: Array, b: Array) -> Any:
    return np.sum(a == b)


@hamming.mistake("You return the fraction of positions that differ. The count is asked for.")
def fraction_instead_of_count(a: Array, b: Array) -> Any:
    return np.mean(a != b)


@hamming.mistake("You add up how much the values differ. Each position counts 1 or 0.")
def adds_up_the_differences(a: Array, b: Array) -> Any:
    return ... if a.dtype.kind == "U" else np.sum(abs(a - b))


@hamming.mistake("You compare which values occur, wherever they are. Compare position by position.")
def compares_as_sets(a: Array, b: Array) -> Any:
    absent = sum(value not in b for value in a)
    return OneOf(len(set(a) ^ set(b)), len(set(a) - set(b)), len(a) - len(set(a) & set(b)), absent)


@hamming.mistake("You tell whether the arrays differ, not at how many positions.")
def stops_at_one_difference(a: Array, b: Array) -> Any:
    return np.any(a != b)


@hamming.mistake("You count a position only where one particular array has the larger value.")
def one_direction_only(a: Array, b: Array) -> Any:
    return OneOf(np.sum(a > b), np.sum(a < b))


@hamming.mistake(
    "You count every position. `is` asks whether two objects are one, not if they are equal."
)
def compares_identity(a: Array, b: Array) -> Any:
    return len(a)


@hamming.mistake("You let values that are merely close count as equal. Any difference counts.")
def close_taken_for_equal(a: Array, b: Array) -> Any:
    return ... if a.dtype.kind == "U" else np.sum(~np.isclose(a, b))


@hamming.mistake(
    "You compare numbers as text, so an integer differs from the float of equal value."
)
def numbers_compared_as_text(a: Array, b: Array) -> Any:
    return np.sum(a.astype(str) != b.astype(str))


@hamming.symptom("Your code does arithmetic on the values. They may be strings: only compare them.")
def strings_not_handled(answer: Any, a: Array, b: Array) -> bool:
    return isinstance(answer, Raised) and a.dtype.kind == "U"


def _add_loop_mistakes(distance: Exercise) -> None:
    right = distance.reference

    @distance.mistake("You return a value for each coordinate. They still have to be added up.")
    def forgot_to_add_up(a: Array, b: Array) -> Any:
        return [right(a[[i]], b[[i]]) for i in range(len(a))]

    @distance.mistake("Only the first coordinate counts. Does your loop return in its first round?")
    def first_coordinate_only(a: Array, b: Array) -> Any:
        return right(a[:1], b[:1])

    @distance.mistake("Only the last coordinate counts. Each term replaces your running total.")
    def last_coordinate_only(a: Array, b: Array) -> Any:
        return right(a[-1:], b[-1:])

    @distance.mistake("You leave out the first coordinate. Check where your loop starts.")
    def skips_the_first_coordinate(a: Array, b: Array) -> Any:
        return right(a[1:], b[1:])

    @distance.mistake("You leave out the last coordinate. It is a feature too, not a label.")
    def skips_the_last_coordinate(a: Array, b: Array) -> Any:
        return right(a[:-1], b[:-1])

    @distance.mistake("You use only the first two coordinates. There may be any number.")
    def two_coordinates_only(a: Array, b: Array) -> Any:
        return right(a[:2], b[:2]) if len(a) > 1 else ...

    @distance.mistake("Your running total starts at 1. Equal points should be 0 apart.")
    def total_starts_at_one(a: Array, b: Array) -> Any:
        return np.hypot(right(a, b), 1) if distance is euclidean else right(a, b) + 1

    @distance.mistake("The coordinates lose their fractions. Are they turned into integers?")
    def coordinates_cut_to_integers(a: Array, b: Array) -> Any:
        if a.dtype.kind == "U" or abs(a).max() > 1e9:
            return ...
        return OneOf(right(np.trunc(a), np.trunc(b)), right(np.trunc(a - b), 0 * b))


for distance in euclidean, manhattan, hamming:
    _add_loop_mistakes(distance)


def _add_sign_mistake(distance: Exercise) -> None:
    @distance.mistake("You add the two points' coordinates. A distance is made of differences.")
    def coordinates_added(a: Array, b: Array) -> Any:
        return distance.reference(a, -b)


for distance in euclidean, manhattan:
    _add_sign_mistake(distance)
