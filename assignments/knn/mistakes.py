"""Known mistakes, each with a hint that names the misconception.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader import OneOf, Raised

from . import crashes, decision_mistakes, distance_mistakes, rules  # noqa: F401 - they add theirs
from .exercises import (
    classify,
    label_a,
    label_b,
    regress,
    standardize,
    voronoi,
    weighted,
)
from .query import Library
from .search_mistakes import add_search_mistakes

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


@standardize.mistake("You divide by the variance. The deviation is its root.")
def divides_by_the_variance(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: (X - train.mean(axis=0)) / train.var(axis=0))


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


@standardize.mistake("You standardise each row. A feature is a column: check your axis.")
def statistics_of_each_row(train: Array, test: Array) -> Any:
    if not all(X.std(axis=1).all() for X in (train, test)):
        return ...
    return [((X.T - X.mean(axis=1)) / X.std(axis=1)).T for X in (train, test)]


@standardize.mistake("You have a statistic for each row. A feature is a column: check your axis.")
def wrong_axis(train: Array, test: Array) -> Any:
    # Raises where the shapes do not fit, as the student's code does.
    both = [(X - train.mean(axis=1)) / _spread(train, axis=1) for X in (train, test)]
    return both if train.std(axis=1).all() else ...


@standardize.mistake("You divide by the deviation, but never move the mean to 0.")
def not_centred(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: X / _spread(train))


@standardize.mistake("You move the mean to 0, but never bring the deviation to 1.")
def not_scaled(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: X - train.mean(axis=0))


@standardize.mistake("Only the mean is divided by the deviation: a division binds before a minus.")
def missing_brackets(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: X - train.mean(axis=0) / _spread(train))


@standardize.mistake("You scale to the range from 0 to 1. Standardising uses mean and deviation.")
def min_max_scaling(train: Array, test: Array) -> Any:
    return _both(train, test, lambda X: (X - train.min(axis=0)) / np.ptp(train, axis=0))


@standardize.mistake(
    "Your test set comes back unchanged. Was it left out, or scaled by the statistics of a "
    "training set that you had already standardised?"
)
def unchanged_test_set(train: Array, test: Array) -> Any:
    return (train - train.mean(axis=0)) / _spread(train), test


@standardize.mistake("You replace every deviation below 1. Only a deviation of 0 counts as 1.")
def small_deviations_replaced(train: Array, test: Array) -> Any:
    return [(X - train.mean(axis=0)) / np.maximum(train.std(axis=0), 1) for X in (train, test)]


@standardize.mistake(
    "You set a constant column to 0 in the test set too. Its deviation counts as 1, so a test "
    "value keeps its distance from the mean."
)
def constant_column_zeroed(train: Array, test: Array) -> Any:
    varies = train.std(axis=0) > 0
    return [(X - train.mean(axis=0)) / _spread(train) * varies for X in (train, test)]


@standardize.mistake("You return one matrix. Return the pair: the training set, then the test set.")
def one_set_returned(train: Array, test: Array) -> Any:
    both = standardize.reference(train, test)
    return OneOf(*both, np.vstack(both))


@standardize.mistake(
    "You guard the division with a tiny number, which blows up a constant column's test values. "
    "A deviation of 0 counts as 1, and the others stay as they are."
)
def epsilon_in_the_deviation(train: Array, test: Array) -> Any:
    deviation, epsilons = train.std(axis=0), 10.0 ** -np.arange(5, 17)
    guarded = [*(deviation + e for e in epsilons), *(np.maximum(deviation, e) for e in epsilons)]
    return OneOf(*([(X - train.mean(axis=0)) / each for X in (train, test)] for each in guarded))


@standardize.symptom(
    "You go wrong when a column is constant in the training set. "
    "Its deviation is 0: what does the handout say to divide by?"
)
def constant_column_not_handled(answer: Any, train: Array, test: Array) -> bool:
    return not train.std(axis=0).all()


@standardize.symptom(
    "You test a whole array with one `if`. Each column's deviation has to be looked at by itself."
)
def one_test_for_all_columns(answer: Any, train: Array, test: Array) -> bool:
    return isinstance(answer, Raised) and "truth value of an array" in answer.message


@standardize.symptom(
    "You go wrong when a column's deviation is tiny. Only a deviation of exactly 0 counts as 1."
)
def tiny_deviation_taken_for_zero(answer: Any, train: Array, test: Array) -> bool:
    return bool(0 < train.std(axis=0).min() < 1e-5)


for exercise, decide, add_own_mistakes in (
    (classify, rules.pluralities, decision_mistakes.add_classify_mistakes),
    (regress, rules.means, decision_mistakes.add_mean_mistakes),
    (weighted, rules.weighted_winners, decision_mistakes.add_weight_mistakes),
):
    library = Library(exercise, decide)
    add_search_mistakes(library)
    if exercise is not regress:
        decision_mistakes.add_vote_mistakes(library)
    add_own_mistakes(library)


def _cells(X: Array, points: Array, metric: str = "euclidean") -> list[OneOf]:
    return [rules.nearest_rows(rules.distances(X, point, metric)) for point in points]


@voronoi.mistake("You find the farthest training point. A cell belongs to the nearest.")
def farthest_point(X: Array, points: Array) -> Any:
    return [rules.nearest_rows(-rules.distances(X, point)) for point in points]


@voronoi.mistake("You measure the Manhattan distance. Voronoi cells here are Euclidean.")
def manhattan_cells(X: Array, points: Array) -> Any:
    return _cells(X, points, "manhattan")


@voronoi.mistake(
    "You find the nearest of `points` for each training row. It should be the other way round."
)
def roles_swapped(X: Array, points: Array) -> Any:
    return _cells(points, X)


@voronoi.mistake("You return the least distance. Return the index of the row that is that near.")
def distances_instead_of_indices(X: Array, points: Array) -> Any:
    least = np.array([rules.distances(X, point).min() for point in points])
    return OneOf(least, least**2)


@voronoi.mistake("You return the nearest training point itself. Return its index.")
def points_instead_of_indices(X: Array, points: Array) -> Any:
    return [OneOf(*X[np.array(cell.options)]) for cell in _cells(X, points)]


@voronoi.mistake("Your indices start at 1. The first training row has index 0.")
def counts_from_one(X: Array, points: Array) -> Any:
    return [OneOf(*(np.array(cell.options) + 1)) for cell in _cells(X, points)]


@voronoi.mistake("Each of your indices is inside a list or array of its own. Give plain integers.")
def each_index_in_a_list(X: Array, points: Array) -> Any:
    return [[cell] for cell in _cells(X, points)]


@voronoi.mistake(
    "You find the least of all the distances at once. Each point needs its own: check your axis."
)
def one_index_for_all_points(X: Array, points: Array) -> Any:
    table = np.array([rules.distances(X, point) for point in points])
    return OneOf(*(rules.nearest_rows(each.ravel()) for each in (table, table.T)))


@voronoi.mistake(
    "You subtract the two matrices row by row. Every point has to be measured against every "
    "training row, and their numbers may differ."
)
def matrices_subtracted(X: Array, points: Array) -> Any:
    np.broadcast_shapes(X.shape, points.shape)  # Raises where the student's code does.
    return ...


@voronoi.mistake("You answer for the first point only. Does your loop return in its first round?")
def first_point_only(X: Array, points: Array) -> Any:
    first = _cells(X, points[:1])
    return OneOf(first, *first)


@voronoi.mistake("The best distance so far carries over from one point to the next. Start afresh.")
def best_distance_carries_over(X: Array, points: Array) -> Any:
    least, cell, cells = np.inf, OneOf(0), []
    for point in points:
        distance = rules.distances(X, point)
        if distance.min() < least:
            least, cell = distance.min(), rules.nearest_rows(distance)
            cells.append(cell)
        else:
            tied = [rules.nearest_rows(distance)] if distance.min() == least else []
            cells.append(OneOf(cell, *tied, 0, -1, None))
    return cells


@voronoi.mistake("The first training row is never chosen. Check where your loop starts.")
def skips_the_first_row(X: Array, points: Array) -> Any:
    return _cells(np.vstack([X[:1] + np.inf, X[1:]]), points) if len(X) > 1 else ...


@voronoi.mistake("The last training row is never chosen. Check where your loop ends.")
def skips_the_last_row(X: Array, points: Array) -> Any:
    return _cells(X[:-1], points) if len(X) > 1 else ...


@voronoi.mistake("You always end on the last row. Is your least distance ever updated?")
def least_distance_never_updated(X: Array, points: Array) -> Any:
    return [len(X) - 1] * len(points)


@voronoi.mistake("On a border you give every nearest index. Give just one for each point.")
def every_tied_index(X: Array, points: Array) -> Any:
    tied = [cell.options for cell in _cells(X, points)]
    return [index for indices in tied for index in indices]


@voronoi.mistake("Your distances use only the first two features. There may be any number.")
def two_features_only(X: Array, points: Array) -> Any:
    return _cells(X[:, :2], points[:, :2]) if X.shape[1] > 1 else ...


@voronoi.symptom(
    "You go wrong only when distances are very large. "
    "Does some fixed number stand in for infinity? Real distances can be larger."
)
def fixed_number_as_infinity(answer: Any, X: Array, points: Array) -> bool:
    return bool(rules.distances(X, points[0]).min() > 900)


@voronoi.symptom("You go wrong only when distances are very small. Do not round them.")
def small_distances_blurred(answer: Any, X: Array, points: Array) -> bool:
    return bool(0 < rules.distances(X, points[0]).max() < 1e-3)


for label, wrong in (label_a, "+"), (label_b, "-"):
    label.mistake(
        "miscounted_neighbours",
        wrong,
        "Measure the distance to all eight points, keep the three nearest, and count their labels.",
    )
