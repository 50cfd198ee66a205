"""Mistakes in entropy and information gain.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from grader import OneOf
from reference import id3

from .. import rules
from ..exercises import (
    GOLF,
    GOLF_ATTRIBUTES,
    PLAY,
    conditional_entropy,
    entropy,
    golf_entropy,
    golf_gains,
    golf_root,
    information_gain,
)
from ..rules import Labels
from .split_measures import gain_ratio, mean_entropy

NATS = "You use the natural logarithm. Entropy in bits needs another base."


@entropy.mistake(NATS)
def natural_logarithm(labels: pd.Series) -> Any:
    return rules.entropy(labels) * math.log(2)


@entropy.mistake("You use each class's count where the formula has its share of the rows.")
def counts_instead_of_shares(labels: pd.Series) -> Any:
    return -sum(count * math.log2(count) for count in Counter(labels).values())


@entropy.mistake("You divide each count by the number of classes. A share is out of all the rows.")
def divides_by_the_number_of_classes(labels: pd.Series) -> Any:
    counts = Counter(labels).values()
    return -sum(count / len(counts) * math.log2(count / len(counts)) for count in counts)


@entropy.mistake("You add up the logarithms as they are. Each is weighted by its class's share.")
def logarithms_not_weighted(labels: pd.Series) -> Any:
    return -sum(map(math.log2, rules.shares(labels)))


@entropy.mistake("You add a term for every row. The sum has one term for each class.")
def one_term_for_each_row(labels: pd.Series) -> Any:
    return -sum(len(labels) * p * p * math.log2(p) for p in rules.shares(labels))


@entropy.mistake("Your formula has room for two classes only. There may be any number.")
def two_classes_only(labels: pd.Series) -> Any:
    shares = rules.shares(labels)
    if len(shares) == 1:
        return ...
    pairs = [(p, q) for i, p in enumerate(shares) for q in (1 - p, *shares[:i])]
    return OneOf(*(-p * math.log2(p) - q * math.log2(q) for p, q in pairs))


Parts = list[Labels]  # The labels on each side of a split.


def after_the_split(hint: str) -> Callable[[Callable[[Parts], list[float]]], None]:
    """Add a slip to both exercises that split. It gives each entropy that the slip may end in."""

    def add(entropies: Callable[[Parts], list[float]]) -> None:
        def wrong(data: pd.DataFrame, attribute: str, target: str) -> list[float]:
            return entropies(rules.labels_after(rules.rows_of(data), attribute, target))

        @conditional_entropy.mistake(hint)
        @wraps(entropies)
        def entropy_left(*inputs: Any) -> OneOf:
            return OneOf(*wrong(*inputs))

        @information_gain.mistake(hint)
        @wraps(entropies)
        def gain(data: pd.DataFrame, attribute: str, target: str) -> OneOf:
            before = rules.entropy(data[target])
            return OneOf(*(before - after for after in wrong(data, attribute, target)))

    return add


@after_the_split(
    "You take the plain mean of the parts' entropies. A larger part should count more."
)
def parts_not_weighted(parts: Parts) -> list[float]:
    return [mean_entropy(parts)]


@after_the_split("You add up the parts' entropies as they are. Each is weighted by its share.")
def parts_added_up(parts: Parts) -> list[float]:
    return [sum(map(rules.entropy, parts))]


@after_the_split("You weight each part by its number of rows. The weights should add up to 1.")
def weighted_by_counts(parts: Parts) -> list[float]:
    return [sum(len(part) * rules.entropy(part) for part in parts)]


@after_the_split("Only one part of the split is in your answer. The terms of all parts add up.")
def one_part_only(parts: Parts) -> list[float]:
    return [len(part) / sum(map(len, parts)) * rules.entropy(part) for part in parts]


@after_the_split("For every part you take the entropy of the whole table, not of that part's rows.")
def whole_table_in_each_part(parts: Parts) -> list[float]:
    return [rules.entropy(rules.joined(parts))]


@after_the_split(
    "Your entropy after the split is always 0. Within a part the attribute has one value: "
    "which column's entropy should you measure?"
)
def entropy_of_the_attribute(parts: Parts) -> list[float]:
    return [0.0]


@conditional_entropy.mistake("The weights of your parts are in another order than their entropies.")
def weights_in_another_order(data: pd.DataFrame, attribute: str, target: str) -> Any:
    parts = rules.split(rules.rows_of(data), attribute)
    sizes = sorted(map(len, parts.values()), reverse=True)
    entropies = {value: rules.entropy(rules.column(parts[value], target)) for value in parts}
    orders = [*parts], sorted(parts)
    return OneOf(*(np.average([entropies[v] for v in order], weights=sizes) for order in orders))


@information_gain.mistake("You start from the entropy of the attribute, not of the labels.")
def starts_from_the_attribute(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[attribute]) - id3.conditional_entropy(data, attribute, target)


@information_gain.mistake(
    "You take the entropy before the split to be 1. It depends on the labels."
)
def starts_from_one(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return 1 - id3.conditional_entropy(data, attribute, target)


@information_gain.mistake(
    "The entropy after the split goes with the roles of `attribute` and `target` swapped."
)
def conditions_on_the_target(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[target]) - id3.conditional_entropy(data, target, attribute)


@information_gain.mistake(
    "You divide the gain by an entropy. The gain itself is asked for, in bits."
)
def gain_as_a_ratio(data: pd.DataFrame, attribute: str, target: str) -> Any:
    parts = rules.labels_after(rules.rows_of(data), attribute, target)
    if rules.gain(parts) <= rules.TIE:
        return ...
    return OneOf(gain_ratio(parts), rules.gain(parts) / rules.entropy(data[target]))


# The example that is worked by hand.


_after = {name: id3.conditional_entropy(GOLF, name, PLAY) for name in GOLF_ATTRIBUTES}
_gains = id3.PLAY_GOLF_GAINS
_in_nats = {name: gain * math.log(2) for name, gain in _gains.items()}


golf_entropy.mistake("natural_logarithm", id3.PLAY_GOLF_ENTROPY * math.log(2), NATS)
golf_entropy.mistake(
    "shares_rounded_early",
    OneOf(*(rules.entropy("y" * percent + "n" * (100 - percent)) for percent in (64, 65))),
    "You rounded the shares before taking logarithms. Round only the final result.",
)
golf_gains.mistake("natural_logarithm", _in_nats, NATS)
golf_gains.mistake(
    "entropies_after_the_split",
    _after,
    "These are the entropies that remain after each split. A gain is how much was removed.",
)
golf_root.mistake(
    "not_the_highest_gain",
    OneOf(*(name for name in _gains if name != id3.PLAY_GOLF_ROOT)),
    "The root is the attribute with the highest gain. Compare all four.",
)
