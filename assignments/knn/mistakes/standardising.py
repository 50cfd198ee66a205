"""Mistakes in standardising features.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader import OneOf

from ..exercises import (
    standardize,
)

Array = np.ndarray


def _spread(X: Array, **how: Any) -> Any:
    deviation = X.std(**{"axis": 0, **how})
    return np.where(deviation == 0, 1, deviation)


def _both(train: Array, test: Array, scale: Callable[[Array], Any]) -> Any:
    """Apply `scale` to both sets. What it does to a constant column is left open."""
    return (scale(train), scale(test)) if train.std(axis=0).all() else ...


@standardize.mistake(
    "You scale the test set by its own statistics. Both sets have to be measured on one scale: "
    "the training set's."
)
def own_statistics_for_the_test_set(train: Array, test: Array) -> Any:
    if not (train.std(axis=0).all() and test.std(axis=0).all()):
        return ...
    mixes = (test, test), (test, train), (train, test)
    scaled = [(test - centre.mean(axis=0)) / _spread(spread) for centre, spread in mixes]
    return (train - train.mean(axis=0)) / _spread(train), OneOf(*scaled)


@standardize.mistake(
    "Your statistics include the test set. They must come from training data only."
)
def statistics_of_both_sets(train: Array, test: Array) -> Any:
    both = np.vstack([train, test])
    return _both(train, test, lambda X: (X - both.mean(axis=0)) / _spread(both))


@standardize.mistake(
    "You use the sample deviation, which divides by n - 1 and is the default in pandas. "
    "The population deviation is asked for."
)
def sample_deviation(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: (X - train.mean(axis=0)) / _spread(train, ddof=1))


@standardize.mistake("You replace every deviation below 1. Only a deviation of 0 counts as 1.")
def small_deviations_replaced(train: Array, test: Array) -> Any:
    return [(X - train.mean(axis=0)) / np.maximum(train.std(axis=0), 1) for X in (train, test)]


@standardize.mistake("You have a statistic for each row. A feature is a column: check your axis.")
def wrong_axis(train: Array, test: Array) -> Any:
    # This raises where the shapes do not fit, as the student's code does.
    both = [(X - train.mean(axis=1)) / _spread(train, axis=1) for X in (train, test)]
    return both if train.std(axis=1).all() else ...


@standardize.mistake("Your deviation measures how far values are from 0, not from their mean.")
def deviation_without_the_mean(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: (X - train.mean(axis=0)) / np.sqrt((train**2).mean(axis=0)))


@standardize.mistake("Your deviation is the root of the sum of the squares, not of their mean.")
def squares_not_averaged(train: Array, test: Array) -> Any:
    return _both(
        train, test, lambda X: (X - train.mean(axis=0)) / _spread(train) / len(train) ** 0.5
    )


@standardize.mistake("You take a statistic over the whole matrix. Each column needs its own.")
def statistics_of_the_whole_matrix(train: Array, test: Array) -> Any:
    axes = (None, None), (0, None), (None, 0)
    return _both(
        train,
        test,
        lambda X: OneOf(*((X - train.mean(m)) / _spread(train, axis=s) for m, s in axes)),
    )


@standardize.mistake("Only the mean is divided by the deviation: a division binds before a minus.")
def missing_brackets(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: X - train.mean(axis=0) / _spread(train))


@standardize.mistake(
    "Your test set comes back unchanged. Was it left out, or scaled by the statistics of a "
    "training set that you had already standardised?"
)
def unchanged_test_set(train: Array, test: Array) -> Any:
    return (train - train.mean(axis=0)) / _spread(train), test


@standardize.mistake(
    "You set a constant column to 0 in the test set too. Its deviation counts as 1, so a test "
    "value keeps its distance from the mean."
)
def constant_column_zeroed(train: Array, test: Array) -> Any:
    varies = train.std(axis=0) > 0
    return [(X - train.mean(axis=0)) / _spread(train) * varies for X in (train, test)]


@standardize.mistake(
    "You guard the division with a tiny number, which blows up a constant column's test values. "
    "A deviation of 0 counts as 1, and the others stay as they are."
)
def epsilon_in_the_deviation(train: Array, test: Array) -> Any:
    deviation, epsilons = train.std(axis=0), 10.0 ** -np.arange(5, 17)
    guarded = [*(deviation + e for e in epsilons), *(np.maximum(deviation, e) for e in epsilons)]
    return OneOf(*([(X - train.mean(axis=0)) / each for X in (train, test)] for each in guarded))
