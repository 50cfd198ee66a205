"""A right solution in pandas. Ties in a majority are broken at random, and answers are Series."""

import random
from typing import Any

import numpy as np
import pandas as pd


def entropy(labels: pd.Series) -> Any:
    p = labels.value_counts(normalize=True).to_numpy()
    return -(p * np.log2(p)).sum()


def conditional_entropy(data: pd.DataFrame, attribute: str, target: str) -> Any:
    total = 0.0
    for value in data[attribute].unique():
        labels = data.loc[data[attribute] == value, target]
        total += len(labels) / len(data) * entropy(labels)
    return total


def information_gain(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return entropy(data[target]) - conditional_entropy(data, attribute, target)


def zero_r(labels: pd.Series) -> Any:
    return random.choice(labels.mode().tolist())


def id3(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    if data[target].nunique() == 1:
        return data[target].iloc[0]
    if not attributes:
        return zero_r(data[target])
    gains = pd.Series({name: information_gain(data, name, target) for name in attributes})
    best = str(gains.idxmax())
    rest = list(gains.index.drop(best))
    return {best: {value: id3(part, rest, target) for value, part in data.groupby(best)}}


def predict(tree: Any, row: dict[str, str], default: str) -> Any:
    if isinstance(tree, str):
        return tree
    attribute, branches = tree.copy().popitem()
    return predict(branches.get(row[attribute], default), row, default)


def tree_to_rules(tree: Any) -> tuple[Any, ...]:
    if isinstance(tree, str):
        return ((pd.Series(), tree),)
    attribute, branches = tree.copy().popitem()
    return tuple(
        (pd.Series({**conditions, attribute: value}), label)
        for value in reversed(branches)
        for conditions, label in tree_to_rules(branches[value])
    )


def discretize(values: Any, edges: Any) -> pd.Series:
    return pd.Series(pd.cut(values, [-np.inf, *edges, np.inf], right=False, labels=False))


def best_threshold(values: Any, labels: Any) -> Any:
    table = pd.DataFrame({"value": values, "label": labels})
    distinct = table["value"].drop_duplicates().sort_values()
    cuts = distinct.rolling(2).mean().dropna()
    return max(cuts, key=lambda t: information_gain(table.assign(low=values <= t), "low", "label"))


def one_r(data: pd.DataFrame, attributes: list[str], target: str) -> dict[str, pd.Series]:
    rules: dict[str, Any] = {name: data.groupby(name)[target].agg(zero_r) for name in attributes}
    best = max(rules, key=lambda name: data[name].map(rules[name]).eq(data[target]).mean())
    return {best: rules[best]}


def naive_bayes(data: pd.DataFrame, attributes: list[str], target: str, row: dict[str, str]) -> Any:
    sizes = data[target].value_counts()
    scores = sizes / len(data)
    for name in attributes:
        matches = data[name].eq(row[name]).groupby(data[target]).sum()
        scores *= (matches + 1) / (sizes + data[name].nunique())
    return scores.idxmax()


golf = pd.read_csv("play_golf.csv")
PLAY_GOLF_ENTROPY = entropy(golf["PlayGolf"])
PLAY_GOLF_GAINS = pd.Series(
    {name: information_gain(golf, name, "PlayGolf") for name in golf.columns[:-1]}
)
PLAY_GOLF_ROOT = PLAY_GOLF_GAINS.idxmax()
