"""Misconceptions that the grader cannot put into words by itself, each with a hint.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial, wraps
from operator import itemgetter
from statistics import fmean, multimode
from typing import Any

import numpy as np

from grader import Exercise, OneOf, Raised

from . import rules
from .exercises import (
    classify,
    euclidean,
    hamming,
    label_a,
    label_b,
    manhattan,
    regress,
    standardize,
    voronoi,
    weighted,
)

Array = np.ndarray


# Distances.


@euclidean.mistake("You have the sum of the squares. What is left to do?")
def forgot_the_root(a: Array, b: Array) -> Any:
    return np.sum((a - b) ** 2)


@euclidean.mistake("You halve the sum instead of taking its root: a power binds before a division.")
def halved_instead_of_root(a: Array, b: Array) -> Any:
    return np.sum((a - b) ** 2) / 2


@euclidean.mistake("You square after adding up, so differences of opposite sign cancel out.")
def square_of_the_sum(a: Array, b: Array) -> Any:
    return abs(np.sum(a - b))


@euclidean.mistake("You add up the differences without squaring them.")
def forgot_the_squares(a: Array, b: Array) -> Any:
    totals = [np.sum(abs(a - b)), abs(np.sum(a - b))]
    roots = [np.sqrt(total * doubled) for total in totals for doubled in (1, 2)]
    return OneOf(*roots) if np.sum(a - b) >= 0 else ...


@euclidean.mistake(
    "You square the coordinates, then subtract. It is each difference that is squared."
)
def difference_of_squares(a: Array, b: Array) -> Any:
    total = np.sum(a**2 - b**2)
    return np.sqrt(total) if total >= 0 else ...


@euclidean.symptom("In Python, `^` is not a power: it is a bitwise operation on integers.")
def caret_as_power(answer: Any, a: Array, b: Array) -> bool:
    return isinstance(answer, Raised) and ("bitwise_xor" in answer.message or "^" in answer.message)


@manhattan.mistake("Your differences keep their signs, so they cancel out. No step is negative.")
def forgot_the_absolute_value(a: Array, b: Array) -> Any:
    return OneOf(np.sum(a - b), np.sum(b - a), abs(np.sum(a - b)))


@manhattan.mistake("You drop the signs of the coordinates. It is each difference that has no sign.")
def absolute_coordinates(a: Array, b: Array) -> Any:
    gaps = abs(a) - abs(b)
    return OneOf(np.sum(gaps), np.sum(abs(gaps)), abs(np.sum(gaps)))


@manhattan.mistake("You return the largest difference. All of them should add up.")
def largest_difference(a: Array, b: Array) -> Any:
    return np.max(abs(a - b))


@hamming.mistake("You count the positions that agree. A distance grows as the arrays differ.")
def counts_matches(a: Array, b: Array) -> Any:
    return np.sum(a == b)


@hamming.mistake("You count every position. Do you ask whether two values are the same object?")
def every_position_differs(a: Array, b: Array) -> Any:
    return len(a)


@hamming.mistake("You add up how much the values differ. Each position counts 1 or 0.")
def adds_up_the_differences(a: Array, b: Array) -> Any:
    return ... if a.dtype.kind == "U" else np.sum(abs(a - b))


@hamming.mistake("You compare which values occur, wherever they are. Compare position by position.")
def compares_as_sets(a: Array, b: Array) -> Any:
    absent = sum(value not in b for value in a)
    return OneOf(len(set(a) ^ set(b)), len(set(a) - set(b)), len(a) - len(set(a) & set(b)), absent)


@hamming.mistake("You let values that are merely close count as equal. Any difference counts.")
def close_taken_for_equal(a: Array, b: Array) -> Any:
    return ... if a.dtype.kind == "U" else np.sum(~np.isclose(a, b))


def in_any_distance(hint: str, *targets: Exercise) -> Callable[[Callable[..., Any]], None]:
    """Add `wrong(right, a, b)` to each exercise, where `right` is that exercise's distance."""

    def add(wrong: Callable[..., Any]) -> None:
        for target in targets:
            target.mistake(hint)(wraps(wrong)(partial(wrong, target.reference)))

    return add


@in_any_distance(
    "The coordinates lose their fractions. Are they turned into integers?",
    euclidean,
    manhattan,
    hamming,
)
def coordinates_cut_to_integers(right: Callable[..., Any], a: Array, b: Array) -> Any:
    if a.dtype.kind == "U" or abs(a).max() > 1e9:
        return ...
    return OneOf(right(np.trunc(a), np.trunc(b)), right(np.trunc(a - b), 0 * b))


@in_any_distance("You add the coordinates. A distance is about differences.", euclidean, manhattan)
def coordinates_added(right: Callable[..., Any], a: Array, b: Array) -> Any:
    return right(a, -b)


# Standardising.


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


# Voronoi cells.


def _cells(X: Array, points: Array, metric: str = "euclidean") -> list[OneOf]:
    return [rules.nearest_rows(rules.distances(X, point, metric)) for point in points]


@voronoi.mistake("You measure the Manhattan distance. Voronoi cells here are Euclidean.")
def manhattan_cells(X: Array, points: Array) -> Any:
    return _cells(X, points, "manhattan")


@voronoi.mistake("You return the least distance. Return the index of the row that is that near.")
def distances_instead_of_indices(X: Array, points: Array) -> Any:
    least = np.array([rules.distances(X, point).min() for point in points])
    return OneOf(least, least**2)


@voronoi.mistake("You return the nearest training point itself. Return its index.")
def points_instead_of_indices(X: Array, points: Array) -> Any:
    return [OneOf(*X[np.array(cell.options)]) for cell in _cells(X, points)]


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


@voronoi.mistake("You always end on the last row. Is your least distance ever updated?")
def least_distance_never_updated(X: Array, points: Array) -> Any:
    return [len(X) - 1] * len(points)


# Finding the neighbours, in all three exercises that do.


_MOST_CHOICES = 100  # Of neighbours among tied rows. With more, the answer is left open.


def either(*answers: Any) -> Any:
    """Return a pattern for any of the answers, some of which may be left open."""
    return ... if any(answer is ... for answer in answers) else OneOf(*answers)


@dataclass
class Query:
    """The inputs of one call, with how its exercise decides once it has the neighbours."""

    decide: rules.Decide
    X: np.ndarray
    y: np.ndarray
    x: np.ndarray
    k: int
    metric: str = "euclidean"

    @cached_property
    def distance(self) -> np.ndarray:
        return self.distance_in(self.metric)

    @cached_property
    def near(self) -> rules.Neighbours:
        return rules.neighbours(self.distance, self.k)

    @property
    def has_exact_match(self) -> bool:
        return not self.distance.all()

    def distance_in(self, metric: str) -> np.ndarray:
        return rules.distances(self.X, self.x, metric)

    def answer(
        self,
        distance: np.ndarray | None = None,
        *,
        k: int | None = None,
        order: np.ndarray | None = None,
    ) -> Any:
        """Decide rightly, but with other distances, another k, or rows ranked by `order`."""
        distance = self.distance if distance is None else distance
        k = self.k if k is None else k
        if not 1 <= k <= len(self.X):
            return ...
        near = rules.neighbours(distance if order is None else order, k)
        if math.comb(len(near.tied), near.places) > _MOST_CHOICES:
            return ...
        return self.decide(near, distance, self.y)

    def answer_from(self, rows: Any) -> Any:
        """Decide rightly, but take just these rows for the neighbours."""
        if len(rows) == 0:
            return ...
        *sure, last = rows
        return self.decide(rules.Neighbours(sure, [last], 1), self.distance, self.y)

    def each(self, outcome: Callable[[list[int]], Any]) -> OneOf:
        """Return the `outcome` of each right choice of neighbours, given nearest first."""
        ranked = (sorted(rows, key=self.distance.__getitem__) for rows in self.near.choices())
        return OneOf(*map(outcome, ranked))


ALL, VOTING = [classify, regress, weighted], [classify, weighted]
DECIDE = {classify: rules.pluralities, regress: rules.means, weighted: rules.weighted_winners}


def query_mistake(exercises: list[Exercise], hint: str, *variants: Any) -> Callable[..., None]:
    """Add `wrong(query)` to each exercise, or `wrong(query, variant)` once for each variant.

    A student then has to match one variant on every case. One pattern for them all would also
    fit other bugs, by another variant on each case.
    """

    def add(wrong: Callable[..., Any]) -> None:
        def version(decide: rules.Decide, extra: list[Any], *inputs: Any) -> Any:
            return wrong(Query(decide, *inputs), *extra)

        for exercise in exercises:
            for extra in [[variant] for variant in variants] or [[]]:
                exercise.mistake(hint)(wraps(wrong)(partial(version, DECIDE[exercise], extra)))

    return add


def query_symptom(exercises: list[Exercise], hint: str) -> Callable[..., None]:
    """Add `holds(answer, query)` to each exercise."""

    def add(holds: Callable[[Any, Query], bool]) -> None:
        def symptom(decide: rules.Decide, answer: Any, *inputs: Any) -> bool:
            return holds(answer, Query(decide, *inputs))

        for exercise in exercises:
            exercise.symptom(hint)(wraps(holds)(partial(symptom, DECIDE[exercise])))

    return add


@query_mistake(ALL, "You use the k farthest rows. Check the direction of your sort.")
def farthest_neighbours(q: Query) -> Any:
    return ... if q.has_exact_match else q.answer(order=-q.distance)


@query_mistake(ALL, "Only the single nearest row decides your answer. All k should have a say.")
def only_the_nearest(q: Query) -> Any:
    return q.answer(k=1)


@query_mistake(ALL, "Only the k-th nearest row decides your answer. All k should have a say.")
def only_the_kth(q: Query) -> Any:
    return either(*(q.answer_from([row]) for row in q.near.tied))


@query_mistake(ALL, "Every training row has a say in your answer. Only the k nearest should.")
def every_row_is_a_neighbour(q: Query) -> Any:
    return q.answer(k=len(q.X))


def _with_k(q: Query, k: int, tie_break: Any) -> Any:
    if q.decide is not rules.pluralities or not 1 <= k <= len(q.X):
        return q.answer(k=k)
    return replace(q, k=k).each(lambda rows: tie_break(multimode(q.y[rows].tolist())))


# One vote more or fewer turns a win into a tie at most, so the tie-break has to fit too.
TIE_BREAKS = itemgetter(0), min, max


@query_mistake(ALL, "You use one neighbour too few. Count how many you take.", *TIE_BREAKS)
def one_neighbour_too_few(q: Query, tie_break: Any) -> Any:
    return _with_k(q, q.k - 1, tie_break)


@query_mistake(ALL, "You use one neighbour too many. Count how many you take.", *TIE_BREAKS)
def one_neighbour_too_many(q: Query, tie_break: Any) -> Any:
    return _with_k(q, q.k + 1, tie_break)


@query_mistake(
    ALL,
    "You leave out the nearest row, as if it were the query itself. "
    "The query is not part of the training set.",
)
def skips_the_nearest(q: Query) -> Any:
    if q.k == len(q.X):
        return ...
    nearest = rules.neighbours(q.distance, 1).tied
    rows = np.arange(len(q.X))
    return either(*(q.answer(np.where(rows == row, np.inf, q.distance)) for row in nearest))


@query_mistake(
    ALL,
    "You get the labels of the first k rows, not of the nearest. "
    "When the distances are sorted, each has to stay with its own label.",
)
def labels_left_unsorted(q: Query) -> Any:
    unmoved = q.answer(order=np.arange(len(q.X)))
    return either(unmoved, q.answer(np.sort(q.distance), order=np.arange(len(q.X))))


@query_mistake(
    ALL,
    "You remove each chosen distance from the list, so the later ones move up and no longer "
    "line up with their labels.",
)
def rows_shift_after_removal(q: Query) -> Any:
    left, rows = q.distance.tolist(), []
    for _ in range(q.k):
        rows.append(left.index(min(left)))
        del left[rows[-1]]
    return q.answer_from(rows)


@query_mistake(ALL, "You leave out rows at distance 0. An exact match is the nearest of all.")
def skips_exact_matches(q: Query) -> Any:
    if np.count_nonzero(q.distance) < q.k:
        return ...
    return q.answer(np.where(q.distance == 0, np.inf, q.distance))


@query_mistake(
    ALL,
    "You use the Euclidean distance whatever `metric` says. "
    "Does `metric` reach the place where the distances are measured?",
)
def metric_ignored(q: Query) -> Any:
    return q.answer(q.distance_in("euclidean"))


@query_mistake(
    ALL,
    "You measure the Manhattan distance where the Euclidean one is asked for. "
    "Check which name leads to which distance.",
)
def manhattan_for_euclidean(q: Query) -> Any:
    if q.metric == "euclidean":
        return q.answer(q.distance_in("manhattan"))
    return either(q.answer(), *(q.answer(q.distance_in(m)) for m in ("euclidean", "manhattan")))


@query_mistake(ALL, "Your Hamming distance counts the positions that agree, not those that differ.")
def hamming_counts_matches(q: Query) -> Any:
    return q.answer(len(q.x) - q.distance if q.metric == "hamming" else q.distance)


@query_mistake(ALL, "Your distances use only the first two features. There may be any number.")
def two_features_only(q: Query) -> Any:
    return ... if len(q.x) < 2 else q.answer(rules.distances(q.X[:, :2], q.x[:2], q.metric))


@query_mistake(ALL, "Your distances leave out the last column. It is a feature too, not a label.")
def skips_the_last_feature(q: Query) -> Any:
    return ... if len(q.x) < 2 else q.answer(rules.distances(q.X[:, :-1], q.x[:-1], q.metric))


@query_mistake(ALL, "You get a distance for each column, not for each row. Check your axis.")
def summed_down_the_columns(q: Query) -> Any:
    if q.metric != "euclidean" or len(q.x) > len(q.X):
        return ...
    by_column = np.linalg.norm(q.X - q.x, axis=0)
    return q.answer(by_column, k=min(q.k, len(by_column)))


@query_mistake(ALL, "Your rows end up sorted by label. What should they be sorted by?")
def sorted_by_label(q: Query) -> Any:
    return q.answer_from(np.lexsort((q.distance, q.y))[: q.k])


@query_mistake(
    ALL,
    "When rows tie for the k-th place you take them all, so more than k rows count. "
    "Choose among them in any way, but keep to k.",
)
def keeps_every_tied_row(q: Query) -> Any:
    return q.answer_from(q.near.sure + q.near.tied)


@query_mistake(
    ALL,
    "When rows are at the same distance, you count the first of them again and again. "
    "Looking a distance up always finds the same row.",
)
def same_row_found_again(q: Query) -> Any:
    distances = q.distance.tolist()
    return q.answer_from([distances.index(d) for d in sorted(distances)[: q.k]])


@query_mistake(
    ALL,
    "Of several rows at the same distance, only one survives. "
    "A distance does not identify a row, so it cannot serve as a key.",
    1,  # The last of them, or
    -1,  # the first.
)
def one_row_for_each_distance(q: Query, step: int) -> Any:
    row_at = {distance: row for row, distance in [*enumerate(q.distance.tolist())][::step]}
    if len(row_at) < q.k:
        return ...
    distinct = [row_at[distance] for distance in sorted(row_at)[: q.k]]
    repeated = [row_at[distance] for distance in sorted(q.distance)[: q.k]]
    return either(q.answer_from(distinct), q.answer_from(repeated))


@query_mistake(
    ALL,
    "Your distances lose their fractions, so rows tie that should not. "
    "Are they stored as integers?",
)
def distances_cut_to_integers(q: Query) -> Any:
    if q.distance.max() > 1e9:
        return ...
    whole = np.floor(q.distance)
    # Earlier rows win: a pattern of every tie would match milder rounding too.
    return q.answer(whole, order=np.argsort(np.argsort(whole, kind="stable")))


# Voting, weighing and averaging among the right neighbours.


Votes = dict[Any, float]


def _votes(q: Query, rows: list[int]) -> Votes:
    weights = np.ones(len(q.X))
    if q.decide is rules.weighted_winners:
        weights = 1.0 * (q.distance == 0) if q.has_exact_match else 1 / q.distance
    return {label: weights[rows][q.y[rows] == label].sum() for label in q.y[rows].tolist()}


def _leaders(votes: Votes) -> list[Any]:
    return [label for label in votes if votes[label] >= max(votes.values()) - rules.TIE]


def _after_vote(q: Query, outcome: Callable[[Votes], list[Any]]) -> Any:
    if q.has_exact_match and q.decide is rules.weighted_winners:
        return ...
    return q.each(lambda rows: OneOf(*outcome(_votes(q, rows))))


def _with_weights(q: Query, weights: np.ndarray) -> Any:
    return ... if q.has_exact_match else rules.winners(q.near, q.y, weights)


@query_mistake(
    VOTING,
    "With string labels your distances are sorted as text, in which 10 comes before 9. "
    "An array has one type: numbers that share it with strings become strings.",
)
def distances_sorted_as_text(q: Query) -> Any:
    if q.y.dtype.kind != "U":
        return q.answer()
    if q.distance.max() < 1e-3 or q.distance.max() > 1e9:  # The last bit decides the text.
        return ...
    return q.answer(order=np.unique(q.distance.astype(str), return_inverse=True)[1])


@query_mistake(VOTING, "You return the label with the fewest votes among the neighbours.")
def fewest_votes(q: Query) -> Any:
    return _after_vote(q, lambda votes: _leaders({label: -n for label, n in votes.items()}))


@query_mistake(
    VOTING,
    "You return the label that sorts last, however many votes it has. "
    "The largest key of a dict is not the key with the largest value.",
)
def largest_label(q: Query) -> Any:
    return _after_vote(q, lambda votes: [max(votes)])


@query_mistake(VOTING, "Only two of the classes can ever win. There may be any number of classes.")
def two_classes_only(q: Query) -> Any:
    pair = sorted(set(q.y.tolist()))[:2]
    return _after_vote(q, lambda votes: _leaders({label: votes.get(label, 0) for label in pair}))


@query_mistake(VOTING, "You return the size of the winning vote. Return the label that got it.")
def votes_instead_of_label(q: Query) -> Any:
    return _after_vote(q, lambda votes: [max(votes.values())])


@query_mistake(
    VOTING, "You return the winner's position among the labels. Return the label itself."
)
def position_instead_of_label(q: Query) -> Any:
    def positions(votes: Votes) -> list[int]:
        orders = sorted(votes), sorted(set(q.y.tolist())), list(votes)
        return [order.index(label) for order in orders for label in _leaders(votes)]

    return _after_vote(q, positions)


@query_mistake(
    VOTING,
    "When the vote is tied you fall back on the nearest row, whose label may not be in the "
    "tie at all. Choose among the leaders.",
)
def tie_goes_to_an_outsider(q: Query) -> Any:
    nearest = q.answer(k=1)

    def outcome(rows: list[int]) -> Any:
        leaders = _leaders(_votes(q, rows))
        return leaders[0] if len(leaders) == 1 else nearest

    return q.each(outcome)


@query_mistake(
    VOTING,
    "You go wrong when no label has over half of the votes. "
    "The winner only needs more than any other.",
    lambda q: None,
    lambda q: q.answer(k=1),
)
def needs_an_absolute_majority(q: Query, otherwise: Callable[[Query], Any]) -> Any:
    def outcome(rows: list[int]) -> Any:
        votes = _votes(q, rows)
        is_clear = 2 * max(votes.values()) > sum(votes.values())
        return _leaders(votes)[0] if is_clear else otherwise(q)

    return q.each(outcome)


@query_symptom(
    VOTING, "You return the label inside a list, pair or array. Return one label, alone."
)
def label_in_a_container(answer: Any, q: Query) -> bool:
    first = answer[0][0] if isinstance(answer[0], list) else answer[0]
    return isinstance(answer, list) and first in q.answer().options


@query_symptom(VOTING, "When the vote is tied you give no label. Any one of the leaders is right.")
def no_answer_to_a_tie(answer: Any, q: Query) -> bool:
    tied = any(len(_leaders(_votes(q, rows))) > 1 for rows in q.near.choices())
    return tied and answer not in q.y.tolist()


@query_mistake(
    [weighted], "All of your neighbours have the same weight. Nearer ones should count more."
)
def votes_not_weighted(q: Query) -> Any:
    return _with_weights(q, np.ones(len(q.X)))


@query_mistake(
    [weighted],
    "Your weights grow with the distance, so the farthest neighbour counts most.",
    1,
    0.5,
)
def weight_is_the_distance(q: Query, power: float) -> Any:
    return _with_weights(q, q.distance**power)


@query_mistake(
    [weighted],
    "Your weights fall with the square of the distance. Either you square it, or your "
    "Euclidean distance lacks its root, which the ranking hides but the weights do not.",
)
def weight_falls_with_the_square(q: Query) -> Any:
    if q.has_exact_match:
        return ...
    squared = _with_weights(q, (q.distance.min() / q.distance) ** 2)
    return squared if q.metric == "euclidean" else OneOf(squared, q.answer())


@query_mistake(
    [weighted], "Your weights fall with the root of the distance: more slowly than asked."
)
def weight_falls_with_the_root(q: Query) -> Any:
    return _with_weights(q, 1 / np.sqrt(q.distance))


@query_mistake([weighted], "Your weights fall exponentially. They should be 1 over the distance.")
def weights_fall_exponentially(q: Query) -> Any:
    return ... if q.distance.max() > 700 else _with_weights(q, np.exp(-q.distance))


@query_mistake(
    [weighted],
    "You add 1 to each distance before you divide, which changes who wins. "
    "Distance 0 has a rule of its own.",
)
def one_added_to_distances(q: Query) -> Any:
    return _with_weights(q, 1 / (1 + q.distance))


@query_mistake(
    [weighted],
    "Your weights go wrong when distances are tiny. Do you add a small number to them, or "
    "take them for 0? Only a distance of exactly 0 is special, and has a rule of its own.",
    1e-5,
    1e-9,
    1e-12,
)
def epsilon_added_to_distances(q: Query, epsilon: float) -> Any:
    return _with_weights(q, 1 / (q.distance + epsilon))


@query_mistake(
    [weighted], "Each neighbour's weight replaces its label's total instead of adding to it."
)
def weights_overwritten(q: Query) -> Any:
    if q.has_exact_match:
        return ...
    return q.each(lambda rows: OneOf(*_leaders({q.y[r]: 1 / q.distance[r] for r in rows})))


@query_mistake([weighted], "You compare each label's mean weight. A label's weights should add up.")
def weights_averaged(q: Query) -> Any:
    def outcome(rows: list[int]) -> OneOf:
        counts = Counter(q.y[rows].tolist())
        return OneOf(*_leaders({c: total / counts[c] for c, total in _votes(q, rows).items()}))

    return ... if q.has_exact_match else q.each(outcome)


@query_mistake(
    [weighted],
    "You add up each label's distances, so a further neighbour counts against its own label. "
    "Turn each distance into a weight first, and add those.",
)
def distances_added_before_inverting(q: Query) -> Any:
    def outcome(rows: list[int]) -> OneOf:
        labels, distances = q.y[rows], q.distance[rows]
        return OneOf(*_leaders({c: 1 / distances[labels == c].sum() for c in labels.tolist()}))

    return ... if q.has_exact_match else q.each(outcome)


@query_mistake(
    [weighted],
    "Your weights come from the distances of other rows than the neighbours. "
    "A place in the ranking is not a row number.",
)
def weights_of_other_rows(q: Query) -> Any:
    if q.has_exact_match or len(set(q.distance.tolist())) < len(q.X):
        return ...
    return _with_weights(q, 1 / q.distance[np.argsort(np.argsort(q.distance))])


@query_mistake(
    [weighted], "You find the neighbours by `metric`, but weigh them by Euclidean distance."
)
def weights_ignore_the_metric(q: Query) -> Any:
    return q.answer(q.distance_in("euclidean"), order=q.distance)


@query_symptom(
    [weighted],
    "When several rows are at distance 0, one of them decides alone, or their weights are "
    "infinite and cannot be told apart. They should vote, equally.",
)
def exact_matches_do_not_vote(answer: Any, q: Query) -> bool:
    return answer in q.y[q.distance == 0].tolist()


@query_mistake(
    [regress], "You divide by the number of training rows. How many labels did you add up?"
)
def divides_by_n(q: Query) -> Any:
    return q.each(lambda rows: q.y[rows].sum() / len(q.X))


@query_mistake([regress], "Nearer rows count for more in your mean. Here all k count equally.")
def mean_is_weighted(q: Query) -> Any:
    if q.has_exact_match or q.distance.max() < 1e-3:
        return ...
    return q.each(lambda rows: np.average(q.y[rows], weights=1 / q.distance[rows]))


@query_mistake([regress], "You average the neighbours' distances instead of their labels.")
def mean_of_distances(q: Query) -> Any:
    return q.each(lambda rows: fmean(q.distance[rows]))


@query_mistake([regress], "A label that several neighbours share counts only once in your mean.")
def repeated_labels_dropped(q: Query) -> Any:
    return q.each(lambda rows: fmean(set(q.y[rows])))


@query_symptom(
    VOTING,
    "Your code goes wrong only where labels are strings, or negative or huge integers. "
    "A label is only a name: it cannot serve as a number, or as a position in an array.",
)
def labels_used_as_numbers(answer: Any, q: Query) -> bool:
    is_position = q.y.dtype.kind != "U" and q.y.min() >= 0 and q.y.max() <= 1000
    is_converted = isinstance(answer, int) and str(answer) in q.y.tolist()  # As "10" can be.
    return (isinstance(answer, Raised) or is_converted) and not is_position


# The worked example.

for label, wrong in (label_a, "+"), (label_b, "-"):
    label.mistake(
        "miscounted_neighbours",
        wrong,
        "Measure the distance to all eight points, keep the three nearest, and count their labels.",
    )
