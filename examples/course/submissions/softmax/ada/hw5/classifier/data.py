"""Labelled examples. This file is provided: grading uses the course's own copy."""

import numpy as np


class Dataset:
    def __init__(self, X, y):
        self.X, self.y = np.asarray(X), np.asarray(y)

    def __len__(self):
        return len(self.y)

    def batches(self, size):
        """Yield `(X, y)` for each run of `size` examples, in order. The last may be shorter."""
        for start in range(0, len(self), size):
            yield self.X[start : start + size], self.y[start : start + size]
