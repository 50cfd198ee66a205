# An invented student's work: it leaves the features unscaled, and uses one neighbour.
import numpy as np


def fit_predict(X_train, y_train, X_test):
    return y_train[np.linalg.norm(X_test[:, None] - X_train, axis=2).argmin(axis=1)]
