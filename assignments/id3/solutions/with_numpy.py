"""A right solution in NumPy. The least label wins a tie, and every value gets a branch."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def counts_table(values: Any, labels: Any) -> tuple[Any, Any, Any]:
    """Return the distinct values, the distinct labels, and how often each pair occurs."""
    kinds, rows = np.unique(np.asarray(values), return_inverse=True)
    classes, columns = np.unique(np.asarray(labels), return_inverse=True)
    table = np.zeros((len(kinds), len(classes)))
    np.add.at(table, (rows, columns), 1)
    return kinds, classes, table


def bits(counts: Any) -> Any:
    p = counts[counts > 0] / counts.sum()
    return -p @ np.log(p) / np.log(2)


def bits_left(values: Any, labels: Any) -> Any:
    # By the chain rule: the entropy of the pair, less that of the value.
    table = counts_table(values, labels)[2]
    return bits(table) - bits(table.sum(axis=1))


def entropy(labels: Any) -> Any:
    return bits(np.unique(np.asarray(labels), return_counts=True)[1])


def conditional_entropy(data: Any, attribute: str, target: str) -> Any:
    return bits_left(data[attribute], data[target])


def information_gain(data: Any, attribute: str, target: str) -> Any:
    return entropy(data[target]) - conditional_entropy(data, attribute, target)


def zero_r(labels: Any) -> Any:
    classes, counts = np.unique(np.asarray(labels), return_counts=True)
    return classes[counts.argmax()]


def id3(data: Any, attributes: list[str], target: str) -> Any:
    columns = {name: data[name].to_numpy(dtype=str) for name in [*attributes, target]}

    def grow(here: Any, left: set[str]) -> Any:
        labels = columns[target][here]
        if not left or np.all(labels == labels[0]):
            return zero_r(labels)
        best = min(sorted(left), key=lambda name: bits_left(columns[name][here], labels))
        branches = {}
        for value in np.unique(columns[best]):
            below = here & (columns[best] == value)
            branches[value] = grow(below, left - {best}) if below.any() else zero_r(labels)
        return {best: branches}

    return grow(np.ones(len(data), dtype=bool), set(attributes))


def predict(tree: Any, row: dict[str, str], default: str) -> Any:
    for conditions, label in tree_to_rules(tree):
        if np.all([row[attribute] == value for attribute, value in conditions.items()]):
            return label
    return default


def tree_to_rules(tree: Any, path: tuple[tuple[str, str], ...] = ()) -> Iterator[tuple[Any, Any]]:
    if isinstance(tree, dict):
        for attribute, branches in tree.items():
            for value in sorted(branches):
                yield from tree_to_rules(branches[value], (*path, (attribute, value)))
    else:
        yield dict(path), tree


def discretize(values: Any, edges: Any) -> Any:
    return np.searchsorted(edges, values, side="right")


def best_threshold(values: Any, labels: Any) -> Any:
    distinct = np.unique(values)
    midpoints = (distinct[:-1] + distinct[1:]) / 2
    return midpoints[np.argmin([bits_left(values <= t, labels) for t in midpoints])]


def one_r(data: Any, attributes: list[str], target: str) -> dict[str, Any]:
    tables = {attribute: counts_table(data[attribute], data[target]) for attribute in attributes}
    best = max(sorted(tables), key=lambda attribute: tables[attribute][2].max(axis=1).sum())
    kinds, classes, table = tables[best]
    return {best: dict(zip(kinds, classes[table.argmax(axis=1)], strict=True))}


def naive_bayes(data: Any, attributes: list[str], target: str, row: dict[str, str]) -> Any:
    classes, sizes = np.unique(np.asarray(data[target]), return_counts=True)
    scores = sizes / len(data)
    for attribute in attributes:
        kinds, _, table = counts_table(data[attribute], data[target])
        scores *= (table[kinds == row[attribute]].sum(axis=0) + 1) / (sizes + len(kinds))
    return classes[scores.argmax()]


PLAY_GOLF_ENTROPY = bits(np.array([9, 5]))
PLAY_GOLF_GAINS = {"Windy": 0.048, "Humidity": 0.152, "Temp": 0.029, "Outlook": 0.247}
PLAY_GOLF_ROOT = np.str_("Outlook")
