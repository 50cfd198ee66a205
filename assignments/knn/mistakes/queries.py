"""Writing one mistake for several of the exercises that use the k nearest neighbours.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Any

import numpy as np

from grader import Exercise, OneOf

from .. import rules
from ..exercises import (
    classify,
    regress,
    weighted,
)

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
