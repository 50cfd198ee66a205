from collections import namedtuple

Counts = namedtuple("Counts", "tp fp fn tn")


def confusion_counts(y_true, y_pred, positive):
    codes = [2 * (guess != positive) + (truth != positive) for truth, guess in zip(y_true, y_pred)]
    return Counts(*map(codes.count, range(4)))


def safe_divide(top, bottom):
    try:
        return top / bottom
    except ZeroDivisionError:
        return 0.0
