"""Mistakes in cutting folds, and in cross-validation."""

from collections.abc import Callable, Iterable
from functools import wraps
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

import numpy as np

from grader import AnyOrder, OneOf, Raised
from reference import metrics
from reference.metrics import k_fold

from ..exercises import (
    folds,
    validation,
)
from .splitting import is_partition, pairs_in

Folds = list[tuple[list[int], list[int]]]
Fit = Callable[..., Any]
Cut = Callable[[int, int], Folds]


def wrong_folds(hint: str) -> Callable[[Cut], None]:
    """Add wrong folds to `k_fold`, and to a `cross_validate` that cuts its own."""

    def add(cut: Cut) -> None:
        @folds.mistake(hint)
        @wraps(cut)
        def in_k_fold(n: int, k: int) -> list[tuple[AnyOrder, list[int]]]:
            return [(AnyOrder(train), test) for train, test in cut(n, k)]

        @validation.mistake(f"Your folds are not those of `k_fold`. {hint}")
        @wraps(cut)
        def in_cross_validate(fit: Fit, X: Any, y: Any, k: int) -> float:
            return fmean(fold_scores(fit, X, y, cut(len(y), k)))

    return add


def _around(n: int, tests: Iterable[Iterable[int]]) -> Folds:
    parts = [[index for index in test if index < n] for test in tests]
    return [(sorted({*range(n)} - {*test}), test) for test in parts]


def _of_sizes(n: int, sizes: list[int]) -> Folds:
    return _around(n, (range(*ends) for ends in pairwise([0, *accumulate(sizes)])))


def fold_scores(fit: Fit, X: Any, y: Any, pairs: Folds) -> list[float]:
    return [metrics.accuracy(y[test], fit(X[train], y[train])(X[test])) for train, test in pairs]


@wrong_folds("When k does not divide n, the last examples are never tested.")
def dropped_the_remainder(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k] * k)


@wrong_folds("The last fold takes all that is left over. Spread it over the first folds.")
def remainder_in_the_last_fold(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k] * (k - 1) + [n // k + n % k])


@wrong_folds("The larger folds are scattered. They should all come first.")
def boundaries_rounded_down(n: int, k: int) -> Folds:
    return _around(n, (range(i * n // k, (i + 1) * n // k) for i in range(k)))


@wrong_folds("The examples are dealt out like cards. Each test fold is one unbroken run.")
def dealt_in_turn(n: int, k: int) -> Folds:
    return _around(n, (range(i, n, k) for i in range(k)))


@wrong_folds("Each pair has the test fold first. Training comes first, on all the other folds.")
def swapped_train_and_test_folds(n: int, k: int) -> Folds:
    return [(test, train) for train, test in k_fold(n, k)]


@wrong_folds("The test fold is among the training rows, so the model has seen the answers.")
def trained_on_everything(n: int, k: int) -> Folds:
    return [([*range(n)], test) for _, test in k_fold(n, k)]


@folds.symptom("Your folds have the right sizes, but are shuffled. Here they are runs, in order.")
def shuffled_the_folds(answer: Any, n: int, k: int) -> bool:
    tests = [test for _, test in pairs_in(answer, k)]
    sizes = [len(test) for _, test in k_fold(n, k)]
    joined = [index for test in tests for index in test]
    in_order = joined == [*range(n)]
    return [*map(len, tests)] == sizes and is_partition([], joined, n) and not in_order


def wrong_summary(hint: str) -> Callable[[Callable[[list[float]], Any]], None]:
    """Add a wrong way to make one answer of the right accuracies."""

    def add(summary: Callable[[list[float]], Any]) -> None:
        @validation.mistake(hint)
        @wraps(summary)
        def version(fit: Fit, X: Any, y: Any, k: int) -> Any:
            return summary(fold_scores(fit, X, y, k_fold(len(y), k)))

    return add


@wrong_summary("Only the last fold counts. Do you keep each accuracy, or overwrite it?")
def only_the_last_fold(scores: list[float]) -> OneOf:
    return OneOf(scores[-1], scores[-1] / len(scores))


@validation.mistake(
    "You pool all the predictions, so larger folds weigh more. Each fold's accuracy counts alike."
)
def pooled_the_folds(fit: Fit, X: Any, y: Any, k: int) -> Any:
    pairs = k_fold(len(y), k)
    return np.average(fold_scores(fit, X, y, pairs), weights=[len(test) for _, test in pairs])


@validation.mistake(
    "You score the model on the rows that it was trained on. Use the held-out fold."
)
def scored_the_training_rows(fit: Fit, X: Any, y: Any, k: int) -> float:
    return fmean(fold_scores(fit, X, y, [(train, train) for train, _ in k_fold(len(y), k)]))


@validation.symptom("`fit` returns the function that predicts, not a model with methods.")
def expected_a_model(answer: Any, *inputs: Any) -> bool:
    return isinstance(answer, Raised) and "has no attribute 'predict'" in answer.message
