# An invented student's work: nearest neighbours on the two features that matter.
import numpy as np


def fit_predict(X_train, y_train, X_test):
    train, test = (X[:, :2] / X_train[:, :2].std(axis=0) for X in (X_train, X_test))
    nearest = np.linalg.norm(test[:, None] - train, axis=2).argsort(axis=1)[:, :9]
    return [np.bincount(y_train[row]).argmax() for row in nearest]
