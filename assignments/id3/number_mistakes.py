"""Slips in the exercises on numeric attributes."""

from itertools import pairwise
from typing import Any

import numpy as np

from grader import Between, OneOf, Raised

from . import rules
from .exercises import best_threshold, discretize
from .slips import gain_ratio, gini_gain, mean_entropy

Array = np.ndarray


def _bins(values: Array, edges: Array) -> Any:
    return np.digitize(values, edges)


@discretize.mistake("A value that equals an edge goes in the bin below it. It belongs above.")
def edge_in_the_lower_bin(values: Array, edges: Array) -> Any:
    return np.digitize(values, edges, right=True)


@discretize.mistake("You count the edges above each value. Count those that it has reached.")
def counts_edges_above(values: Array, edges: Array) -> Any:
    above = [len(edges) - np.digitize(values, edges, right=right) for right in (False, True)]
    return OneOf(*above)


@discretize.mistake("Your bins are numbered from 1. A value below every edge has reached none.")
def bins_from_one(values: Array, edges: Array) -> Any:
    return _bins(values, edges) + 1


@discretize.mistake("Your bins are one too low. Every edge that a value has reached counts.")
def bins_one_too_low(values: Array, edges: Array) -> Any:
    positions = _bins(values, edges) - 1
    return OneOf(positions, positions.clip(0))


@discretize.mistake(
    "Values past the last edge have no bin of their own. They have reached them all."
)
def no_top_bin(values: Array, edges: Array) -> Any:
    bins, top = _bins(values, edges).tolist(), len(edges)
    instead = [OneOf(0, top - 1, -1, None, np.nan) if bin == top else bin for bin in bins]
    return OneOf(instead, [bin for bin in bins if bin != top])


@discretize.mistake("You stop at the first edge that a value has reached. It may reach more.")
def first_edge_only(values: Array, edges: Array) -> Any:
    return _bins(values, edges[:1])


@discretize.mistake("Your bins come back in sorted order. Each belongs in its own value's place.")
def values_reordered(values: Array, edges: Array) -> Any:
    return OneOf(*(_bins(each, edges) for each in (np.sort(values), np.unique(values))))


@discretize.mistake("Your count carries over from one value to the next. Start afresh for each.")
def count_carries_over(values: Array, edges: Array) -> Any:
    return OneOf(np.cumsum(_bins(values, edges)), np.maximum.accumulate(_bins(values, edges)))


@discretize.mistake("You count values for each edge. It should be edges for each value.")
def roles_swapped(values: Array, edges: Array) -> Any:
    return OneOf(*(np.searchsorted(np.sort(values), edges, side) for side in ("left", "right")))


@discretize.mistake(
    "Values outside the edges get no bin. There is one below the first edge and one past the last."
)
def outer_bins_missing(values: Array, edges: Array) -> Any:
    if len(edges) == 1:
        return ...
    missing = OneOf(np.nan, None, -1)
    return [
        OneOf(bin, bin - 1, bin - 2, missing) if value in edges
        else OneOf(bin, bin - 1) if 0 < bin < len(edges) else missing
        for value, bin in zip(values, _bins(values, edges).tolist(), strict=True)
    ]  # fmt: skip


@discretize.symptom(
    "You give NumPy the values where it expects the edges, which have to be in order."
)
def arguments_swapped_in_numpy(answer: Any, values: Array, edges: Array) -> bool:
    if isinstance(answer, Raised):
        return "bins must be monotonic" in answer.message
    return answer in [np.digitize(edges, values, right).tolist() for right in (False, True)]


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
def lowest_gain(values: Array, labels: Array) -> Any:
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


@best_threshold.mistake("You cut in the middle of the values, without looking at the labels.")
def labels_ignored(values: Array, labels: Array) -> Any:
    return OneOf(values.mean(), np.median(values), (values.min() + values.max()) / 2)


@best_threshold.mistake("The two sides count equally in your gain. The larger should count more.")
def sides_not_weighted(values: Array, labels: Array) -> Any:
    unweighted = _cuts(values, labels, lambda parts: -mean_entropy(parts))
    return unweighted if _best_among(values, labels, values.tolist()) is not ... else ...


@best_threshold.mistake("You compare cuts by Gini impurity. Information gain is asked for.")
def gini_instead_of_gain(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, gini_gain)


@best_threshold.mistake("You compare cuts by their errors. Information gain is asked for.")
def errors_instead_of_gain(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, rules.rows_right)


@best_threshold.mistake("You compare cuts by gain ratio. Plain information gain is asked for.")
def ratio_instead_of_gain(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, gain_ratio)


@best_threshold.mistake(
    "You sort the values but not the labels, so they no longer belong together."
)
def labels_left_unsorted(values: Array, labels: Array) -> Any:
    distinct = len(set(values)) == len(values) and len(set(labels)) > 1
    return _cuts(np.sort(values), labels, rules.gain) if distinct else ...


@best_threshold.mistake("Rows that repeat count only once in your gain. Each of them counts.")
def repeated_rows_dropped(values: Array, labels: Array) -> Any:
    row_of = {pair: row for row, pair in enumerate(zip(values, labels, strict=True))}
    kept = [*row_of.values()]
    return _cuts(values[kept], labels[kept], rules.gain)


@best_threshold.mistake("You always end on the last cut. Is your best gain ever updated?")
def always_the_last_cut(values: Array, labels: Array) -> Any:
    return Between(*np.unique(values)[-2:])


@best_threshold.mistake("You always return the first cut. Compare them all before you return.")
def always_the_first_cut(values: Array, labels: Array) -> Any:
    return Between(*np.unique(values)[:2])


@best_threshold.mistake("You never try the last possible cut. Check where your loop ends.")
def skips_the_last_cut(values: Array, labels: Array) -> Any:
    return _best_among(values, labels, np.unique(values)[:-2].tolist())


@best_threshold.mistake("You never try the first possible cut. Check where your loop starts.")
def skips_the_first_cut(values: Array, labels: Array) -> Any:
    return _best_among(values, labels, np.unique(values)[1:].tolist())


@best_threshold.mistake(
    "You try the midpoints of neighbouring rows as they come. That misses cuts: the values are "
    "not sorted."
)
def midpoints_of_unsorted_values(values: Array, labels: Array) -> Any:
    if len(set(values)) < len(values):  # Some drop the repeats first.
        return ...
    return _best_among(values, labels, ((values[:-1] + values[1:]) / 2).tolist())


@best_threshold.mistake(
    "When no cut gains anything, you never choose one. A cut with two non-empty sides is still "
    "asked for: what does your best gain start at?"
)
def no_cut_without_gain(values: Array, labels: Array) -> Any:
    if (best := _best_among(values, labels, values.tolist())) is not ...:
        return best
    return OneOf(None, 0, -1, _cuts(values, labels, rules.gain))


@best_threshold.symptom("You round your threshold, which moves it past some of the values.")
def threshold_rounded(answer: Any, values: Array, labels: Array) -> bool:
    just_below = any(answer < gap.low < answer + 1 for gap in rules.best_gaps(values, labels))
    return (
        answer not in values and answer == int(answer) and (just_below or abs(values).max() < 1e-3)
    )


@best_threshold.symptom("Your threshold is the largest value, which leaves the upper side empty.")
def upper_side_empty(answer: Any, values: Array, labels: Array) -> bool:
    return bool(answer == values.max())


@best_threshold.symptom(
    "You go wrong when equal values have different labels. No threshold can part equal values, "
    "and the best cut may lie next to them whichever label comes first."
)
def equal_values_mishandled(answer: Any, values: Array, labels: Array) -> bool:
    mixed = len(set(zip(values, labels, strict=True))) > len(set(values))
    return mixed and not isinstance(answer, Raised)
