"""A right solution in NumPy. It rounds the test size up, and seeds the global generator."""

from collections.abc import Callable
from typing import Any

import numpy as np


def confusion_counts(y_true: list[Any], y_pred: list[Any], positive: Any) -> np.ndarray:
    kinds = (np.array(y_true) != positive) + 2 * (np.array(y_pred) != positive)
    return np.bincount(kinds, minlength=4)


def confusion_matrix(y_true: list[Any], y_pred: list[Any], labels: list[Any]) -> Any:
    true, predicted = (np.array(y)[:, None] == np.array(labels) for y in (y_true, y_pred))
    return true.T.astype(float) @ predicted


def accuracy(y_true: Any, y_pred: Any) -> Any:
    return np.mean(np.array(y_true) == np.array(y_pred)) if len(y_true) else 0.0


def precision(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return tp / np.maximum(tp + fp, 1)


def recall(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return tp / np.maximum(tp + fn, 1)


def f1_score(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    return 2 * tp / np.maximum(2 * tp + fp + fn, 1)


def train_test_split(n: int, test_fraction: float, seed: int) -> list[np.ndarray]:
    np.random.seed(seed)
    return np.split(np.random.permutation(n), [int(n * (1 - test_fraction))])


def k_fold(n: int, k: int) -> list[tuple[np.ndarray, np.ndarray]]:
    indices = np.arange(n)
    return [(np.delete(indices, test), test) for test in np.array_split(indices, k)]


def cross_validate(fit: Callable[..., Any], X: np.ndarray, y: np.ndarray, k: int) -> Any:
    folds = k_fold(len(y), k)
    return np.mean([accuracy(y[b], fit(X[a], y[a])(X[b])) for a, b in folds])


LOAN_ACCURACY = np.trace([[12, 6], [4, 28]]) / 50
