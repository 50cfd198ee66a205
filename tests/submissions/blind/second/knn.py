# Invented student code, written by a model from the handout alone.
# %% base
import heapq
import math
import random
import statistics
from collections import Counter, defaultdict
import numpy as np
import pandas as pd

LABEL_A = "-"
LABEL_B = "+"

def euclidean_distance(a, b):
    return math.sqrt(sum(float(p - q) ** 2 for p, q in zip(a, b)))

def manhattan_distance(a, b):
    return sum(abs(p - q) for p, q in zip(a, b))

def hamming_distance(a, b):
    return sum(1 for p, q in zip(a, b) if p != q)

def standardize(X_train, X_test):
    mu, sd = X_train.mean(axis=0), X_train.std(axis=0)
    sd = np.where(sd == 0, 1.0, sd)
    return (X_train - mu) / sd, (X_test - mu) / sd

def all_distances(X, x, metric="euclidean"):
    f = {"euclidean": euclidean_distance, "manhattan": manhattan_distance, "hamming": hamming_distance}[metric]
    return np.array([f(row, x) for row in X], dtype=float)

def nearest(X, x, k, metric="euclidean"):
    d = all_distances(X, x, metric)
    idx = np.argsort(d, kind="stable")[:k]
    return idx, d[idx]

def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, _ = nearest(X_train, x, k, metric)
    return Counter(y_train[idx]).most_common(1)[0][0]

def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    idx, _ = nearest(X_train, x, k, metric)
    return y_train[idx].mean()

def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    weights = (d == 0).astype(float) if d[0] == 0 else 1 / d
    votes = defaultdict(float)
    for label, w in zip(y_train[idx], weights):
        votes[label] += w
    return max(votes, key=votes.get)

def voronoi_cells(X_train, points):
    return [int(all_distances(X_train, p).argmin()) for p in points]
# %% bug euclidean_distance: **1/2 halves the sum instead of taking its root
def euclidean_distance(a, b):
    s = 0
    for i in range(len(a)):
        s += (a[i] - b[i]) ** 2
    return s ** 1/2
# %% bug euclidean_distance: the blog's loop skips the last coordinate as if it were a label
def euclidean_distance(a, b):
    distance = 0.0
    for i in range(len(a) - 1):
        distance += (a[i] - b[i]) ** 2
    return math.sqrt(distance)
# %% bug euclidean_distance: squares the sum of the differences
def euclidean_distance(a, b):
    diff = np.array(a) - np.array(b)
    return np.sqrt(np.sum(diff) ** 2)
# %% bug manhattan_distance: takes the absolute value after summing
def manhattan_distance(a, b):
    steps = [p - q for p, q in zip(a, b)]
    return abs(sum(steps))
# %% bug manhattan_distance: handles exactly two dimensions
def manhattan_distance(a, b):
    dx = abs(a[0] - b[0])
    dy = abs(a[1] - b[1])
    return dx + dy
# %% bug hamming_distance: returns a fraction, as SciPy does
def hamming_distance(a, b):
    return (pd.Series(a) != pd.Series(b)).mean()
# %% bug hamming_distance: subtracts, which crashes on strings
def hamming_distance(a, b):
    diff = np.asarray(a) - np.asarray(b)
    return np.count_nonzero(diff)
# %% bug hamming_distance: ignores positions by testing membership
def hamming_distance(a, b):
    count = 0
    for item in a:
        if item not in b:
            count += 1
    return count
# %% bug hamming_distance: compares as text, so 0.0 and -0.0, or 2 and 2.0, differ
def hamming_distance(a, b):
    return len([i for i in range(len(a)) if str(a[i]) != str(b[i])])
# %% bug standardize: scales the test set with its own statistics
def standardize(X_train, X_test):
    def scale(M):
        s = M.std(axis=0)
        s[s == 0] = 1
        return (M - M.mean(axis=0)) / s
    return scale(X_train), scale(X_test)
# %% bug standardize: pandas std divides by n - 1
def standardize(X_train, X_test):
    tr, te = pd.DataFrame(X_train), pd.DataFrame(X_test)
    s = tr.std().fillna(0).replace(0, 1)
    return ((tr - tr.mean()) / s).values, ((te - tr.mean()) / s).values
# %% bug standardize: overwrites the training column before taking its statistics for the test column
def standardize(X_train, X_test):
    for j in range(X_train.shape[1]):
        col = X_train[:, j]
        X_train[:, j] = (col - col.mean()) / (col.std() or 1)
        X_test[:, j] = (X_test[:, j] - col.mean()) / (col.std() or 1)
    return X_train, X_test
# %% bug standardize: leaves a constant column at 0 in the test set too
def standardize(X_train, X_test):
    A, B = np.zeros(X_train.shape), np.zeros(X_test.shape)
    for j, col in enumerate(X_train.T):
        if col.std() > 0:
            A[:, j] = (col - col.mean()) / col.std()
            B[:, j] = (X_test[:, j] - col.mean()) / col.std()
    return A, B
# %% bug standardize: treats a tiny variance as zero
def standardize(X_train, X_test):
    m, var = np.mean(X_train, 0), np.var(X_train, 0)
    var[np.isclose(var, 0)] = 1
    return (X_train - m) / np.sqrt(var), (X_test - m) / np.sqrt(var)
# %% bug standardize: one constant column resets every deviation to 1
def standardize(X_train, X_test):
    m, s = np.mean(X_train, axis=0), np.std(X_train, axis=0)
    if 0 in s:
        s = 1
    return (X_train - m) / s, (X_test - m) / s
# %% bug standardize: uses one mean and deviation for the whole matrix
def standardize(X_train, X_test):
    m, s = np.mean(X_train), np.std(X_train)
    if s == 0:
        s = 1
    return tuple((M - m) / s for M in (X_train, X_test))
# %% bug knn_classify: does not pass the metric to its helper
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = [y_train[i] for i in nearest(X_train, x, k)[0]]
    return max(set(labels), key=labels.count)
# %% bug knn_classify: np.bincount only takes small non-negative integer labels
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    order = all_distances(X_train, x, metric).argsort()
    return np.bincount(y_train[order[:k]]).argmax()
# %% bug knn_classify: keys a dict by distance, so equally distant rows collapse
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    by_dist = dict(zip(all_distances(X_train, x, metric), y_train))
    return statistics.mode(by_dist[d] for d in sorted(by_dist)[:k])
# %% bug knn_classify: max over the dict picks the largest label, not the most votes
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    votes = {}
    for i in nearest(X_train, x, k, metric)[0]:
        votes[y_train[i]] = votes.get(y_train[i], 0) + 1
    return max(votes)
# %% bug knn_classify: argpartition at k crashes when k = n
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx = np.argpartition(all_distances(X_train, x, metric), k)[:k]
    names, counts = np.unique(y_train[idx], return_counts=True)
    return names[counts.argmax()]
# %% bug knn_classify: stacks distances with string labels, so distances sort as text
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    table = np.column_stack((all_distances(X_train, x, metric), y_train))
    order = table[:, 0].argsort()
    return Counter(y_train[order[:k]]).most_common(1)[0][0]
# %% bug knn_classify: on a tied vote returns the nearest label even if it is not a leader
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = y_train[nearest(X_train, x, k, metric)[0]]
    top = Counter(labels).most_common(2)
    if len(top) == 2 and top[0][1] == top[1][1]:
        return labels[0]
    return top[0][0]
# %% bug knn_classify: returns the (label, count) pair
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = sorted(zip(all_distances(X_train, x, metric), y_train))
    return Counter(label for _, label in pairs[:k]).most_common(1)[0]
# %% bug knn_classify: deletes the chosen distance but not its label, so indices shift
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = list(all_distances(X_train, x, metric))
    found = []
    for _ in range(k):
        i = d.index(min(d))
        found.append(y_train[i])
        d.pop(i)
    return max(found, key=found.count)
# %% bug knn_regress: list.index finds the same row again for equal distances
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = list(all_distances(X_train, x, metric))
    return sum(y_train[d.index(v)] for v in sorted(d)[:k]) / k
# %% bug knn_regress: includes every row that ties for the k-th place
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    df = pd.DataFrame({"d": all_distances(X_train, x, metric), "y": y_train})
    return df[df.d.rank(method="min") <= k].y.mean()
# %% bug knn_regress: skips rows at distance 0 as the point itself
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    pairs = [(d, t) for d, t in zip(all_distances(X_train, x, metric), y_train) if d > 0]
    pairs.sort()
    return np.mean([t for _, t in pairs[:k]])
# %% bug knn_regress: averages the distances rather than the labels
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    pairs = heapq.nsmallest(k, zip(y_train, all_distances(X_train, x, metric)), key=lambda p: p[1])
    return sum(p[1] for p in pairs) / k
# %% bug knn_regress: marks used rows with 999999 instead of infinity
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    total = 0
    for _ in range(k):
        i = d.argmin()
        total += y_train[i]
        d[i] = 999999
    return total / k
# %% bug weighted_knn_classify: adds an epsilon to each distance
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    score = Counter()
    for i, d in zip(*nearest(X_train, x, k, metric)):
        score[y_train[i]] += 1 / (d + 1e-5)
    return score.most_common(1)[0][0]
# %% bug weighted_knn_classify: returns the first exact match without a vote
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    score = {}
    for d, label in sorted(zip(all_distances(X_train, x, metric), y_train))[:k]:
        if d == 0:
            return label
        score[label] = score.get(label, 0) + 1 / d
    return max(score, key=score.get)
# %% bug weighted_knn_classify: divides by zero, so all exact matches tie at infinity
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    names = np.unique(y_train[idx])
    return names[np.argmax([(1 / d[y_train[idx] == c]).sum() for c in names])]
# %% bug weighted_knn_classify: takes 1 over each label's summed distance
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    df = pd.DataFrame({"y": y_train[idx], "d": d})
    if (df.d == 0).any():
        return df[df.d == 0].y.mode()[0]
    return (1 / df.groupby("y").d.sum()).idxmax()
# %% bug weighted_knn_classify: pairs the neighbours' labels with the unsorted distances
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    idx = np.argsort(d)[:k]
    if d.min() == 0:
        return statistics.mode(y_train[i] for i in idx if d[i] == 0)
    score = defaultdict(float)
    for j, label in enumerate(y_train[idx]):
        score[label] += 1 / d[j]
    return max(score, key=score.get)
# %% bug weighted_knn_classify: any() of the exact matches' labels misses 0 and the empty string
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    exact = [y_train[i] for i, v in zip(idx, d) if v == 0]
    if any(exact):
        return statistics.mode(exact)
    score = dict.fromkeys(y_train[idx], 0)
    for i, v in zip(idx, d):
        if v > 0:
            score[y_train[i]] += 1 / v
    return max(score, key=score.get)
# %% bug weighted_knn_classify: leaves out the Euclidean root, so the weights are 1/d squared
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = ((X_train - x) ** 2).sum(axis=1) if metric == "euclidean" else all_distances(X_train, x, metric)
    score = Counter()
    for i in d.argsort()[:k]:
        score[y_train[i]] += int(d[i] == 0) if d.min() == 0 else 1 / d[i]
    return score.most_common(1)[0][0]
# %% bug voronoi_cells: takes argmin over the points instead of the training rows
def voronoi_cells(X_train, points):
    D = np.linalg.norm(X_train[:, None] - points[None], axis=2)
    return D.argmin(axis=1)
# %% bug voronoi_cells: does not reset the best distance between points
def voronoi_cells(X_train, points):
    cells, low, best = [], math.inf, 0
    for p in points:
        for i, row in enumerate(X_train):
            d = euclidean_distance(row, p)
            if d < low:
                low, best = d, i
        cells.append(best)
    return cells
# %% bug voronoi_cells: returns a one-element array for each point rather than an integer
def voronoi_cells(X_train, points):
    cells = []
    for p in points:
        idx, _ = nearest(X_train, p, 1)
        cells.append(idx)
    return cells
# %% right euclidean_distance: folds math.hypot over the coordinates
def euclidean_distance(a, b):
    d = 0
    for p, q in zip(a, b):
        d = math.hypot(d, p - q)
    return d
# %% right euclidean_distance: scales by the largest difference first
def euclidean_distance(a, b):
    v = np.abs(np.subtract(a, b, dtype=float))
    top = v.max(initial=0)
    return top * np.sqrt((v / top) @ (v / top)) if top else 0
# %% right manhattan_distance: elementwise maximum less minimum
def manhattan_distance(a, b):
    return (np.maximum(a, b) - np.minimum(a, b)).sum()
# %% right hamming_distance: a float, from a set difference of (position, value) pairs
def hamming_distance(a, b):
    return float(len(set(enumerate(a)) - set(enumerate(b))))
# %% right standardize: works in place, test set first
def standardize(X_train, X_test):
    m, s = X_train.mean(0), X_train.std(0)
    s[s == 0] = 1
    for M in (X_test, X_train):
        M -= m
        M /= s
    return X_train, X_test
# %% right standardize: nested lists, with the statistics module
def standardize(X_train, X_test):
    stats = [(statistics.fmean(c), statistics.pstdev(c) or 1) for c in X_train.T.tolist()]
    return [[[(v - m) / s for v, (m, s) in zip(row, stats)] for row in M.tolist()] for M in (X_train, X_test)]
# %% right standardize: scales the stacked sets with pandas, then splits them
def standardize(X_train, X_test):
    tr = pd.DataFrame(X_train)
    Z = (pd.DataFrame(np.vstack([X_train, X_test])) - tr.mean()) / tr.std(ddof=0).replace(0, 1)
    return np.split(Z.to_numpy(), [len(tr)])
# %% right knn_classify: breaks distance and vote ties at random
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    idx = sorted(range(len(d)), key=lambda i: (d[i], random.random()))[:k]
    return random.choice(statistics.multimode(y_train[idx].tolist()))
# %% right knn_classify: drops the farthest neighbour until one of the original leaders is ahead
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = list(y_train[nearest(X_train, x, k, metric)[0]])
    leaders = statistics.multimode(labels)
    while len(leaders) > 1:
        labels.pop()
        leaders = statistics.multimode(c for c in labels if c in leaders)
    return leaders[0]
# %% right knn_classify: pandas, preferring the last rows and the largest label
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx = pd.Series(all_distances(X_train, x, metric)).nsmallest(k, keep="last").index
    return pd.Series(y_train).loc[idx].mode().iloc[-1]
# %% right knn_regress: a random choice among rows tied for the k-th place
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    order = np.lexsort((np.random.rand(len(y_train)), all_distances(X_train, x, metric)))
    return math.fsum(y_train[order[:k]]) / k
# %% right knn_regress: a heap of (distance, label), so the smallest labels win ties
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    heap = list(zip(all_distances(X_train, x, metric), y_train))
    heapq.heapify(heap)
    return sum(heapq.heappop(heap)[1] / k for _ in range(k))
# %% right knn_regress: deletes the farthest row until k remain
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    while len(d) > k:
        i = d.argmax()
        d, y_train = np.delete(d, i), np.delete(y_train, i)
    return np.average(y_train)
# %% right weighted_knn_classify: normalised weights and random ties
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    idx = np.lexsort((np.random.rand(len(d)), d))[:k]
    w = 1.0 * (d[idx] == 0) if d.min() == 0 else 1 / d[idx]
    share = {c: w[y_train[idx] == c].sum() / w.sum() for c in y_train[idx]}
    return random.choice([c for c in share if share[c] == max(share.values())])
# %% right weighted_knn_classify: hands exact matches to the plain vote
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    if 0 in d:
        return knn_classify(X_train, y_train, x, int((d == 0).sum()), metric)
    return pd.Series(1 / d).groupby(y_train[idx]).sum().idxmax()
# %% right weighted_knn_classify: compares (exact matches, weight, label) tuples
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    near = sorted(zip(all_distances(X_train, x, metric), y_train), reverse=True)[-k:]
    return max((sum(1 for d, t in near if t == c and d == 0), sum(1 / d for d, t in near if t == c and d), c) for _, c in near)[2]
# %% right weighted_knn_classify: a one-hot matrix product after argpartition
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    idx = np.argpartition(d, k - 1)[:k]
    with np.errstate(divide="ignore"):
        w = 1 / d[idx]
    if np.isinf(w).any():
        w = np.isinf(w) * 1.0
    names, code = np.unique(y_train[idx], return_inverse=True)
    return names[(w @ np.eye(len(names))[code]).argmax()]
# %% right voronoi_cells: a Series, with random choices on borders
def voronoi_cells(X_train, points):
    D = ((points[:, None] - X_train) ** 2).sum(-1)
    return pd.Series([np.random.choice(np.flatnonzero(r == r.min())) for r in D], dtype=int)
# %% right voronoi_cells: 1NN with the row numbers as labels, as a tuple
def voronoi_cells(X_train, points):
    ids = np.arange(len(X_train))
    return tuple(knn_classify(X_train[::-1], ids[::-1], p, 1) for p in points)
# %% right voronoi_cells: tests the side of each perpendicular bisector
def voronoi_cells(X_train, points):
    cells = np.zeros(len(points), dtype=np.int32)
    for j, row in enumerate(X_train):
        old = X_train[cells]
        cells[(((points - old) + (points - row)) * (row - old)).sum(axis=1) > 0] = j
    return cells
