"""The learning problem: losses, risk, and empirical risk minimisation."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def feature_dimension(height: int, width: int, channels: int) -> int:
    """Return the length of the feature vector of an image with this shape."""
    return height * width * channels


CIFAR10_DIM = 3072
MNIST_DIM = 784


def zero_one_loss(y_pred: Any, y_true: Any) -> int:
    """Return the zero-one loss on one example. A label may be a number, a string or a bool."""
    return 0 if y_pred == y_true else 1


def squared_loss(y_pred: float, y_true: float) -> float:
    """Return the squared loss on one example."""
    return (y_pred - y_true) ** 2


def absolute_loss(y_pred: float, y_true: float) -> float:
    """Return the absolute loss on one example."""
    return abs(y_pred - y_true)


def empirical_risk(
    h: Callable[..., Any], X: np.ndarray, y: np.ndarray, loss: Callable[..., float]
) -> float:
    """Return the empirical risk of `h` on the rows of `X`, whose labels are `y`.

    `h` takes one row. `loss` takes one prediction, then one true label.
    """
    losses = [loss(h(x), label) for x, label in zip(X, y, strict=True)]
    return sum(losses) / len(losses)


def erm(
    hypotheses: Sequence[Callable[..., Any]],
    X: np.ndarray,
    y: np.ndarray,
    loss: Callable[..., float],
) -> Callable[..., Any]:
    """Return the one of `hypotheses` with the least empirical risk. If several tie, any will do."""
    return min(hypotheses, key=lambda h: empirical_risk(h, X, y, loss))


class OnlineERM:
    """Empirical risk minimisation on examples that arrive one at a time."""

    def __init__(
        self, hypotheses: Sequence[Callable[..., Any]], loss: Callable[..., float]
    ) -> None:
        """Start a learner that has seen no example, and shares nothing with other learners."""
        self._loss = loss
        self._total_loss = dict.fromkeys(hypotheses, 0.0)

    def update(self, x: np.ndarray, y: Any) -> None:
        """Take in one example: the feature vector `x` with the label `y`."""
        for h in self._total_loss:
            self._total_loss[h] += self._loss(h(x), y)

    def best(self) -> Callable[..., Any]:
        """Return a hypothesis with the least loss on all the examples so far."""
        return min(self._total_loss, key=lambda h: self._total_loss[h])
