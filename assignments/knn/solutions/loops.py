"""A right solution in plain Python. Later rows win ties in distance, nearer ones in the vote."""

import math
from typing import Any


def euclidean_distance(a: Any, b: Any) -> float:
    return math.dist(a, b)


def manhattan_distance(a: Any, b: Any) -> float:
    total = 0.0
    for i in range(len(a)):
        total += abs(a[i] - b[i])
    return total


def hamming_distance(a: Any, b: Any) -> int:
    return len([i for i in range(len(a)) if a[i] != b[i]])


def standardize(X_train: Any, X_test: Any) -> list[list[list[float]]]:
    means, deviations = [], []
    for column in zip(*X_train, strict=True):
        mean = sum(column) / len(column)
        variance = sum(value * value for value in column) / len(column) - mean * mean
        means.append(mean)
        deviations.append(math.sqrt(variance) or 1.0)
    return [
        [[(row[j] - means[j]) / deviations[j] for j in range(len(row))] for row in rows]
        for rows in (X_train, X_test)
    ]


DISTANCES = {
    "euclidean": euclidean_distance,
    "manhattan": manhattan_distance,
    "hamming": hamming_distance,
}


def neighbours(X_train: Any, y_train: Any, x: Any, k: int, metric: str) -> list[tuple[float, Any]]:
    pairs = []
    for i in reversed(range(len(X_train))):
        pairs.append((DISTANCES[metric](X_train[i], x), y_train[i]))
    pairs.sort(key=lambda pair: pair[0])
    return pairs[:k]


def winner(ballots: list[tuple[float, Any]]) -> Any:
    totals: dict[Any, float] = {}
    for weight, label in ballots:
        totals[label] = totals.get(label, 0) + weight
    return max(totals.items(), key=lambda item: item[1])[0]


def knn_classify(X_train: Any, y_train: Any, x: Any, k: int, metric: str = "euclidean") -> Any:
    return winner([(1, label) for _, label in neighbours(X_train, y_train, x, k, metric)])


def knn_regress(X_train: Any, y_train: Any, x: Any, k: int, metric: str = "euclidean") -> Any:
    return sum(label / k for _, label in neighbours(X_train, y_train, x, k, metric))


def weighted_knn_classify(
    X_train: Any, y_train: Any, x: Any, k: int, metric: str = "euclidean"
) -> Any:
    nearest = neighbours(X_train, y_train, x, k, metric)
    exact = [(1.0, label) for distance, label in nearest if distance < 1e-9]
    return winner(exact or [(1 / distance, label) for distance, label in nearest])


def voronoi_cells(X_train: Any, points: Any) -> tuple[int, ...]:
    cells = []
    for point in points:
        best, least = 0, math.inf
        for i, row in enumerate(X_train):
            if euclidean_distance(row, point) <= least:
                best, least = i, euclidean_distance(row, point)
        cells.append(best)
    return tuple(cells)


LABEL_A = "-"
LABEL_B = "+"
