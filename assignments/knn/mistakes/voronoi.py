"""Mistakes in finding Voronoi cells."""

from typing import Any

import numpy as np

from grader import OneOf

from .. import rules
from ..exercises import (
    voronoi,
)

Array = np.ndarray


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
