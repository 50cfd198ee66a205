"""A right solution in pandas. Of hypotheses that tie, it takes the first."""

from collections.abc import Callable
from typing import Any

import pandas as pd

Function = Callable[..., Any]


def feature_dimension(height: int, width: int, channels: int) -> Any:
    return pd.Series([height, width, channels]).prod()


CIFAR10_DIM = 3072.0
MNIST_DIM = 784.0


def zero_one_loss(y_pred: Any, y_true: Any) -> Any:
    return pd.Series([y_pred]).ne(y_true).sum()


def squared_loss(y_pred: float, y_true: float) -> Any:
    return pd.Series([y_pred]).sub(y_true).pow(2).iloc[0]


def absolute_loss(y_pred: float, y_true: float) -> Any:
    return pd.Series([y_true, y_pred]).diff().abs().iloc[-1]


def empirical_risk(h: Function, X: Any, y: Any, loss: Function) -> Any:
    table = pd.DataFrame({"predicted": [h(x) for x in X], "true": y})
    return pd.Series([loss(*row) for row in table.itertuples(index=False)]).mean()


def erm(hypotheses: list[Function], X: Any, y: Any, loss: Function) -> Function:
    risks = pd.Series([empirical_risk(h, X, y, loss) for h in hypotheses])
    return hypotheses[int(risks.argmin())]


class OnlineERM:
    def __init__(self, hypotheses: list[Function], loss: Function) -> None:
        self.hypotheses, self.loss = hypotheses, loss
        self.history: list[list[float]] = []

    def update(self, x: Any, y: Any) -> None:
        self.history.append([self.loss(h(x), y) for h in self.hypotheses])

    def best(self) -> Function:
        return self.hypotheses[int(pd.DataFrame(self.history).sum().argmin())]
