"""Evaluating a classifier

Read handout.md. Replace each `raise NotImplementedError` and each `None`, and keep the names.
Run `python -m pytest` in this folder for the public tests. Then hand in this file.
"""

import numpy as np


def confusion_counts(y_true, y_pred, positive) -> tuple[int, int, int, int]:
    """Return `(tp, fp, fn, tn)` for the label `positive` against all the other labels."""
    raise NotImplementedError


def confusion_matrix(y_true, y_pred, labels) -> list[list[int]]:
    """Return the counts, with a row for each true label and a column for each predicted one.

    Both follow the order of `labels`, which holds every label and may hold unused ones.
    """
    raise NotImplementedError


def accuracy(y_true, y_pred) -> float:
    """Return the fraction of the predictions that are right."""
    raise NotImplementedError


def precision(y_true, y_pred, positive) -> float:
    """Return the precision for the label `positive`, or 0.0 if its denominator is zero."""
    raise NotImplementedError


def recall(y_true, y_pred, positive) -> float:
    """Return the recall for the label `positive`, or 0.0 if its denominator is zero."""
    raise NotImplementedError


def f1_score(y_true, y_pred, positive) -> float:
    """Return the F1 score for the label `positive`, or 0.0 if its denominator is zero."""
    raise NotImplementedError


def train_test_split(
    n: int, test_fraction: float, seed: int
) -> tuple[list[int], list[int]]:
    """Return `(train, test)`: the indices from 0 to n - 1, divided at random.

    The test size is `test_fraction` of `n`, rounded either way. The same `seed` gives the same
    result.
    """
    raise NotImplementedError


def k_fold(n: int, k: int) -> list[tuple[list[int], list[int]]]:
    """Return `k` pairs `(train, test)` of indices, for 2 <= k <= n.

    The test folds are contiguous and in order. The first `n % k` of them are one larger.
    """
    raise NotImplementedError


def cross_validate(fit, X: np.ndarray, y: np.ndarray, k: int) -> float:
    """Return the mean of the accuracies on the `k` test folds of `k_fold`.

    `fit(X_train, y_train)` returns a function `predict(X_test)`, which returns a label a row.
    """
    raise NotImplementedError


# The accuracy of the loan classifier.
LOAN_ACCURACY = None


# Type I and type II errors
#
# A smoke alarm is a classifier whose positive class is "fire". What is each of these events?
#
# - `"steam"`: It rings because of steam from the shower.
# - `"quiet_night"`: It stays silent through an ordinary night.
# - `"smoulder"`: It stays silent while a sofa burns.
# - `"pan"`: It rings when a pan catches fire.
#
# The options:
#
# - `"a"`: a true positive
# - `"b"`: a true negative
# - `"c"`: a type I error
# - `"d"`: a type II error
Q_ERROR_TYPES = {  # For each, one of "a", "b", "c", "d".
    "steam": None,
    "quiet_night": None,
    "smoulder": None,
    "pan": None,
}


# Precision against recall
#
# A first screening test looks for a rare disease. Everyone whom it flags gets a cheap, harmless
# second test, but a patient whom it misses goes untreated. With "ill" as the positive class, which
# score most needs to be high?
#
# - `"a"`: Precision
# - `"b"`: Accuracy
# - `"c"`: The share of healthy people who are cleared
# - `"d"`: Recall
Q_SCREENING = None  # One of "a", "b", "c", "d".


# A classifier that always says yes
#
# One payment in fifty is fraud, the positive class. A classifier flags every payment as fraud.
# Which statements are true? Choose all that apply.
#
# - `"a"`: Its recall is 1.
# - `"b"`: Its precision is 1.
# - `"c"`: Its F1 score is about a half.
# - `"d"`: It makes no type II errors.
# - `"e"`: Its accuracy equals its precision.
Q_FLAG_EVERYTHING = None  # A list of all that apply, from "a", "b", "c", "d", "e".


# An F1 score by hand
#
# A classifier has a precision of 0.9 and a recall of 0.3. What is its F1 score, to three decimals?
Q_F1 = None  # A number.


# A 70/30 split against 10-fold cross-validation
#
# You have 200 examples. Compared with one 70/30 split, what is true of 10-fold cross-validation?
# Choose all that apply.
#
# - `"a"`: Some model is tested on examples that it was trained on.
# - `"b"`: Every example is used for testing exactly once.
# - `"c"`: Each model is trained on more examples.
# - `"d"`: It takes less computing time, since each test set is smaller.
# - `"e"`: Its estimate usually depends less on which examples happen to be held out.
Q_SPLIT_OR_FOLDS = None  # A list of all that apply, from "a", "b", "c", "d", "e".


# Is 97% good?
#
# A vendor offers a bank a classifier that predicts which loans will default. It scored 97% accuracy
# on one 70/30 split of 300 loans, of which 9 defaulted. In five to eight sentences, advise the
# bank. What does the 97% show? Which scores should it ask for, what does each kind of error cost
# it, and how should the scores be measured?
Q_ADVISE_THE_BANK = """
*Write your answer here.*
"""
