import numpy as np


def euclidean_distance(a, b):
    diff = a - b
    return np.sqrt(diff @ diff)


def manhattan_distance(a, b)
    return np.abs(a - b).sum()


def hamming_distance(a, b):
    return np.mean(a != b)


def standardize(X_train, X_test):
    raise NotImplementedError


def knn_clasify(X_train, y_train, x, k, metric="euclidean"):
    return y_train[np.argmin(((X_train - x) ** 2).sum(1))]


def voronoi_cells(X_train, points):
    print([np.argmin(((X_train - q) ** 2).sum(1)) for q in points])


LABEL_A = "+"
LABEL_B = "+"
Q_VORONOI = "b"
Q_ROOT_WEIGHT = "b"
Q_WHEN_KNN = "I ran out of time, sorry."
