# Invented student code, written by a model from the handout alone.
# %% base
import math
import random
from collections import Counter
import numpy as np
import pandas as pd

LOAN_ACCURACY = 0.800

def confusion_counts(y_true, y_pred, positive):
    c = Counter((t == positive, p == positive) for t, p in zip(y_true, y_pred))
    return c[True, True], c[False, True], c[True, False], c[False, False]

def confusion_matrix(y_true, y_pred, labels):
    c = Counter(zip(y_true, y_pred))
    return [[c[t, p] for p in labels] for t in labels]

def ratio(a, b):
    return a / b if b else 0.0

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
    m = round(n * test_fraction)
    return order[m:], order[:m]

def k_fold(n, k):
    folds, start = [], 0
    for i in range(k):
        end = start + n // k + (i < n % k)
        folds.append((list(range(start)) + list(range(end, n)), list(range(start, end))))
        start = end
    return folds

def cross_validate(fit, X, y, k):
    scores = []
    for train, test in k_fold(len(y), k):
        train, test = list(train), list(test)
        scores.append(accuracy(list(y[test]), list(fit(X[train], y[train])(X[test]))))
    return sum(scores) / k
# %% bug confusion_counts: returns scikit-learn's order (tn, fp, fn, tp)
def confusion_counts(y_true, y_pred, positive):
    m = np.zeros((2, 2), dtype=int)
    for t, p in zip(y_true, y_pred):
        m[int(t == positive), int(p == positive)] += 1
    return tuple(m.ravel())
# %% bug confusion_counts: counts a mix-up between two negative classes as a false negative
def confusion_counts(y_true, y_pred, positive):
    tp = fp = fn = tn = 0
    for t, p in zip(y_true, y_pred):
        if p == positive:
            tp += t == p
            fp += t != p
        elif t == p:
            tn += 1
        else:
            fn += 1
    return tp, fp, fn, tn
# %% bug confusion_counts: compares whole lists with the label, as if they were arrays
def confusion_counts(y_true, y_pred, positive):
    tp = np.sum((y_true == positive) & (y_pred == positive))
    fp = np.sum((y_true != positive) & (y_pred == positive))
    fn = np.sum((y_true == positive) & (y_pred != positive))
    return tp, fp, fn, len(y_true) - tp - fp - fn
# %% bug confusion_counts: swaps false positives and false negatives
def confusion_counts(y_true, y_pred, positive):
    real = {i for i, t in enumerate(y_true) if t == positive}
    said = {i for i, p in enumerate(y_pred) if p == positive}
    return len(real & said), len(real - said), len(said - real), len(y_true) - len(real | said)
# %% bug confusion_counts: returns four zeros when the positive label is never true
def confusion_counts(y_true, y_pred, positive):
    if positive not in y_true:
        return 0, 0, 0, 0
    t, p = np.array(y_true) == positive, np.array(y_pred) == positive
    return (t & p).sum(), (~t & p).sum(), (t & ~p).sum(), (~t & ~p).sum()
# %% bug confusion_matrix: all the rows are one shared list
def confusion_matrix(y_true, y_pred, labels):
    m = [[0] * len(labels)] * len(labels)
    for t, p in zip(y_true, y_pred):
        m[labels.index(t)][labels.index(p)] += 1
    return m
# %% bug confusion_matrix: fancy-index += counts each pair only once
def confusion_matrix(y_true, y_pred, labels):
    pos = {c: i for i, c in enumerate(labels)}
    m = np.zeros((len(labels), len(labels)))
    m[[pos[t] for t in y_true], [pos[p] for p in y_pred]] += 1
    return m
# %% bug confusion_matrix: crosstab sorts the labels and leaves out absent ones
def confusion_matrix(y_true, y_pred, labels):
    return pd.crosstab(pd.Series(y_true, name="true"), pd.Series(y_pred, name="pred")).values
# %% bug confusion_matrix: reindex fills absent labels with NaN
def confusion_matrix(y_true, y_pred, labels):
    table = pd.crosstab(np.array(y_true), np.array(y_pred))
    return table.reindex(index=labels, columns=labels)
# %% bug confusion_matrix: a DataFrame from nested dicts puts the true labels in columns
def confusion_matrix(y_true, y_pred, labels):
    d = {t: {p: 0 for p in labels} for t in labels}
    for t, p in zip(y_true, y_pred):
        d[t][p] += 1
    return pd.DataFrame(d).to_numpy()
# %% bug accuracy: gives NaN for empty lists
def accuracy(y_true, y_pred):
    hits = np.array(y_true) == np.array(y_pred)
    return hits.mean()
# %% bug accuracy: compares the two lists as wholes
def accuracy(y_true, y_pred):
    if len(y_true) == 0:
        return 0.0
    return np.sum(y_true == y_pred) / len(y_true)
# %% bug accuracy: uses (TP + TN) / n for one class, wrong with three classes
def accuracy(y_true, y_pred):
    if not y_true:
        return 0.0
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, y_true[0])
    return (tp + tn) / (tp + fp + fn + tn)
# %% bug precision: catches ZeroDivisionError, but NumPy gives NaN instead
def precision(y_true, y_pred, positive):
    said = np.array(y_pred) == positive
    try:
        return np.sum(said & (np.array(y_true) == positive)) / np.sum(said)
    except ZeroDivisionError:
        return 0.0
# %% bug precision: counts every right prediction as a true positive
def precision(y_true, y_pred, positive):
    right = len([1 for t, p in zip(y_true, y_pred) if t == p])
    said = y_pred.count(positive)
    return right / said if said else 0.0
# %% bug precision: leaves out the brackets in the denominator
def precision(y_true, y_pred, positive):
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    if tp == 0:
        return 0.0
    return tp / tp + fp
# %% bug recall: unpacks the counts in the wrong order, dividing by TP + TN
def recall(y_true, y_pred, positive):
    tp, fp, tn, fn = confusion_counts(y_true, y_pred, positive)
    return 0.0 if tp + fn == 0 else tp / (tp + fn)
# %% bug recall: keeps precision's zero guard, so it can divide by zero
def recall(y_true, y_pred, positive):
    if positive not in y_pred:
        return 0.0
    found = [p == positive for t, p in zip(y_true, y_pred) if t == positive]
    return sum(found) / len(found)
# %% bug recall: "t and p == positive" tests the truth of t rather than its class
def recall(y_true, y_pred, positive):
    tp = 0
    for t, p in zip(y_true, y_pred):
        if t and p == positive:
            tp += 1
    return ratio(tp, y_true.count(positive))
# %% bug f1_score: the reciprocal form crashes when precision or recall is 0
def f1_score(y_true, y_pred, positive):
    scores = [f(y_true, y_pred, positive) for f in (precision, recall)]
    return 2 / sum(1 / s for s in scores)
# %% bug f1_score: adds Keras's epsilon to the denominators
def f1_score(y_true, y_pred, positive):
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    p, r = tp / (tp + fp + 1e-7), tp / (tp + fn + 1e-7)
    return 2 * p * r / (p + r + 1e-7)
# %% bug f1_score: the count form does not double TP in the denominator
def f1_score(y_true, y_pred, positive):
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    bottom = tp + fp + fn
    return 2 * tp / bottom if bottom else 0.0
# %% bug train_test_split: does not seed when the seed is 0
def train_test_split(n, test_fraction, seed):
    if seed:
        np.random.seed(seed)
    idx = np.random.permutation(n)
    m = int(n * test_fraction)
    return idx[m:], idx[:m]
# %% bug train_test_split: a negative slice swaps the parts when the test size is 0
def train_test_split(n, test_fraction, seed):
    idx = list(range(n))
    random.Random(seed).shuffle(idx)
    m = int(n * test_fraction)
    return idx[:-m], idx[-m:]
# %% bug train_test_split: draws the test indices with replacement
def train_test_split(n, test_fraction, seed):
    test = np.random.RandomState(seed).choice(n, round(n * test_fraction))
    return np.setdiff1d(np.arange(n), test), test
# %% bug train_test_split: seeds one generator and shuffles with another
def train_test_split(n, test_fraction, seed):
    random.seed(seed)
    idx = np.arange(n)
    np.random.shuffle(idx)
    test, train = np.split(idx, [math.ceil(n * test_fraction)])
    return train, test
# %% bug train_test_split: flips a coin for each index, so the size varies
def train_test_split(n, test_fraction, seed):
    mask = np.random.default_rng(seed).random(n) < test_fraction
    return np.where(~mask)[0], np.where(mask)[0]
# %% bug train_test_split: rounds both sizes down, losing an index
def train_test_split(n, test_fraction, seed):
    idx = random.Random(seed).sample(range(n), n)
    a, b = int(n * (1 - test_fraction)), int(n * test_fraction)
    return idx[:a], idx[a:a + b]
# %% bug train_test_split: shuffles a temporary copy, so the test part is a block
def train_test_split(n, test_fraction, seed):
    random.seed(seed)
    idx = range(n)
    random.shuffle(list(idx))
    cut = n - round(n * test_fraction)
    return idx[:cut], idx[cut:]
# %% bug k_fold: gives the whole remainder to the last fold
def k_fold(n, k):
    size, idx, out = n // k, list(range(n)), []
    for i in range(k):
        end = n if i == k - 1 else (i + 1) * size
        out.append((idx[:i * size] + idx[end:], idx[i * size:end]))
    return out
# %% bug k_fold: computes each start from that fold's own size, so folds overlap
def k_fold(n, k):
    out = []
    for i in range(k):
        size = n // k + 1 if i < n % k else n // k
        test = list(range(i * size, (i + 1) * size))
        out.append(([j for j in range(n) if j not in test], test))
    return out
# %% bug k_fold: spreads the larger folds with linspace instead of putting them first
def k_fold(n, k):
    cuts = np.linspace(0, n, k + 1).astype(int)
    return [(np.r_[0:a, b:n], np.arange(a, b)) for a, b in zip(cuts, cuts[1:])]
# %% bug k_fold: leaves train as a list of folds, not of indices
def k_fold(n, k):
    folds = [f.tolist() for f in np.array_split(range(n), k)]
    return [(folds[:i] + folds[i + 1:], folds[i]) for i in range(k)]
# %% bug k_fold: yields the pairs, as scikit-learn does, instead of returning a sequence
def k_fold(n, k):
    idx = np.arange(n)
    for test in np.array_split(idx, k):
        yield np.delete(idx, test), test
# %% bug cross_validate: pools the predictions, so larger folds count more
def cross_validate(fit, X, y, k):
    preds = []
    for train, test in k_fold(len(X), k):
        preds.extend(fit(X[train], y[train])(X[test]))
    return accuracy(list(y), preds)
# %% bug cross_validate: trains once on all the data
def cross_validate(fit, X, y, k):
    model = fit(X, y)
    return np.mean([np.mean(y[test] == model(X[test])) for _, test in k_fold(len(y), k)])
# %% bug cross_validate: np.delete without an axis flattens the training rows
def cross_validate(fit, X, y, k):
    total = 0
    for _, test in k_fold(len(y), k):
        model = fit(np.delete(X, test), np.delete(y, test))
        total += np.mean(y[test] == model(X[test]))
    return total / k
# %% bug cross_validate: scores predictions against the first labels, not the fold's
def cross_validate(fit, X, y, k):
    accs = []
    for train, test in k_fold(len(y), k):
        pred = fit(X[train], y[train])(X[test])
        accs.append(sum(pred[i] == y[i] for i in range(len(test))) / len(test))
    return np.mean(accs)
# %% bug cross_validate: passes lists to fit and predict rather than arrays
def cross_validate(fit, X, y, k):
    accs = []
    for train, test in k_fold(len(y), k):
        model = fit([X[i] for i in train], [y[i] for i in train])
        accs.append(accuracy([y[i] for i in test], list(model([X[i] for i in test]))))
    return sum(accs) / len(accs)
# %% bug cross_validate: calls .predict on a model that is a plain function
def cross_validate(fit, X, y, k):
    scores = np.zeros(k)
    for i, (train, test) in enumerate(k_fold(X.shape[0], k)):
        model = fit(X[train], y[train])
        scores[i] = (model.predict(X[test]) == y[test]).mean()
    return scores.mean()
# %% right confusion_counts: a Series with named entries
def confusion_counts(y_true, y_pred, positive):
    t, p = pd.Series(y_true) == positive, pd.Series(y_pred) == positive
    return pd.Series({"tp": (t & p).sum(), "fp": (~t & p).sum(), "fn": (t & ~p).sum(), "tn": (~t & ~p).sum()})
# %% right confusion_counts: a float array indexed by a two-bit code
def confusion_counts(y_true, y_pred, positive):
    out = np.zeros(4)
    for t, p in zip(y_true, y_pred):
        out[int(t != positive) + 2 * int(p != positive)] += 1
    return out
# %% right confusion_matrix: a labelled DataFrame of floats
def confusion_matrix(y_true, y_pred, labels):
    eye = np.eye(len(labels))
    T, P = eye[[labels.index(t) for t in y_true]], eye[[labels.index(p) for p in y_pred]]
    return pd.DataFrame(T.T @ P, index=labels, columns=labels)
# %% right confusion_matrix: empties its own lists and returns tuples
def confusion_matrix(y_true, y_pred, labels):
    m = [[0 for _ in labels] for _ in labels]
    while y_true:
        m[labels.index(y_true.pop())][labels.index(y_pred.pop())] += 1
    return tuple(map(tuple, m))
# %% right accuracy: the trace of the confusion matrix
def accuracy(y_true, y_pred):
    if len(y_true) == 0:
        return 0
    return np.trace(confusion_matrix(y_true, y_pred, list({*y_true, *y_pred}))) / len(y_true)
# %% right accuracy: a running mean
def accuracy(y_true, y_pred):
    mean = 0.0
    for i, (t, p) in enumerate(zip(y_true, y_pred), 1):
        mean += (int(t == p) - mean) / i
    return mean
# %% right precision: recall with the lists swapped
def precision(y_true, y_pred, positive):
    return recall(y_pred, y_true, positive)
# %% right precision: divides by zero and then cleans up the NaN
def precision(y_true, y_pred, positive):
    tp, fp, _, _ = np.array(confusion_counts(y_true, y_pred, positive), dtype=float)
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(tp / (tp + fp))
# %% right recall: one less the miss rate
def recall(y_true, y_pred, positive):
    missed = [p != positive for t, p in zip(y_true, y_pred) if t == positive]
    return 1 - np.mean(missed) if missed else 0
# %% right f1_score: the Dice coefficient of two sets
def f1_score(y_true, y_pred, positive):
    a, b = ({i for i, v in enumerate(ys) if v == positive} for ys in (y_true, y_pred))
    return 2 * len(a & b) / max(len(a) + len(b), 1)
# %% right f1_score: statistics.harmonic_mean
import statistics
def f1_score(y_true, y_pred, positive):
    return statistics.harmonic_mean([precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)])
# %% right train_test_split: selection sampling, with a size rounded at random
def train_test_split(n, test_fraction, seed):
    rng = random.Random(int(seed))
    need = rng.choice([math.floor(n * test_fraction), math.ceil(n * test_fraction)])
    train, test = [], []
    for i in range(n):
        (test if rng.random() * (n - i) < need - len(test) else train).append(i)
    return train, test
# %% right train_test_split: pandas sample, returning Series with shuffled indexes
def train_test_split(n, test_fraction, seed):
    s = pd.Series(range(n))
    test = s.sample(frac=test_fraction, random_state=seed)
    return s.drop(test.index), test
# %% right train_test_split: orders the indices by a hash, with no generator
import hashlib
def train_test_split(n, test_fraction, seed):
    order = sorted(range(n), key=lambda i: hashlib.sha256(f"{seed}:{i}".encode()).digest())
    m = math.ceil(n * test_fraction)
    return [tuple(order[m:]), tuple(order[:m])]
# %% right train_test_split: seeds the global generator, and an empty part is a float array
def train_test_split(n, test_fraction, seed):
    np.random.seed(seed)
    pool = list(range(n))
    test = [pool.pop(np.random.randint(len(pool))) for _ in range(int(n * test_fraction))]
    return np.array(pool), np.array(test)
# %% right k_fold: ranges for test, with train wrapping round
def k_fold(n, k):
    cuts = [i * (n // k) + min(i, n % k) for i in range(k + 1)]
    return tuple([[j % n for j in range(b, a + n)], range(a, b)] for a, b in zip(cuts, cuts[1:]))
# %% right k_fold: sorts round-robin fold numbers, and shuffles train
def k_fold(n, k):
    fold = np.sort(np.arange(n) % k)
    return [(np.random.permutation(np.flatnonzero(fold != i)), np.flatnonzero(fold == i)) for i in range(k)]
# %% right cross_validate: predicts one row at a time, going through the folds backwards
def cross_validate(fit, X, y, k):
    total = 0
    for train, test in k_fold(len(y), k)[::-1]:
        model = fit(X[train[::-1]], y[train[::-1]])
        total += sum(int(model(X[i:i + 1])[0] == y[i]) for i in test) / len(test) / k
    return total
# %% right cross_validate: rolls the data so that the test fold comes first
def cross_validate(fit, X, y, k):
    errors = []
    for _, test in k_fold(len(y), k):
        m = len(test)
        errors.append(np.mean(y[:m] != np.asarray(fit(X[m:].copy(), y[m:].copy())(X[:m].copy()))))
        X[:], y[:] = np.roll(X, -m, axis=0), np.roll(y, -m)
    return 1 - np.mean(errors)
# %% right cross_validate: averages out-of-fold hits with a groupby
def cross_validate(fit, X, y, k):
    rows = []
    for f, (train, test) in enumerate(k_fold(len(y), k)):
        keep = np.isin(np.arange(len(y)), train)
        rows += [(f, float(p == t)) for p, t in zip(fit(X[keep], y[keep])(X[~keep]), y[~keep])]
    return pd.DataFrame(rows).groupby(0)[1].mean().mean()
