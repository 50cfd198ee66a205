# Homework 2: nearest neighbours
import math


def find_neighbours(X_train, y_train, x, k, metric):
    rows = []
    for idx in range(len(X_train)):
        if metric == "hamming":
            d = hamming_distance(X_train[idx], x)
        elif metric == "manhattan":
            d = manhattan_distance(X_train[idx], x)
        else:
            d = euclidean_distance(X_train[idx], x)
        rows.append([d, idx, y_train[idx]])
    rows.sort()
    return rows[0:k]


def hamming_distance(a, b):
    matches = 0
    for idx in range(len(a)):
        if a[idx] == b[idx]:
            matches += 1
    return len(a) - matches


def manhattan_distance(a, b):
    acc = 0
    for idx in range(len(a)):
        acc += abs(a[idx] - b[idx])
    return acc


def euclidean_distance(a, b):
    acc = 0
    for idx in range(len(a)):
        acc += (a[idx] - b[idx]) ** 2
    return acc


def voronoi_cells(X_train, points):
    regions = []
    for pt in points:
        winner, smallest = 0, 9999
        for idx in range(len(X_train)):
            if euclidean_distance(X_train[idx], pt) < smallest:
                winner, smallest = idx, euclidean_distance(X_train[idx], pt)
        regions.append(winner)
    return regions


def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = [item[2] for item in find_neighbours(X_train, y_train, x, k, metric)]
    return max(labels, key=labels.count)


def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    votes = {}
    for d, idx, label in find_neighbours(X_train, y_train, x, k, metric):
        votes[label] = votes.get(label, 0) + math.sqrt(d)
    return sorted(votes, key=votes.get)[-1]


def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    acc = 0
    for item in find_neighbours(X_train, y_train, x, k, metric):
        acc = acc + item[2] / k
    return acc


# Scale every column.
def standardize(X_train, X_test):
    scaled = []
    for block in [X_train, X_test]:
        stdev = block.std(axis=0)
        stdev[stdev == 0] = 1
        scaled.append((block - block.mean(axis=0)) / stdev)
    return scaled[0], scaled[1]


LABEL_A = "-"
LABEL_B = "+"
Q_VORONOI = "c"
Q_STANDARDIZE = ["a", "b", "d"]
Q_ROOT_WEIGHT = "a"
Q_WEIGHT_SHARE = 0.333
Q_INSTANCE_BASED = {"new_data": "a", "spirals": "b", "noise": "c", "slow": "a"}
Q_WHEN_KNN = "It needs no training, but the phone would run out of space. Use fewer photos."
