"""The slips that students make on features and losses, each with a hint."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from grader import Exercise, OneOf, Raised

# Importing these adds their slips.
from . import batch_mistakes, choice_mistakes, crashes, risk_mistakes  # noqa: F401
from .exercises import absolute, cifar, dimension, mnist, squared, zero_one

Loss = Callable[[Any, Any], Any]

NEARLY_EQUAL = "Labels that are nearly equal are still different labels."


def either_way(target: Exercise, hint: str) -> Callable[[Loss], None]:
    """Add a wrong loss twice: as it is written, and with its two arguments exchanged."""

    def add(loss: Loss) -> None:
        target.mistake(hint)(loss)
        target.mistake(hint)(wraps(loss)(lambda y_pred, y_true: loss(y_true, y_pred)))

    return add


@dimension.mistake("You counted the pixels. How many numbers does each pixel hold?")
def ignored_the_channels(height: int, width: int, channels: int) -> int:
    return height * width


@dimension.mistake("You added the three sizes. Count the numbers in a 2 by 3 grid: is it 2 + 3?")
def added_the_sizes(height: int, width: int, channels: int) -> int:
    return height + width + channels


@dimension.mistake("The channels are counted once, but every pixel has all of them.")
def added_the_channels(height: int, width: int, channels: int) -> int:
    return height * width + channels


@dimension.mistake("Height plus width counts one column and one row, not the whole grid.")
def added_height_and_width(height: int, width: int, channels: int) -> int:
    return (height + width) * channels


@dimension.mistake("Not every image has three channels. Use the number that you are given.")
def assumed_three_channels(height: int, width: int, channels: int) -> int:
    return height * width * 3


@dimension.mistake("An image with several channels need not have three. Use the number given.")
def assumed_grey_or_colour(height: int, width: int, channels: int) -> int:
    return height * width * (3 if channels > 1 else 1)


@dimension.mistake("You use the height twice. An image need not be square.")
def ignored_the_width(height: int, width: int, channels: int) -> int:
    return height * height * channels


@dimension.mistake("You use the width twice. An image need not be square.")
def ignored_the_height(height: int, width: int, channels: int) -> int:
    return width * width * channels


@dimension.mistake("That is the image's shape. A feature vector is flat: its length is one number.")
def returned_the_shape(height: int, width: int, channels: int) -> OneOf:
    return OneOf((height, width, channels), (channels, height, width), (height * width, channels))


@dimension.mistake("One more channel is one more copy of the grid. It does not raise a power.")
def raised_to_the_channels(height: int, width: int, channels: int) -> Any:
    return (height * width) ** channels


cifar.mistake("ignored_the_channels", 1024, "That counts the pixels, but these are in colour.")
cifar.mistake("added_the_sizes", 67, "The sizes are not added: every pixel has every channel.")
cifar.mistake("counted_classes", 10, "That is the number of classes, not of features.")
cifar.mistake("gave_the_shape", OneOf((32, 32, 3), (3, 32, 32)), "Give one number, not a shape.")
mnist.mistake("assumed_colour", 2352, "How many channels does a greyscale image have?")
mnist.mistake("added_the_sizes", OneOf(56, 57), "The sizes are not added: the pixels form a grid.")
mnist.mistake("counted_classes", 10, "That is the number of classes, not of features.")
mnist.mistake("gave_the_shape", OneOf((28, 28), (28, 28, 1)), "Give one number, not a shape.")


@zero_one.mistake("You reward a right prediction. A loss is a cost: when should it be 0?")
def scored_matches(y_pred: Any, y_true: Any) -> int:
    return int(y_pred == y_true)


@zero_one.mistake("Labels are names, not amounts: a miss costs the same however far off it is.")
def subtracted_the_labels(y_pred: Any, y_true: Any) -> Any:
    return abs(y_pred - y_true)


@either_way(zero_one, "Labels are names, not amounts: a miss has no direction and no size.")
def signed_difference_of_labels(y_pred: Any, y_true: Any) -> Any:
    return y_pred - y_true


@zero_one.mistake("Labels are names, not amounts: squaring a difference does not make it 0 or 1.")
def squared_difference_of_labels(y_pred: Any, y_true: Any) -> Any:
    return (y_pred - y_true) ** 2


@zero_one.mistake("Labels can be strings, which cannot be subtracted. Only ask if they are equal.")
def compared_by_subtracting(y_pred: Any, y_true: Any) -> int:
    return int(y_pred - y_true != 0)


@zero_one.mistake("You ask whether the labels are the same object. Equal labels need not be.")
def compared_identity(y_pred: Any, y_true: Any) -> int:
    return int(y_pred is not y_true)


@zero_one.mistake("You compare the labels as true or false, but there can be many classes.")
def compared_truth_values(y_pred: Any, y_true: Any) -> int:
    return int(bool(y_pred) != bool(y_true))


@zero_one.mistake("You compare the labels as text, but 2 and 2.0 are equal.")
def compared_as_text(y_pred: Any, y_true: Any) -> int:
    return int(str(y_pred) != str(y_true))


@zero_one.mistake("Labels need not be whole numbers. Compare them as they are given.")
def converted_to_integers(y_pred: Any, y_true: Any) -> int:
    return int(int(y_pred) != int(y_true))


@either_way(zero_one, "You charge a miss in one direction only. Any miss costs the same.")
def charged_one_direction(y_pred: Any, y_true: Any) -> int:
    return int(y_pred > y_true)


@zero_one.mistake(NEARLY_EQUAL)
def allowed_a_tolerance(y_pred: Any, y_true: Any) -> int:
    return int(not np.isclose(y_pred, y_true))


@zero_one.mistake(
    "The arguments are single labels, not lists of them. There is nothing to loop on."
)
def expected_lists(y_pred: Any, y_true: Any) -> OneOf:
    misses = sum(a != b for a, b in zip(y_pred, y_true, strict=False))
    return OneOf(misses, min(misses, 1), misses / len(y_pred), misses / len(y_true))


@zero_one.symptom(NEARLY_EQUAL)
def tolerated_near_labels(answer: Any, y_pred: Any, y_true: Any) -> bool:
    return bool(answer == 0 and np.isclose(y_pred, y_true))


@zero_one.symptom("You do arithmetic on the labels, but they are names, and can be strings.")
def treated_labels_as_numbers(answer: Any, y_pred: Any, y_true: Any) -> bool:
    if isinstance(y_pred, str):
        return isinstance(answer, Raised) and answer.kind in ("TypeError", "UFuncTypeError")
    return bool(0 < abs(y_pred - y_true) < 1)


@either_way(squared, "You have the difference. What is left to do with it?")
def forgot_to_square(y_pred: float, y_true: float) -> float:
    return y_pred - y_true


@squared.mistake("That is the absolute loss. This one should punish large errors much more.")
def took_the_absolute_loss(y_pred: float, y_true: float) -> float:
    return abs(y_pred - y_true)


@either_way(squared, "You square each number and then subtract. What should be squared?")
def difference_of_squares(y_pred: float, y_true: float) -> float:
    return y_pred**2 - y_true**2


@squared.mistake("You measure the distance between two squares. What should be squared?")
def distance_between_squares(y_pred: float, y_true: float) -> float:
    return abs(y_pred**2 - y_true**2)


@either_way(squared, "Only one of the two numbers is squared. Powers come before subtraction.")
def squared_one_term(y_pred: float, y_true: float) -> float:
    return y_pred - y_true**2


@either_way(squared, "You double the difference. Squaring multiplies it by itself.")
def doubled_the_difference(y_pred: float, y_true: float) -> OneOf:
    return OneOf(2 * (y_pred - y_true), 2 * abs(y_pred - y_true))


@either_way(squared, "In Python `^` is not a power: it is the exclusive or of two integers.")
def used_the_caret(y_pred: Any, y_true: Any) -> Any:
    return (y_pred - y_true) ^ 2


@squared.mistake("Some books halve this loss to tidy up its derivative. This course does not.")
def halved(y_pred: float, y_true: float) -> float:
    return (y_pred - y_true) ** 2 / 2


@squared.mistake("You add the two numbers. A loss measures how far apart they are.")
def squared_the_sum(y_pred: float, y_true: float) -> OneOf:
    return OneOf((y_pred + y_true) ** 2, y_pred**2 + y_true**2)


@squared.mistake("You drop the signs before you subtract. Is -2 close to 2?")
def squared_distance_between_sizes(y_pred: float, y_true: float) -> float:
    return (abs(y_pred) - abs(y_true)) ** 2


@squared.mistake("You take a square root of the error, where its square is wanted.")
def took_the_root(y_pred: float, y_true: float) -> Any:
    return abs(y_pred - y_true) ** 0.5


@either_way(squared, "Your loss keeps the sign of the error. Can a square be negative?")
def signed_square(y_pred: float, y_true: float) -> float:
    return (y_pred - y_true) * abs(y_pred - y_true)


@squared.mistake("You cut the fraction off. A loss need not be a whole number.")
def whole_squared_loss(y_pred: float, y_true: float) -> OneOf:
    error = y_pred - y_true
    return OneOf(int(error**2), int(error) ** 2, (int(y_pred) - int(y_true)) ** 2)


@either_way(absolute, "Your loss can be negative, so errors in opposite directions would cancel.")
def kept_the_sign(y_pred: float, y_true: float) -> float:
    return y_pred - y_true


@either_way(absolute, "You drop the signs before you subtract, so your loss can be negative.")
def dropped_signs_first(y_pred: float, y_true: float) -> float:
    return abs(y_pred) - abs(y_true)


@absolute.mistake("You compare the sizes of the numbers, without their signs. Is -2 close to 2?")
def distance_between_sizes(y_pred: float, y_true: float) -> float:
    return abs(abs(y_pred) - abs(y_true))


@either_way(absolute, "You drop the sign of one number. It is the error whose sign should go.")
def dropped_one_sign(y_pred: float, y_true: float) -> float:
    return abs(y_pred) - y_true


@either_way(absolute, "You charge errors in one direction only. Too high and too low cost alike.")
def charged_one_side(y_pred: float, y_true: float) -> float:
    return max(y_pred - y_true, 0)


@absolute.mistake("You add the two numbers. A loss measures how far apart they are.")
def added_the_numbers(y_pred: float, y_true: float) -> OneOf:
    return OneOf(abs(y_pred + y_true), abs(y_pred) + abs(y_true))


@absolute.mistake("You divide by the true value. This loss is a plain distance, not a ratio.")
def relative_error(y_pred: float, y_true: float) -> OneOf:
    return OneOf(abs(y_pred - y_true) / abs(y_true), abs(y_pred - y_true) / y_true)


@absolute.mistake("You cut the fraction off. A loss need not be a whole number.")
def whole_absolute_loss(y_pred: float, y_true: float) -> OneOf:
    return OneOf(int(abs(y_pred - y_true)), abs(int(y_pred) - int(y_true)))
