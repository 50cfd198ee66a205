"""A right solution in plain Python. The last of any tie wins, and a node with no gain is a leaf."""

import math
from typing import Any


def tally(items: Any) -> dict[Any, int]:
    counts: dict[Any, int] = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def last_best(scores: dict[Any, Any]) -> Any:
    top = max(scores.values())
    return [key for key in scores if scores[key] >= top - 1e-9][-1]


def grouped(keys: Any, items: Any) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for key, item in zip(keys, items, strict=True):
        groups.setdefault(key, []).append(item)
    return groups


def entropy(labels: Any) -> float:
    bits = 0.0
    for count in tally(labels).values():
        bits += count / len(labels) * math.log(len(labels) / count, 2)
    return bits


def conditional_entropy(data: Any, attribute: str, target: str) -> float:
    bits = 0.0
    for labels in grouped(data[attribute], data[target]).values():
        bits += len(labels) / len(data[target]) * entropy(labels)
    return bits


def information_gain(data: Any, attribute: str, target: str) -> float:
    return entropy(data[target]) - conditional_entropy(data, attribute, target)


def zero_r(labels: Any) -> Any:
    return last_best(tally(labels))


def id3(data: Any, attributes: list[str], target: str) -> Any:
    gains = {attribute: information_gain(data, attribute, target) for attribute in attributes}
    if max(gains.values(), default=0) < 1e-12:
        return zero_r(data[target])
    best = last_best(gains)
    rest = [attribute for attribute in attributes if attribute != best]
    columns = {name: grouped(data[best], data[name]) for name in [*rest, target]}
    branches = {}
    for value in tally(data[best]):
        branches[value] = id3({name: columns[name][value] for name in columns}, rest, target)
    return {best: branches}


def predict(tree: Any, row: dict[str, str], default: str) -> Any:
    while isinstance(tree, dict):
        attribute = next(iter(tree))
        tree = tree[attribute].get(row[attribute], default)
    return tree


def tree_to_rules(tree: Any) -> list[list[Any]]:
    rules = []
    waiting: list[tuple[dict[str, str], Any]] = [({}, tree)]
    while waiting:
        conditions, node = waiting.pop()
        if isinstance(node, str):
            rules.append([conditions, node])
            continue
        for attribute in node:
            for value in node[attribute]:
                waiting.append((conditions | {attribute: value}, node[attribute][value]))
    return rules


def discretize(values: Any, edges: Any) -> tuple[int, ...]:
    bins = []
    for value in values:
        passed = 0
        while passed < len(edges) and edges[passed] <= value:
            passed += 1
        bins.append(passed)
    return tuple(bins)


def best_threshold(values: Any, labels: Any) -> Any:
    gains = {}
    for threshold in sorted(set(values))[:-1]:
        table = {"side": [value <= threshold for value in values], "label": list(labels)}
        gains[threshold] = information_gain(table, "side", "label")
    return last_best(gains)


def one_r(data: Any, attributes: list[str], target: str) -> dict[str, dict[str, str]]:
    rules, right = {}, {}
    for attribute in attributes:
        groups = grouped(data[attribute], data[target])
        rules[attribute] = {value: zero_r(labels) for value, labels in groups.items()}
        right[attribute] = sum(labels.count(zero_r(labels)) for labels in groups.values())
    best = last_best(right)
    return {best: rules[best]}


def naive_bayes(data: Any, attributes: list[str], target: str, row: dict[str, str]) -> Any:
    scores = {}
    for label, size in tally(data[target]).items():
        scores[label] = math.log(size / len(data))
        for attribute in attributes:
            count = grouped(data[target], data[attribute])[label].count(row[attribute])
            scores[label] += math.log((count + 1) / (size + len(set(data[attribute]))))
    return last_best(scores)


PLAY_GOLF_ENTROPY = 0.94
PLAY_GOLF_GAINS = {"Outlook": 0.246, "Temp": 0.029, "Humidity": 0.151, "Windy": 0.048}
PLAY_GOLF_ROOT = "Outlook"
