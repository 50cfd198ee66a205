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
    return math.hypot(*[p - q for p, q in zip(a, b)])

def manhattan_distance(a, b):
    return sum(abs(p - q) for p, q in zip(a, b))

def hamming_distance(a, b):
    return sum(1 for p, q in zip(a, b) if p != q)

def standardize(X_train, X_test):
    mean = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    sd[sd == 0] = 1
    return (X_train - mean) / sd, (X_test - mean) / sd

def all_distances(X_train, x, metric):
    if metric == "manhattan":
        return np.array([manhattan_distance(r, x) for r in X_train])
    if metric == "hamming":
        return np.array([hamming_distance(r, x) for r in X_train])
    return np.array([euclidean_distance(r, x) for r in X_train])

def nearest(X_train, x, k, metric):
    d = all_distances(X_train, x, metric)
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
    if d[0] == 0:
        return Counter(y_train[idx[d == 0]]).most_common(1)[0][0]
    votes = defaultdict(float)
    for i, dist in zip(idx, d):
        votes[y_train[i]] += 1 / dist
    return max(votes, key=votes.get)

def voronoi_cells(X_train, points):
    return [int(np.argmin(all_distances(X_train, p, "euclidean"))) for p in points]
# %% bug euclidean_distance: leaves out the square root
def euclidean_distance(a, b):
    diff = a - b
    return np.dot(diff, diff)
# %% bug euclidean_distance: uses only two coordinates
def euclidean_distance(a, b):
    dx = a[0] - b[0]
    dy = a[1] - b[1]
    return math.sqrt(dx * dx + dy * dy)
# %% bug euclidean_distance: squares the sum, not each difference
def euclidean_distance(a, b):
    return np.sqrt(np.sum(a - b) ** 2)
# %% bug euclidean_distance: skips the last coordinate, as if it were a label
def euclidean_distance(a, b):
    distance = 0.0
    for i in range(len(a) - 1):
        distance += (a[i] - b[i]) ** 2
    return math.sqrt(distance)
# %% bug manhattan_distance: takes the absolute value after summing
def manhattan_distance(a, b):
    return np.abs((a - b).sum())
# %% bug manhattan_distance: takes absolute values of the coordinates first
def manhattan_distance(a, b):
    total = 0
    for i in range(len(a)):
        total += abs(abs(a[i]) - abs(b[i]))
    return total
# %% bug hamming_distance: returns a fraction, not a count
def hamming_distance(a, b):
    return np.mean(np.array(a) != np.array(b))
# %% bug hamming_distance: subtracts, and crashes on strings
def hamming_distance(a, b):
    return np.count_nonzero(a - b)
# %% bug hamming_distance: compares sets, and ignores positions
def hamming_distance(a, b):
    return len(set(a) - set(b))
# %% bug hamming_distance: ignores small differences between floats
def hamming_distance(a, b):
    a, b = np.asarray(a), np.asarray(b)
    if a.dtype.kind == "f":
        return int((~np.isclose(a, b)).sum())
    return int((a != b).sum())
# %% bug standardize: scales the test set by its own statistics
def standardize(X_train, X_test):
    def scale(M):
        s = np.std(M, axis=0)
        return (M - np.mean(M, axis=0)) / np.where(s == 0, 1, s)
    return scale(X_train), scale(X_test)
# %% bug standardize: uses the pandas sample deviation, dividing by n - 1
def standardize(X_train, X_test):
    tr, te = pd.DataFrame(X_train), pd.DataFrame(X_test)
    s = tr.std().fillna(0).replace(0, 1)
    return ((tr - tr.mean()) / s).values, ((te - tr.mean()) / s).values
# %% bug standardize: divides by 0 in a constant column
def standardize(X_train, X_test):
    mu, sigma = np.mean(X_train, 0), np.std(X_train, 0)
    return tuple((M - mu) / sigma for M in (X_train, X_test))
# %% bug standardize: adds a small number to every deviation
def standardize(X_train, X_test):
    mu = X_train.mean(0)
    sigma = X_train.std(0) + 1e-8
    return (X_train - mu) / sigma, (X_test - mu) / sigma
# %% bug standardize: uses one mean and deviation for the whole matrix
def standardize(X_train, X_test):
    m = np.mean(X_train)
    s = np.std(X_train) or 1
    return (X_train - m) / s, (X_test - m) / s
# %% bug standardize: leaves a constant column at 0 in the test set too
def standardize(X_train, X_test):
    A, B = np.zeros(X_train.shape), np.zeros(X_test.shape)
    for j in range(X_train.shape[1]):
        col = X_train[:, j]
        if col.std() > 0:
            A[:, j] = (col - col.mean()) / col.std()
            B[:, j] = (X_test[:, j] - col.mean()) / col.std()
    return A, B
# %% bug standardize: overwrites the training set before using its statistics for the test set
def standardize(X_train, X_test):
    def dev(M):
        return np.array([s if s else 1 for s in M.std(axis=0)])
    X_train = (X_train - X_train.mean(axis=0)) / dev(X_train)
    X_test = (X_test - X_train.mean(axis=0)) / dev(X_train)
    return X_train, X_test
# %% bug knn_classify: ignores the metric
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    order = np.linalg.norm(X_train - x, axis=1).argsort()
    labels, counts = np.unique(y_train[order[:k]], return_counts=True)
    return labels[counts.argmax()]
# %% bug knn_classify: votes with bincount, which fails on strings and negative labels
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    top = all_distances(X_train, x, metric).argsort()[:k]
    return np.bincount(y_train[top]).argmax()
# %% bug knn_classify: keys a dict by distance, so equally distant rows collapse
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    table = dict(zip(all_distances(X_train, x, metric), y_train))
    votes = [table[d] for d in sorted(table)[:k]]
    return max(votes, key=votes.count)
# %% bug knn_classify: returns the largest label, not the one with the most votes
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    votes = {}
    for i in nearest(X_train, x, k, metric)[0]:
        votes[y_train[i]] = votes.get(y_train[i], 0) + 1
    return max(votes)
# %% bug knn_classify: returns the (label, count) pair
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = sorted(zip(all_distances(X_train, x, metric), y_train))
    return Counter(label for _, label in pairs[:k]).most_common(1)[0]
# %% bug knn_classify: argpartition at k crashes when k = n
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    top = np.argpartition(all_distances(X_train, x, metric), k)[:k]
    return pd.Series(y_train[top]).value_counts().idxmax()
# %% bug knn_classify: lets every row that ties for the k-th place vote
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    inside = list(y_train[d <= sorted(d)[k - 1]])
    return max(set(inside), key=inside.count)
# %% bug knn_classify: breaks a tied vote by the nearest neighbour, even if it is not a leader
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = [y_train[i] for i in nearest(X_train, x, k, metric)[0]]
    ranked = Counter(labels).most_common()
    if len(ranked) > 1 and ranked[0][1] == ranked[1][1]:
        return labels[0]
    return ranked[0][0]
# %% bug knn_classify: skips rows at distance 0
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = [(d, l) for d, l in zip(all_distances(X_train, x, metric), y_train) if d > 0]
    pairs.sort(key=lambda p: p[0])
    return Counter(p[1] for p in pairs[:k]).most_common()[0][0]
# %% bug knn_regress: finds rows with list.index, so a tied row is used twice
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = list(all_distances(X_train, x, metric))
    return sum(y_train[d.index(v)] for v in sorted(d)[:k]) / k
# %% bug knn_regress: averages the distances, not the labels
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    pairs = sorted(zip(all_distances(X_train, x, metric), y_train))[:k]
    return np.mean([p[0] for p in pairs])
# %% bug knn_regress: takes k + 1 rows, as loc includes its end
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    df = pd.DataFrame({"d": all_distances(X_train, x, metric), "y": y_train})
    return df.sort_values("d").reset_index().loc[:k, "y"].mean()
# %% bug knn_regress: deletes used distances but not their labels, so indices shift
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    d = list(all_distances(X_train, x, metric))
    total = 0
    for _ in range(k):
        i = d.index(min(d))
        total += y_train[i]
        d.pop(i)
    return total / k
# %% bug weighted_knn_classify: adds a small number to the distance
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    score = Counter()
    for i, d in zip(*nearest(X_train, x, k, metric)):
        score[y_train[i]] += 1 / (d + 1e-9)
    return score.most_common(1)[0][0]
# %% bug weighted_knn_classify: returns the first row at distance 0 without a vote
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    w = {}
    for d, label in sorted(zip(all_distances(X_train, x, metric), y_train))[:k]:
        if d == 0:
            return label
        w[label] = w.get(label, 0) + 1 / d
    return max(w, key=w.get)
# %% bug weighted_knn_classify: weights by the inverse squared distance
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    w = (d == 0) * 1.0 if (d == 0).any() else 1 / d ** 2
    return pd.Series(w).groupby(y_train[idx]).sum().idxmax()
# %% bug weighted_knn_classify: overwrites a label's weight in place of adding to it
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    exact = [y_train[i] for i, v in zip(idx, d) if v == 0]
    if exact:
        return max(exact, key=exact.count)
    weights = {y_train[i]: 1 / v for i, v in zip(idx, d)}
    return max(weights, key=weights.get)
# %% bug weighted_knn_classify: divides by 0, so all labels at distance 0 tie at infinity
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    classes = np.unique(y_train[idx])
    return classes[np.argmax([np.sum(1 / d[y_train[idx] == c]) for c in classes])]
# %% bug weighted_knn_classify: takes the first k distances of the unsorted array as weights
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    top = np.argsort(d)[:k]
    if d.min() == 0:
        return Counter(y_train[i] for i in top if d[i] == 0).most_common(1)[0][0]
    votes = defaultdict(float)
    for j, label in enumerate(y_train[top]):
        votes[label] += 1 / d[j]
    return max(votes, key=votes.get)
# %% bug weighted_knn_classify: treats tiny distances as 0
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    zero = np.isclose(d, 0)
    votes = Counter()
    for label, w in zip(y_train[idx], zero * 1.0 if zero.any() else 1 / d):
        votes[label] += w
    return votes.most_common(1)[0][0]
# %% bug voronoi_cells: takes the argmin along the wrong axis
def voronoi_cells(X_train, points):
    D = np.linalg.norm(X_train[:, None] - points[None], axis=2)
    return D.argmin(axis=1)
# %% bug voronoi_cells: starts the best distance at a million in place of infinity
def voronoi_cells(X_train, points):
    cells = []
    for p in points:
        best, best_d = 0, 1000000
        for i, row in enumerate(X_train):
            d = euclidean_distance(p, row)
            if d < best_d:
                best, best_d = i, d
        cells.append(best)
    return cells
# %% bug voronoi_cells: does not reset the best distance for each point
def voronoi_cells(X_train, points):
    out, smallest, where = [], float("inf"), 0
    for p in points:
        for i in range(len(X_train)):
            if math.dist(p, X_train[i]) < smallest:
                smallest, where = math.dist(p, X_train[i]), i
        out.append(where)
    return out
# %% right euclidean_distance: folds hypot over the coordinates
def euclidean_distance(a, b):
    d = 0.0
    for i in reversed(range(len(a))):
        d = np.hypot(d, a[i] - b[i])
    return d
# %% right euclidean_distance: rescales by the largest difference
def euclidean_distance(a, b):
    v = np.abs(np.subtract(a, b, dtype=float))
    if not v.any():
        return 0
    return v.max() * ((v / v.max()) ** 2).sum() ** 0.5
# %% right manhattan_distance: maximum less minimum
def manhattan_distance(a, b):
    return math.fsum(np.maximum(a, b) - np.minimum(a, b))
# %% right hamming_distance: the length less the matches, as a float
def hamming_distance(a, b):
    return float(len(a) - [p == q for p, q in zip(a, b)].count(True))
# %% right standardize: nested lists from plain loops
def standardize(X_train, X_test):
    stats = []
    for col in zip(*X_train):
        m = math.fsum(col) / len(col)
        stats.append((m, math.sqrt(sum((v - m) ** 2 for v in col) / len(col)) or 1))
    return [[[(v - m) / s for v, (m, s) in zip(r, stats)] for r in M] for M in (X_train, X_test)]
# %% right standardize: changes its arguments in place
def standardize(X_train, X_test):
    m, s = X_train.mean(0), X_train.std(0)
    s[s == 0] = 1
    A, B = (X_train - m) / s, (X_test - m) / s
    X_train[:] = A
    X_test[:] = B
    return X_train, X_test
# %% right standardize: pandas with ddof=0
def standardize(X_train, X_test):
    df = pd.DataFrame(X_train)
    m, s = df.mean(), df.std(ddof=0).replace(0, 1)
    return df.sub(m).div(s).to_numpy(), pd.DataFrame(X_test).sub(m).div(s).to_numpy()
# %% right knn_classify: breaks both kinds of tie at random
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    d = all_distances(X_train, x, metric)
    top = sorted(range(len(d)), key=lambda i: (d[i], random.random()))[:k]
    c = Counter(y_train[i] for i in top)
    return random.choice([l for l in c if c[l] == max(c.values())])
# %% right knn_classify: a heap of (distance, label), and the largest tied label
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    top = [l for _, l in heapq.nsmallest(k, zip(all_distances(X_train, x, metric), y_train.tolist()))]
    return max((top.count(l), l) for l in top)[1]
# %% right knn_classify: pandas nsmallest keeping the last, and mode
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx = pd.Series(all_distances(X_train, x, metric)).nsmallest(k, keep="last").index
    return pd.Series(y_train).iloc[idx].mode().iloc[-1]
# %% right knn_classify: drops the farthest neighbour until one label leads, among the first leaders
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    labels = list(y_train[nearest(X_train, x, k, metric)[0]])
    leaders = set(labels)
    while len(leaders) > 1:
        most = max(labels.count(l) for l in leaders)
        leaders = {l for l in leaders if labels.count(l) == most}
        labels.pop()
    return leaders.pop()
# %% right knn_regress: argpartition
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    return (y_train[np.argpartition(all_distances(X_train, x, metric), k - 1)[:k]] / k).sum()
# %% right knn_regress: shuffles the rows with its own generator
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    p = np.random.default_rng().permutation(len(y_train))
    return y_train[p][nearest(X_train[p], x, k, metric)[0]].mean()
# %% right knn_regress: removes the farthest rows one by one
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    rows = list(zip(all_distances(X_train, x, metric), y_train))
    while len(rows) > k:
        rows.remove(max(rows))
    return math.fsum(r[1] for r in rows) / k
# %% right weighted_knn_classify: weights relative to the nearest distance
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    votes = Counter()
    for i, v in zip(idx, d):
        votes[y_train[i]] += 1 if v == d[0] else d[0] / v
    return votes.most_common()[0][0]
# %% right weighted_knn_classify: random ties throughout
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    rows = list(zip(all_distances(X_train, x, metric), y_train))
    random.shuffle(rows)
    rows = sorted(rows, key=lambda r: r[0])[:k]
    votes = [(1, l) for d, l in rows if d == 0] or [(1 / d, l) for d, l in rows]
    return max({l for _, l in votes}, key=lambda c: (sum(w for w, l in votes if l == c), random.random()))
# %% right weighted_knn_classify: a groupby, with a plain vote for exact matches
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    idx, d = nearest(X_train, x, k, metric)
    if 0 in d:
        return knn_classify(X_train, y_train, x, int((d == 0).sum()), metric)
    return pd.DataFrame({"y": y_train[idx], "w": 1 / d}).groupby("y")["w"].sum().idxmax()
# %% right voronoi_cells: 1NN with indices as labels, in a tuple
def voronoi_cells(X_train, points):
    return tuple(knn_classify(X_train, np.arange(len(X_train)), p, 1) for p in points)
# %% right voronoi_cells: a random nearest index, in a Series
def voronoi_cells(X_train, points):
    ds = [all_distances(X_train, p, "euclidean") for p in points]
    return pd.Series([np.random.choice(np.flatnonzero(d == d.min())) for d in ds], dtype=int)
# %% right voronoi_cells: broadcast squared distances, and the last of the ties
def voronoi_cells(X_train, points):
    D = ((points[:, None, :] - X_train[None, ::-1, :]) ** 2).sum(-1)
    return len(X_train) - 1 - D.argmin(1)
