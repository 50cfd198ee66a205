"""The exercises on nearest neighbours, with their cases."""

from typing import Any

import numpy as np
from numpy.random import Generator

from grader import OneOf, exercise, typed_in
from reference import knn

from . import neighbour_groups, rules
from .problems import (
    BY_HAND,
    WORDS,
    Rings,
    huge,
    in_turn,
    measurements,
    ordinary_labels,
    points,
    scaled,
    scattered,
)

Inputs = tuple[Any, ...] | None

WORKED_X = np.array([[0, 0], [1, 0], [2, 0], [2, 2], [0, 1], [0, 2], [1, 2], [3, 1]], dtype=float)
WORKED_Y = np.array([*"++++----"])
A, B = QUERIES = np.array([[1.0, 1.0], [2.0, 1.0]])


def _two_points(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Draw points whose differences have both signs, and are not all 0 or 1."""
    a, b = points(rng, size, 2, size + 1)
    return (a, b) if min(a - b) < -1 and max(a - b) > 0 else None


@exercise(knn.euclidean_distance, points=6, cases=8)
def euclidean(rng: Generator, size: int) -> Inputs:
    """Measure the straight-line distance between two points."""
    return _two_points(rng, size)


@exercise(knn.manhattan_distance, points=5, cases=8)
def manhattan(rng: Generator, size: int) -> Inputs:
    """Measure the city-block distance between two points."""
    return _two_points(rng, size)


def one_or_many_features(rng: Generator, size: int) -> Inputs:
    """A single feature, or hundreds."""
    a, b = points(rng, size, 2, 1 if size < 10 else 15 * size)
    return (a, b) if a[0] < b[0] else None


def shared_coordinates(rng: Generator, size: int) -> Inputs:
    """The points agree in some coordinates, or in all."""
    a = points(rng, size, size + 2)
    moved = in_turn(size, [], [0], [0, -1])
    b = a.copy()
    b[moved] += 1.5
    return a, b


def extreme_scales(rng: Generator, size: int) -> Inputs:
    """Very large and very small coordinates."""
    if (pair := _two_points(rng, min(size, BY_HAND))) is None:
        return None
    if size % 3 == 0:
        return pair[0] + 3e7 + 1, pair[1] + 3e7 + 1
    return tuple(scaled(point, huge(size) if size % 3 == 2 else 1e-7) for point in pair)


for distance in euclidean, manhattan:
    distance.example(A, WORKED_X[3])
    distance.example(B, WORKED_X[5])
    for group in one_or_many_features, shared_coordinates, extreme_scales:
        distance.edge(cases=4)(group)


@exercise(knn.hamming_distance, points=5, cases=8)
def hamming(rng: Generator, size: int) -> Inputs:
    """Count the positions at which two arrays differ."""
    a, b = rng.integers(0, in_turn(size, 5, 5, 2), (2, size + 2))
    differing = np.count_nonzero(a != b)
    return (a * 1.0, b * 1.0) if 1 < differing < len(a) and 2 * differing != len(a) else None


hamming.example(A, WORKED_X[3])
hamming.example(B, WORKED_X[2])


@hamming.edge(cases=5)
def strings(rng: Generator, size: int) -> Inputs:
    """Arrays of strings, which match only if they are the same throughout."""
    alike = in_turn(size, ("red", "rose"), ("Red", "red"), ("1", "1.0"))
    a = rng.choice(WORDS, size + 1).tolist()
    b = [a[0], *rng.choice(WORDS, size)]
    return np.array([alike[0], *a]), np.array([alike[1], *b])


@hamming.edge(cases=4)
def all_or_nothing(rng: Generator, size: int) -> Inputs:
    """Arrays that differ nowhere or everywhere, even with the same values in another order."""
    a = rng.permutation(size if size < 10 else 15 * size) + float(rng.integers(9))
    return a, in_turn(size, a + 2, np.roll(a, 1), a)


@hamming.edge(cases=4)
def small_differences(rng: Generator, size: int) -> Inputs:
    """Any difference counts: a small one, or one of sign alone."""
    a = rng.integers(1, 9, size + 1) * 1.0
    b = a.copy()
    starts: Any = in_turn(
        size, ([2, 0], [-2, 0.25]), ([1e-7, 1], [2e-7, 1]), ([1e9, 1], [1e9 + 1, 1])
    )
    a[:2], b[:2] = starts
    return a, b


@hamming.edge(cases=2)
def integers_and_floats(rng: Generator, size: int) -> Inputs:
    """One array holds integers, and the other floats."""
    a = rng.integers(0, 9, size + 2)
    b = a * 1.0
    b[0] += 0.5
    return in_turn(size, (a, b), (b, a))


def _two_sets(rng: Generator, size: int) -> Inputs:
    """Draw a training set whose columns have different deviations, and a test set."""
    columns = 2 + size // 6
    train, test = points(rng, size, size + 1, columns), points(rng, size, 2 + size // 4, columns)
    deviation = train.std(axis=0)
    return (train, test) if deviation.all() and len({1, *deviation}) > 2 else None


@exercise(knn.standardize, points=10, cases=8)
def standardize(rng: Generator, size: int) -> Inputs:
    """Put every feature on the training set's scale."""
    return _two_sets(rng, size)


standardize.example(WORKED_X, QUERIES)


@standardize.edge(cases=5)
def constant_column(rng: Generator, size: int) -> Inputs:
    """A column is constant in the training set, though not in the test set."""
    if (drawn := _two_sets(rng, size)) is None:
        return None
    train, test = drawn
    constant: list[int] = in_turn(size, [-1], [0], [0, -1])
    level: float = in_turn(size, 3, 0, -7)
    train[:, constant] = level
    test[0, constant] = level + rng.integers(2, 6)
    return train, test


@standardize.edge(cases=4)
def few_rows(rng: Generator, size: int) -> Inputs:
    """One training row, one test row or one column."""
    train, test, columns = in_turn(size, (2, 1, 2), (1, 2, 3), (3, 4, 1))
    drawn = points(rng, BY_HAND, train + test, columns)
    return (drawn[:train], drawn[train:]) if np.all(drawn[0] != drawn[1]) else None


@standardize.edge(cases=4)
def column_scales(rng: Generator, size: int) -> Inputs:
    """Columns of very different scales, from tiny to huge."""
    drawn = points(rng, BY_HAND, min(size, 8) + 3, 3)
    if drawn[:-2].std(axis=0).min() < 0.5:
        return None
    if size % 2:
        drawn[:, 1] += 1000  # Nearly constant, relative to its size.
    else:
        drawn[0, 1] -= drawn[:-2, 1].sum()  # Its mean is 0, though its deviation is not.
    X = np.column_stack([scaled(drawn[:, 0], 1e-7), drawn[:, 1], scaled(drawn[:, 2], huge(size))])
    return X[:-2], X[-2:]


@exercise(knn.knn_classify, points=16, cases=14)
def classify(rng: Generator, size: int) -> Inputs:
    """Classify a point by a vote among its k nearest neighbours."""
    problem = scattered(rng, size)
    return problem.inputs(rng, size, ordinary_labels) if problem else None


classify.expects(rules.pattern(rules.pluralities))
for query in A, B:
    classify.example(WORKED_X, WORKED_Y, query, 3)
    classify.example(WORKED_X, WORKED_Y, query, 1)
neighbour_groups.add_to_classify(classify)


@exercise(knn.knn_regress, points=10, cases=8)
def regress(rng: Generator, size: int) -> Inputs:
    """Predict a number as the mean label of the k nearest neighbours."""
    problem = scattered(rng, size)
    if problem is None or problem.k < min(size + 1, 3):
        return None
    return problem._replace(classes=np.arange(len(problem.X))).inputs(rng, size, measurements)


regress.expects(rules.pattern(rules.means))
for query in A, B:
    regress.example(WORKED_X, np.where(WORKED_Y == "+", 1.0, -1.0), query, 3)
neighbour_groups.add_to_regress(regress)


@exercise(knn.weighted_knn_classify, points=14, cases=12)
def weighted(rng: Generator, size: int) -> Inputs:
    """Classify a point by a vote in which nearer neighbours count for more."""
    outweighed: neighbour_groups.Draw = Rings({1: "A", 4: "B", 5: "B", 6: "C"}, k=3)
    problem = in_turn(size, outweighed, scattered, scattered)(rng, size)
    return problem.inputs(rng, size, ordinary_labels) if problem else None


weighted.expects(rules.pattern(rules.weighted_winners))
for query in A, B:
    weighted.example(WORKED_X, WORKED_Y, query, 3)
neighbour_groups.add_to_weighted(weighted)


@exercise(knn.voronoi_cells, points=8, cases=8)
def voronoi(rng: Generator, size: int) -> Inputs:
    """Find the training point whose Voronoi cell holds each given point."""
    columns = 2 + size // 7
    X, queries = (
        points(rng, size, size // 2 + 3, columns),
        points(rng, size, 2 + size // 4, columns),
    )
    return X, queries


@voronoi.expects
def any_nearest(X: np.ndarray, queries: np.ndarray) -> list[OneOf]:
    return [rules.nearest_rows(rules.distances(X, query)) for query in queries]


voronoi.example(WORKED_X, np.array([A, B, [2.75, 1.0], [0.25, 1.75]]))


@voronoi.edge(cases=4)
def shapes(rng: Generator, size: int) -> Inputs:
    """One training point, one point to place, or one feature."""
    rows, queries, columns = in_turn(size, (3, 1, 2), (1, 3, 2), (4, 4, 1))
    return points(rng, size, rows, columns), points(rng, size, queries, columns)


@voronoi.edge(cases=4)
def straight_line(rng: Generator, size: int) -> Inputs:
    """The distance is Euclidean, where other metrics choose another cell."""
    layout = in_turn(size, {(2, 2): "A", (3, 0): "B"}, {(5, 0): "A", (4, 4): "B"})
    X, _, x, *_ = Rings(layout, k=1)(rng, size)
    return X, np.array([x, X[0] + 0.25])


@voronoi.edge(cases=4)
def borders(rng: Generator, size: int) -> Inputs:
    """Points on a border or on a training point, and points that are repeated."""
    X, _, x, *_ = Rings({2: "AA", 5: "B"}, k=1)(rng, size)
    return np.vstack([X[:1], X]), np.array([X[-1], x, X[1], x])


@voronoi.edge(cases=4)
def cell_scales(rng: Generator, size: int) -> Inputs:
    """Very large and very small coordinates."""
    # A quarter off the grid keeps each point clear of the borders.
    X = np.column_stack([rng.permutation(9)[:4], rng.integers(0, 2, 4)]) * 1.0
    queries = X[[2, 3, 1]] + [0.25, 0]
    if size % 3 == 0:
        return 4 * X + 4e7, 4 * queries + 4e7
    unit = huge(size) if size % 3 == 2 else 4e-6
    return scaled(X, unit), scaled(queries, unit)


label_a = typed_in(knn, "LABEL_A", "The 3NN label of A(1, 1) in the worked data.", points=3)
label_b = typed_in(knn, "LABEL_B", "The 3NN label of B(2, 1) in the worked data.", points=3)
