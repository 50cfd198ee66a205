"""A right solution in NumPy. Ties go where `argpartition` puts them, then to the least label."""

from typing import Any

import numpy as np


def euclidean_distance(a: np.ndarray, b: np.ndarray) -> Any:
    return np.linalg.norm(a - b)


def manhattan_distance(a: np.ndarray, b: np.ndarray) -> Any:
    return np.linalg.norm(a - b, ord=1)


def hamming_distance(a: np.ndarray, b: np.ndarray) -> Any:
    return (a != b).sum()


def standardize(X_train: np.ndarray, X_test: np.ndarray) -> tuple[Any, Any]:
    centre = X_train.mean(axis=0)
    spread = np.where(np.ptp(X_train, axis=0) > 0, X_train.std(axis=0), 1.0)
    return (X_train - centre) / spread, (X_test - centre) / spread


def all_distances(X_train: np.ndarray, x: np.ndarray, metric: str) -> Any:
    if metric == "manhattan":
        return np.abs(X_train - x).sum(axis=1)
    if metric == "hamming":
        return (X_train != x).sum(axis=1)
    return np.sqrt((X_train**2).sum(axis=1) - 2 * X_train @ x + x @ x)


def knn_classify(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> Any:
    nearest = np.argpartition(all_distances(X_train, x, metric), k - 1)[:k]
    labels, counts = np.unique(y_train[nearest], return_counts=True)
    return labels[counts.argmax()]


def knn_regress(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> Any:
    nearest = np.argpartition(all_distances(X_train, x, metric), k - 1)[:k]
    return y_train[nearest].mean()


def weighted_knn_classify(
    X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int, metric: str = "euclidean"
) -> Any:
    distances = all_distances(X_train, x, metric)
    nearest = np.argpartition(distances, k - 1)[:k]
    exact = np.isclose(distances[nearest], 0)
    weights = exact if exact.any() else 1 / distances[nearest]
    labels, positions = np.unique(y_train[nearest], return_inverse=True)
    return labels[np.bincount(positions, weights).argmax()]


def voronoi_cells(X_train: np.ndarray, points: np.ndarray) -> Any:
    squares = (X_train**2).sum(axis=1) - 2 * points @ X_train.T
    return squares.argmin(axis=1)


LABEL_A, LABEL_B = np.array(["-", "+"])
