"""A right solution in NumPy. Of hypotheses that tie, it takes one at random."""

from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[..., Any]


def feature_dimension(height: int, width: int, channels: int) -> Any:
    return np.prod([height, width, channels])


CIFAR10_DIM = np.zeros((3, 32, 32)).size
MNIST_DIM = np.int64(28) ** 2


def zero_one_loss(y_pred: Any, y_true: Any) -> Any:
    return np.where(y_pred == y_true, 0.0, 1.0)


def squared_loss(y_pred: float, y_true: float) -> Any:
    return np.square(np.subtract(y_pred, y_true))


def absolute_loss(y_pred: float, y_true: float) -> Any:
    return np.fabs(y_pred - y_true)


def empirical_risk(h: Function, X: np.ndarray, y: np.ndarray, loss: Function) -> Any:
    return np.fromiter(map(loss, map(h, X), y), dtype=float).mean()


def _any_least(hypotheses: list[Function], risks: np.ndarray) -> Function:
    return hypotheses[int(np.random.choice(np.flatnonzero(risks - risks.min() <= 1e-9)))]


def erm(hypotheses: list[Function], X: np.ndarray, y: np.ndarray, loss: Function) -> Function:
    return _any_least(hypotheses, np.array([empirical_risk(h, X, y, loss) for h in hypotheses]))


class OnlineERM:
    def __init__(self, hypotheses: list[Function], loss: Function) -> None:
        self.hypotheses, self.loss = hypotheses, loss
        self.means = np.zeros(len(hypotheses))
        self.seen = 0

    def update(self, x: np.ndarray, y: Any) -> None:
        self.seen += 1
        losses = np.array([self.loss(h(x), y) for h in self.hypotheses])
        self.means += (losses - self.means) / self.seen

    def best(self) -> Function:
        return _any_least(self.hypotheses, self.means)
