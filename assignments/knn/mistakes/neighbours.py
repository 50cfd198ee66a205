"""Mistakes in finding the k nearest neighbours.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from dataclasses import replace
from operator import itemgetter
from statistics import multimode
from typing import Any

import numpy as np

from .. import rules
from .queries import ALL, Query, either, query_mistake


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
