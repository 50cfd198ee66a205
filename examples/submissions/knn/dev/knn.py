from collections import Counter
from heapq import nsmallest
from statistics import fmean

import distances
from distances import euclidean_distance, hamming_distance, manhattan_distance


def standardize(X_train, X_test):
    mu = X_train.mean(axis=0, keepdims=True)
    sigma = X_train.std(axis=0, keepdims=True)
    return (X_train - mu) / sigma, (X_test - mu) / sigma


def _pairs(X_train, y_train, x, k, metric):
    measure = getattr(distances, f"{metric}_distance")
    return nsmallest(k, zip((measure(x, row) for row in X_train), y_train), key=lambda p: p[0])


def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    [(winner, _)] = Counter(y for _, y in _pairs(X_train, y_train, x, k, metric)).most_common(1)
    return winner


def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    return fmean(y for _, y in _pairs(X_train, y_train, x, k, metric))


def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = _pairs(X_train, y_train, x, k, metric)
    tally = Counter(y for d, y in pairs if not d)
    if not tally:
        for d, y in pairs:
            tally[y] += d**-1
    return tally.most_common()[0][0]


def voronoi_cells(X_train, points):
    return [knn_classify(X_train, range(len(X_train)), point, 1) for point in points]


LABEL_A = "-"
LABEL_B = "+"
Q_VORONOI = "c"
Q_STANDARDIZE = ["a"]
Q_ROOT_WEIGHT = "b"
Q_WEIGHT_SHARE = 0.667
Q_INSTANCE_BASED = {"new_data": "a", "spirals": "c", "noise": "b", "slow": "a"}

if __name__ == "__main__":
    print(hamming_distance(input("first: "), input("second: ")))
