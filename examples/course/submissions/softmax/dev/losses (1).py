"""From scores to probabilities, and from probabilities to a loss."""

import numpy as np


def softmax(scores):
    """Return the probabilities for `scores`, which has a row for each example."""
    rows = [np.exp(row - max(row)) for row in scores]
    return np.array([row / sum(row) for row in rows])


def softmax_loss(W, X, y, reg):
    """Return the mean cross-entropy plus `reg * sum(W ** 2)`, and its gradient in `W`."""
    rows = np.arange(len(y))
    probabilities = softmax(X @ W)
    loss = -np.log(probabilities[rows, y]).mean() + reg * np.sum(W**2)
    probabilities[rows, y] -= 1
    gradient = X.T @ probabilities / len(y) + 2 * reg * W
    return loss, gradient
