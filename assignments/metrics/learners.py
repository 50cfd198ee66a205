"""Cross-validation problems, each with a learner whose predictions show what it was trained on.

Students see the learners' source. None depends on the order of the rows, and each takes lists of
rows as well as arrays.
"""

import numpy as np
from numpy.random import Generator

from grader import Function
from reference.metrics import k_fold

Validation = tuple[Function, np.ndarray, np.ndarray, int]  # fit, X, y, k


def _learner(predictions: str) -> Function:
    return Function(f"lambda X_train, y_train: lambda X_test: {predictions}")


# For one feature whose values all differ: the label of the highest or of the lowest training row.
HIGH_OR_LOW = _learner(
    "np.where(np.ravel(X_test) > np.mean(X_train), "
    "y_train[np.argmax(X_train)], y_train[np.argmin(X_train)])"
)
REMEMBERS = _learner("['old' if x[0] in np.ravel(X_train) else 'new' for x in X_test]")
ADDS_UP = _learner("np.full(len(X_test), sum(row[-1] for row in X_train))")
COPIES = _learner("[int(x[0]) for x in X_test]")


def high_or_low(rng: Generator, n: int, k: int, labels: list[object]) -> Validation:
    X = rng.permutation(n + 4)[:n].astype(float).reshape(n, 1)
    # Labels follow the feature loosely, so that a learner that sees them muddled does worse.
    noisy = (X[:, 0] / (n + 4) + rng.normal(0, 0.25, n)).clip(0, 0.99)
    return HIGH_OR_LOW, X, np.array(labels)[(noisy * len(labels)).astype(int)], k


def remembering(rng: Generator, n: int, k: int) -> Validation:
    X = rng.permutation(n + 4)[:n].astype(float).reshape(n, 1)
    return REMEMBERS, X, np.full(n, "old"), k


def adding_up(rng: Generator, n: int, k: int) -> Validation:
    """Return a problem whose labels are right only if just the other folds were trained on."""
    X = rng.integers(1, 3, (n, 2))
    X[-1] = X[0]
    y = np.zeros(n, dtype=int)
    for train, test in k_fold(n, k):
        y[test] = X[train, -1].sum()
    return ADDS_UP, X, y, k


def one_bad_fold(rng: Generator, n: int, k: int, bad: int) -> Validation:
    """Return a problem where the fold numbered `bad` is all wrong, and the others all right."""
    X = rng.integers(0, 3, (n, 1))
    y = X[:, 0].copy()
    y[k_fold(n, k)[bad][1]] += 1
    return COPIES, X, y, k
