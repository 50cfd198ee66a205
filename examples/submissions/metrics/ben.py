import random


def confusion_counts(y_true, y_pred, positive):
    tp = fp = fn = tn = 0
    for i in range(len(y_true)):
        if y_pred[i] == positive and y_true[i] == positive:
            tp += 1
        elif y_pred[i] == positive:
            fp += 1
        elif y_true[i] == positive:
            fn += 1
        else:
            tn += 1
    return tp, fp, fn, tn


def confusion_matrix(y_true, y_pred, labels):
    matrix = [[0] * len(labels) for label in labels]
    for i in range(len(y_true)):
        matrix[labels.index(y_pred[i])][labels.index(y_true[i])] += 1
    return matrix


def accuracy(y_true, y_pred):
    if len(y_true) == 0:
        return 0.0
    return len([i for i in range(len(y_true)) if y_true[i] == y_pred[i]]) / len(y_true)


def precision(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fp)


def recall(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    if tp == 0:
        return 0.0
    return tp / (tp + fn)


def f1_score(y_true, y_pred, positive):
    return (precision(y_true, y_pred, positive) + recall(y_true, y_pred, positive)) / 2


def train_test_split(n, test_fraction, seed):
    order = list(range(n))
    random.shuffle(order)
    cut = int(n * test_fraction)
    return order[cut:], order[:cut]


def k_fold(n, k):
    folds = []
    for i in range(k):
        test = list(range(i * (n // k), (i + 1) * (n // k)))
        folds.append(([j for j in range(n) if j not in test], test))
    return folds


LOAN_ACCURACY = 80
Q_ERROR_TYPES = {"steam": "c", "quiet_night": "b", "smoulder": "d", "pan": "a"}
Q_SCREENING = "b"
Q_FLAG_EVERYTHING = ["a", "d", "e"]
Q_F1 = 0.6
Q_SPLIT_OR_FOLDS = ["b", "c", "e"]
Q_ADVISE_THE_BANK = "97% is a very high accuracy, so the bank should buy it."
