"""Decision trees

Read handout.md. Replace each `raise NotImplementedError` and each `None`, and keep the names.
Run `python -m pytest` in this folder for the public tests. Then hand in this file.
"""

import numpy as np
import pandas as pd


def entropy(labels: pd.Series) -> float:
    """Return the entropy, in bits, of a non-empty Series of labels."""
    raise NotImplementedError


def conditional_entropy(data: pd.DataFrame, attribute: str, target: str) -> float:
    """Return the size-weighted entropy of the column `target` after a split on `attribute`."""
    raise NotImplementedError


def information_gain(data: pd.DataFrame, attribute: str, target: str) -> float:
    """Return how many bits of entropy in the column `target` a split on `attribute` removes."""
    raise NotImplementedError


def zero_r(labels: pd.Series):
    """Return a most common label of a non-empty Series. A tie may be broken in any way."""
    raise NotImplementedError


def id3(data: pd.DataFrame, attributes: list[str], target: str):
    """Return a decision tree for the column `target`: a label, or `{attribute: {value: tree}}`.

    It is a leaf where the rows are pure, and a majority leaf where no attribute is left. Otherwise
    it splits on a best-gain one of `attributes`, each of which is used at most once on a path.
    """
    raise NotImplementedError


def predict(tree, row: dict[str, str], default: str):
    """Return the label that `tree` gives `row`, or `default` if a value of it has no branch."""
    raise NotImplementedError


def tree_to_rules(tree) -> list[tuple[dict[str, str], str]]:
    """Return a `(conditions, label)` pair for each leaf of `tree`, in any order.

    `conditions` maps each attribute on the way to the leaf to its value.
    """
    raise NotImplementedError


def discretize(values: np.ndarray, edges: np.ndarray) -> list[int]:
    """Return, for each number in `values`, how many of the ascending `edges` are <= it."""
    raise NotImplementedError


def best_threshold(values: np.ndarray, labels: np.ndarray) -> float:
    """Return a t whose split `value <= t` has the highest gain and two non-empty sides.

    `values` and `labels` are equally long arrays, and `values` has two or more distinct numbers.
    """
    raise NotImplementedError


def one_r(data: pd.DataFrame, attributes: list[str], target: str):
    """Return `{attribute: {value: majority label}}` with the fewest errors on `data`.

    The attribute is one of `attributes`. Ties may be broken in any way.
    """
    raise NotImplementedError


def naive_bayes(
    data: pd.DataFrame, attributes: list[str], target: str, row: dict[str, str]
):
    """Return a most probable label for `row`, judging by `attributes` alone.

    A class's prior is its count / n. The likelihood of a value is (its count in the class + 1) /
    (the class's count + the number of values that the attribute has in `data`). An unseen value
    has count 0.
    """
    raise NotImplementedError


# The entropy of the Play Golf labels.
PLAY_GOLF_ENTROPY = None


# The gain of each attribute, as a dict.
PLAY_GOLF_GAINS = None


# The attribute at the root of the tree.
PLAY_GOLF_ROOT = None


# How ID3 searches
#
# Which of these statements about ID3 are true?
#
# - `"a"`: It always finds the smallest tree that fits the training data.
# - `"b"`: It chooses the root first, and never reconsiders a split.
# - `"c"`: It can undervalue two attributes that tell the label only together.
# - `"d"`: It ranks the attributes once, on the whole table, and uses them in that order.
Q_GREEDY = None  # A list of all that apply, from "a", "b", "c", "d".


# Entropy 0 and 1
#
# Match each set of labels with its entropy, without a calculator.
#
# - `"two_even"`: 6 cats and 6 dogs
# - `"one_class"`: 12 cats
# - `"three_even"`: 4 cats, 4 dogs and 4 mice
# - `"two_uneven"`: 11 cats and 1 dog
#
# The options:
#
# - `"a"`: exactly 0 bits
# - `"b"`: more than 0 bits, but less than 1
# - `"c"`: exactly 1 bit
# - `"d"`: more than 1 bit
Q_ENTROPY = {  # For each, one of "a", "b", "c", "d".
    "two_even": None,
    "one_class": None,
    "three_even": None,
    "two_uneven": None,
}


# The most that a split can gain
#
# A table has 16 rows, with 2 in each of 8 classes. One attribute has a different value in every
# row. How many bits does a split on it gain?
Q_MOST_GAIN = None  # A number.


# When to discretise
#
# Which of these attributes should be cut into ranges before ID3 uses it?
#
# - `"a"`: Blood group, which is A, B, AB or O.
# - `"b"`: Smoker, which is stored as 0 or 1.
# - `"c"`: Patient number, which is different in every row.
# - `"d"`: Body temperature, which is measured to a hundredth of a degree.
Q_DISCRETIZE = None  # One of "a", "b", "c", "d".


# Reading rules off a tree
#
# When does this tree say "walk"?
#
# ```python
# {"Sky": {"clear": "walk", "rain": {"Trip": {"short": "walk", "long": "bus"}}, "snow": "bus"}}
# ```
#
# - `"a"`: When Sky is clear, or when Sky is rain and Trip is short.
# - `"b"`: When Sky is clear, or when Trip is short.
# - `"c"`: When Sky is clear and Trip is short.
# - `"d"`: Whenever Sky is not snow.
Q_RULES = None  # One of "a", "b", "c", "d".


# What the baselines are for
#
# On new data your tree is right 91% of the time, and ZeroR 90% of the time. What can you conclude?
#
# - `"a"`: The tree has learnt a lot, since it is right nine times in ten.
# - `"b"`: One class has 90% of the new rows, and the tree adds little to always guessing it.
# - `"c"`: ZeroR is a kind of decision tree learner, so the two were bound to be close.
Q_BASELINES = None  # One of "a", "b", "c".


# Where greed fails
#
# The label is "yes" when exactly one of two switches is on. A table lists 40 trials, 10 for each
# setting of the switches, and also records the day of the week, which has no effect. In four or
# five sentences: what does each switch gain at the root, what is ID3 likely to split on first and
# why, and how does its tree compare with the smallest right one?
Q_GREEDY_FAILS = """
*Write your answer here.*
"""
