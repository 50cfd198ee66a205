"""Every answer that some way of breaking ties leads to.

A table is a list of rows, and a row a dict: patterns try every tie, which pandas is too slow for.
The keyword arguments let a mistake describe a wrong method, with all of its ties too.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from grader import Between, Maybe, OneOf

TIE = 1e-9

T = TypeVar("T")
Row = dict[str, str]
Labels = Sequence[Any]
Merit = Callable[[list[Labels]], float]  # How good a split is, given the labels of its parts.


def rows_of(data: pd.DataFrame) -> list[Row]:
    return [dict(zip(data.columns.tolist(), row, strict=True)) for row in data.to_numpy().tolist()]


def column(rows: list[Row], name: str) -> list[str]:
    return [row[name] for row in rows]


def split(rows: list[Row], attribute: str) -> dict[str, list[Row]]:
    parts = defaultdict(list)
    for row in rows:
        parts[row[attribute]].append(row)
    return dict(parts)


def labels_after(rows: list[Row], attribute: str, target: str) -> list[Labels]:
    return [column(part, target) for part in split(rows, attribute).values()]


def joined(parts: Iterable[Labels]) -> list[Any]:
    return [label for part in parts for label in part]


def shares(labels: Iterable[Any]) -> list[float]:
    counts = Counter(labels)
    return [count / counts.total() for count in counts.values()]


def entropy(labels: Iterable[Any]) -> float:
    return -sum(share * math.log2(share) for share in shares(labels))


def weighted_mean(parts: list[Labels], impurity: Callable[[Labels], float] = entropy) -> float:
    return sum(len(part) * impurity(part) for part in parts) / sum(map(len, parts))


def gain(parts: list[Labels], impurity: Callable[[Labels], float] = entropy) -> float:
    return impurity(joined(parts)) - weighted_mean(parts, impurity)


def rows_right(parts: list[Labels]) -> float:
    """Count the rows that have the majority label of their part."""
    return sum(max(Counter(part).values()) for part in parts)


def leaders(scores: Mapping[T, float]) -> list[T]:
    best = max(scores.values())
    return [option for option, score in scores.items() if score >= best - TIE]


def majority(labels: Iterable[Any]) -> OneOf:
    return OneOf(*leaders(Counter(labels)))


def trees(
    rows: list[Row],
    attributes: Sequence[str],
    target: str,
    *,
    merit: Merit = gain,
    leaf: Callable[[Labels], OneOf] = majority,
    fixed_merits: Mapping[str, float] | None = None,
) -> OneOf:
    values = {attribute: sorted(split(rows, attribute)) for attribute in attributes}

    def grow(here: list[Row], left: Sequence[str]) -> OneOf:
        labels = column(here, target)
        if len(set(labels)) == 1 or not left:
            return leaf(labels)
        parts = {attribute: labels_after(here, attribute, target) for attribute in left}
        options: list[object] = []
        merits = {a: fixed_merits[a] if fixed_merits else merit(parts[a]) for a in left}
        for best in leaders(merits):
            rest, below = [other for other in left if other != best], split(here, best)
            branches = {
                value: grow(below[value], rest) if value in below else Maybe(leaf(labels))
                for value in values[best]
            }
            options.append({best: branches})
            if gain(parts[best]) <= TIE:
                options += [label for label in leaf(labels).options if label not in options]
        return OneOf(*options)

    return grow(rows, attributes)


def one_rules(
    rows: list[Row],
    attributes: Sequence[str],
    target: str,
    *,
    merit: Merit = rows_right,
    leaf: Callable[[Labels], OneOf] = majority,
) -> OneOf:
    def rule(attribute: str) -> dict[str, OneOf]:
        return {value: leaf(column(part, target)) for value, part in split(rows, attribute).items()}

    scores = {attribute: merit(labels_after(rows, attribute, target)) for attribute in attributes}
    return OneOf(*({best: rule(best)} for best in leaders(scores)))


def best_gaps(values: np.ndarray, labels: np.ndarray, merit: Merit = gain) -> list[Between]:
    """Return the ranges of thresholds that give a best split."""
    scores = {
        Between(low, high): merit([labels[values <= low].tolist(), labels[values > low].tolist()])
        for low, high in pairwise(sorted(set(values.tolist())))
    }
    return leaders(scores)


def bayes_scores(
    rows: list[Row], attributes: Sequence[str], target: str, row: Row
) -> dict[str, float]:
    sizes = {attribute: len(set(column(rows, attribute))) for attribute in attributes}
    return {
        label: math.prod(
            (column(members, attribute).count(row[attribute]) + 1) / (len(members) + size)
            for attribute, size in sizes.items()
        )
        * (len(members) / len(rows))
        for label, members in split(rows, target).items()
    }
