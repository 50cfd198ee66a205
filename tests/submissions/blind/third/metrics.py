# Invented student code, written by a model from the handout alone.
# %% base
import math
import random
from collections import Counter
import numpy as np
import pandas as pd
LOAN_ACCURACY = 0.8
def confusion_counts(y_true, y_pred, positive):
    c = Counter((t == positive, p == positive) for t, p in zip(y_true, y_pred))
    return c[True, True], c[False, True], c[True, False], c[False, False]
def confusion_matrix(y_true, y_pred, labels):
    c = Counter(zip(y_true, y_pred))
    return [[c[t, p] for p in labels] for t in labels]
def accuracy(y_true, y_pred):
    return sum(1 for t, p in zip(y_true, y_pred) if t == p) / len(y_true)
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fp) if tp + fp else 0.0
def recall(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fn) if tp + fn else 0.0
def f1_score(y_true, y_pred, positive):
    p, r = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
    return 2 * p * r / (p + r) if p + r else 0.0
def train_test_split(n, test_fraction, seed):
    idx = np.random.default_rng(seed).permutation(n).tolist()
    m = round(n * test_fraction)
    return idx[m:], idx[:m]
def k_fold(n, k):
    return [([i for i in range(n) if not t[0] <= i <= t[-1]], t.tolist()) for t in np.array_split(np.arange(n), k)]
def cross_validate(fit, X, y, k):
    return sum(accuracy(list(y[te]), list(fit(X[tr], y[tr])(X[te]))) for tr, te in k_fold(len(y), k)) / k
# %% bug confusion_counts: false positives and false negatives are swapped
def confusion_counts(y_true, y_pred, positive):
    t, p = np.array(y_true) == positive, np.array(y_pred) == positive
    return (t & p).sum(), (t & ~p).sum(), (~t & p).sum(), (~t & ~p).sum()
# %% bug confusion_counts: a mix-up of two negative classes counts as a false negative
def confusion_counts(y_true, y_pred, positive):
    tp = fp = fn = tn = 0
    for t, p in zip(y_true, y_pred):
        if t == p:
            if p == positive:
                tp += 1
            else:
                tn += 1
        elif p == positive:
            fp += 1
        else:
            fn += 1
    return tp, fp, fn, tn
# %% bug confusion_counts: a true negative must be predicted exactly
def confusion_counts(y_true, y_pred, positive):
    z = list(zip(y_true, y_pred))
    return (sum(t == p == positive for t, p in z), sum(t != p == positive for t, p in z),
            sum(p != t == positive for t, p in z), sum(t == p != positive for t, p in z))
# %% bug confusion_counts: returns scikit-learn's order
def confusion_counts(y_true, y_pred, positive):
    m = np.zeros((2, 2), int)
    for t, p in zip(y_true, y_pred):
        m[int(t == positive), int(p == positive)] += 1
    return tuple(m.ravel())
# %% bug confusion_counts: ignores positive and assumes 1
def confusion_counts(y_true, y_pred, positive):
    z = [(t == 1, p == 1) for t, p in zip(y_true, y_pred)]
    return z.count((1, 1)), z.count((0, 1)), z.count((1, 0)), z.count((0, 0))
# %% bug confusion_counts: crosstab lacks a row or column when a kind is absent
def confusion_counts(y_true, y_pred, positive):
    c = pd.crosstab(pd.Series(y_true) == positive, pd.Series(y_pred) == positive)
    return c.loc[True, True], c.loc[False, True], c.loc[True, False], c.loc[False, False]
# %% bug confusion_matrix: transposed
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels), len(labels)), int)
    for t, p in zip(y_true, y_pred):
        m[labels.index(p), labels.index(t)] += 1
    return m
# %% bug confusion_matrix: all rows are one aliased list
def confusion_matrix(y_true, y_pred, labels):
    m = [[0] * len(labels)] * len(labels)
    for i in range(len(y_true)):
        m[labels.index(y_true[i])][labels.index(y_pred[i])] += 1
    return m
# %% bug confusion_matrix: sorts the labels
def confusion_matrix(y_true, y_pred, labels):
    classes, pairs = np.unique(labels), list(zip(y_true, y_pred))
    return [[pairs.count((a, b)) for b in classes] for a in classes]
# %% bug confusion_matrix: drops labels that do not occur
def confusion_matrix(y_true, y_pred, labels):
    used = [l for l in labels if l in y_true or l in y_pred]
    c = Counter(zip(y_true, y_pred))
    return np.array([[c[a, b] for b in used] for a in used])
# %% bug confusion_matrix: uses the labels as indices
def confusion_matrix(y_true, y_pred, labels):
    m = [[0 for _ in labels] for _ in labels]
    for t, p in zip(y_true, y_pred):
        m[t][p] += 1
    return m
# %% bug confusion_matrix: fancy-index += counts a repeated pair once
def confusion_matrix(y_true, y_pred, labels):
    at = {l: i for i, l in enumerate(labels)}
    m = np.zeros((len(at), len(at)))
    m[[at[t] for t in y_true], [at[p] for p in y_pred]] += 1
    return m
# %% bug accuracy: compares the lists as wholes
def accuracy(y_true, y_pred):
    correct = np.sum(y_true == y_pred)
    return correct / len(y_true)
# %% bug accuracy: returns a percentage
def accuracy(y_true, y_pred):
    correct = 0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            correct += 1
    return correct / float(len(y_true)) * 100.0
# %% bug accuracy: uses one-against-the-rest counts with several classes
def accuracy(y_true, y_pred):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, y_true[0])
    return (tp + tn) / (tp + fp + fn + tn)
# %% bug precision: no guard for a zero denominator
def precision(y_true, y_pred, positive):
    flagged = [t for t, p in zip(y_true, y_pred) if p == positive]
    return flagged.count(positive) / len(flagged)
# %% bug precision: unpacks the counts in the wrong order
def precision(y_true, y_pred, positive):
    tp, tn, fp, fn = confusion_counts(y_true, y_pred, positive)
    if tp + fp == 0:
        return 0.0
    return tp / (tp + fp)
# %% bug precision: NumPy gives nan rather than raising ZeroDivisionError
def precision(y_true, y_pred, positive):
    t, p = np.array(y_true) == positive, np.array(y_pred) == positive
    try:
        return np.sum(t & p) / np.sum(p)
    except ZeroDivisionError:
        return 0.0
# %% bug recall: counts every right prediction as a true positive
def recall(y_true, y_pred, positive):
    hits = sum(t == p for t, p in zip(y_true, y_pred))
    return hits / y_true.count(positive) if positive in y_true else 0.0
# %% bug recall: guards precision's denominator
def recall(y_true, y_pred, positive):
    c = confusion_counts(y_true, y_pred, positive)
    if c[0] + c[1] == 0:
        return 0.0
    return c[0] / (c[0] + c[2])
# %% bug recall: adds an epsilon to the denominator
def recall(y_true, y_pred, positive):
    found = [p == positive for t, p in zip(y_true, y_pred) if t == positive]
    return sum(found) / (len(found) + 1e-5)
# %% bug f1_score: crashes when precision and recall are both 0
def f1_score(y_true, y_pred, positive):
    scores = [f(y_true, y_pred, positive) for f in (precision, recall)]
    return 2 * math.prod(scores) / sum(scores)
# %% bug f1_score: missing brackets in the denominator
def f1_score(y_true, y_pred, positive):
    P = precision(y_true, y_pred, positive)
    R = recall(y_true, y_pred, positive)
    if P == 0 or R == 0:
        return 0.0
    return 2 * P * R / P + R
# %% bug f1_score: local names shadow the functions
def f1_score(y_true, y_pred, positive):
    precision = precision(y_true, y_pred, positive)
    recall = recall(y_true, y_pred, positive)
    return 2 * precision * recall / (precision + recall) if precision else 0.0
# %% bug train_test_split: a slice at -0 puts everything in the test part
def train_test_split(n, test_fraction, seed):
    idx = list(range(n))
    random.Random(seed).shuffle(idx)
    m = int(n * test_fraction)
    return idx[:-m], idx[-m:]
# %% bug train_test_split: samples with replacement
def train_test_split(n, test_fraction, seed):
    np.random.seed(seed)
    test = np.random.choice(n, int(n * test_fraction))
    return np.setdiff1d(np.arange(n), test), test
# %% bug train_test_split: seeds one generator and draws from another
def train_test_split(n, test_fraction, seed):
    random.seed(seed)
    idx = np.random.permutation(n)
    m = math.ceil(n * test_fraction)
    return idx[m:], idx[:m]
# %% bug train_test_split: seed 0 is taken for no seed
def train_test_split(n, test_fraction, seed):
    if seed:
        random.seed(seed)
    test = random.sample(range(n), round(n * test_fraction))
    return sorted(set(range(n)) - set(test)), test
# %% bug train_test_split: the fraction goes to the training part
def train_test_split(n, test_fraction, seed):
    idx = np.random.RandomState(seed).permutation(n)
    train, test = np.split(idx, [int(n * test_fraction)])
    return train, test
# %% bug train_test_split: a coin per index leaves the size to chance
def train_test_split(n, test_fraction, seed):
    mask = np.random.default_rng(seed).random(n) < test_fraction
    return np.where(~mask)[0], np.where(mask)[0]
# %% bug train_test_split: discards the shuffled copy
def train_test_split(n, test_fraction, seed):
    np.random.seed(seed)
    idx = np.arange(n)
    np.random.permutation(idx)
    cut = n - int(n * test_fraction)
    return idx[:cut], idx[cut:]
# %% bug k_fold: the remainder is never tested
def k_fold(n, k):
    idx, s = list(range(n)), n // k
    return [(idx[:i * s] + idx[(i + 1) * s:], idx[i * s:(i + 1) * s]) for i in range(k)]
# %% bug k_fold: the last fold takes the whole remainder
def k_fold(n, k):
    out = []
    for i in range(k):
        a = i * (n // k)
        b = n if i == k - 1 else a + n // k
        out.append((list(range(a)) + list(range(b, n)), list(range(a, b))))
    return out
# %% bug k_fold: the start ignores earlier larger folds
def k_fold(n, k):
    out = []
    for i in range(k):
        size = n // k + (i < n % k)
        test = list(range(i * size, i * size + size))
        out.append(([j for j in range(n) if j not in test], test))
    return out
# %% bug k_fold: the larger folds are spread out rather than first
def k_fold(n, k):
    e = np.linspace(0, n, k + 1).astype(int)
    return [(np.r_[0:a, b:n], np.arange(a, b)) for a, b in zip(e, e[1:])]
# %% bug k_fold: pairs are (test, train)
def k_fold(n, k):
    idx = np.arange(n)
    return [(f, np.delete(idx, f)) for f in np.array_split(idx, k)]
# %% bug cross_validate: trains on all the rows
def cross_validate(fit, X, y, k):
    model = fit(X, y)
    return np.mean([np.mean(np.array(model(X[te])) == y[te]) for _, te in k_fold(len(X), k)])
# %% bug cross_validate: pools the folds, so larger ones count more
def cross_validate(fit, X, y, k):
    right = 0
    for tr, te in k_fold(len(X), k):
        pred = fit(X[tr], y[tr])(X[te])
        right += sum(p == t for p, t in zip(pred, y[te]))
    return right / len(y)
# %% bug cross_validate: the score is recorded outside the loop, for the last fold only
def cross_validate(fit, X, y, k):
    scores = []
    for tr, te in k_fold(len(X), k):
        predict = fit(X[tr], y[tr])
        score = accuracy(list(y[te]), list(predict(X[te])))
    scores.append(score)
    return np.mean(scores)
# %% bug cross_validate: scores on the training rows
def cross_validate(fit, X, y, k):
    total = 0
    for tr, te in k_fold(len(y), k):
        A, b = X[tr], y[tr]
        total += accuracy(b.tolist(), list(fit(A, b)(A)))
    return total / k
# %% right confusion_counts: an array worked out from the margins
def confusion_counts(y_true, y_pred, positive):
    tp = list(zip(y_true, y_pred)).count((positive, positive))
    fp, fn = y_pred.count(positive) - tp, y_true.count(positive) - tp
    return np.array([tp, fp, fn, len(y_true) - tp - fp - fn])
# %% right confusion_counts: a Series with named entries
def confusion_counts(y_true, y_pred, positive):
    c = dict(tp=0, fp=0, fn=0, tn=0)
    for t, p in zip(y_true, y_pred):
        c[("t" if (t == positive) == (p == positive) else "f") + ("p" if p == positive else "n")] += 1
    return pd.Series(c)
# %% right confusion_matrix: a labelled DataFrame
def confusion_matrix(y_true, y_pred, labels):
    z = list(zip(y_true, y_pred))
    return pd.DataFrame([[z.count((a, b)) for b in labels] for a in labels], index=labels, columns=labels)
# %% right confusion_matrix: float product of one-hot matrices
def confusion_matrix(y_true, y_pred, labels):
    eye = np.eye(len(labels))
    return eye[[labels.index(t) for t in y_true]].T @ eye[[labels.index(p) for p in y_pred]]
# %% right confusion_matrix: empties its arguments and returns tuples
def confusion_matrix(y_true, y_pred, labels):
    m = [[0] * len(labels) for _ in labels]
    while y_true:
        m[labels.index(y_true.pop())][labels.index(y_pred.pop())] += 1
    return tuple(map(tuple, m))
# %% right accuracy: trace of the confusion matrix
def accuracy(y_true, y_pred):
    m = np.array(confusion_matrix(y_true, y_pred, list(set(y_true) | set(y_pred))))
    return m.trace() / m.sum()
# %% right accuracy: one minus the error rate
def accuracy(y_true, y_pred):
    return 1 - np.mean([a != b for a, b in zip(y_true, y_pred)])
# %% right precision: recall with the lists swapped
def precision(y_true, y_pred, positive):
    return recall(y_pred, y_true, positive)
# %% right recall: max(1, ...) as the guard
def recall(y_true, y_pred, positive):
    return sum(t == p == positive for t, p in zip(y_true, y_pred)) / max(1, y_true.count(positive))
# %% right f1_score: the Dice coefficient of index sets
def f1_score(y_true, y_pred, positive):
    a, b = ({i for i, v in enumerate(l) if v == positive} for l in (y_true, y_pred))
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0
# %% right f1_score: statistics.harmonic_mean
def f1_score(y_true, y_pred, positive):
    import statistics
    return statistics.harmonic_mean([precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)])
# %% right train_test_split: global generator, rounds up, sorted tuples
def train_test_split(n, test_fraction, seed):
    random.seed(seed)
    test = set(random.sample(range(n), math.ceil(n * test_fraction)))
    return tuple(i for i in range(n) if i not in test), tuple(sorted(test))
# %% right train_test_split: pandas sample, returning Series
def train_test_split(n, test_fraction, seed):
    s = pd.Series(range(n))
    test = s.sample(frac=test_fraction, random_state=seed)
    return s.drop(test.index), test
# %% right train_test_split: selection sampling with random rounding
def train_test_split(n, test_fraction, seed):
    rng = random.Random(seed)
    need = rng.choice([math.floor, math.ceil])(n * test_fraction)
    train, test = [], []
    for i in range(n):
        (test if rng.randrange(n - i) < need - len(test) else train).append(i)
    return [train, test]
# %% right k_fold: ranges, with train wrapping round
def k_fold(n, k):
    e = [i * (n // k) + min(i, n % k) for i in range(k + 1)]
    return tuple(([j % n for j in range(b, n + a)], range(a, b)) for a, b in zip(e, e[1:]))
# %% right k_fold: recursion with ceiling division
def k_fold(n, k):
    def go(a, left):
        if not left:
            return []
        b = a - (a - n) // left
        return [[[*range(b, n), *range(a)], list(range(a, b))]] + go(b, left - 1)
    return go(0, k)
# %% right k_fold: a fold number for each index
def k_fold(n, k):
    fold = np.sort(np.arange(n) % k)
    return [(np.flatnonzero(fold != i)[::-1], np.flatnonzero(fold == i)) for i in range(k)]
# %% right cross_validate: predicts one row at a time
def cross_validate(fit, X, y, k):
    scores = []
    for tr, te in k_fold(len(y), k):
        f = fit(X[tr], y[tr])
        scores.append(np.mean([f(X[i:i + 1])[0] == y[i] for i in te]))
    return np.mean(scores)
# %% right cross_validate: shuffles the training rows and takes the folds backwards
def cross_validate(fit, X, y, k):
    total = 0
    for tr, te in reversed(k_fold(len(y), k)):
        tr = np.random.permutation(tr)
        total += accuracy(list(y[te]), list(fit(X[tr], y[tr])(X[te]))) / k
    return total
# %% right cross_validate: trains every model first, with its own folds
def cross_validate(fit, X, y, k):
    folds = np.array_split(np.arange(len(y)), k)
    models = [fit(np.delete(X, f, 0), np.delete(y, f)) for f in folds]
    return np.mean([np.mean(np.asarray(m(X[f])) == y[f]) for m, f in zip(models, folds)])
