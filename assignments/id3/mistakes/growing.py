"""Wrong ways to choose the attribute on which a tree splits."""

from typing import Any

import pandas as pd

from grader import OneOf

from .. import rules
from ..exercises import (
    grow,
)
from .split_measures import gain_ratio, gini_gain, mean_entropy


def _trees(data: pd.DataFrame, attributes: list[str], target: str, **how: Any) -> OneOf:
    return rules.trees(rules.rows_of(data), attributes, target, **how)


@grow.mistake("You split on the attribute with the lowest gain, which leaves the most entropy.")
def lowest_gain(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=lambda parts: -rules.gain(parts))


@grow.mistake(
    "Below the root you still rank attributes by their gain on the whole table. "
    "Each node has to work the gains out on its own rows."
)
def gains_of_the_whole_table(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    rows = rules.rows_of(data)
    gains = {name: rules.gain(rules.labels_after(rows, name, target)) for name in attributes}
    return _trees(data, attributes, target, fixed_merits=gains)


@grow.mistake("You take the attributes in the order of the list, not by their gain.")
def attributes_in_list_order(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    places = {name: -place for place, name in enumerate(attributes)}
    return _trees(data, attributes, target, fixed_merits=places)


@grow.mistake("You compare splits by Gini impurity. ID3 uses information gain.")
def gini_instead_of_gain(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=gini_gain)


@grow.mistake("You compare splits by gain ratio, as C4.5 does. ID3 uses plain information gain.")
def ratio_instead_of_gain(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=gain_ratio)


@grow.mistake("All parts of a split count equally in your gain. A larger part should count more.")
def gain_not_weighted(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=lambda parts: -mean_entropy(parts))
