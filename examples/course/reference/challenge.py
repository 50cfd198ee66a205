import numpy as np


def fit_predict(X_train, y_train, X_test):
    """Learn from the training rows, and return a label for each row of X_test."""
    scale = X_train.std(axis=0)
    distances = np.linalg.norm((X_test[:, None] - X_train) / scale, axis=2)
    nearest = y_train[np.argsort(distances, axis=1, kind="stable")[:, :5]]
    return np.array([np.bincount(labels).argmax() for labels in nearest])
