"""Nearest neighbours

Read handout.md. Replace each `raise NotImplementedError` and each `None`, and keep the names.
Run `python -m pytest` in this folder for the public tests. Then hand in this file.
"""

import numpy as np


def euclidean_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Return the straight-line distance between two equally long float arrays."""
    raise NotImplementedError


def manhattan_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Return the city-block distance between two equally long float arrays."""
    raise NotImplementedError


def hamming_distance(a: np.ndarray, b: np.ndarray) -> int:
    """Return at how many positions two equally long arrays differ. They may hold strings."""
    raise NotImplementedError


def standardize(
    X_train: np.ndarray, X_test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return `(Z_train, Z_test)`: both sets with every column standardised.

    Both use the training set's mean and population deviation. A deviation of 0 counts as 1.
    """
    raise NotImplementedError


def knn_classify(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
):
    """Return the commonest label among the k rows of `X_train` that are nearest to `x`.

    Labels are strings or integers, and 1 <= k <= n. `metric` is "euclidean", "manhattan" or
    "hamming". Ties, in distance or in the vote, may be broken in any way.
    """
    raise NotImplementedError


def knn_regress(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> float:
    """Return the mean label of the k rows of `X_train` that are nearest to `x`.

    Labels are floats. `k`, `metric` and ties are as for `knn_classify`.
    """
    raise NotImplementedError


def weighted_knn_classify(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
):
    """Return the label that wins when each of the k nearest rows votes with weight 1/distance.

    If some of them are at distance 0, only those vote, equally. `k`, `metric` and ties are as
    for `knn_classify`.
    """
    raise NotImplementedError


def voronoi_cells(X_train: np.ndarray, points: np.ndarray) -> list[int]:
    """Return, for each row of `points`, the index of a nearest row of `X_train` (Euclidean)."""
    raise NotImplementedError


# The 3NN label of A(1, 1) in the worked data.
LABEL_A = None


# The 3NN label of B(2, 1) in the worked data.
LABEL_B = None


# Voronoi cells and 1NN
#
# Where does the decision boundary of 1NN, with the Euclidean distance, run?
#
# - `"a"`: Along every border between two Voronoi cells.
# - `"b"`: Along one straight line, halfway between the means of the classes.
# - `"c"`: Along the borders between Voronoi cells whose points have different labels.
# - `"d"`: Along circles around the training points.
Q_VORONOI = None  # One of "a", "b", "c", "d".


# Why standardise
#
# Customers are described by their age in years and their income in dollars. Which of these
# statements about kNN on this data are true?
#
# - `"a"`: Without standardising, income all but decides who the neighbours are.
# - `"b"`: After standardising, a feature that has nothing to do with the label does no harm.
# - `"c"`: The test set should be standardised by its own mean and deviation.
# - `"d"`: After standardising, it makes no difference whether income was in dollars or in cents.
Q_STANDARDIZE = None  # A list of all that apply, from "a", "b", "c", "d".


# The weight √d
#
# A classmate lets each neighbour vote with weight √d, where d is its distance. What is wrong with
# that?
#
# - `"a"`: Nothing. The root keeps the distances in order, so the same label wins as with 1/d.
# - `"b"`: The weight grows with distance, so the least similar neighbours count most.
# - `"c"`: The weight is undefined for a neighbour at distance 0.
# - `"d"`: The weights do not add up to 1.
Q_ROOT_WEIGHT = None  # One of "a", "b", "c", "d".


# A weighted vote
#
# The three nearest neighbours of a point are a cat at distance 1, and dogs at distances 3 and 6.
# With weights 1/d, what fraction of the total weight goes to cat? Give three decimals.
Q_WEIGHT_SHARE = None  # A number.


# Strengths and weaknesses
#
# Match each observation about kNN with the property that explains it.
#
# - `"new_data"`: New examples can be used at once, with no retraining.
# - `"spirals"`: With enough data it separates two interlocking spirals.
# - `"noise"`: Adding 100 columns of random numbers ruins its accuracy.
# - `"slow"`: With a million stored examples, each prediction is slow.
#
# The options:
#
# - `"a"`: It puts off all its work until a question is asked.
# - `"b"`: Every feature counts in the distance.
# - `"c"`: It assumes no shape for the boundary, and decides locally.
Q_INSTANCE_BASED = {  # For each, one of "a", "b", "c".
    "new_data": None,
    "spirals": None,
    "noise": None,
    "slow": None,
}


# Plot the Voronoi cells
#
# Plot the Voronoi cells of the eight training points under "By hand", with matplotlib. One way is
# to call `voronoi_cells` on a grid of about 100 by 100 and colour the result. Mark the training
# points so that their labels can be told apart, and mark A and B. Draw it at the top level of your
# notebook or module, not under `if __name__ == "__main__":`.
# Draw your plot here, after `import matplotlib.pyplot as plt`.


# When to use kNN
#
# A phone app must recognise 500 kinds of plant, at once and offline, from the raw pixels of a
# photo. There are two million labelled photos, and users keep adding new kinds. In four or five
# sentences, give one reason for using kNN here, two against, and one change that would make it more
# suitable.
Q_WHEN_KNN = """
*Write your answer here.*
"""
