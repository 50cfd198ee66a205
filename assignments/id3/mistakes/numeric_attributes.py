"""Mistakes in cutting up numeric attributes.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from grader import Between, OneOf

from .. import rules
from ..exercises import (
    best_threshold,
    discretize,
)
from .split_measures import gini_gain, mean_entropy

Array = np.ndarray


@discretize.mistake(
    "Values past the last edge have no bin of their own. They have reached them all."
)
def no_top_bin(values: Array, edges: Array) -> Any:
    bins, top = np.digitize(values, edges).tolist(), len(edges)
    instead = [OneOf(0, top - 1, -1, None, np.nan) if bin == top else bin for bin in bins]
    return OneOf(instead, [bin for bin in bins if bin != top])


def _cuts(values: Array, labels: Array, merit: rules.Merit) -> OneOf:
    return OneOf(*rules.best_gaps(values, labels, merit))


def _best_among(values: Array, labels: Array, thresholds: list[float]) -> Any:
    """Return the best of just these thresholds, with the others that split alike."""
    distinct = np.unique(values).tolist()
    gaps = [
        Between(*gap) for gap in pairwise(distinct) if any(gap[0] <= t < gap[1] for t in thresholds)
    ]
    sides = {
        gap: [labels[values <= gap.low].tolist(), labels[values > gap.low].tolist()] for gap in gaps
    }
    gains = {gap: rules.gain(parts) for gap, parts in sides.items()}
    return OneOf(*rules.leaders(gains)) if max(gains.values(), default=0) > rules.TIE else ...


@best_threshold.mistake(
    "You return the first value of the upper side. With `value <= t`, that one falls on the lower."
)
def splits_with_less_than(values: Array, labels: Array) -> Any:
    best = rules.best_gaps(values, labels)
    has_gain = _best_among(values, labels, [best[0].low]) is not ...
    return OneOf(*(gap.high for gap in best)) if has_gain else ...


@best_threshold.mistake("You choose the cut with the lowest gain, which leaves the most entropy.")
def cut_with_the_lowest_gain(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, lambda parts: -rules.gain(parts))


@best_threshold.mistake("You return the best gain. Return the threshold that has it.")
def gain_instead_of_threshold(values: Array, labels: Array) -> Any:
    low = values <= rules.best_gaps(values, labels)[0].low
    return rules.gain([labels[low].tolist(), labels[~low].tolist()])


@best_threshold.mistake("You return the position of the best cut. Return a value to cut at.")
def position_instead_of_threshold(values: Array, labels: Array) -> Any:
    lows = [gap.low for gap in rules.best_gaps(values, labels)]
    below = [np.sum(each <= low) for low in lows for each in (values, np.unique(values))]
    return OneOf(*below, *(count - 1 for count in below))


@best_threshold.mistake(
    "You sort the values but not the labels, so they no longer belong together."
)
def labels_left_unsorted(values: Array, labels: Array) -> Any:
    distinct = len(set(values)) == len(values) and len(set(labels)) > 1
    return _cuts(np.sort(values), labels, rules.gain) if distinct else ...


@best_threshold.mistake("You always end on the last cut. Is your best gain ever updated?")
def always_the_last_cut(values: Array, labels: Array) -> Any:
    return Between(*np.unique(values)[-2:])


@best_threshold.mistake("You cut in the middle of the values, without looking at the labels.")
def labels_ignored(values: Array, labels: Array) -> Any:
    return OneOf(values.mean(), np.median(values), (values.min() + values.max()) / 2)


@best_threshold.mistake("The two sides count equally in your gain. The larger should count more.")
def sides_not_weighted(values: Array, labels: Array) -> Any:
    unweighted = _cuts(values, labels, lambda parts: -mean_entropy(parts))
    return unweighted if _best_among(values, labels, values.tolist()) is not ... else ...


@best_threshold.mistake("You compare cuts by Gini impurity. Information gain is asked for.")
def cut_by_gini(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, gini_gain)


@best_threshold.mistake(
    "You try the midpoints of neighbouring rows as they come. That misses cuts: the values are "
    "not sorted."
)
def midpoints_of_unsorted_values(values: Array, labels: Array) -> Any:
    if len(set(values)) < len(values):  # Some drop the repeats first.
        return ...
    return _best_among(values, labels, ((values[:-1] + values[1:]) / 2).tolist())


@best_threshold.mistake("You score cuts between equal values, which no threshold can part.")
def cuts_between_equal_values(values: Array, labels: Array) -> Any:
    def best(order: Array) -> Iterator[Any]:
        v, y = values[order].tolist(), labels[order].tolist()
        for i in rules.leaders({i: rules.gain([y[:i], y[i:]]) for i in range(1, len(v))}):
            yield v[i] if v[i - 1] == v[i] else Between(v[i - 1], v[i])

    return OneOf(*best(np.argsort(values, kind="stable")), *best(np.lexsort((labels, values))))


@best_threshold.symptom("Your threshold is the largest value, which leaves the upper side empty.")
def upper_side_empty(answer: Any, values: Array, labels: Array) -> bool:
    return bool(answer == values.max())
