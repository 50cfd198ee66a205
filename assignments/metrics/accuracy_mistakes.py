"""The slips that students make in `accuracy`."""

from statistics import fmean
from typing import Any

from grader import OneOf
from reference import metrics

from .exercises import accuracy
from .predictions import Counts

Labels = list[Any]


def _right(y_true: Labels, y_pred: Labels) -> int:
    return sum(true == predicted for true, predicted in zip(y_true, y_pred, strict=True))


@accuracy.mistake("That is the number of right predictions. Accuracy is a fraction of them all.")
def forgot_to_divide(y_true: Labels, y_pred: Labels) -> int:
    return _right(y_true, y_pred)


@accuracy.mistake("That is the error rate: the share of predictions that are wrong.")
def error_rate(y_true: Labels, y_pred: Labels) -> float:
    return 1 - metrics.accuracy(y_true, y_pred)


@accuracy.mistake(
    "You get only 0 or 1. Do you compare the lists as wholes, not example by example? "
    "Or does your division drop the fraction?"
)
def all_or_nothing(y_true: Labels, y_pred: Labels) -> bool:
    return y_true == y_pred


@accuracy.mistake("You compare the two lists as wholes. Unlike arrays, lists give a single answer.")
def compared_whole_lists(y_true: Labels, y_pred: Labels) -> float:
    return (y_true == y_pred) / len(y_true)


@accuracy.mistake("You divide right predictions by wrong ones. Divide by all of them.")
def right_over_wrong(y_true: Labels, y_pred: Labels) -> Any:
    right = _right(y_true, y_pred)
    return right / (len(y_true) - right) if right < len(y_true) else ...


@accuracy.mistake("You count only the right predictions of the label 1. Every class counts.")
def only_true_positives(y_true: Labels, y_pred: Labels) -> float:
    return metrics.confusion_counts(y_true, y_pred, 1)[0] / len(y_true)


@accuracy.mistake(
    "You treat the labels as one class against the rest, so mixing up two of the rest counts as "
    "right. A prediction is right only if it equals the true label."
)
def one_against_the_rest(y_true: Labels, y_pred: Labels) -> OneOf:
    positives = 1, y_true[0], max(y_true)
    counts = [Counts(*metrics.confusion_counts(y_true, y_pred, label)) for label in positives]
    return OneOf(*((c.tp + c.tn) / len(y_true) for c in counts))


@accuracy.mistake("You average over the classes. Accuracy gives every example the same weight.")
def balanced_accuracy(y_true: Labels, y_pred: Labels) -> float:
    return fmean(metrics.recall(y_true, y_pred, label) for label in set(y_true))


@accuracy.mistake("You ask whether a prediction occurs anywhere. It must match its own example.")
def ignored_positions(y_true: Labels, y_pred: Labels) -> OneOf:
    found = sum(p in y_true for p in y_pred), len({*y_true} & {*y_pred})
    return OneOf(*(count / len(y_true) for count in found))


@accuracy.mistake("You ask whether two labels are the same object. Equal labels need not be.")
def compared_identity(y_true: Labels, y_pred: Labels) -> float:
    return sum(t is p for t, p in zip(y_true, y_pred, strict=True)) / len(y_true)


@accuracy.mistake("The last example is never counted as right. Check where your loop ends.")
def skipped_the_last_example(y_true: Labels, y_pred: Labels) -> float:
    return _right(y_true[:-1], y_pred[:-1]) / len(y_true)


@accuracy.mistake("The first example is never counted as right. Check where your loop starts.")
def skipped_the_first_example(y_true: Labels, y_pred: Labels) -> float:
    return _right(y_true[1:], y_pred[1:]) / len(y_true)


@accuracy.mistake("You divide by one less than the number of examples.")
def divided_by_one_less(y_true: Labels, y_pred: Labels) -> Any:
    return _right(y_true, y_pred) / (len(y_true) - 1) if y_true[1:] else ...


@accuracy.mistake("You count rightly, but do not divide by the number of examples.")
def wrong_denominator(y_true: Labels, y_pred: Labels) -> OneOf:
    denominators = len(y_true) + 1, 2 * len(y_true), len({*y_true})
    return OneOf(*(_right(y_true, y_pred) / each for each in denominators))
