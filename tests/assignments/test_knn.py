"""The `knn` reference against SciPy and scikit-learn; its rules against brute force."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial import KDTree, distance
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from assignments.knn import rules
from reference import knn

quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)

X = np.array([[0, 0], [1, 0], [2, 0], [2, 2], [0, 1], [0, 2], [1, 2], [3, 1]], dtype=float)
Y = np.array([*"++++----"])
A, B = np.array([[1.0, 1.0], [2.0, 1.0]])


def grids(*shape, reach=40):
    return arrays(float, shape, elements=st.integers(0, reach).map(float), fill=st.nothing())


@st.composite
def problems(draw, reach=40):
    rows, columns = draw(st.integers(1, 7)), draw(st.integers(1, 3))
    return (
        draw(grids(rows, columns, reach=reach)),
        draw(grids(rows, reach=2)).astype(int),
        draw(grids(columns, reach=reach)),
        draw(st.integers(1, rows)),
        draw(st.sampled_from(["euclidean", "manhattan", "hamming"])),
    )


def test_the_worked_example_has_the_published_labels():
    assert knn.knn_classify(X, Y, A, 3) == knn.LABEL_A == "-"
    assert knn.knn_classify(X, Y, B, 3) == knn.LABEL_B == "+"


@pytest.mark.parametrize("query", [A, B])
def test_with_one_neighbour_the_worked_example_is_a_three_way_tie(query):
    assert len(rules.nearest_rows(rules.distances(X, query)).options) == 3
    assert set(rules.pattern(rules.pluralities)(X, Y, query, 1).options) == {"+", "-"}


@quick
@given(st.integers(1, 8).flatmap(lambda length: grids(2, length, reach=5)))
def test_distances_agree_with_scipy(pair):
    a, b = pair

    assert knn.euclidean_distance(a, b) == pytest.approx(distance.euclidean(a, b))
    assert knn.manhattan_distance(a, b) == pytest.approx(distance.cityblock(a, b))
    assert knn.hamming_distance(a, b) == pytest.approx(distance.hamming(a, b) * len(a))


@quick
@given(st.integers(1, 6).flatmap(lambda rows: grids(rows, 3, reach=3)), grids(2, 3))
def test_standardize_agrees_with_scikit_learn(train, test):
    scaler = StandardScaler().fit(train)

    scaled = np.vstack(knn.standardize(train, test))

    assert scaled == pytest.approx(scaler.transform(np.vstack([train, test])))


@quick
@given(grids(6, 2), grids(4, 2))
def test_voronoi_cells_are_as_near_as_those_that_scipy_finds(train, points):
    cells = knn.voronoi_cells(train, points)

    assert np.linalg.norm(train[cells] - points, axis=1) == pytest.approx(
        KDTree(train).query(points)[0]
    )


@pytest.mark.parametrize(
    ("predict", "decide", "model", "weights"),
    [
        (knn.knn_classify, rules.pluralities, KNeighborsClassifier, "uniform"),
        (knn.weighted_knn_classify, rules.weighted_winners, KNeighborsClassifier, "distance"),
        (knn.knn_regress, rules.means, KNeighborsRegressor, "uniform"),
    ],
)
@quick
@given(problem=problems())
def test_predictions_without_ties_agree_with_scikit_learn(predict, decide, model, weights, problem):
    train, labels, query, k, metric = problem
    assume(len(rules.pattern(decide)(*problem).options) == 1)

    fitted = model(k, weights=weights, metric=metric, algorithm="ball_tree").fit(train, labels)

    assert predict(*problem) == pytest.approx(fitted.predict([query])[0])


def leaders(ballots):
    votes = Counter()
    for label, weight in ballots:
        votes[label] += weight
    return {label for label in votes if votes[label] >= max(votes.values()) - 1e-9}


@settings(quick, max_examples=200)
@given(problems(reach=2))
def test_the_rules_accept_just_what_some_choice_of_neighbours_gives(problem):
    train, labels, query, k, metric = problem
    apart = [getattr(knn, f"{metric}_distance")(row, query) for row in train]
    choices = [
        [(labels[row], apart[row]) for row in rows]
        for rows in combinations(range(len(train)), k)
        if sorted(apart[row] for row in rows) == sorted(apart)[:k]
    ]
    plain, weighted, means = set(), set(), set()
    for chosen in choices:
        exact = [(label, 1) for label, d in chosen if d == 0]
        plain |= leaders((label, 1) for label, _ in chosen)
        weighted |= leaders(exact or [(label, 1 / d) for label, d in chosen])
        means.add(sum(label for label, _ in chosen) / k)

    assert set(rules.pattern(rules.pluralities)(*problem).options) == plain
    assert set(rules.pattern(rules.weighted_winners)(*problem).options) == weighted
    assert set(rules.pattern(rules.means)(*problem).options) == means
