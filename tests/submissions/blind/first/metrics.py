# Invented student code, written by a model from the handout alone.
# %% base
import math
import random
from collections import Counter
import numpy as np
import pandas as pd

LOAN_ACCURACY = 0.800

def ratio(a, b):
    return a / b if b else 0.0

def confusion_counts(y_true, y_pred, positive):
    c = Counter((t == positive, p == positive) for t, p in zip(y_true, y_pred))
    return c[True, True], c[False, True], c[True, False], c[False, False]

def confusion_matrix(y_true, y_pred, labels):
    c = Counter(zip(y_true, y_pred))
    return [[c[t, p] for p in labels] for t in labels]

def accuracy(y_true, y_pred):
    return ratio(sum(1 for t, p in zip(y_true, y_pred) if t == p), len(y_true))

def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return ratio(tp, tp + fp)

def recall(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return ratio(tp, tp + fn)

def f1_score(y_true, y_pred, positive):
    p, r = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
    return ratio(2 * p * r, p + r)

def train_test_split(n, test_fraction, seed):
    order = np.random.default_rng(seed).permutation(n).tolist()
    size = round(n * test_fraction)
    return order[size:], order[:size]

def k_fold(n, k):
    pairs, start = [], 0
    for i in range(k):
        stop = start + n // k + (1 if i < n % k else 0)
        pairs.append((list(range(start)) + list(range(stop, n)), list(range(start, stop))))
        start = stop
    return pairs

def cross_validate(fit, X, y, k):
    scores = []
    for train, test in k_fold(len(y), k):
        train, test = list(train), list(test)
        predict = fit(X[train], y[train])
        scores.append(accuracy(list(y[test]), list(predict(X[test]))))
    return sum(scores) / k
# %% bug confusion_counts: swaps false positives and false negatives
def confusion_counts(y_true, y_pred, positive):
    tp = fp = fn = tn = 0
    for t, p in zip(y_true, y_pred):
        if t == positive and p == positive:
            tp += 1
        elif t == positive:
            fp += 1
        elif p == positive:
            fn += 1
        else:
            tn += 1
    return tp, fp, fn, tn
# %% bug confusion_counts: counts a mix-up of two negative classes as a false negative
def confusion_counts(y_true, y_pred, positive):
    counts = [0, 0, 0, 0]
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            counts[0 if y_pred[i] == positive else 3] += 1
        else:
            counts[1 if y_pred[i] == positive else 2] += 1
    return tuple(counts)
# %% bug confusion_counts: counts a true negative only when the labels match
def confusion_counts(y_true, y_pred, positive):
    t, p = pd.Series(y_true), pd.Series(y_pred)
    return (((t == p) & (p == positive)).sum(), ((t != p) & (p == positive)).sum(),
            ((t != p) & (t == positive)).sum(), ((t == p) & (t != positive)).sum())
# %% bug confusion_counts: assumes labels 0 and 1, with 1 positive
def confusion_counts(y_true, y_pred, positive):
    pairs = list(zip(y_true, y_pred))
    return pairs.count((1, 1)), pairs.count((0, 1)), pairs.count((1, 0)), pairs.count((0, 0))
# %% bug confusion_counts: compares whole lists with the label, as if they were arrays
def confusion_counts(y_true, y_pred, positive):
    return (np.sum((y_true == positive) & (y_pred == positive)), np.sum((y_true != positive) & (y_pred == positive)),
            np.sum((y_true == positive) & (y_pred != positive)), np.sum((y_true != positive) & (y_pred != positive)))
# %% bug confusion_counts: returns the order tn, fp, fn, tp
def confusion_counts(y_true, y_pred, positive):
    m = np.zeros((2, 2), int)
    for t, p in zip(y_true, y_pred):
        m[int(t == positive), int(p == positive)] += 1
    return tuple(m.ravel())
# %% bug confusion_matrix: has predicted labels in the rows
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels), len(labels)), dtype=int)
    for t, p in zip(y_true, y_pred):
        m[labels.index(p)][labels.index(t)] += 1
    return m
# %% bug confusion_matrix: all rows are the same list
def confusion_matrix(y_true, y_pred, labels):
    m = [[0] * len(labels)] * len(labels)
    for i in range(len(y_true)):
        m[labels.index(y_true[i])][labels.index(y_pred[i])] += 1
    return m
# %% bug confusion_matrix: sorts the labels
def confusion_matrix(y_true, y_pred, labels):
    pairs = list(zip(y_true, y_pred))
    order = sorted(labels)
    return [[pairs.count((a, b)) for b in order] for a in order]
# %% bug confusion_matrix: crosstab with loc crashes on a label that does not occur
def confusion_matrix(y_true, y_pred, labels):
    table = pd.crosstab(pd.Series(y_true), pd.Series(y_pred))
    return [[table.loc[a, b] for b in labels] for a in labels]
# %% bug confusion_matrix: a fancy-indexed += counts each pair only once
def confusion_matrix(y_true, y_pred, labels):
    at = {l: i for i, l in enumerate(labels)}
    m = np.zeros((len(at), len(at)))
    m[[at[t] for t in y_true], [at[p] for p in y_pred]] += 1
    return m
# %% right accuracy: a loop with no guard, as the lists are never empty
def accuracy(y_true, y_pred):
    correct = 0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            correct += 1
    return correct / len(y_true)
# %% right accuracy: the mean of an array of matches
def accuracy(y_true, y_pred):
    return (np.array(y_true) == np.array(y_pred)).mean()
# %% bug accuracy: compares the lists as wholes
def accuracy(y_true, y_pred):
    if len(y_true) == 0:
        return 0.0
    return np.mean(y_true == y_pred)
# %% bug accuracy: returns a percentage
def accuracy(y_true, y_pred):
    hits = [a == b for a, b in zip(y_true, y_pred)]
    return 100 * sum(hits) / len(hits) if hits else 0.0
# %% bug precision: crashes when nothing is predicted positive
def precision(y_true, y_pred, positive):
    flagged = [t for t, p in zip(y_true, y_pred) if p == positive]
    return flagged.count(positive) / len(flagged)
# %% bug precision: adds a small number to the denominator
def precision(y_true, y_pred, positive):
    c = confusion_counts(y_true, y_pred, positive)
    return c[0] / (c[0] + c[1] + 1e-5)
# %% bug precision: unpacks the counts in the wrong order, and computes recall
def precision(y_true, y_pred, positive):
    tp, fn, fp, tn = confusion_counts(y_true, y_pred, positive)
    if tp + fp == 0:
        return 0.0
    return tp / (tp + fp)
# %% bug recall: guards the wrong denominator
def recall(y_true, y_pred, positive):
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    if tp + fp == 0:
        return 0.0
    return tp / (tp + fn)
# %% bug recall: catches ZeroDivisionError, but NumPy gives nan
def recall(y_true, y_pred, positive):
    t, p = np.array(y_true) == positive, np.array(y_pred) == positive
    try:
        return (t & p).sum() / t.sum()
    except ZeroDivisionError:
        return 0.0
# %% bug recall: counts every right prediction as a true positive
def recall(y_true, y_pred, positive):
    found = sum(t == p for t, p in zip(y_true, y_pred))
    return ratio(found, y_true.count(positive))
# %% bug f1_score: crashes when precision and recall are both 0
def f1_score(y_true, y_pred, positive):
    P = precision(y_true, y_pred, positive)
    R = recall(y_true, y_pred, positive)
    return 2 * (P * R) / (P + R)
# %% bug f1_score: leaves out the factor 2
def f1_score(y_true, y_pred, positive):
    P, R = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
    if P == 0 or R == 0:
        return 0.0
    return 1 / (1 / P + 1 / R)
# %% bug f1_score: has no brackets round the denominator
def f1_score(y_true, y_pred, positive):
    p = precision(y_true, y_pred, positive)
    r = recall(y_true, y_pred, positive)
    return 2 * p * r / p + r if p > 0 else 0.0
# %% bug train_test_split: ignores the seed
def train_test_split(n, test_fraction, seed):
    idx = list(range(n))
    random.shuffle(idx)
    cut = int(n * test_fraction)
    return idx[cut:], idx[:cut]
# %% bug train_test_split: seeds random but shuffles with NumPy
def train_test_split(n, test_fraction, seed):
    random.seed(seed)
    idx = np.random.permutation(n)
    m = round(n * test_fraction)
    return idx[m:], idx[:m]
# %% bug train_test_split: does not seed when the seed is 0
def train_test_split(n, test_fraction, seed):
    if seed:
        np.random.seed(seed)
    test = np.random.choice(n, round(n * test_fraction), replace=False)
    return np.setdiff1d(np.arange(n), test), test
# %% bug train_test_split: draws test indices with replacement
def train_test_split(n, test_fraction, seed):
    test = np.random.RandomState(seed).choice(n, int(n * test_fraction))
    return [i for i in range(n) if i not in test], list(test)
# %% bug train_test_split: slicing at -0 puts everything in the test part
def train_test_split(n, test_fraction, seed):
    idx = np.arange(n)
    np.random.default_rng(seed).shuffle(idx)
    m = int(n * test_fraction)
    return idx[:-m], idx[-m:]
# %% bug train_test_split: gives the test fraction to the training part
def train_test_split(n, test_fraction, seed):
    idx = random.Random(seed).sample(range(n), n)
    split = int(test_fraction * n)
    return idx[:split], idx[split:]
# %% bug train_test_split: tosses a coin for each index, so the size varies
def train_test_split(n, test_fraction, seed):
    mask = np.random.default_rng(seed).random(n) < test_fraction
    return np.where(~mask)[0], np.where(mask)[0]
# %% bug k_fold: never tests the remainder
def k_fold(n, k):
    size, idx = n // k, list(range(n))
    return [(idx[:i * size] + idx[(i + 1) * size:], idx[i * size:(i + 1) * size]) for i in range(k)]
# %% bug k_fold: puts the whole remainder in the last fold
def k_fold(n, k):
    out = []
    for i in range(k):
        test = range(i * (n // k), n if i == k - 1 else (i + 1) * (n // k))
        out.append(([j for j in range(n) if j not in test], list(test)))
    return out
# %% bug k_fold: spreads the larger folds about in place of putting them first
def k_fold(n, k):
    b = np.linspace(0, n, k + 1).astype(int)
    return [(np.r_[0:lo, hi:n], np.arange(lo, hi)) for lo, hi in zip(b, b[1:])]
# %% bug k_fold: starts each fold at i times its own size
def k_fold(n, k):
    folds = []
    for i in range(k):
        size = n // k + 1 if i < n % k else n // k
        test = list(range(i * size, i * size + size))
        folds.append((list(set(range(n)) - set(test)), test))
    return folds
# %% bug k_fold: returns (test, train) pairs
def k_fold(n, k):
    idx = np.arange(n)
    return [(fold, np.delete(idx, fold)) for fold in np.array_split(idx, k)]
# %% bug cross_validate: pools the predictions, so larger folds count more
def cross_validate(fit, X, y, k):
    right = 0
    for tr, te in k_fold(len(X), k):
        right += np.sum(np.array(fit(X[tr], y[tr])(X[te])) == y[te])
    return right / len(y)
# %% bug cross_validate: trains once on all the data
def cross_validate(fit, X, y, k):
    model = fit(X, y)
    return np.mean([accuracy(list(y[te]), list(model(X[te]))) for _, te in k_fold(len(y), k)])
# %% bug cross_validate: keeps only the last fold's accuracy
def cross_validate(fit, X, y, k):
    for tr, te in k_fold(X.shape[0], k):
        scores = []
        model = fit(X[tr], y[tr])
        scores.append(accuracy(list(y[te]), list(model(X[te]))))
    return np.mean(scores)
# %% bug cross_validate: compares predictions with the first labels, not the fold's
def cross_validate(fit, X, y, k):
    total = 0
    for tr, te in k_fold(len(y), k):
        pred = fit(X[tr], y[tr])(X[te])
        total += sum(pred[i] == y[i] for i in range(len(te))) / len(te)
    return total / k
# %% right confusion_counts: sets of positions, in an array
def confusion_counts(y_true, y_pred, positive):
    T = {i for i, v in enumerate(y_true) if v == positive}
    P = {i for i, v in enumerate(y_pred) if v == positive}
    return np.array([len(T & P), len(P - T), len(T - P), len(y_true) - len(T | P)])
# %% right confusion_counts: a Series with named entries
def confusion_counts(y_true, y_pred, positive):
    codes = [(t != positive) + 2 * (p != positive) for t, p in zip(y_true, y_pred)]
    return pd.Series([codes.count(i) for i in range(4)], index=["tp", "fp", "fn", "tn"])
# %% right confusion_matrix: a product of one-hot float matrices
def confusion_matrix(y_true, y_pred, labels):
    def hot(ys):
        return np.array([[float(v == l) for l in labels] for v in ys])
    return hot(y_true).T @ hot(y_pred)
# %% right confusion_matrix: a labelled DataFrame, emptying copies of the lists
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels),) * 2, int)
    a, b = y_true[:], y_pred[:]
    while a:
        m[labels.index(a.pop()), labels.index(b.pop())] += 1
    return pd.DataFrame(m, index=labels, columns=labels)
# %% right accuracy: one less the error rate
def accuracy(y_true, y_pred):
    if len(y_true) == 0:
        return 0
    return 1 - np.mean([a != b for a, b in zip(y_true, y_pred)])
# %% right accuracy: the trace of the confusion matrix
def accuracy(y_true, y_pred):
    if len(y_true) == 0:
        return 0.0
    return np.trace(confusion_matrix(y_true, y_pred, list({*y_true, *y_pred}))) / len(y_true)
# %% right precision: recall with the lists swapped
def precision(y_true, y_pred, positive):
    return recall(y_pred, y_true, positive)
# %% right recall: a denominator of at least 1
def recall(y_true, y_pred, positive):
    return list(zip(y_true, y_pred)).count((positive, positive)) / max(1, y_true.count(positive))
# %% right f1_score: the Dice formula, popping its arguments empty
def f1_score(y_true, y_pred, positive):
    both = total = 0
    while y_true:
        hits = [y_true.pop(), y_pred.pop()].count(positive)
        total += hits
        both += hits == 2
    return 2 * both / total if total else 0.0
# %% right f1_score: statistics.harmonic_mean
def f1_score(y_true, y_pred, positive):
    import statistics
    return statistics.harmonic_mean([precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)])
# %% right train_test_split: the global generator, rounding up, and sorted tuples
def train_test_split(n, test_fraction, seed):
    random.seed(int(seed))
    test = set(random.sample(range(n), math.ceil(n * test_fraction - 1e-12)))
    return tuple(sorted(set(range(n)) - test)), tuple(sorted(test))
# %% right train_test_split: sorts by a hash of the seed and the index
def train_test_split(n, test_fraction, seed):
    import hashlib
    order = sorted(range(n), key=lambda i: hashlib.sha256(f"{seed}:{i}".encode()).digest())
    m = math.floor(n * test_fraction + 1e-12)
    return order[m:], order[:m]
# %% right train_test_split: pandas sample, returning Series
def train_test_split(n, test_fraction, seed):
    s = pd.Series(range(n))
    test = s.sample(frac=test_fraction, random_state=seed)
    return s.drop(test.index), test
# %% right train_test_split: selection sampling, rounding at random
def train_test_split(n, test_fraction, seed):
    rng = random.Random(int(seed))
    need = math.floor(round(n * test_fraction, 9) + rng.random())
    train, test = [], []
    for i in range(n):
        (test if rng.randrange(n - i) < need - len(test) else train).append(i)
    return [train, test]
# %% right k_fold: ranges, with training indices that wrap round
def k_fold(n, k):
    b = [i * (n // k) + min(i, n % k) for i in range(k + 1)]
    return tuple(([j % n for j in range(hi, n + lo)], range(lo, hi)) for lo, hi in zip(b, b[1:]))
# %% right k_fold: array_split, with shuffled training indices
def k_fold(n, k):
    return [[np.random.permutation(np.setdiff1d(np.arange(n), f)), f] for f in np.array_split(np.arange(n), k)]
# %% right k_fold: recursion with ceiling division
def k_fold(n, k):
    def cut(start, left):
        if left == 0:
            return []
        stop = start - (start - n) // left
        return [([*range(start), *range(stop, n)], [*range(start, stop)])] + cut(stop, left - 1)
    return cut(0, k)
# %% right cross_validate: predicts one row at a time
def cross_validate(fit, X, y, k):
    total = 0.0
    for tr, te in k_fold(len(y), k):
        model = fit(X[tr], y[tr])
        total += sum(model(X[i:i + 1])[0] == y[i] for i in te) / len(te) / k
    return total
# %% right cross_validate: takes the folds backwards and shuffles the training rows
def cross_validate(fit, X, y, k):
    scores = []
    for tr, te in list(k_fold(len(y), k))[::-1]:
        tr = np.random.default_rng().permutation(tr)
        scores.append(np.mean(np.asarray(fit(X[tr], y[tr])(X[te])) == y[te]))
    return np.mean(scores)
# %% right cross_validate: trains every model first, with np.delete
def cross_validate(fit, X, y, k):
    folds = np.array_split(np.arange(len(y)), k)
    models = [fit(np.delete(X, f, axis=0), np.delete(y, f)) for f in folds]
    return math.fsum(accuracy(y[f].tolist(), list(m(X[f]))) for m, f in zip(models, folds)) / k
