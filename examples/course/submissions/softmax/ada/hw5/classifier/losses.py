"""From scores to probabilities, and from probabilities to a loss."""

import numpy as np


def softmax(scores):
    """Return the probabilities for `scores`, which has a row for each example."""
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def softmax_loss(W, X, y, reg):
    """Return the mean cross-entropy plus `reg * sum(W ** 2)`, and its gradient in `W`."""
    rows = np.arange(len(y))
    probabilities = softmax(X @ W)
    loss = -np.log(probabilities[rows, y]).mean() + reg * np.sum(W**2)
    wanted = np.eye(W.shape[1])[y]
    gradient = X.T @ (probabilities - wanted) / len(y) + 2 * reg * W
    return loss, gradient
