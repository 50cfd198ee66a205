"""A linear classifier, trained by gradient descent."""

import numpy as np
from classifier.losses import softmax_loss


class SoftmaxClassifier:
    def __init__(self, features, classes, reg=0.0):
        self.W = np.zeros((features, classes))
        self.reg = reg

    def step(self, X, y, rate):
        """Move `self.W` one step down the gradient. Return the loss before the step."""
        loss, gradient = softmax_loss(self.W, X, y, self.reg)
        self.W = self.W - rate * gradient
        return loss

    def train(self, dataset, batch_size, rate):
        """Take a step on each batch of the dataset, and yield its loss."""
        for X, y in dataset.batches(batch_size):
            yield self.step(X, y, rate)

    def predict(self, X):
        """Return the class with the highest score for each row of `X`."""
        return np.argmax(X @ self.W, axis=1)

    def accuracy(self, dataset):
        return np.mean(self.predict(dataset.X) == dataset.y)
