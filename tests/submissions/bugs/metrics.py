# Invented student code. tests/samples.py describes the format.
# %% base
import math
import random

import numpy as np


def count(y_true, y_pred, positive):
    pairs = [(t == positive, p == positive) for t, p in zip(y_true, y_pred)]
    return [pairs.count(kind) for kind in [(1, 1), (0, 1), (1, 0), (0, 0)]]


def divide(a, b):
    return a / b if b else 0.0


def folds(n, k):
    return [(np.setdiff1d(range(n), test), test) for test in np.array_split(range(n), k)]


# %% bug confusion_counts: swapped_fp_and_fn
def confusion_counts(y_true, y_pred, positive):
    return count(y_pred, y_true, positive)
# %% bug confusion_counts: mix_ups_as_false_negatives
def confusion_counts(y_true, y_pred, positive):
    tp = fp = fn = tn = 0
    for t, p in zip(y_true, y_pred):
        if t == p:
            tp, tn = tp + (p == positive), tn + (p != positive)
        elif p == positive:
            fp += 1
        else:
            fn += 1
    return tp, fp, fn, tn
# %% bug confusion_counts: positive_unused
def confusion_counts(y_true, y_pred, positive):
    pairs = list(zip(y_true, y_pred))
    return pairs.count((1, 1)), pairs.count((0, 1)), pairs.count((1, 0)), pairs.count((0, 0))
# %% bug confusion_counts: compared_a_list_with_the_label
def confusion_counts(y_true, y_pred, positive):
    t, p = y_true, y_pred
    return (np.sum((t == positive) & (p == positive)), np.sum((t != positive) & (p == positive)),
            np.sum((t == positive) & (p != positive)), np.sum((t != positive) & (p != positive)))
# %% bug confusion_counts: -
def confusion_counts(y_true, y_pred, positive):
    return count([str(positive) in str(t) for t in y_true], [str(positive) in str(p) for p in y_pred], True)
# %% bug confusion_matrix: transposed
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels), len(labels)))
    for t, p in zip(y_true, y_pred):
        m[labels.index(p), labels.index(t)] += 1
    return m
# %% bug confusion_matrix: rows_are_one_list
def confusion_matrix(y_true, y_pred, labels):
    m = [[0] * len(labels)] * len(labels)
    for t, p in zip(y_true, y_pred):
        m[labels.index(t)][labels.index(p)] += 1
    return m
# %% bug confusion_matrix: labels_from_the_data
def confusion_matrix(y_true, y_pred, labels):
    labels = np.unique(y_true + y_pred)
    return [[list(zip(y_true, y_pred)).count((a, b)) for b in labels] for a in labels]
# %% bug confusion_matrix: labels_sorted
def confusion_matrix(y_true, y_pred, labels):
    labels.sort()
    return [[list(zip(y_true, y_pred)).count((a, b)) for b in labels] for a in labels]
# %% bug confusion_matrix: repeated_items_dropped
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels), len(labels)), int)
    m[[labels.index(t) for t in y_true], [labels.index(p) for p in y_pred]] += 1
    return m
# %% bug confusion_matrix: -
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels), len(labels)), int)
    for t, p in zip(y_true, y_pred):
        m[t][p] += 1
    return m
# %% bug confusion_matrix: -
def confusion_matrix(y_true, y_pred, labels):
    m = np.zeros((len(labels), len(labels)), np.uint8)
    np.add.at(m, ([labels.index(t) for t in y_true], [labels.index(p) for p in y_pred]), 1)
    return m
# %% bug accuracy: percent_for_fraction
def accuracy(y_true, y_pred):
    return 100 * divide(sum(t == p for t, p in zip(y_true, y_pred)), len(y_true))
# %% bug accuracy: truncated
def accuracy(y_true, y_pred):
    return np.mean(y_true == y_pred)
# %% bug accuracy: complement
def accuracy(y_true, y_pred):
    return sum(t != p for t, p in zip(y_true, y_pred)) / len(y_true)
# %% bug accuracy: one_against_the_rest
def accuracy(y_true, y_pred):
    tp, fp, fn, tn = count(y_true, y_pred, 1)
    return divide(tp + tn, tp + fp + fn + tn)
# %% bug precision: computed_recall
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return divide(tp, tp + fn)
# %% bug precision: computed_recall
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return tp / (tp + fn)
# %% bug precision: divided_by_zero
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return tp / (tp + fp)
# %% bug precision: -
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return tp / (tp + fp) if tp + fp else 1.0
# %% bug precision: zero_without_false_positives
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return 0.0 if tp == 0 or fp == 0 else tp / (tp + fp)
# %% bug precision: positive_ignored
def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, 1)
    return divide(tp, tp + fp)
# %% bug recall: scored_the_negative_class
def recall(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return divide(tn, tn + fp)
# %% bug recall: nan_for_zero
def recall(y_true, y_pred, positive):
    return np.mean(np.array(y_pred)[np.array(y_true) == positive] == positive)
# %% bug recall: slightly_off
def recall(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return tp / (tp + fn + 1e-5)
# %% bug recall: mix_ups_as_false_negatives
def recall(y_true, y_pred, positive):
    tp = sum(t == p == positive for t, p in zip(y_true, y_pred))
    fn = sum(t != p and p != positive for t, p in zip(y_true, y_pred))
    return divide(tp, tp + fn)
# %% bug f1_score: arithmetic_mean
def f1_score(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    return 0.5 * divide(tp, tp + fp) + 0.5 * divide(tp, tp + fn)
# %% bug f1_score: constant_factor
def f1_score(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    p, r = divide(tp, tp + fp), divide(tp, tp + fn)
    return divide(p * r, p + r)
# %% bug f1_score: divided_by_zero
def f1_score(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    p, r = divide(tp, tp + fp), divide(tp, tp + fn)
    return 2 * p * r / (p + r)
# %% bug f1_score: padded_the_denominator
def f1_score(y_true, y_pred, positive):
    tp, fp, fn, tn = count(y_true, y_pred, positive)
    p, r = divide(tp, tp + fp), divide(tp, tp + fn)
    return 2 * p * r / (p + r + 1e-8)
# %% bug train_test_split: never_shuffled
def train_test_split(n, test_fraction, seed):
    cut = n - int(n * test_fraction)
    return range(cut), range(cut, n)
# %% bug train_test_split: never_shuffled
def train_test_split(n, test_fraction, seed):
    indices, size = np.arange(n), int(n * test_fraction)
    np.random.default_rng(seed).permutation(indices)
    return indices[size:], indices[:size]
# %% bug train_test_split: not_reproducible
def train_test_split(n, test_fraction, seed):
    np.random.seed(seed)
    test = random.sample(range(n), int(n * test_fraction))
    return [i for i in range(n) if i not in test], test
# %% bug train_test_split: ignored_seed_zero
def train_test_split(n, test_fraction, seed):
    if seed:
        random.seed(seed)
    test = random.sample(range(n), int(n * test_fraction))
    return [i for i in range(n) if i not in test], test
# %% bug train_test_split: ignored_the_seed
def train_test_split(n, test_fraction, seed):
    test = random.Random(42).sample(range(n), int(n * test_fraction))
    return [i for i in range(n) if i not in test], test
# %% bug train_test_split: sliced_from_minus_zero
def train_test_split(n, test_fraction, seed):
    indices, size = np.random.default_rng(seed).permutation(n), round(n * test_fraction)
    return indices[:-size], indices[-size:]
# %% bug train_test_split: swapped_train_and_test
def train_test_split(n, test_fraction, seed):
    indices, size = np.random.default_rng(seed).permutation(n), int(n * test_fraction)
    return indices[:size], indices[size:]
# %% bug train_test_split: drew_with_replacement
def train_test_split(n, test_fraction, seed):
    test = np.random.default_rng(seed).choice(n, int(n * test_fraction))
    return np.setdiff1d(range(n), test), test
# %% bug train_test_split: wrong_test_size
def train_test_split(n, test_fraction, seed):
    held = np.random.default_rng(seed).random(n) < test_fraction
    return np.flatnonzero(~held), np.flatnonzero(held)
# %% bug train_test_split: lost_an_index
def train_test_split(n, test_fraction, seed):
    indices = np.random.default_rng(seed).permutation(n)
    return indices[:int(n * (1 - test_fraction))], indices[n - int(n * test_fraction):]
# %% bug train_test_split: wrong_test_size
def train_test_split(n, test_fraction, seed):
    indices, size = np.random.default_rng(seed).permutation(n), int(n * test_fraction) + 1
    return indices[size:], indices[:size]
# %% bug train_test_split: took_a_block
def train_test_split(n, test_fraction, seed):
    indices, size = np.roll(range(n), random.Random(seed).randrange(n)), int(n * test_fraction)
    return indices[size:], indices[:size]
# %% bug train_test_split: -
def train_test_split(n, test_fraction, seed):
    test = random.Random(seed).sample(range(1, n), int(n * test_fraction))
    return [i for i in range(n) if i not in test], test
# %% bug k_fold: dropped_the_remainder
def k_fold(n, k):
    tests = [range(i * (n // k), (i + 1) * (n // k)) for i in range(k)]
    return [([j for j in range(n) if j not in test], test) for test in tests]
# %% bug k_fold: remainder_in_the_last_fold
def k_fold(n, k):
    tests = np.split(np.arange(n), [i * (n // k) for i in range(1, k)])
    return [(np.delete(range(n), test), test) for test in tests]
# %% bug k_fold: boundaries_rounded_down
def k_fold(n, k):
    tests = np.split(np.arange(n), np.linspace(0, n, k + 1, dtype=int)[1:-1])
    return [(np.delete(range(n), test), test) for test in tests]
# %% bug k_fold: dealt_in_turn
def k_fold(n, k):
    return [([j for j in range(n) if j % k != i], list(range(n))[i::k]) for i in range(k)]
# %% bug k_fold: swapped_train_and_test_folds
def k_fold(n, k):
    return [(test, train) for train, test in folds(n, k)]
# %% bug k_fold: shuffled_the_folds
def k_fold(n, k):
    return [(np.delete(range(n), test), test) for test in np.array_split(np.random.permutation(n), k)]
# %% bug cross_validate: pooled_the_folds
def cross_validate(fit, X, y, k):
    return sum(np.sum(fit(X[a], y[a])(X[b]) == y[b]) for a, b in folds(len(y), k)) / len(y)
# %% bug cross_validate: trained_on_everything
def cross_validate(fit, X, y, k):
    predict = fit(X, y)
    return np.mean([np.mean(predict(X[b]) == y[b]) for a, b in folds(len(y), k)])
# %% bug cross_validate: scored_the_training_rows
def cross_validate(fit, X, y, k):
    return np.mean([np.mean(fit(X[a], y[a])(X[a]) == y[a]) for a, b in folds(len(y), k)])
# %% bug cross_validate: only_the_last_fold
def cross_validate(fit, X, y, k):
    for a, b in folds(len(y), k):
        scores = []
        scores.append(np.mean(fit(X[a], y[a])(X[b]) == y[b]))
    return np.mean(scores)
# %% bug cross_validate: expected_a_model
def cross_validate(fit, X, y, k):
    return np.mean([np.mean(fit(X[a], y[a]).predict(X[b]) == y[b]) for a, b in folds(len(y), k)])
# %% bug cross_validate: -
def cross_validate(fit, X, y, k):
    scores = [np.mean(fit(X[a], y[a])(X[b]) == y[b]) for a, b in folds(len(y), k)]
    return np.mean([s for s in scores if s] or [0])
# %% bug cross_validate: -
def cross_validate(fit, X, y, k):
    return np.mean([np.mean(fit(X[a], y[:len(a)])(X[b]) == y[b]) for a, b in folds(len(y), k)])
# %% bug cross_validate: -
def cross_validate(fit, X, y, k):
    return np.mean([np.mean(fit(np.delete(X, b), y[a])(X[b]) == y[b]) for a, b in folds(len(y), k)])
# %% bug LOAN_ACCURACY: percent_for_fraction
LOAN_ACCURACY = 80
# %% bug LOAN_ACCURACY: gave_the_recall
LOAN_ACCURACY = 0.667
# %% bug confusion_counts: -
def confusion_counts(y_true, y_pred, positive):
    return count(y_true, y_pred, positive) if positive in y_pred else (0, 0, 0, 0)
# %% bug confusion_matrix: nan_for_zero
def confusion_matrix(y_true, y_pred, labels):
    pairs = list(zip(y_true, y_pred))
    return [[pairs.count((t, p)) or np.nan for p in labels] for t in labels]
# %% bug precision: -
def precision(y_true, y_pred, positive):
    tp = len([1 for t, p in zip(y_true, y_pred) if t and p == positive])
    return divide(tp, y_pred.count(positive))
# %% bug train_test_split: range_as_list
def train_test_split(n, test_fraction, seed):
    indices, size = range(n), round(n * test_fraction)
    random.Random(seed).shuffle(indices)
    return indices[size:], indices[:size]
