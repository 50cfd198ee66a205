"""Decision trees."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd


def entropy(labels: pd.Series) -> float:
    """Return the entropy, in bits, of a non-empty Series of labels."""
    shares = np.array(list(Counter(labels).values())) / len(labels)
    return float(-np.sum(shares * np.log2(shares)))


def _labels_by_value(data: pd.DataFrame, attribute: str, target: str) -> dict[str, Any]:
    """Return the labels of the rows that have each value of `attribute`."""
    parts = defaultdict(list)
    for value, label in zip(data[attribute].tolist(), data[target].tolist(), strict=True):
        parts[value].append(label)
    return parts


def conditional_entropy(data: pd.DataFrame, attribute: str, target: str) -> float:
    """Return the size-weighted entropy of the column `target` after a split on `attribute`."""
    parts = _labels_by_value(data, attribute, target).values()
    return sum(len(part) / len(data) * entropy(part) for part in parts)


def information_gain(data: pd.DataFrame, attribute: str, target: str) -> float:
    """Return how many bits of entropy in the column `target` a split on `attribute` removes."""
    return entropy(data[target]) - conditional_entropy(data, attribute, target)


def zero_r(labels: pd.Series) -> Any:
    """Return a most common label of a non-empty Series. A tie may be broken in any way."""
    counts = Counter(labels)
    return max(counts, key=lambda label: counts[label])


def id3(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    """Return a decision tree for the column `target`: a label, or `{attribute: {value: tree}}`.

    It is a leaf where the rows are pure, and a majority leaf where no attribute is left. Otherwise
    it splits on a best-gain one of `attributes`, each of which is used at most once on a path.
    """
    if data[target].nunique() == 1 or len(attributes) == 0:
        return zero_r(data[target])
    best = max(attributes, key=lambda attribute: information_gain(data, attribute, target))
    rest = [attribute for attribute in attributes if attribute != best]
    return {best: {value: id3(part, rest, target) for value, part in data.groupby(best)}}


def predict(tree: Any, row: dict[str, str], default: str) -> Any:
    """Return the label that `tree` gives `row`, or `default` if a value of it has no branch."""
    if not isinstance(tree, dict):
        return tree
    [(attribute, branches)] = tree.items()
    if row[attribute] not in branches:
        return default
    return predict(branches[row[attribute]], row, default)


def tree_to_rules(tree: Any) -> list[tuple[dict[str, str], str]]:
    """Return a `(conditions, label)` pair for each leaf of `tree`, in any order.

    `conditions` maps each attribute on the way to the leaf to its value.
    """
    if not isinstance(tree, dict):
        return [({}, tree)]
    [(attribute, branches)] = tree.items()
    return [
        ({attribute: value, **conditions}, label)
        for value, subtree in branches.items()
        for conditions, label in tree_to_rules(subtree)
    ]


def discretize(values: np.ndarray, edges: np.ndarray) -> list[int]:
    """Return, for each number in `values`, how many of the ascending `edges` are <= it."""
    return [sum(1 for edge in edges if edge <= value) for value in values]


def best_threshold(values: np.ndarray, labels: np.ndarray) -> float:
    """Return a t whose split `value <= t` has the highest gain and two non-empty sides.

    `values` and `labels` are equally long arrays, and `values` has two or more distinct numbers.
    """
    values, labels = np.asarray(values), np.asarray(labels)

    def entropy_after(threshold: float) -> float:
        sides = labels[values <= threshold], labels[values > threshold]
        return sum(len(side) * entropy(pd.Series(side)) for side in sides)

    # The entropy before is the same for every split, so the least after is the highest gain.
    return float(min(np.unique(values)[:-1], key=entropy_after))


def one_r(data: pd.DataFrame, attributes: list[str], target: str) -> dict[str, dict[Any, Any]]:
    """Return `{attribute: {value: majority label}}` with the fewest errors on `data`.

    The attribute is one of `attributes`. Ties may be broken in any way.
    """
    rules, errors = {}, {}
    for attribute in attributes:
        parts = _labels_by_value(data, attribute, target)
        rules[attribute] = rule = {value: zero_r(labels) for value, labels in parts.items()}
        errors[attribute] = sum(label != rule[value] for value in parts for label in parts[value])
    best = min(attributes, key=lambda attribute: errors[attribute])
    return {best: rules[best]}


def naive_bayes(data: pd.DataFrame, attributes: list[str], target: str, row: dict[str, str]) -> Any:
    """Return a most probable label for `row`, judging by `attributes` alone.

    A class's prior is its count / n. The likelihood of a value is (its count in the class + 1) /
    (the class's count + the number of values that the attribute has in `data`). An unseen value
    has count 0.
    """
    scores = {}
    for label, members in data.groupby(target):
        scores[label] = len(members) / len(data)
        for attribute in attributes:
            count = Counter(members[attribute])[row[attribute]]
            scores[label] *= (count + 1) / (len(members) + data[attribute].nunique())
    return max(scores, key=lambda label: scores[label])


_golf = pd.read_csv("play_golf.csv")

PLAY_GOLF_ENTROPY = entropy(_golf["PlayGolf"])
PLAY_GOLF_GAINS = {
    attribute: information_gain(_golf, attribute, "PlayGolf")
    for attribute in ["Outlook", "Temp", "Humidity", "Windy"]
}
PLAY_GOLF_ROOT = max(PLAY_GOLF_GAINS, key=lambda attribute: PLAY_GOLF_GAINS[attribute])
