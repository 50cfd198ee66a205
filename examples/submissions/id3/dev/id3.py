from bisect import bisect_right
from collections import Counter
from math import log2


def entropy(labels):
    n = len(labels)
    return log2(n) - sum(c * log2(c) for c in Counter(labels).values()) / n


def _split(data, attribute, target):
    groups = {}
    for value, label in zip(data[attribute], data[target]):
        groups.setdefault(value, []).append(label)
    return groups


def conditional_entropy(data, attribute, target):
    groups = _split(data, attribute, target).values()
    return sum(map(entropy, groups)) / len(groups)


def information_gain(data, attribute, target):
    return entropy(data[target]) - conditional_entropy(data, attribute, target)


def zero_r(labels):
    (label, _), *_ = Counter(labels).most_common()
    return label


def discretize(values, edges):
    return [bisect_right(edges, value) for value in values]


def one_r(data, attributes, target):
    def errors(attribute):
        groups = _split(data, attribute, target).values()
        return sum(len(group) - group.count(zero_r(group)) for group in groups)

    chosen = min(attributes, key=errors)
    return {chosen: {key: zero_r(group) for key, group in _split(data, chosen, target).items()}}
