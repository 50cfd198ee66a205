# An invented student's work: it subtracts arrays whose shapes do not fit.
import numpy as np


def fit_predict(X_train, y_train, X_test):
    centres = np.array([X_train[y_train == label].mean(axis=0) for label in range(3)])
    return np.linalg.norm(X_test - centres, axis=1).argmin()
