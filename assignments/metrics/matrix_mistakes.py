"""The slips that students make in `confusion_matrix`."""

from collections import Counter
from itertools import permutations
from typing import Any

import numpy as np

from grader import OneOf, Raised
from reference.metrics import confusion_matrix

from .exercises import matrix

Labels = list[Any]


def _table(y_true: Labels, y_pred: Labels, labels: Labels) -> np.ndarray:
    """Return the matrix for `labels`, leaving out the examples that have any other label."""
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return np.array([[pairs[true, predicted] for predicted in labels] for true in labels])


@matrix.mistake("Your rows are predicted labels and your columns true ones. It is the other way.")
def rows_are_predictions(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return confusion_matrix(y_pred, y_true, labels)


@matrix.mistake("You sort the labels. Rows and columns follow the order that `labels` gives.")
def sorted_the_labels(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true, y_pred, sorted(labels))


@matrix.mistake("You take the labels from the data. `labels` sets their order, unused ones too.")
def labels_from_the_data(y_true: Labels, y_pred: Labels, labels: Labels) -> OneOf:
    seen = y_true + y_pred
    orders = sorted({*seen}), sorted({*y_true}), [*dict.fromkeys(seen)]
    return OneOf(*(_table(y_true, y_pred, order) for order in orders))


@matrix.mistake("You take the labels from `y_true`, but some may be missing there. Use `labels`.")
def labels_from_the_true_ones(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true, y_pred, sorted({*y_true})) if {*y_pred} <= {*y_true} else ...


@matrix.mistake(
    "All your cells are 0. Do you compare a whole list with a label? "
    "Unlike an array, a list gives a single answer."
)
def counted_nothing(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table([], [], labels)


@matrix.mistake("Your counts are in one flat list. A matrix has a row for each true label.")
def flattened(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true, y_pred, labels).ravel()


@matrix.mistake("You leave out labels that never occur. Each still gets a row and a column.")
def dropped_unused_labels(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true, y_pred, [label for label in labels if label in y_true + y_pred])


@matrix.mistake("You tabulate only the labels in each list. `labels` sets both rows and columns.")
def plain_cross_table(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return [[pairs[t, p] for p in sorted({*y_pred})] for t in sorted({*y_true})]


@matrix.mistake("All your rows are the same. Repeating a list repeats the one list, not copies.")
def rows_are_one_list(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return [_table(y_true, y_pred, labels).sum(axis=0)] * len(labels)


@matrix.mistake("No cell gets past 1. A pair of labels that occurs again must add to its cell.")
def marked_instead_of_counted(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true, y_pred, labels).clip(max=1)


@matrix.mistake("You use a label as a row number. Its row is its position in `labels`.")
def indexed_lists_by_label(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    cells = [[0] * len(labels) for _ in labels]
    for true, predicted in zip(y_true, y_pred, strict=True):
        cells[true][predicted] += 1
    return cells


@matrix.mistake("You use a label as an index. Its row and column are its position in `labels`.")
def indexed_an_array_by_label(y_true: Labels, y_pred: Labels, labels: Labels) -> OneOf:
    cells, chained = np.zeros((2, len(labels), len(labels)), dtype=int)
    for true, predicted in zip(y_true, y_pred, strict=True):
        cells[true, predicted] += 1
        chained[true][predicted] += 1
    return OneOf(cells, chained)


@matrix.mistake("You count only the right predictions. The errors go off the diagonal.")
def filled_only_the_diagonal(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return np.diag(np.diag(_table(y_true, y_pred, labels)))


@matrix.mistake("Your cells are fractions. A confusion matrix holds counts.")
def normalised(y_true: Labels, y_pred: Labels, labels: Labels) -> OneOf:
    cells = _table(y_true, y_pred, labels)
    totals = cells.sum(axis=1, keepdims=True)
    return OneOf(cells / cells.sum(), cells / totals, cells / totals.clip(min=1))


@matrix.mistake("The last example is left out. Check where your loop ends.")
def skipped_the_last_pair(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true[:-1], y_pred[:-1], labels)


@matrix.mistake("The first example is left out. Check where your loop starts.")
def skipped_the_first_pair(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return _table(y_true[1:], y_pred[1:], labels)


@matrix.mistake("Each true label is paired with every prediction. It has just one of its own.")
def paired_with_every_prediction(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return [[y_true.count(t) * y_pred.count(p) for p in labels] for t in labels]


@matrix.mistake("Large counts wrap around. Your array's type is too small to hold them.")
def counted_in_bytes(y_true: Labels, y_pred: Labels, labels: Labels) -> OneOf:
    cells = _table(y_true, y_pred, labels)
    return OneOf(cells.astype(np.uint8), cells.astype(np.int8))


@matrix.mistake("Return rows in the order of `labels`, not a dict keyed by label.")
def returned_a_dict(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    rows = zip(labels, confusion_matrix(y_true, y_pred, labels), strict=True)
    return {true: dict(zip(labels, row, strict=True)) for true, row in rows}


@matrix.symptom(
    "You go wrong only where a label is missing from one of the lists. "
    "The size and order of the matrix come from `labels` alone."
)
def needs_every_label(answer: Any, y_true: Labels, y_pred: Labels, labels: Labels) -> bool:
    resized = isinstance(answer, list) and len(answer) != len(labels)
    missing = any(label not in y_true or label not in y_pred for label in labels)
    return missing and (resized or isinstance(answer, Raised))


@matrix.symptom("You assume that there are two classes. `labels` can hold any number.")
def assumed_two_classes(answer: Any, y_true: Labels, y_pred: Labels, labels: Labels) -> bool:
    two_by_two = answer.kind == "IndexError" if isinstance(answer, Raised) else len(answer) == 2
    return two_by_two and len(labels) != 2


@matrix.symptom("Your counts are right, but your labels are not in the order of `labels`.")
def labels_in_another_order(answer: Any, y_true: Labels, y_pred: Labels, labels: Labels) -> bool:
    return any(answer == confusion_matrix(y_true, y_pred, order) for order in permutations(labels))
