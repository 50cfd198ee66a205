"""A right solution in plain loops. It rounds the test size down, and sorts both parts."""

import random
from collections.abc import Callable
from typing import Any


def confusion_counts(y_true: list[Any], y_pred: list[Any], positive: Any) -> list[int]:
    tp = fp = fn = tn = 0
    for i in range(len(y_true)):
        if y_pred[i] == positive:
            if y_true[i] == positive:
                tp += 1
            else:
                fp += 1
        elif y_true[i] == positive:
            fn += 1
        else:
            tn += 1
    return [tp, fp, fn, tn]


def confusion_matrix(y_true: list[Any], y_pred: list[Any], labels: list[Any]) -> Any:
    pairs = list(zip(y_true, y_pred, strict=True))
    return tuple(tuple(pairs.count((row, column)) for column in labels) for row in labels)


def accuracy(y_true: list[Any], y_pred: list[Any]) -> float:
    score = 0.0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            score += 1 / len(y_true)
    return score


def precision(y_true: list[Any], y_pred: list[Any], positive: Any) -> float:
    if positive not in y_pred:
        return 0
    return confusion_counts(y_true, y_pred, positive)[0] / y_pred.count(positive)


def recall(y_true: list[Any], y_pred: list[Any], positive: Any) -> float:
    return precision(y_pred, y_true, positive)


def f1_score(y_true: list[Any], y_pred: list[Any], positive: Any) -> float:
    try:
        return 2 / (1 / precision(y_true, y_pred, positive) + 1 / recall(y_true, y_pred, positive))
    except ZeroDivisionError:
        return 0.0


def train_test_split(n: int, test_fraction: float, seed: int) -> tuple[list[int], list[int]]:
    test = sorted(random.Random(seed).sample(range(n), int(n * test_fraction)))
    return [i for i in range(n) if i not in test], test


def k_fold(n: int, k: int) -> list[tuple[list[int], range]]:
    size, extra = divmod(n, k)
    folds = []
    for i in range(k):
        test = range(i * size + min(i, extra), (i + 1) * size + min(i + 1, extra))
        folds.append(([j for j in reversed(range(n)) if j not in test], test))
    return folds


def cross_validate(fit: Callable[..., Any], X: Any, y: Any, k: int) -> float:
    total = 0.0
    for train, test in k_fold(len(X), k):
        predict = fit([X[i] for i in train], [y[i] for i in train])
        total += accuracy([y[i] for i in test], list(predict([X[i] for i in test])))
    return total / k


LOAN_ACCURACY = (12 + 28) / 50
