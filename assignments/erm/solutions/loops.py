"""A right solution in plain loops. Of hypotheses that tie, it takes the last."""

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def feature_dimension(height: int, width: int, channels: int) -> int:
    length = 0
    for _ in range(height):
        length += width * channels
    return length


CIFAR10_DIM = feature_dimension(32, 32, 3)
MNIST_DIM = feature_dimension(28, 28, 1)


def zero_one_loss(y_pred: Any, y_true: Any) -> bool:
    return bool(y_pred != y_true)


def squared_loss(y_pred: float, y_true: float) -> float:
    error = y_true - y_pred
    return error * error


def absolute_loss(y_pred: float, y_true: float) -> float:
    if y_pred > y_true:
        return y_pred - y_true
    return y_true - y_pred


def empirical_risk(h: Function, X: Any, y: Any, loss: Function) -> float:
    risk = 0.0
    for i in range(len(X)):
        risk += loss(h(X[i]), y[i]) / len(X)
    return risk


def erm(hypotheses: list[Function], X: Any, y: Any, loss: Function) -> Function:
    best, least = hypotheses[0], float("inf")
    for h in hypotheses:
        risk = empirical_risk(h, X, y, loss)
        if risk <= least:
            best, least = h, risk
    return best


class OnlineERM:
    def __init__(self, hypotheses: list[Function], loss: Function) -> None:
        self.hypotheses, self.loss = hypotheses, loss
        self.rows: list[Any] = []
        self.labels: list[Any] = []

    def update(self, x: Any, y: Any) -> None:
        self.rows.append(x)
        self.labels.append(y)

    def best(self) -> Function:
        return erm(self.hypotheses, self.rows, self.labels, self.loss)
