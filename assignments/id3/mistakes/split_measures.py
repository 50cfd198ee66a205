"""Measures of a split that students use in place of information gain."""

from collections import Counter
from statistics import fmean

from .. import rules
from ..rules import Labels


def gini(labels: Labels) -> float:
    return 1 - sum(share**2 for share in rules.shares(labels))


def gini_gain(parts: list[Labels]) -> float:
    return rules.gain(parts, gini)


def gain_ratio(parts: list[Labels]) -> float:
    sizes = Counter(dict(enumerate(map(len, parts))))
    return rules.gain(parts) / (rules.entropy(sizes.elements()) or 1)


def mean_entropy(parts: list[Labels]) -> float:
    return fmean(map(rules.entropy, parts))
