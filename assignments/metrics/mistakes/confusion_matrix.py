"""Mistakes in the confusion matrix."""

from collections import Counter
from typing import Any

import numpy as np

from grader import OneOf, Raised

from ..exercises import (
    matrix,
)
from .counts import Labels


def _table(y_true: Labels, y_pred: Labels, labels: Labels) -> np.ndarray:
    """Return the matrix for `labels`, leaving out the examples that have any other label."""
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return np.array([[pairs[true, predicted] for predicted in labels] for true in labels])


@matrix.mistake("You take the labels from the data. `labels` sets their order, unused ones too.")
def labels_from_the_data(y_true: Labels, y_pred: Labels, labels: Labels) -> OneOf:
    seen = y_true + y_pred
    orders = sorted({*seen}), sorted({*y_true}), [*dict.fromkeys(seen)]
    return OneOf(*(_table(y_true, y_pred, order) for order in orders))


@matrix.mistake("All your rows are the same. Repeating a list repeats the one list, not copies.")
def rows_are_one_list(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return [_table(y_true, y_pred, labels).sum(axis=0)] * len(labels)


@matrix.mistake("You use a label as a row number. Its row is its position in `labels`.")
def indexed_lists_by_label(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    cells = [[0] * len(labels) for _ in labels]
    for true, predicted in zip(y_true, y_pred, strict=True):
        cells[true][predicted] += 1
    return cells


@matrix.symptom(
    "You go wrong only where a label is missing from one of the lists. "
    "The size and order of the matrix come from `labels` alone."
)
def needs_every_label(answer: Any, y_true: Labels, y_pred: Labels, labels: Labels) -> bool:
    resized = isinstance(answer, list) and len(answer) != len(labels)
    missing = any(label not in y_true or label not in y_pred for label in labels)
    return missing and (resized or isinstance(answer, Raised))
