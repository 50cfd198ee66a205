"""The exercises on decision trees, with their typical cases. The edge groups are kept apart."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from grader import AnyOrder, OneOf, exercise, typed_in
from reference import id3

from . import draws, edges, number_edges, rules
from .draws import Inputs
from .tables import BY_HAND, in_turn, label_column, random_tree

GOLF = pd.read_csv("play_golf.csv")
*GOLF_ATTRIBUTES, PLAY = GOLF.columns
GOLF_TREE = id3.id3(GOLF, GOLF_ATTRIBUTES, PLAY)
NEW_DAY = {"Outlook": "Sunny", "Temp": "Cool", "Humidity": "High", "Windy": "Strong"}
# The degrees behind Hot, Mild and Cool, day by day.
GOLF_DEGREES = np.array([85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71], dtype=float)


@exercise(id3.entropy, points=7, cases=8)
def entropy(rng: Generator, size: int) -> Inputs:
    """Measure how mixed a column of labels is."""
    rare = int(rng.integers(1, size // 2 + 2))
    common = rare + int(rng.integers(1, size + 2))
    if size <= BY_HAND and rare + common > 5:
        return None
    return (label_column(rng, size, [common, rare] if size % 4 else [rare, common, 1]),)


entropy.example(GOLF[PLAY])
edges.add_to_entropy(entropy)


@exercise(id3.conditional_entropy, points=6, cases=6)
def conditional_entropy(rng: Generator, size: int) -> Inputs:
    """Measure how mixed the labels still are after a split."""
    return draws.uneven_split(rng, size)


@exercise(id3.information_gain, points=5, cases=6)
def information_gain(rng: Generator, size: int) -> Inputs:
    """Measure how much a split tells about the labels."""
    return draws.uneven_split(rng, size)


for measure in conditional_entropy, information_gain:
    for attribute in GOLF_ATTRIBUTES:
        measure.example(GOLF, attribute, PLAY)
    edges.add_to_split_measure(measure)


@exercise(id3.zero_r, points=3, cases=8)
def zero_r(rng: Generator, size: int) -> Inputs:
    """Find the majority label: the ZeroR baseline."""
    counts = rng.permutation([2 + size // 2, 1 + size // 2])
    labels = label_column(rng, size, counts.tolist())
    # The first row misleads for some sizes, and the last for the others.
    return None if labels.iloc[-(size % 2)] == id3.zero_r(labels) else (labels,)


zero_r.expects(rules.majority)
zero_r.example(GOLF[PLAY])
edges.add_to_zero_r(zero_r)


@exercise(id3.id3, points=18, cases=6)
def grow(rng: Generator, size: int) -> Inputs:
    """Grow a decision tree, always splitting on the attribute that gains most."""
    return draws.clear_root(rng, size)


@grow.expects
def any_tree(data: pd.DataFrame, attributes: list[str], target: str) -> OneOf:
    return rules.trees(rules.rows_of(data), attributes, target)


grow.example(GOLF, GOLF_ATTRIBUTES, PLAY)
edges.add_to_id3(grow)


@exercise(id3.predict, points=6, cases=8)
def predict(rng: Generator, size: int) -> Inputs:
    """Classify a row by following a tree."""
    tree, row, _ = draws.tree_and_row(rng, size, min(size, 2 + size // 8))
    return tree, row, "unknown"


predict.example(GOLF_TREE, NEW_DAY, "Yes")
edges.add_to_predict(predict)


@exercise(id3.tree_to_rules, points=6, cases=8)
def tree_to_rules(rng: Generator, size: int) -> Inputs:
    """Read the rules off a tree."""
    return (random_tree(rng, size, min(size, 2 + size // 12)),)


@tree_to_rules.expects
def in_any_order(tree: Any) -> AnyOrder:
    return AnyOrder(id3.tree_to_rules(tree))


tree_to_rules.example(GOLF_TREE)
edges.add_to_tree_to_rules(tree_to_rules)


@exercise(id3.discretize, points=4, cases=6)
def discretize(rng: Generator, size: int) -> Inputs:
    """Sort numbers into bins."""
    cuts = 10.0 * np.sort(rng.permutation(9)[: 2 + size // 4] + 1)
    # A value in each bin, the two outer ones included.
    values = np.append(cuts[0] - 10, cuts) + rng.integers(1, 10, len(cuts) + 1)
    return rng.permutation(values), cuts


discretize.example(GOLF_DEGREES, np.array([70.0, 80.0]))
number_edges.add_to_discretize(discretize)


@exercise(id3.best_threshold, points=8, cases=8)
def best_threshold(rng: Generator, size: int) -> Inputs:
    """Find the best place to cut a numeric attribute in two."""
    sketch = " ".join(rng.choice([*in_turn(size, "AB", "AB", "ABC")], 5 + size // 3))
    values, labels = draws.labelled_values(rng, size, sketch, unit=1 if size <= BY_HAND else 0.25)
    return (values, labels) if len(rules.best_gaps(values, labels)) == 1 else None


@best_threshold.expects
def any_best_cut(values: np.ndarray, labels: np.ndarray) -> OneOf:
    return OneOf(*rules.best_gaps(values, labels))


best_threshold.example(GOLF_DEGREES, np.array(GOLF[PLAY].tolist()))
number_edges.add_to_best_threshold(best_threshold)


@exercise(id3.one_r, points=6, cases=6)
def one_r(rng: Generator, size: int) -> Inputs:
    """Find the best rule on a single attribute: the OneR baseline."""
    return draws.clear_rule(rng, size)


@one_r.expects
def any_best_rule(data: pd.DataFrame, attributes: list[str], target: str) -> OneOf:
    return rules.one_rules(rules.rows_of(data), attributes, target)


one_r.example(GOLF, GOLF_ATTRIBUTES, PLAY)
edges.add_to_one_r(one_r)


@exercise(id3.naive_bayes, points=7, cases=9)
def naive_bayes(rng: Generator, size: int) -> Inputs:
    """Classify a row with naive Bayes."""
    return draws.close_call(rng, size)


@naive_bayes.expects
def any_likeliest(data: pd.DataFrame, attributes: list[str], target: str, row: rules.Row) -> OneOf:
    return OneOf(*rules.leaders(rules.bayes_scores(rules.rows_of(data), attributes, target, row)))


naive_bayes.example(GOLF, GOLF_ATTRIBUTES, PLAY, NEW_DAY)
edges.add_to_naive_bayes(naive_bayes)

golf_entropy = typed_in(id3, "PLAY_GOLF_ENTROPY", "The entropy of the Play Golf labels.", points=2)
# Subtracting rounded entropies leaves a gain a little off.
golf_gains = typed_in(
    id3, "PLAY_GOLF_GAINS", "The gain of each attribute, as a dict.", points=3, tolerance=0.001
)
golf_root = typed_in(id3, "PLAY_GOLF_ROOT", "The attribute at the root of the tree.", points=1)
