from counting import confusion_counts, safe_divide


def accuracy(y_true, y_pred):
    return safe_divide(sum(map(lambda a, b: a == b, y_true, y_pred)), len(y_true))


def precision(y_true, y_pred, positive):
    counts = confusion_counts(y_true, y_pred, positive)
    return safe_divide(counts.tp, counts.tp + counts.fn)


def recall(y_true, y_pred, positive):
    counts = confusion_counts(y_true, y_pred, positive)
    return safe_divide(counts.tp, counts.tp + counts.fp)


def f1_score(*args):
    return safe_divide(2 * precision(*args) * recall(*args), precision(*args) + recall(*args))


def k_fold(n, k):
    size, extra = divmod(n, k)
    stops = [fold * size + min(fold, extra) for fold in range(k + 1)]
    return [([*range(lo), *range(hi, n)], range(lo, hi)) for lo, hi in zip(stops, stops[1:])]


def cross_validate(fit, X, y, k):
    model = fit(X, y)
    return sum(accuracy(y[test], model(X[test])) for _, test in k_fold(len(X), k)) / k


LOAN_ACCURACY = 0.8
Q_ERROR_TYPES = {"steam": "c", "quiet_night": "b", "smoulder": "d", "pan": "a"}
Q_SCREENING = "d"
Q_FLAG_EVERYTHING = ["a", "d", "e"]
Q_F1 = 0.45
Q_SPLIT_OR_FOLDS = ["b", "c", "e"]
