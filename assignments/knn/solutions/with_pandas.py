"""A right solution in pandas. Every tie is broken at random."""

from typing import Any

import pandas as pd


def euclidean_distance(a: Any, b: Any) -> Any:
    return pd.Series(a).sub(b).pow(2).sum() ** 0.5


def manhattan_distance(a: Any, b: Any) -> Any:
    return pd.Series(a).sub(b).abs().sum()


def hamming_distance(a: Any, b: Any) -> Any:
    return pd.Series(a).ne(b).sum()


def standardize(X_train: Any, X_test: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    train, test = pd.DataFrame(X_train), pd.DataFrame(X_test)
    mean, deviation = train.mean(), train.std(ddof=0).replace(0, 1)
    return (train - mean) / deviation, (test - mean) / deviation


def nearest(X_train: Any, x: Any, k: int, metric: str) -> pd.Series:
    gaps = pd.DataFrame(X_train - x).abs()
    if metric == "euclidean":
        distances = gaps.pow(2).sum(axis=1) ** 0.5
    else:
        distances = (gaps if metric == "manhattan" else gaps > 0).sum(axis=1)
    return distances.sample(frac=1).sort_values().head(k)


def knn_classify(X_train: Any, y_train: Any, x: Any, k: int, metric: str = "euclidean") -> Any:
    return pd.Series(y_train[nearest(X_train, x, k, metric).index]).mode().sample().item()


def knn_regress(X_train: Any, y_train: Any, x: Any, k: int, metric: str = "euclidean") -> Any:
    return pd.Series(y_train[nearest(X_train, x, k, metric).index]).mean()


def weighted_knn_classify(
    X_train: Any, y_train: Any, x: Any, k: int, metric: str = "euclidean"
) -> Any:
    distances = nearest(X_train, x, k, metric)
    weights = distances.eq(0) if distances.min() == 0 else 1 / distances
    return weights.groupby(y_train[distances.index]).sum().sample(frac=1).idxmax()


def voronoi_cells(X_train: Any, points: Any) -> pd.Series:
    return pd.Series([nearest(X_train, point, 1, "euclidean").index[0] for point in points])


LABEL_A = "-"
LABEL_B = "+"
