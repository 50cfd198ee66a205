"""Mistakes in averaging the labels of the right neighbours.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from statistics import fmean
from typing import Any

import numpy as np

from ..exercises import (
    regress,
)
from .queries import Query, query_mistake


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
