"""Every answer that some way of breaking ties leads to."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from grader import OneOf

TIE = 1e-9


class Neighbours(NamedTuple):
    """The k nearest rows: all of `sure`, and any `places` of the rows `tied` for last place."""

    sure: list[int]
    tied: list[int]
    places: int

    def choices(self) -> list[list[int]]:
        return [[*self.sure, *chosen] for chosen in combinations(self.tied, self.places)]


# Given the neighbours, every row's distance and every row's label, which answers are right?
Decide = Callable[[Neighbours, np.ndarray, np.ndarray], OneOf]


def pattern(decide: Decide) -> Callable[..., OneOf]:
    """Return the function from a neighbour exercise's inputs to all of its right answers."""

    def answers(
        X: np.ndarray, y: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
    ) -> OneOf:
        distance = distances(X, x, metric)
        return decide(neighbours(distance, k), distance, y)

    return answers


def distances(X: np.ndarray, x: np.ndarray, metric: str = "euclidean") -> np.ndarray:
    order = {"euclidean": 2, "manhattan": 1, "hamming": 0}[metric]
    return np.asarray(np.linalg.norm(X - x, ord=order, axis=1))


def neighbours(distance: np.ndarray, k: int) -> Neighbours:
    each = distance.tolist()
    last = sorted(each)[k - 1]
    sure = [row for row, d in enumerate(each) if d < last - TIE]
    tied = [row for row, d in enumerate(each) if last - TIE <= d <= last + TIE]
    return Neighbours(sure, tied, k - len(sure))


def nearest_rows(distance: np.ndarray) -> OneOf:
    return OneOf(*neighbours(distance, 1).tied)


def means(near: Neighbours, distance: np.ndarray, y: np.ndarray) -> OneOf:
    return OneOf(*sorted({fmean(y[rows]) for rows in near.choices()}))


def pluralities(near: Neighbours, distance: np.ndarray, y: np.ndarray) -> OneOf:
    return winners(near, y, np.ones(len(y)))


def weighted_winners(near: Neighbours, distance: np.ndarray, y: np.ndarray) -> OneOf:
    at_zero = distance == 0
    return winners(near, y, at_zero if at_zero[near.sure + near.tied].any() else 1 / distance)


def winners(near: Neighbours, y: np.ndarray, weights: np.ndarray) -> OneOf:
    """Return the labels that win, or share the win, for some choice among the tied rows."""
    labels, weight = y.tolist(), weights.tolist()
    votes: dict[Any, float] = defaultdict(float)
    spare: dict[Any, int] = defaultdict(int)
    for row in near.sure:
        votes[labels[row]] += weight[row]
    for row in near.tied:
        spare[labels[row]] += 1
    tied_weight = weight[near.tied[0]]
    candidates = sorted({*votes, *spare})

    def can_win(label: Any) -> bool:
        # It takes every place that it can; its rivals must fill the rest without passing it.
        taken = min(spare[label], near.places)
        limit = votes[label] + taken * tied_weight + TIE
        rivals = [rival for rival in candidates if rival != label]
        room = sum(
            votes[rival] + count * tied_weight <= limit
            for rival in rivals
            for count in range(1, spare[rival] + 1)
        )
        return all(votes[rival] <= limit for rival in rivals) and taken + room >= near.places

    return OneOf(*filter(can_win, candidates))
