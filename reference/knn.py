"""Nearest neighbours."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np


def euclidean_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Return the straight-line distance between two equally long float arrays."""
    return float(np.sqrt(np.sum(np.subtract(a, b) ** 2)))


def manhattan_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Return the city-block distance between two equally long float arrays."""
    return float(np.sum(np.abs(np.subtract(a, b))))


def hamming_distance(a: np.ndarray, b: np.ndarray) -> int:
    """Return at how many positions two equally long arrays differ. They may hold strings."""
    return int(np.count_nonzero(np.not_equal(a, b)))


def standardize(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `(Z_train, Z_test)`: both sets with every column standardised.

    Both use the training set's mean and population deviation. A deviation of 0 counts as 1.
    """
    mean = np.mean(X_train, axis=0)
    deviation = np.std(X_train, axis=0)
    deviation[deviation == 0] = 1
    return (X_train - mean) / deviation, (X_test - mean) / deviation


def _nearest(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the labels of the k rows nearest to `x`, and their distances."""
    distance = {
        "euclidean": euclidean_distance,
        "manhattan": manhattan_distance,
        "hamming": hamming_distance,
    }[metric]
    distances = np.array([distance(row, x) for row in X_train])
    nearest = np.argsort(distances)[:k]
    return np.asarray(y_train)[nearest], distances[nearest]


def _plurality(labels: np.ndarray) -> Any:
    votes = Counter(labels)
    return max(votes, key=lambda label: votes[label])


def knn_classify(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> Any:
    """Return the commonest label among the k rows of `X_train` that are nearest to `x`.

    Labels are strings or integers, and 1 <= k <= n. `metric` is "euclidean", "manhattan" or
    "hamming". Ties, in distance or in the vote, may be broken in any way.
    """
    labels, _ = _nearest(X_train, y_train, x, k, metric)
    return _plurality(labels)


def knn_regress(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> float:
    """Return the mean label of the k rows of `X_train` that are nearest to `x`.

    Labels are floats. `k`, `metric` and ties are as for `knn_classify`.
    """
    labels, _ = _nearest(X_train, y_train, x, k, metric)
    return float(np.mean(labels))


def weighted_knn_classify(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> Any:
    """Return the label that wins when each of the k nearest rows votes with weight 1/distance.

    If some of them are at distance 0, only those vote, equally. `k`, `metric` and ties are as
    for `knn_classify`.
    """
    labels, distances = _nearest(X_train, y_train, x, k, metric)
    if np.any(distances == 0):
        return _plurality(labels[distances == 0])
    votes: dict[Any, float] = defaultdict(float)
    for label, distance in zip(labels, distances, strict=True):
        votes[label] += 1 / distance
    return max(votes, key=lambda label: votes[label])


def voronoi_cells(X_train: np.ndarray, points: np.ndarray) -> list[int]:
    """Return, for each row of `points`, the index of a nearest row of `X_train` (Euclidean)."""
    return [int(np.argmin([euclidean_distance(row, point) for row in X_train])) for point in points]


LABEL_A = "-"
LABEL_B = "+"
