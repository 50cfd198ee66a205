# Invented student code, written by a model from the handout alone.
# %% base
import heapq
import math
import random
from collections import Counter, defaultdict
import numpy as np
import pandas as pd
LABEL_A = "-"
LABEL_B = "+"
def euclidean_distance(a, b):
    return math.hypot(*(float(p) - float(q) for p, q in zip(a, b)))
def manhattan_distance(a, b):
    return sum(abs(p - q) for p, q in zip(a, b))
def hamming_distance(a, b):
    return sum(1 for p, q in zip(a, b) if p != q)
def standardize(X_train, X_test):
    m, s = X_train.mean(axis=0), X_train.std(axis=0)
    s[s == 0] = 1
    return (X_train - m) / s, (X_test - m) / s
def distances(X, x, metric):
    f = {"euclidean": euclidean_distance, "manhattan": manhattan_distance, "hamming": hamming_distance}[metric]
    return np.array([f(r, x) for r in X], dtype=float)
def nearest(X, x, k, metric):
    d = distances(X, x, metric)
    idx = np.argsort(d, kind="stable")[:k]
    return idx, d[idx]
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, _ = nearest(X_train, x, k, metric)
    return Counter(y_train[idx]).most_common(1)[0][0]
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    idx, _ = nearest(X_train, x, k, metric)
    return float(np.mean(y_train[idx]))
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    w = (d == 0) * 1.0 if d[0] == 0 else 1 / d
    votes = defaultdict(float)
    for i, v in zip(idx, w):
        votes[y_train[i]] += v
    return max(votes, key=votes.get)
def voronoi_cells(X_train, points):
    return [int(np.argmin(distances(X_train, p, "euclidean"))) for p in points]
# %% bug euclidean_distance: no square root
def euclidean_distance(a, b):
    diff = a - b
    return np.dot(diff, diff)
# %% bug euclidean_distance: only handles two coordinates
def euclidean_distance(a, b):
    dx, dy = a[0] - b[0], a[1] - b[1]
    return math.sqrt(dx ** 2 + dy ** 2)
# %% bug euclidean_distance: skips the last coordinate as if it were a label
def euclidean_distance(row1, row2):
    distance = 0.0
    for i in range(len(row1) - 1):
        distance += (row1[i] - row2[i]) ** 2
    return math.sqrt(distance)
# %% bug manhattan_distance: absolute value taken after summing
def manhattan_distance(a, b):
    total = 0
    for p, q in zip(a, b):
        total += p - q
    return abs(total)
# %% bug manhattan_distance: subtracts magnitudes, wrong across signs
def manhattan_distance(a, b):
    return np.abs(np.abs(a) - np.abs(b)).sum()
# %% bug hamming_distance: returns a fraction
def hamming_distance(a, b):
    return np.mean(np.array(a) != np.array(b))
# %% bug hamming_distance: subtraction crashes on strings
def hamming_distance(a, b):
    return np.count_nonzero(a - b)
# %% bug hamming_distance: tests membership rather than position
def hamming_distance(a, b):
    return len([v for v in a if v not in list(b)])
# %% bug standardize: the test set is scaled by its own statistics
def standardize(X_train, X_test):
    def scale(X):
        s = X.std(axis=0)
        return (X - X.mean(axis=0)) / np.where(s == 0, 1, s)
    return scale(X_train), scale(X_test)
# %% bug standardize: pandas std divides by n - 1
def standardize(X_train, X_test):
    a, b = pd.DataFrame(X_train), pd.DataFrame(X_test)
    s = a.std().fillna(1).replace(0, 1)
    return ((a - a.mean()) / s).values, ((b - a.mean()) / s).values
# %% bug standardize: a constant column divides by zero
def standardize(X_train, X_test):
    mu = np.mean(X_train, 0)
    sigma = np.sqrt(np.mean((X_train - mu) ** 2, 0))
    return (X_train - mu) / sigma, (X_test - mu) / sigma
# %% bug standardize: small deviations are replaced by 1 too
def standardize(X_train, X_test):
    mu = np.mean(X_train, 0)
    sd = np.array([s if s > 1e-6 else 1 for s in np.std(X_train, 0)])
    return [(X - mu) / sd for X in (X_train, X_test)]
# %% bug standardize: one mean and deviation for the whole matrix
def standardize(X_train, X_test):
    mu, sd = np.mean(X_train), np.std(X_train) or 1
    return (X_train - mu) / sd, (X_test - mu) / sd
# %% bug standardize: constant columns become zero in the test set too
def standardize(X_train, X_test):
    A, B = np.zeros(X_train.shape), np.zeros(X_test.shape)
    for j, col in enumerate(X_train.T):
        if col.std() != 0:
            A[:, j] = (col - col.mean()) / col.std()
            B[:, j] = (X_test[:, j] - col.mean()) / col.std()
    return A, B
# %% bug standardize: overwrites the training set before using its statistics for the test set
def standardize(X_train, X_test):
    for j in range(X_train.shape[1]):
        col = X_train[:, j]
        X_train[:, j] = (col - col.mean()) / (col.std() or 1)
        X_test[:, j] = (X_test[:, j] - col.mean()) / (col.std() or 1)
    return X_train, X_test
# %% bug knn_classify: ignores metric
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    order = np.linalg.norm(X_train - x, axis=1).argsort()
    labels, counts = np.unique(y_train[order[:k]], return_counts=True)
    return labels[counts.argmax()]
# %% bug knn_classify: bincount fails on strings and negative labels
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    order = distances(X_train, x, metric).argsort()
    return np.bincount(y_train[order[:k]]).argmax()
# %% bug knn_classify: a dict keyed by distance loses equally far rows
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    table = dict(zip(distances(X_train, x, metric), y_train))
    votes = [table[d] for d in sorted(table)[:k]]
    return max(votes, key=votes.count)
# %% bug knn_classify: argpartition crashes at k = n
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx = np.argpartition(distances(X_train, x, metric), k)[:k]
    return pd.Series(y_train[idx]).mode()[0]
# %% bug knn_classify: returns the largest label rather than the most voted
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    votes = {}
    for d, label in sorted(zip(distances(X_train, x, metric), y_train))[:k]:
        votes[label] = votes.get(label, 0) + 1
    return max(votes)
# %% bug knn_classify: returns the (label, count) pair
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = sorted(zip(distances(X_train, x, metric), y_train))
    return Counter(l for _, l in pairs[:k]).most_common(1)[0]
# %% bug knn_classify: leaves out rows at distance 0
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = [(d, l) for d, l in zip(distances(X_train, x, metric), y_train) if d > 0]
    top = [l for _, l in sorted(pairs)[:k]]
    return max(set(top), key=top.count)
# %% bug knn_classify: every row tied for the k-th place votes
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = distances(X_train, x, metric)
    radius = np.sort(d)[k - 1]
    return pd.Series(y_train[d <= radius]).value_counts().idxmax()
# %% bug knn_classify: stacking with string labels sorts the distances as text
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    table = np.column_stack((distances(X_train, x, metric), y_train))
    idx = table[:, 0].argsort()[:k]
    return Counter(y_train[idx]).most_common()[0][0]
# %% bug knn_classify: a tied vote goes to the nearest row even if it is not a leader
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = y_train[np.argsort(distances(X_train, x, metric))[:k]]
    c = Counter(labels).most_common()
    if len(c) > 1 and c[0][1] == c[1][1]:
        return labels[0]
    return c[0][0]
# %% bug knn_regress: averages the distances rather than the labels
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    pairs = sorted(zip(distances(X_train, x, metric), y_train))
    return sum(p[0] for p in pairs[:k]) / k
# %% bug knn_regress: list.index finds the same row for equal distances
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = list(distances(X_train, x, metric))
    return np.mean([y_train[d.index(v)] for v in sorted(d)[:k]])
# %% bug knn_regress: divides by n rather than k
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    total = 0
    for i in np.argsort(distances(X_train, x, metric))[:k]:
        total += y_train[i]
    return total / len(y_train)
# %% bug knn_regress: removing distances shifts them out of line with the labels
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d, values = list(distances(X_train, x, metric)), []
    for _ in range(k):
        i = d.index(min(d))
        values.append(y_train[i])
        d.pop(i)
    return sum(values) / k
# %% bug knn_regress: inclusive loc slice takes k + 1 rows
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    df = pd.DataFrame({"d": distances(X_train, x, metric), "y": y_train})
    return df.sort_values("d").reset_index().loc[:k, "y"].mean()
# %% bug weighted_knn_classify: adds an epsilon to the distance
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    votes = Counter()
    for d, l in sorted(zip(distances(X_train, x, metric), y_train))[:k]:
        votes[l] += 1 / (d + 1e-5)
    return votes.most_common(1)[0][0]
# %% bug weighted_knn_classify: the first exact match wins without a vote
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    votes = {}
    for i, d in zip(*nearest(X_train, x, k, metric)):
        if d == 0:
            return y_train[i]
        votes[y_train[i]] = votes.get(y_train[i], 0) + 1 / d
    return max(votes, key=votes.get)
# %% bug weighted_knn_classify: weights by 1/d squared
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    y = y_train[idx]
    if (d == 0).any():
        return Counter(y[d == 0]).most_common(1)[0][0]
    return pd.Series(d ** -2).groupby(y).sum().idxmax()
# %% bug weighted_knn_classify: distance 0 is not handled, so infinite totals tie
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    classes = np.unique(y_train[idx])
    return classes[np.argmax([np.sum(1 / d[y_train[idx] == c]) for c in classes])]
# %% bug weighted_knn_classify: overwrites a label's weight rather than adding
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    top = sorted(zip(distances(X_train, x, metric), y_train))[:k]
    exact = [l for d, l in top if d == 0]
    if exact:
        return max(exact, key=exact.count)
    votes = {l: 1 / d for d, l in top}
    return max(votes, key=votes.get)
# %% bug weighted_knn_classify: pairs the neighbours with the unsorted distances
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = distances(X_train, x, metric)
    idx = d.argsort()[:k]
    if d.min() == 0:
        return Counter(y_train[i] for i in idx if d[i] == 0).most_common(1)[0][0]
    votes = defaultdict(float)
    for j, label in enumerate(y_train[idx]):
        votes[label] += 1 / d[j]
    return max(votes, key=votes.get)
# %% bug weighted_knn_classify: all n rows vote
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = distances(X_train, x, metric)
    if d.min() == 0:
        return knn_classify(X_train, y_train, x, min(k, int((d == 0).sum())), metric)
    return max(set(y_train), key=lambda c: (1 / d[y_train == c]).sum())
# %% bug voronoi_cells: argmin along the wrong axis
def voronoi_cells(X_train, points):
    D = np.linalg.norm(X_train[:, None] - points[None], axis=2)
    return D.argmin(axis=1)
# %% bug voronoi_cells: a fixed number stands in for infinity
def voronoi_cells(X_train, points):
    out = []
    for p in points:
        low, cell = 1000000, 0
        for i, r in enumerate(X_train):
            if euclidean_distance(p, r) < low:
                low, cell = euclidean_distance(p, r), i
        out.append(cell)
    return out
# %% bug voronoi_cells: the least distance is not reset between points
def voronoi_cells(X_train, points):
    out, low, cell = [], math.inf, 0
    for p in points:
        for i in range(len(X_train)):
            d = math.dist(p, X_train[i])
            if d < low:
                low, cell = d, i
        out.append(cell)
    return out
# %% right euclidean_distance: subtracts in place, then a norm
def euclidean_distance(a, b):
    a = np.asarray(a, dtype=float).copy()
    a -= b
    return np.linalg.norm(a)
# %% right euclidean_distance: rescales by the largest difference
def euclidean_distance(a, b):
    d = [abs(p - q) for p, q in zip(a, b)]
    m = max(d, default=0)
    return m * sum((v / m) ** 2 for v in d) ** 0.5 if m else 0
# %% right manhattan_distance: maxima minus minima
def manhattan_distance(a, b):
    return (np.maximum(a, b) - np.minimum(a, b)).sum()
# %% right hamming_distance: set difference of positioned values
def hamming_distance(a, b):
    return len(set(enumerate(a)) - set(enumerate(b)))
# %% right standardize: changes its arguments in place
def standardize(X_train, X_test):
    for j in range(X_train.shape[1]):
        m, s = X_train[:, j].mean(), X_train[:, j].std() or 1
        X_train[:, j] = (X_train[:, j] - m) / s
        X_test[:, j] = (X_test[:, j] - m) / s
    return X_train, X_test
# %% right standardize: the statistics module and nested lists
def standardize(X_train, X_test):
    import statistics
    st = [(statistics.mean(c), statistics.pstdev(c) or 1) for c in X_train.T.tolist()]
    return [[[(v - m) / s for v, (m, s) in zip(r, st)] for r in X.tolist()] for X in (X_train, X_test)]
# %% right standardize: Welford's algorithm
def standardize(X_train, X_test):
    m, q = np.zeros(X_train.shape[1]), np.zeros(X_train.shape[1])
    for n, r in enumerate(X_train, 1):
        d = r - m
        m = m + d / n
        q += d * (r - m)
    s = np.where(q == 0, 1, np.sqrt(q / len(X_train)))
    return (X_train - m) / s, (X_test - m) / s
# %% right knn_classify: random ties for both neighbours and votes
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = distances(X_train, x, metric)
    c = Counter(y_train[sorted(range(len(d)), key=lambda i: (d[i], random.random()))[:k]])
    return random.choice([l for l in c if c[l] == max(c.values())])
# %% right knn_classify: heap of (distance, label) tuples and pandas mode
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    top = heapq.nsmallest(k, zip(distances(X_train, x, metric), y_train.tolist()))
    return pd.Series([l for _, l in top], dtype=object).mode().iloc[-1]
# %% right knn_classify: tied votes go to the least total distance
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = distances(X_train, x, metric)
    groups = defaultdict(list)
    for i in np.argpartition(d, k - 1)[:k]:
        groups[y_train[i]].append(d[i])
    return min(groups, key=lambda l: (-len(groups[l]), sum(groups[l])))
# %% right knn_classify: deletes the farthest row until k remain
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d, y = list(distances(X_train, x, metric)), list(y_train)
    while len(y) > k:
        i = d.index(max(d))
        del d[i], y[i]
    return max(reversed(y), key=y.count)
# %% right knn_regress: random choice among tied rows
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = distances(X_train, x, metric)
    return y_train[np.lexsort((np.random.rand(len(d)), d))[:k]].mean()
# %% right knn_regress: largest labels first on ties, running mean
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    m = 0.0
    for n, (_, v) in enumerate(sorted(zip(distances(X_train, x, metric), -y_train))[:k], 1):
        m += (-v - m) / n
    return m
# %% right knn_regress: centres X_train in place, pandas nsmallest keeping the last
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    X_train -= x
    df = pd.DataFrame({"d": distances(X_train, np.zeros(len(x)), metric), "y": y_train})
    return df.nsmallest(k, "d", keep="last")["y"].mean()
# %% right weighted_knn_classify: normalised weights and random ties
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    p = np.random.permutation(len(y_train))
    idx, d = nearest(X_train[p], x, k, metric)
    y = y_train[p][idx]
    w = 1 / d if d.all() else (d == 0) * 1.0
    w /= w.sum()
    return max(y, key=lambda c: (w[y == c].sum(), random.random()))
# %% right weighted_knn_classify: lexicographic (exact matches, weight) scores
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    s = defaultdict(lambda: [0, 0.0])
    for d, l in sorted(zip(distances(X_train, x, metric), y_train))[:k]:
        if d == 0:
            s[l][0] += 1
        else:
            s[l][1] += 1 / d
    return max(s, key=s.get)
# %% right weighted_knn_classify: exact fractions, and the plain vote for exact matches
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    from fractions import Fraction
    idx, d = nearest(X_train, x, k, metric)
    if d[0] == 0:
        return knn_classify(X_train, y_train, x, int((d == 0).sum()), metric)
    s = Counter()
    for i, v in zip(idx, d):
        s[y_train[i]] += 1 / Fraction(float(v))
    return max((v, l) for l, v in s.items())[1]
# %% right voronoi_cells: squared distances, last index on ties, a Series
def voronoi_cells(X_train, points):
    D = ((points[:, None] - X_train[None, ::-1]) ** 2).sum(-1)
    return pd.Series(len(X_train) - 1 - D.argmin(1))
# %% right voronoi_cells: 1NN with indices as labels, as a tuple
def voronoi_cells(X_train, points):
    return tuple(knn_classify(X_train, np.arange(len(X_train)), p, 1) for p in points)
# %% right voronoi_cells: random on borders
def voronoi_cells(X_train, points):
    rows = [distances(X_train, p, "euclidean") for p in points]
    return np.array([np.random.choice(np.flatnonzero(d == d.min())) for d in rows])
