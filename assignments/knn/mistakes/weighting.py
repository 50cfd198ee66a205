"""Mistakes in weighting the votes by distance.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections import Counter
from typing import Any

import numpy as np

from grader import OneOf

from .. import rules
from ..exercises import (
    weighted,
)
from .queries import Query, query_mistake, query_symptom
from .voting import leaders_of, votes_among


def _with_weights(q: Query, weights: np.ndarray) -> Any:
    return ... if q.has_exact_match else rules.winners(q.near, q.y, weights)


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
    return q.each(lambda rows: OneOf(*leaders_of({q.y[r]: 1 / q.distance[r] for r in rows})))


@query_mistake([weighted], "You compare each label's mean weight. A label's weights should add up.")
def weights_averaged(q: Query) -> Any:
    def outcome(rows: list[int]) -> OneOf:
        counts = Counter(q.y[rows].tolist())
        return OneOf(
            *leaders_of({c: total / counts[c] for c, total in votes_among(q, rows).items()})
        )

    return ... if q.has_exact_match else q.each(outcome)


@query_mistake(
    [weighted],
    "You add up each label's distances, so a further neighbour counts against its own label. "
    "Turn each distance into a weight first, and add those.",
)
def distances_added_before_inverting(q: Query) -> Any:
    def outcome(rows: list[int]) -> OneOf:
        labels, distances = q.y[rows], q.distance[rows]
        return OneOf(*leaders_of({c: 1 / distances[labels == c].sum() for c in labels.tolist()}))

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
