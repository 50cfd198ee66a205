"""A right solution in pandas. It returns DataFrames, Series and Indexes."""

from collections.abc import Callable
from typing import Any

import pandas as pd


def confusion_counts(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    true, said = pd.Series(y_true).eq(positive), pd.Series(y_pred).eq(positive)
    kinds = {"tp": true & said, "fp": ~true & said, "fn": true & ~said, "tn": ~true & ~said}
    return pd.DataFrame(kinds).sum()


def confusion_matrix(y_true: list[Any], y_pred: list[Any], labels: list[Any]) -> pd.DataFrame:
    table = pd.crosstab(pd.Series(y_true), pd.Series(y_pred))
    return table.reindex(index=labels, columns=labels, fill_value=0)


def _share(flags: Any) -> Any:
    return 0.0 if flags.empty else flags.mean()


def accuracy(y_true: Any, y_pred: Any) -> Any:
    return _share(pd.Series(y_true).eq(pd.Series(y_pred)))


def precision(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    return _share(pd.Series(y_true)[pd.Series(y_pred).eq(positive)].eq(positive))


def recall(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    return _share(pd.Series(y_pred)[pd.Series(y_true).eq(positive)].eq(positive))


def f1_score(y_true: list[Any], y_pred: list[Any], positive: Any) -> Any:
    both = pd.Series([precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)])
    return 1 / both.rdiv(1).mean()


def train_test_split(n: int, test_fraction: float, seed: int) -> tuple[Any, Any]:
    indices = pd.Series(range(n))
    test = indices.sample(frac=test_fraction, random_state=seed)
    return indices.drop(test.index), test.index


def k_fold(n: int, k: int) -> Any:
    fold = pd.Series(sorted(i % k for i in range(n)))
    return tuple([fold.index[fold != i], fold.index[fold == i]] for i in range(k))


def cross_validate(fit: Callable[..., Any], X: Any, y: Any, k: int) -> Any:
    rows, labels = pd.DataFrame(X), pd.Series(y)
    scores = []
    for train, test in k_fold(len(rows), k):
        predict = fit(rows.iloc[train].to_numpy(), labels.iloc[train].to_numpy())
        scores.append(accuracy(labels.iloc[test].tolist(), predict(rows.iloc[test].to_numpy())))
    return pd.Series(scores).mean()


LOAN_ACCURACY = 0.800
