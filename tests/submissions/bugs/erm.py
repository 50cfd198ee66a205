# Invented student code. tests/samples.py describes the format.
# %% base
import math
import sys

import numpy as np


def mean_loss(h, X, y, loss):
    return np.mean([loss(h(a), b) for a, b in zip(X, y)])


class Totals:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss, self.totals = hypotheses, loss, [0] * len(hypotheses)

    def update(self, x, y):
        for i, h in enumerate(self.hs):
            self.totals[i] += self.loss(h(x), y)

    def best(self):
        return self.hs[np.argmin(self.totals)]


# %% bug feature_dimension: ignored_the_channels
def feature_dimension(height, width, channels):
    return np.zeros((height, width)).size
# %% bug feature_dimension: channels_ignored
def feature_dimension(height, width, channels):
    return 3 * width * height
# %% bug feature_dimension: assumed_grey_or_colour
def feature_dimension(height, width, channels):
    return height * width * (3 if channels > 1 else 1)
# %% bug feature_dimension: -
def feature_dimension(height, width, channels):
    return np.prod(np.array([height, width, channels]), dtype=np.int16)
# %% bug CIFAR10_DIM: ignored_the_channels
CIFAR10_DIM = 32 * 32
# %% bug CIFAR10_DIM: added_the_sizes
CIFAR10_DIM = 32 + 32 + 3
# %% bug MNIST_DIM: assumed_colour
MNIST_DIM = 28 * 28 * 3
# %% bug MNIST_DIM: gave_the_shape
MNIST_DIM = (28, 28)
# %% bug zero_one_loss: complement
def zero_one_loss(y_pred, y_true):
    return y_pred == y_true
# %% bug zero_one_loss: compared_identity
def zero_one_loss(y_pred, y_true):
    return 0 if y_pred is y_true else 1
# %% bug zero_one_loss: subtracted_the_labels
def zero_one_loss(y_pred, y_true):
    return abs(y_true - y_pred)
# %% bug zero_one_loss: compared_by_subtracting
def zero_one_loss(y_pred, y_true):
    return 1 if abs(y_true - y_pred) > 0 else 0
# %% bug zero_one_loss: compared_as_text
def zero_one_loss(y_pred, y_true):
    return 0 if str(y_pred) == str(y_true) else 1
# %% bug zero_one_loss: -
def zero_one_loss(y_pred, y_true):
    if isinstance(y_pred, str):
        return int(y_pred.lower() != y_true.lower())
    return int(y_pred != y_true)
# %% bug zero_one_loss: -
def zero_one_loss(y_pred, y_true):
    return 0 if y_pred and y_pred == y_true else 1
# %% bug zero_one_loss: -
def zero_one_loss(y_pred, y_true):
    if isinstance(y_true, float):
        return int(abs(y_pred - y_true) > 1e-6)
    return int(y_pred != y_true)
# %% bug squared_loss: used_the_caret
def squared_loss(y_pred, y_true):
    return (y_true - y_pred) ^ 2
# %% bug squared_loss: constant_factor
def squared_loss(y_pred, y_true):
    return 0.5 * (y_pred - y_true) ** 2
# %% bug squared_loss: -
def squared_loss(y_pred, y_true):
    return y_true - y_pred ** 2
# %% bug squared_loss: rounded
def squared_loss(y_pred, y_true):
    return round((y_pred - y_true) ** 2, 6)
# %% bug absolute_loss: -
def absolute_loss(y_pred, y_true):
    return y_true - y_pred
# %% bug absolute_loss: distance_between_sizes
def absolute_loss(y_pred, y_true):
    return abs(abs(y_true) - abs(y_pred))
# %% bug absolute_loss: -
def absolute_loss(y_pred, y_true):
    return y_pred - y_true if y_pred > y_true else 0
# %% bug absolute_loss: no_return_on_some_paths
def absolute_loss(y_pred, y_true):
    if y_pred > y_true:
        return y_pred - y_true
    elif y_pred < y_true:
        return y_true - y_pred
# %% bug empirical_risk: forgot_to_average
def empirical_risk(h, X, y, loss):
    return np.sum([loss(h(X[i]), y[i]) for i in range(len(y))])
# %% bug empirical_risk: swapped_the_loss_arguments
def empirical_risk(h, X, y, loss):
    return np.mean([loss(t, h(x)) for x, t in zip(X, y)])
# %% bug empirical_risk: mean_for_total
def empirical_risk(h, X, y, loss):
    return sum(loss(h(x), t) for x, t in zip(X, y)) / X.size
# %% bug empirical_risk: called_h_on_all_rows
def empirical_risk(h, X, y, loss):
    return np.mean(loss(h(X), y))
# %% bug empirical_risk: called_loss_on_all_rows
def empirical_risk(h, X, y, loss):
    predictions = np.array([h(x) for x in X])
    return loss(predictions, y).mean()
# %% bug empirical_risk: loss_unused
def empirical_risk(h, X, y, loss):
    return np.mean([h(x) != t for x, t in zip(X, y)])
# %% bug empirical_risk: skipped_the_last_example
def empirical_risk(h, X, y, loss):
    return sum(loss(h(X[i]), y[i]) for i in range(len(X) - 1)) / len(X)
# %% bug empirical_risk: divided_by_one_less
def empirical_risk(h, X, y, loss):
    total = 0
    for i, x in enumerate(X):
        total += loss(h(x), y[i])
    return total / i
# %% bug empirical_risk: stored_like_the_labels
def empirical_risk(h, X, y, loss):
    losses = np.zeros_like(y)
    for i, x in enumerate(X):
        losses[i] = loss(h(x), y[i])
    return losses.mean()
# %% bug empirical_risk: -
def empirical_risk(h, X, y, loss):
    labels = {tuple(x): t for x, t in zip(X, y)}
    return np.mean([loss(h(x), t) for x, t in labels.items()])
# %% bug empirical_risk: slightly_off
def empirical_risk(h, X, y, loss):
    return sum(loss(h(x), t) for x, t in zip(X, y)) / (len(y) + 1e-5)
# %% bug erm: chose_the_worst
def erm(hypotheses, X, y, loss):
    return sorted(hypotheses, key=lambda h: mean_loss(h, X, y, loss))[-1]
# %% bug erm: returned_the_index
def erm(hypotheses, X, y, loss):
    return np.argmin([mean_loss(h, X, y, loss) for h in hypotheses])
# %% bug erm: fixed_number_as_infinity
def erm(hypotheses, X, y, loss):
    best, lowest = None, sys.maxsize
    for h in hypotheses:
        if mean_loss(h, X, y, loss) < lowest:
            best, lowest = h, mean_loss(h, X, y, loss)
    return best
# %% bug erm: unset_variable
def erm(hypotheses, X, y, loss):
    lowest = 1e100
    for h in hypotheses:
        if mean_loss(h, X, y, loss) < lowest:
            best, lowest = h, mean_loss(h, X, y, loss)
    return best
# %% bug erm: no_return_on_some_paths
def erm(hypotheses, X, y, loss):
    best, lowest = None, 1.0
    for h in hypotheses:
        if mean_loss(h, X, y, loss) <= lowest:
            best, lowest = h, mean_loss(h, X, y, loss)
    return best
# %% bug erm: functions_compared
def erm(hypotheses, X, y, loss):
    return min((mean_loss(h, X, y, loss), h) for h in hypotheses)[1]
# %% bug erm: took_zero_for_nothing
def erm(hypotheses, X, y, loss):
    best = lowest = None
    for h in hypotheses:
        risk = mean_loss(h, X, y, loss)
        if not lowest or risk < lowest:
            best, lowest = h, risk
    return best
# %% bug erm: last_item
def erm(hypotheses, X, y, loss):
    best, lowest = None, math.inf
    for h in hypotheses:
        if mean_loss(h, X, y, loss) < lowest:
            best = h
    return best
# %% bug erm: stopped_at_zero
def erm(hypotheses, X, y, loss):
    best, lowest = None, math.inf
    for h in hypotheses:
        risk = mean_loss(h, X, y, loss)
        if risk == 0:
            return h
        if risk < lowest:
            best, lowest = h, risk
    return best
# %% bug erm: blurred_close_risks
def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: round(mean_loss(h, X, y, loss), 6))
# %% bug erm: blurred_close_risks
def erm(hypotheses, X, y, loss):
    risks = [mean_loss(h, X, y, loss) for h in hypotheses]
    return [h for h, risk in zip(hypotheses, risks) if np.isclose(risk, min(risks))][0]
# %% bug erm: skipped_the_first_example
def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: sum(loss(h(X[i]), y[i]) for i in range(1, len(y))))
# %% bug erm: swapped_the_loss_arguments
def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: sum(loss(t, h(x)) for x, t in zip(X, y)))
# %% bug erm: -
def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: mean_loss(h, X[:100], y[:100], loss))
# %% bug OnlineERM: overwritten
class OnlineERM(Totals):
    def update(self, x, y):
        self.totals = [self.loss(h(x), y) for h in self.hs]
# %% bug OnlineERM: returned_the_index
class OnlineERM(Totals):
    def best(self):
        return self.totals.index(min(self.totals))
# %% bug OnlineERM: -
class OnlineERM(Totals):
    totals = {}

    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss

    def update(self, x, y):
        for h in self.hs:
            self.totals[h] = self.totals.get(h, 0) + self.loss(h(x), y)

    def best(self):
        return min(self.hs, key=self.totals.get)
# %% bug OnlineERM: -
class OnlineERM(Totals):
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss
        OnlineERM.totals = [0] * len(hypotheses)
# %% bug OnlineERM: objects_share_state
class OnlineERM(Totals):
    totals = {}

    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss

    def update(self, x, y):
        for i, h in enumerate(self.hs):
            self.totals[i] = self.totals.get(i, 0) + self.loss(h(x), y)

    def best(self):
        return self.hs[min(range(len(self.hs)), key=self.totals.get)]
# %% bug OnlineERM: stored_in_an_integer_array
class OnlineERM(Totals):
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss
        self.totals = np.array([0] * len(hypotheses))
# %% bug OnlineERM: kept_the_least_total_ever
class OnlineERM(Totals):
    lowest = math.inf

    def best(self):
        return self.leader

    def update(self, x, y):
        super().update(x, y)
        for h, total in zip(self.hs, self.totals):
            if total < self.lowest:
                self.leader, self.lowest = h, total
# %% bug OnlineERM: best_resets_the_totals
class OnlineERM(Totals):
    def best(self):
        h = super().best()
        self.totals = [0] * len(self.hs)
        return h
# %% bug OnlineERM: older_examples_fade
class OnlineERM(Totals):
    def update(self, x, y):
        self.totals = [(t + self.loss(h(x), y)) / 2 for t, h in zip(self.totals, self.hs)]
# %% bug OnlineERM: fixed_number_as_infinity
class OnlineERM(Totals):
    def best(self):
        best, lowest = None, 999999
        for h, total in zip(self.hs, self.totals):
            if total < lowest:
                best, lowest = h, total
        return best
# %% bug OnlineERM: functions_compared
class OnlineERM(Totals):
    def best(self):
        return sorted(zip(self.totals, self.hs))[0][1]
# %% bug OnlineERM: kept_the_first_answer
class OnlineERM(Totals):
    cached = None

    def best(self):
        if self.cached is None:
            self.cached = super().best()
        return self.cached
# %% bug OnlineERM: -
class OnlineERM(Totals):
    def update(self, x, y):
        self.seen = (getattr(self, "seen", []) + [(x, y)])[-100:]
        self.totals = [sum(self.loss(h(a), b) for a, b in self.seen) for h in self.hs]
# %% bug OnlineERM: -
class OnlineERM(Totals):
    def update(self, x, y):
        for i, h in enumerate(self.hs):
            self.totals[i] += 0.99 * self.loss(h(x), y) - 0.01 * self.totals[i]
# %% bug OnlineERM: -
class OnlineERM(Totals):
    def best(self):
        h = super().best()
        self.totals.sort()
        return h
# %% bug OnlineERM: objects_share_state
import random

class OnlineERM(Totals):
    rows, labels = [], []

    def update(self, x, y):
        self.rows.append(x)
        self.labels.append(y)

    def best(self):
        return min(self.hs, key=lambda h: mean_loss(h, self.rows, self.labels, self.loss))
# %% bug OnlineERM: totals_stop_at_zero
class OnlineERM(Totals):
    def update(self, x, y):
        self.totals = [max(0, t + self.loss(h(x), y)) for t, h in zip(self.totals, self.hs)]
# %% bug OnlineERM: -
class OnlineERM(Totals):
    def best(self):
        return self.hypotheses[np.argmin(self.totals)]
# %% bug OnlineERM: fractions_into_integers
class OnlineERM(Totals):
    def update(self, x, y):
        self.totals = np.array(self.totals)
        self.totals += np.array([self.loss(h(x), y) for h in self.hs])
# %% bug zero_one_loss: -
def zero_one_loss(y_pred, y_true):
    return (y_pred != y_true).astype(int)
# %% bug empirical_risk: predictions_typed_like_the_labels
def empirical_risk(h, X, y, loss):
    predictions = np.zeros_like(y)
    for i, x in enumerate(X):
        predictions[i] = h(x)
    return np.mean(list(map(loss, predictions, y)))
# %% bug empirical_risk: -
def empirical_risk(h, X, y, loss):
    return np.mean(np.vectorize(loss)(list(map(h, X)), y))
# %% bug empirical_risk: -
def empirical_risk(h, X, y, loss):
    return np.mean([loss(h(row[:-1]), row[-1]) for row in np.c_[X, y]])
# %% bug empirical_risk: -
def empirical_risk(h, X, y, loss):
    return np.mean([loss(h(x), label) for x, label in zip(X.flatten(), y)])
# %% bug erm: -
def erm(hypotheses, X, y, loss):
    best, lowest = None, math.inf
    for h in hypotheses:
        total = 0
        for x, label in zip(X, y):
            total += loss(h(x), label)
            if total >= lowest:
                break
        else:
            best, lowest = h, total
    return best
# %% bug erm: ignored_negative_losses
def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: mean_loss(h, X, y, lambda a, b: max(0, loss(a, b))))
