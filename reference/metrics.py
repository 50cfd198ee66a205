"""Evaluating a classifier: what to count, and on which examples."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def confusion_counts(
    y_true: Sequence[Any], y_pred: Sequence[Any], positive: Any
) -> tuple[int, int, int, int]:
    """Return `(tp, fp, fn, tn)` for the label `positive` against all the other labels."""
    pairs = list(zip(y_true, y_pred, strict=True))
    tp = sum(true == positive and predicted == positive for true, predicted in pairs)
    fp = sum(true != positive and predicted == positive for true, predicted in pairs)
    fn = sum(true == positive and predicted != positive for true, predicted in pairs)
    tn = sum(true != positive and predicted != positive for true, predicted in pairs)
    return tp, fp, fn, tn


def confusion_matrix(
    y_true: Sequence[Any], y_pred: Sequence[Any], labels: Sequence[Any]
) -> list[list[int]]:
    """Return the counts, with a row for each true label and a column for each predicted one.

    Both follow the order of `labels`, which holds every label and may hold unused ones.
    """
    place = {label: position for position, label in enumerate(labels)}
    matrix = [[0] * len(labels) for _ in labels]
    for true, predicted in zip(y_true, y_pred, strict=True):
        matrix[place[true]][place[predicted]] += 1
    return matrix


def accuracy(y_true: Sequence[Any], y_pred: Sequence[Any]) -> float:
    """Return the fraction of the predictions that are right."""
    right = sum(true == predicted for true, predicted in zip(y_true, y_pred, strict=True))
    return float(right / len(y_true))


def precision(y_true: Sequence[Any], y_pred: Sequence[Any], positive: Any) -> float:
    """Return the precision for the label `positive`, or 0.0 if its denominator is zero."""
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fp)


def recall(y_true: Sequence[Any], y_pred: Sequence[Any], positive: Any) -> float:
    """Return the recall for the label `positive`, or 0.0 if its denominator is zero."""
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fn)


def f1_score(y_true: Sequence[Any], y_pred: Sequence[Any], positive: Any) -> float:
    """Return the F1 score for the label `positive`, or 0.0 if its denominator is zero."""
    p = precision(y_true, y_pred, positive)
    r = recall(y_true, y_pred, positive)
    return _ratio(2 * p * r, p + r)


def train_test_split(n: int, test_fraction: float, seed: int) -> tuple[list[int], list[int]]:
    """Return `(train, test)`: the indices from 0 to n - 1, divided at random.

    The test size is `test_fraction` of `n`, rounded either way. The same `seed` gives the same
    result.
    """
    shuffled = np.random.default_rng(seed).permutation(n).tolist()
    test_size = round(n * test_fraction)
    return shuffled[test_size:], shuffled[:test_size]


def k_fold(n: int, k: int) -> list[tuple[list[int], list[int]]]:
    """Return `k` pairs `(train, test)` of indices, for 2 <= k <= n.

    The test folds are contiguous and in order. The first `n % k` of them are one larger.
    """
    folds = []
    start = 0
    for fold in range(k):
        stop = start + n // k + (1 if fold < n % k else 0)
        folds.append(([*range(start), *range(stop, n)], [*range(start, stop)]))
        start = stop
    return folds


def cross_validate(fit: Callable[..., Any], X: np.ndarray, y: np.ndarray, k: int) -> float:
    """Return the mean of the accuracies on the `k` test folds of `k_fold`.

    `fit(X_train, y_train)` returns a function `predict(X_test)`, which returns a label a row.
    """
    accuracies = []
    for train, test in k_fold(len(y), k):
        predict = fit(X[train], y[train])
        accuracies.append(accuracy(y[test].tolist(), predict(X[test])))
    return sum(accuracies) / k


LOAN_ACCURACY = 0.8
