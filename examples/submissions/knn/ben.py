import math


def euclidean_distance(a, b):
    total = 0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return total


def manhattan_distance(a, b):
    total = 0
    for i in range(len(a)):
        total += abs(a[i] - b[i])
    return total


def hamming_distance(a, b):
    same = 0
    for i in range(len(a)):
        if a[i] == b[i]:
            same += 1
    return len(a) - same


def standardize(X_train, X_test):
    result = []
    for data in [X_train, X_test]:
        sd = data.std(axis=0)
        sd[sd == 0] = 1
        result.append((data - data.mean(axis=0)) / sd)
    return result[0], result[1]


def closest(X_train, y_train, x, k, metric):
    table = []
    for i in range(len(X_train)):
        if metric == "hamming":
            dist = hamming_distance(X_train[i], x)
        elif metric == "manhattan":
            dist = manhattan_distance(X_train[i], x)
        else:
            dist = euclidean_distance(X_train[i], x)
        table.append([dist, i, y_train[i]])
    table.sort()
    return table[0:k]


def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    found = [entry[2] for entry in closest(X_train, y_train, x, k, metric)]
    return max(found, key=found.count)


def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    total = 0
    for entry in closest(X_train, y_train, x, k, metric):
        total = total + entry[2] / k
    return total


def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    score = {}
    for dist, i, label in closest(X_train, y_train, x, k, metric):
        score[label] = score.get(label, 0) + math.sqrt(dist)
    return sorted(score, key=score.get)[-1]


def voronoi_cells(X_train, points):
    cells = []
    for p in points:
        best, best_dist = 0, 9999
        for i in range(len(X_train)):
            if euclidean_distance(X_train[i], p) < best_dist:
                best, best_dist = i, euclidean_distance(X_train[i], p)
        cells.append(best)
    return cells


LABEL_A = "-"
LABEL_B = "+"
Q_VORONOI = "c"
Q_STANDARDIZE = ["a", "b", "d"]
Q_ROOT_WEIGHT = "a"
Q_WEIGHT_SHARE = 0.333
Q_INSTANCE_BASED = {"new_data": "a", "spirals": "b", "noise": "c", "slow": "a"}
Q_WHEN_KNN = """
kNN is good here because it is simple and has no training. It is bad because two million photos
is a lot for a phone. I would use a smaller k.
"""
