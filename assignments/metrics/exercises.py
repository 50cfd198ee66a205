"""The exercises of `metrics`, with the cases that they are graded on."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np
from numpy.random import Generator

from grader import Script, exercise, typed_in
from reference import metrics

from . import learners, predictions
from .learners import Validation
from .predictions import CLASSES, CODES, LOOK_ALIKES, Predictions, in_turn
from .rules import folds_with_train_in_any_order, is_random_split

Table = tuple[list[Any], list[Any], list[Any]]  # y_true, y_pred, labels
Lists = tuple[list[Any], list[Any]]
Split = tuple[int, float, int] | Script

LOANS_TRUE = ["default"] * 18 + ["repaid"] * 32
LOANS_PREDICTED = ["default"] * 12 + ["repaid"] * 6 + ["default"] * 4 + ["repaid"] * 28


@exercise(metrics.confusion_counts, points=9, cases=10)
def counts(rng: Generator, size: int) -> Predictions:
    """Count the true and false positives and negatives."""
    return predictions.typical(rng, size)


@exercise(metrics.confusion_matrix, points=9, cases=10)
def matrix(rng: Generator, size: int) -> Table | None:
    """Tabulate true labels against predicted ones."""
    labels = in_turn([["ant", "bee", "cat", "dog"], [0, 1, 2, 3]], size)
    return _table(rng, size, labels[: 2 + min(size // 3, 2)])


@matrix.edge(cases=5)
def unsorted_labels(rng: Generator, size: int) -> Table | None:
    """`labels` is not in sorted order."""
    return _table(rng, size, in_turn(CLASSES, size)[: 2 + size])


@matrix.edge(cases=4)
def unused_labels(rng: Generator, size: int) -> Table | None:
    """`labels` holds a label that is in neither list."""
    labels = in_turn([[0, 1, 2, 3], ["a", "b", "c", "d"]], size)[: 3 + size // 4]
    unused = in_turn([labels[0], labels[-1], labels[1]], size)
    table = _table(rng, size, [label for label in labels if label != unused])
    return table and (*table[:2], labels)


@matrix.edge(cases=4)
def label_in_one_list(rng: Generator, size: int) -> Table:
    """A label is never predicted, or is predicted but never true."""
    y_true, y_pred, _ = predictions.only(rng, size, in_turn(["fp", "fn"], size), "tn")
    return y_true, y_pred, sorted({*y_true, *y_pred})


@matrix.edge(cases=8)
def other_kinds_of_label(rng: Generator, size: int) -> Table | None:
    """The labels are True and False, look-alike strings, or numbers that do not start at 0."""
    kinds = [CODES[0], (1, 2, 3), (-1, 1), (9, 10, 1000), LOOK_ALIKES[0]]
    return _table(rng, size, in_turn(kinds, size))


@matrix.edge(cases=2)
def one_label(rng: Generator, size: int) -> Table:
    """Only one label occurs, perhaps hundreds of times."""
    label = ["ok", "cat", 0, 5][rng.integers(4)]
    column = [label] * (size**2 + int(rng.integers(3)))
    return column, column, [label]


def _table(rng: Generator, size: int, labels: Sequence[Any]) -> Table | None:
    """Return examples that use every label, and whose matrix differs from its transpose."""
    true, predicted = rng.integers(len(labels), size=(2, 2 + size)).tolist()
    pairs = sorted(zip(true, predicted, strict=True))
    if len({*true, *predicted}) < len(labels) or pairs == sorted((p, t) for t, p in pairs):
        return None
    return [labels[i] for i in true], [labels[i] for i in predicted], list(labels)


@exercise(metrics.accuracy, points=6, cases=10)
def accuracy(rng: Generator, size: int) -> Lists:
    """Find the fraction of the predictions that are right."""
    return predictions.typical(rng, size)[:2]


@exercise(metrics.precision, points=7, cases=10)
def precision(rng: Generator, size: int) -> Predictions:
    """Find how many of the predicted positives are right."""
    return predictions.typical(rng, size)


@exercise(metrics.recall, points=7, cases=10)
def recall(rng: Generator, size: int) -> Predictions:
    """Find how many of the true positives are found."""
    return predictions.typical(rng, size)


@exercise(metrics.f1_score, points=7, cases=10)
def f1(rng: Generator, size: int) -> Predictions:
    """Combine precision and recall in one score."""
    return predictions.typical(rng, size)


def _without_positive(
    draw: Callable[[Generator, int], Predictions],
) -> Callable[[Generator, int], Lists]:
    return wraps(draw)(lambda rng, size: draw(rng, size)[:2])


ANY_SCORE = {
    predictions.look_alike_labels: 4,
    predictions.other_codes: 5,
    predictions.many_classes: 5,
    predictions.extremes: 8,
    predictions.one_or_many_examples: 5,
}
ONE_AGAINST_THE_REST = {predictions.falsy_positive: 4, predictions.positive_is_missing: 5}
for generator, cases in ANY_SCORE.items():
    accuracy.edge(cases=cases)(_without_positive(generator))
for score in counts, precision, recall, f1:
    score.example(LOANS_TRUE, LOANS_PREDICTED, "default")
    for generator, cases in (ANY_SCORE | ONE_AGAINST_THE_REST).items():
        score.edge(cases=cases)(generator)
matrix.example(LOANS_TRUE, LOANS_PREDICTED, ["default", "repaid"])
accuracy.example(LOANS_TRUE, LOANS_PREDICTED)


@exercise(metrics.train_test_split, points=10, cases=10)
def split(rng: Generator, size: int) -> Split | None:
    """Hold out a random part of the data for testing."""
    if size > 10:
        seeds = _seeds(rng, 4)
        return _calls(4 * size, 0.25, *seeds, seeds[0])
    n = int(rng.integers(4, 4 + 2 * size))
    return _one_call(rng, n, float(rng.choice([0.2, 0.25, 0.3, 0.4])))


@split.edge(cases=4)
def whole_test_size(rng: Generator, size: int) -> Split | None:
    """The test size needs no rounding."""
    fraction, step = in_turn([(0.125, 8), (0.25, 4), (0.5, 2)], size)
    return _one_call(rng, step * size, fraction)


@split.edge(cases=4)
def large_test_part(rng: Generator, size: int) -> Split | None:
    """Most of the data, or nearly all, is for testing."""
    return _one_call(rng, 4 + size, in_turn([0.99, 0.75, 2 / 3], size))


@split.edge(cases=4)
def under_one_example(rng: Generator, size: int) -> Split | None:
    """The test size is below 1 before it is rounded."""
    return _one_call(rng, in_turn([1, 3, size], size), 0.01 if size > 3 else 0.1)


@split.edge(cases=3)
def same_seed_again(rng: Generator, size: int) -> Split:
    """The same seed, which may be 0, is used again after another."""
    seed = 0 if size % 2 else int(rng.integers(1, 2**32 if size > 3 else 10))
    n = 4 * size + int(rng.integers(3))
    return _calls(n, 0.5, seed, int(rng.integers(10, 100)), seed, *[0, 0] * (size > 3))


@split.edge(cases=3)
def different_seeds(rng: Generator, size: int) -> Split:
    """Different seeds give different random splits."""
    first = int(rng.integers(50 if size < 10 else 2**32 - 4))
    return _calls(20 if size <= 3 else 60 + 4 * size, 0.25, *range(first, first + 4))


@split.edge(cases=1)
def every_index_has_a_chance(rng: Generator, size: int) -> Split:
    """Over many seeds, every index is sometimes for training and sometimes for testing."""
    return _calls(6, 0.5, *_seeds(rng, 45))


def _one_call(rng: Generator, n: int, fraction: float) -> Split | None:
    # 100 * 0.07 is a hair over 7 in floating point, where "rounded either way" would be unclear.
    sizes = n * fraction, n * (1 - fraction)
    if any(0 < abs(size - round(size)) < 1e-6 for size in sizes):
        return None
    return n, fraction, int(rng.integers(100))


def _seeds(rng: Generator, count: int) -> list[int]:
    seeds: list[int] = rng.choice(100_000, count, replace=False).tolist()
    return seeds


def _calls(n: int, fraction: float, *seeds: int) -> Script:
    script = Script(n, fraction, *seeds)
    for seed in seeds:
        script.check(script.call(n, fraction, seed))
    return script


split.accepts(public=True)(is_random_split)
split.example(50, 0.3, 2024)


@exercise(metrics.k_fold, points=9, cases=8)
def folds(rng: Generator, size: int) -> tuple[int, int]:
    """Divide the data into folds."""
    k = int(rng.integers(2, 4 + size // 4))
    return int(rng.integers(k + 1, k + 4 + size)), k


@folds.edge(cases=3)
def equal_folds(rng: Generator, size: int) -> tuple[int, int]:
    """k divides n."""
    k, length = rng.integers(2, 4 + size // 5, 2).tolist()
    return k * length, k


@folds.edge(cases=4)
def several_larger_folds(rng: Generator, size: int) -> tuple[int, int]:
    """Two or more examples are left over when n is divided by k."""
    k = int(rng.integers(3, 6) + size // 4)
    return k * in_turn([2, 1, 3], size) + int(rng.integers(2, k)), k


@folds.edge(cases=3)
def one_larger_fold(rng: Generator, size: int) -> tuple[int, int]:
    """One example is left over when n is divided by k."""
    k = int(rng.integers(2, 5)) if size < 20 else 2
    return k * (size + int(rng.integers(2))) + 1, k


@folds.edge(cases=3)
def leave_one_out(rng: Generator, size: int) -> tuple[int, int]:
    """k equals n."""
    n = 2 if size == 20 else int(rng.integers(3, 6 + size))
    return n, n


folds.expects(folds_with_train_in_any_order)
folds.example(50, 10)


@exercise(metrics.cross_validate, points=10, cases=10, order_matters=True)
def validation(rng: Generator, size: int) -> Validation:
    """Estimate the accuracy of a learner by cross-validation."""
    k = int(rng.integers(2, 4 + size // 8))
    n = int(rng.integers(4, 6)) if size <= 3 else int(rng.integers(size + 4, 2 * size + 4))
    return learners.high_or_low(rng, n, k, in_turn([[0, 1], ["no", "yes"]], size))


@validation.edge(cases=4)
def uneven_folds(rng: Generator, size: int) -> Validation:
    """The folds differ in size, and one is much worse than the others."""
    k = 2 + min(size // 2, 3)
    n = k * (1 + size // 4) + min(2, k - 1)
    return learners.one_bad_fold(rng, n, k, bad=in_turn([0, -1, 1], size))


@validation.edge(cases=3)
def no_peeking(rng: Generator, size: int) -> Validation:
    """The learner remembers its training rows, so it must not be shown a test row."""
    return learners.remembering(rng, 3 + min(size, 8), 2 + size // 7)


@validation.edge(cases=3)
def every_other_row_trains(rng: Generator, size: int) -> Validation:
    """There are two features, rows repeat, and every training row matters."""
    return learners.adding_up(rng, 3 + size // 2, 3 + size // 10)


@validation.edge(cases=2)
def one_row_a_fold(rng: Generator, size: int) -> Validation:
    """k equals the number of rows."""
    n = 3 + size // 2
    return learners.one_bad_fold(rng, n, n, bad=int(rng.integers(n)))


@validation.edge(cases=4)
def other_labels(rng: Generator, size: int) -> Validation:
    """There are three classes, or the labels are True and False."""
    labels = in_turn([[False, True], ["low", "middle", "high"], [-1, 5, 2]], size)
    return learners.high_or_low(rng, 3 + size, 2 + size // 4 % 2, labels)


validation.example(learners.HIGH_OR_LOW, np.arange(50.0).reshape(50, 1), np.array(LOANS_TRUE), 10)

loans = typed_in(metrics, "LOAN_ACCURACY", "The accuracy of the loan classifier.", points=2)
