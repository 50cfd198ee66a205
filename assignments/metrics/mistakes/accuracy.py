"""Mistakes in accuracy."""

from grader import OneOf
from reference.metrics import confusion_counts

from ..exercises import (
    accuracy,
    loans,
)
from ..predictions import Counts
from .counts import Labels

loans.mistake("gave_the_recall", 12 / 18, "That is a recall. Accuracy looks at every loan.")


@accuracy.mistake("You compare the two lists as wholes. Unlike arrays, lists give a single answer.")
def compared_whole_lists(y_true: Labels, y_pred: Labels) -> float:
    return (y_true == y_pred) / len(y_true)


@accuracy.mistake(
    "You treat the labels as one class against the rest, so mixing up two of the rest counts as "
    "right. A prediction is right only if it equals the true label."
)
def one_against_the_rest(y_true: Labels, y_pred: Labels) -> OneOf:
    positives = 1, y_true[0], max(y_true)
    counts = [Counts(*confusion_counts(y_true, y_pred, label)) for label in positives]
    return OneOf(*((c.tp + c.tn) / len(y_true) for c in counts))
