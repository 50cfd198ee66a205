"""Mistakes in the three loss functions."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from grader import Exercise

from ..exercises import absolute, squared, zero_one

Loss = Callable[..., Any]


def either_way(target: Exercise, hint: str) -> Callable[[Loss], None]:
    """Add a wrong loss twice: as it is written, and with its two arguments exchanged."""

    def add(loss: Loss) -> None:
        target.mistake(hint)(loss)
        target.mistake(hint)(wraps(loss)(lambda y_pred, y_true: loss(y_true, y_pred)))

    return add


@zero_one.mistake("Labels are names, not amounts: a miss costs the same however far off it is.")
def subtracted_the_labels(y_pred: Any, y_true: Any) -> Any:
    return abs(y_pred - y_true)


@zero_one.mistake("Labels can be strings, which cannot be subtracted. Only ask if they are equal.")
def compared_by_subtracting(y_pred: Any, y_true: Any) -> int:
    return int(y_pred - y_true != 0)


@zero_one.mistake("You ask whether the labels are the same object. Equal labels need not be.")
def compared_identity(y_pred: Any, y_true: Any) -> int:
    return int(y_pred is not y_true)


@zero_one.mistake("You compare the labels as text, but 2 and 2.0 are equal.")
def compared_as_text(y_pred: Any, y_true: Any) -> int:
    return int(str(y_pred) != str(y_true))


@either_way(squared, "You square each number and then subtract. What should be squared?")
def difference_of_squares(y_pred: float, y_true: float) -> float:
    return y_pred**2 - y_true**2


@either_way(squared, "In Python `^` is not a power: it is the exclusive or of two integers.")
def used_the_caret(y_pred: Any, y_true: Any) -> Any:
    return (y_pred - y_true) ^ 2


@absolute.mistake("You compare the sizes of the numbers, without their signs. Is -2 close to 2?")
def distance_between_sizes(y_pred: float, y_true: float) -> float:
    return abs(abs(y_pred) - abs(y_true))
