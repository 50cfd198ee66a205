# Invented student code, written by a model from the handout alone.
# %% base
import math
import random
import numpy as np
import pandas as pd

CIFAR10_DIM = 3072
MNIST_DIM = 784

def feature_dimension(height, width, channels):
    return height * width * channels

def zero_one_loss(y_pred, y_true):
    return 0 if y_pred == y_true else 1

def squared_loss(y_pred, y_true):
    return (float(y_pred) - float(y_true)) ** 2

def absolute_loss(y_pred, y_true):
    return abs(y_pred - y_true)

def empirical_risk(h, X, y, loss):
    total = 0.0
    for row, label in zip(X, y):
        total += loss(h(row), label)
    return total / len(X)

def erm(hypotheses, X, y, loss):
    risks = [empirical_risk(h, X, y, loss) for h in hypotheses]
    return hypotheses[risks.index(min(risks))]

class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = list(hypotheses)
        self.loss = loss
        self.totals = [0.0] * len(self.hypotheses)

    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.totals[i] += self.loss(h(x), y)

    def best(self):
        return self.hypotheses[self.totals.index(min(self.totals))]
# %% bug feature_dimension: ignores the channels
def feature_dimension(height, width, channels):
    pixels = height * width
    return pixels
# %% bug feature_dimension: assumes a square image
def feature_dimension(height, width, channels):
    return channels * height ** 2
# %% bug feature_dimension: treats every image with several channels as RGB
def feature_dimension(height, width, channels):
    if channels == 1:
        return height * width
    return 3 * height * width
# %% bug zero_one_loss: gives 1 for a right prediction and 0 for a wrong one
def zero_one_loss(y_pred, y_true):
    return int(y_pred == y_true)
# %% bug zero_one_loss: compares with is, not ==
def zero_one_loss(y_pred, y_true):
    if y_pred is y_true:
        return 0
    else:
        return 1
# %% bug zero_one_loss: compares the labels as strings, so 2 differs from 2.0
def zero_one_loss(y_pred, y_true):
    a, b = str(y_pred), str(y_true)
    return 1 if a != b else 0
# %% bug zero_one_loss: subtracts the labels, which works only for 0 and 1
def zero_one_loss(y_pred, y_true):
    return abs(y_true - y_pred)
# %% bug zero_one_loss: counts nearly equal floats as equal
def zero_one_loss(y_pred, y_true):
    if isinstance(y_pred, float) and isinstance(y_true, float):
        return 0 if np.isclose(y_pred, y_true) else 1
    return 0 if y_pred == y_true else 1
# %% bug squared_loss: uses ^ for the power
def squared_loss(y_pred, y_true):
    error = y_pred - y_true
    return error ^ 2
# %% bug squared_loss: includes a factor of a half
def squared_loss(y_pred, y_true):
    return 0.5 * np.square(float(y_true - y_pred))
# %% bug squared_loss: takes the difference of the squares
def squared_loss(y_pred, y_true):
    return abs(y_pred ** 2 - y_true ** 2)
# %% bug squared_loss: expects arrays and calls len on a number
def squared_loss(y_pred, y_true):
    return np.sum((y_pred - y_true) ** 2) / len(y_true)
# %% bug absolute_loss: returns the signed difference
def absolute_loss(y_pred, y_true):
    distance = y_true - y_pred
    return distance
# %% bug absolute_loss: takes absolute values before subtracting
def absolute_loss(y_pred, y_true):
    big = max(abs(y_pred), abs(y_true))
    small = min(abs(y_pred), abs(y_true))
    return big - small
# %% bug absolute_loss: has no branch for equal numbers, and returns None
def absolute_loss(y_pred, y_true):
    if y_pred > y_true:
        return y_pred - y_true
    elif y_true > y_pred:
        return y_true - y_pred
# %% bug empirical_risk: returns the total loss, not the mean
def empirical_risk(h, X, y, loss):
    return sum(loss(h(X[i]), y[i]) for i in range(len(y)))
# %% bug empirical_risk: passes the true label to the loss first
def empirical_risk(h, X, y, loss):
    preds = [h(x) for x in X]
    return np.mean([loss(t, p) for t, p in zip(y, preds)])
# %% bug empirical_risk: calls the hypothesis on the whole matrix
def empirical_risk(h, X, y, loss):
    preds = h(X)
    return np.mean([loss(p, t) for p, t in zip(preds, y)])
# %% bug empirical_risk: divides by the number of cells, not rows
def empirical_risk(h, X, y, loss):
    s = 0
    for i, x in enumerate(X):
        s = s + loss(h(x), y[i])
    return s / X.size
# %% bug empirical_risk: returns inside the loop, after the first example
def empirical_risk(h, X, y, loss):
    losses = []
    for i in range(X.shape[0]):
        losses.append(loss(h(X[i]), y[i]))
        return sum(losses) / len(losses)
# %% bug empirical_risk: stores the losses in an array with the dtype of y
def empirical_risk(h, X, y, loss):
    losses = np.zeros_like(y)
    for i in range(len(y)):
        losses[i] = loss(h(X[i]), y[i])
    return losses.mean()
# %% bug empirical_risk: skips right predictions, assuming that they cost 0
def empirical_risk(h, X, y, loss):
    cost = 0
    for x, label in zip(X, y):
        guess = h(x)
        if guess != label:
            cost += loss(guess, label)
    return cost / len(y)
# %% bug empirical_risk: ignores the given loss and uses zero-one loss
def empirical_risk(h, X, y, loss):
    wrong = [zero_one_loss(h(x), t) for x, t in zip(X, y)]
    return sum(wrong) / len(wrong)
# %% bug empirical_risk: rounds the result to four decimals
def empirical_risk(h, X, y, loss):
    values = pd.Series([loss(h(x), t) for x, t in zip(X, y)])
    return round(float(values.mean()), 4)
# %% bug erm: returns the position, not the function
def erm(hypotheses, X, y, loss):
    return np.argmin([empirical_risk(h, X, y, loss) for h in hypotheses])
# %% bug erm: sorts (risk, function) pairs, and crashes on a tie
def erm(hypotheses, X, y, loss):
    scored = [(empirical_risk(h, X, y, loss), h) for h in hypotheses]
    scored.sort()
    return scored[0][1]
# %% bug erm: starts the best risk at 999999 in place of infinity
def erm(hypotheses, X, y, loss):
    winner, lowest = hypotheses[0], 999999
    for h in hypotheses:
        r = empirical_risk(h, X, y, loss)
        if r < lowest:
            winner, lowest = h, r
    return winner
# %% bug erm: never updates the best risk
def erm(hypotheses, X, y, loss):
    best_h = hypotheses[0]
    best_risk = empirical_risk(best_h, X, y, loss)
    for h in hypotheses[1:]:
        if empirical_risk(h, X, y, loss) < best_risk:
            best_h = h
    return best_h
# %% bug erm: stops at the first risk of 0, though risks can be negative
def erm(hypotheses, X, y, loss):
    risks = {}
    for h in hypotheses:
        risks[h] = empirical_risk(h, X, y, loss)
        if risks[h] == 0:
            return h  # perfect
    return min(risks, key=risks.get)
# %% bug erm: tests the best risk for truth, so a risk of 0 is overwritten
def erm(hypotheses, X, y, loss):
    best = best_risk = None
    for h in hypotheses:
        risk = empirical_risk(h, X, y, loss)
        if not best_risk or risk < best_risk:
            best, best_risk = h, risk
    return best
# %% bug erm: finds ties with np.isclose, whose tolerance is too wide
def erm(hypotheses, X, y, loss):
    risks = np.array([empirical_risk(h, X, y, loss) for h in hypotheses])
    tied = np.where(np.isclose(risks, risks.min()))[0]
    return hypotheses[tied[0]]
# %% bug erm: does not reset the total between hypotheses
def erm(hypotheses, X, y, loss):
    total = 0
    risks = []
    for h in hypotheses:
        for i in range(len(X)):
            total += loss(h(X[i]), y[i])
        risks.append(total / len(X))
    return hypotheses[int(np.argmin(risks))]
# %% bug OnlineERM: keeps only the loss on the latest example
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss
    def update(self, x, y):
        self.scores = [self.loss(h(x), y) for h in self.hs]
    def best(self):
        return self.hs[np.argmin(self.scores)]
# %% bug OnlineERM: keeps the examples in class attributes that all learners share
class OnlineERM:
    xs = []
    ys = []
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
    def update(self, x, y):
        self.xs.append(x)
        self.ys.append(y)
    def best(self):
        return erm(self.hypotheses, np.array(self.xs), np.array(self.ys), self.loss)
# %% bug OnlineERM: keeps totals in an integer array, which truncates fractions
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L = hypotheses, loss
        self.sums = np.array([0] * len(hypotheses))
    def update(self, x, y):
        for j in range(len(self.H)):
            self.sums[j] += self.L(self.H[j](x), y)
    def best(self):
        return self.H[self.sums.argmin()]
# %% bug OnlineERM: averages the old mean with the new loss, so recent examples weigh more
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.loss = loss
        self.mean = {h: 0 for h in hypotheses}
    def update(self, x, y):
        for h in self.mean:
            self.mean[h] = (self.mean[h] + self.loss(h(x), y)) / 2
    def best(self):
        return min(self.mean, key=self.mean.get)
# %% bug OnlineERM: best divides the stored totals in place
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss, self.n = hypotheses, loss, 0
        self.total = np.zeros(len(hypotheses))
    def update(self, x, y):
        self.n += 1
        self.total += [float(self.loss(h(x), y)) for h in self.hs]
    def best(self):
        risks = self.total
        risks /= self.n
        return self.hs[risks.argmin()]
# %% bug OnlineERM: passes the true label to the loss first
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.loss = loss
        self.history = {h: [] for h in hypotheses}
    def update(self, x, y):
        for h, past in self.history.items():
            past.append(self.loss(y, h(x)))
    def best(self):
        return min(self.history, key=lambda h: sum(self.history[h]))
# %% bug OnlineERM: compares with the lowest total ever seen, so an early leader stays
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss
        self.totals = [0 for h in hypotheses]
        self.leader, self.lowest = None, math.inf
    def update(self, x, y):
        for i, h in enumerate(self.hs):
            self.totals[i] += self.loss(h(x), y)
            if self.totals[i] < self.lowest:
                self.leader, self.lowest = h, self.totals[i]
    def best(self):
        return self.leader
# %% bug OnlineERM: every hypothesis shares one list of losses
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss
        self.losses = [[]] * len(hypotheses)
    def update(self, x, y):
        for i, h in enumerate(self.hs):
            self.losses[i].append(self.loss(h(x), y))
    def best(self):
        return self.hs[np.argmin([sum(l) for l in self.losses])]
# %% right feature_dimension: a NumPy product
def feature_dimension(height, width, channels):
    return np.prod([height, width, channels])
# %% right feature_dimension: adds up the rows in a loop
def feature_dimension(height, width, channels):
    n = 0
    for _ in range(height):
        n += width * channels
    return n
# %% right zero_one_loss: returns a bool
def zero_one_loss(y_pred, y_true):
    return y_pred != y_true
# %% right zero_one_loss: the size of a set, as a float
def zero_one_loss(y_pred, y_true):
    return len({y_pred, y_true}) - 1.0
# %% right squared_loss: math.pow
def squared_loss(y_pred, y_true):
    return math.pow(y_true - y_pred, 2)
# %% right squared_loss: the absolute loss times itself
def squared_loss(y_pred, y_true):
    d = np.float64(absolute_loss(y_pred, y_true))
    return d * d
# %% right absolute_loss: the larger less the smaller
def absolute_loss(y_pred, y_true):
    low, high = sorted([y_pred, y_true])
    return high - low
# %% right absolute_loss: recursion to swap the arguments
def absolute_loss(y_pred, y_true):
    if y_pred < y_true:
        return absolute_loss(y_true, y_pred)
    return float(y_pred - y_true)
# %% right empirical_risk: fsum of shares
def empirical_risk(h, X, y, loss):
    return math.fsum(float(v) / len(y) for v in map(loss, map(h, X), y))
# %% right empirical_risk: recursion on halves
def empirical_risk(h, X, y, loss):
    def total(a, b):
        if b - a == 1:
            return float(loss(h(X[a]), y[a]))
        m = (a + b) // 2
        return total(m, b) + total(a, m)
    return total(0, len(y)) / len(y)
# %% right empirical_risk: a Series mean over copied rows
def empirical_risk(h, X, y, loss):
    return pd.Series([loss(h(X[i].copy()), y[i]) for i in range(len(X))], dtype=float).mean()
# %% right erm: a random choice among ties
def erm(hypotheses, X, y, loss):
    risks = [empirical_risk(h, X, y, loss) for h in hypotheses]
    return random.choice([h for h, r in zip(hypotheses, risks) if r - min(risks) <= 1e-10])
# %% right erm: sorts the list of hypotheses in place
def erm(hypotheses, X, y, loss):
    hypotheses.sort(key=lambda h: empirical_risk(h, X, y, loss), reverse=True)
    return hypotheses[-1]
# %% right erm: a recursive knockout that skips scoring a lone hypothesis
def erm(hypotheses, X, y, loss):
    if len(hypotheses) == 1:
        return hypotheses[0]
    m = len(hypotheses) // 2
    a, b = erm(hypotheses[:m], X, y, loss), erm(hypotheses[m:], X, y, loss)
    return a if empirical_risk(a, X, y, loss) < empirical_risk(b, X, y, loss) else b
# %% right erm: feeds an online learner
def erm(hypotheses, X, y, loss):
    learner = OnlineERM(hypotheses, loss)
    for pair in zip(X, y):
        learner.update(*pair)
    return learner.best()
# %% right erm: pops the list empty
def erm(hypotheses, X, y, loss):
    best = None
    while hypotheses:
        h = hypotheses.pop()
        r = empirical_risk(h, X, y, loss)
        if best is None or r < best[0]:
            best = (r, h)
    return best[1]
# %% right OnlineERM: stores every example and reruns erm
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss, self.X, self.y = list(hypotheses), loss, [], []
    def update(self, x, y):
        self.X.append(np.array(x))
        self.y.append(y)
    def best(self):
        return erm(self.hs, self.X, self.y, self.loss)
# %% right OnlineERM: running means, the last of the ties, and update returns self
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.loss, self.n = loss, 0
        self.mean = dict.fromkeys(reversed(hypotheses), 0.0)
    def update(self, x, y):
        self.n += 1
        for h in self.mean:
            self.mean[h] = (self.mean[h] * (self.n - 1) + self.loss(h(x), y)) / self.n
        return self
    def best(self):
        return min(self.mean, key=self.mean.get)
# %% right OnlineERM: draws a random leader at each update
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = tuple(hypotheses), loss
        self.t = np.zeros(len(hypotheses))
        self.rng = np.random.default_rng()
    def update(self, x, y):
        self.t = self.t + [float(self.loss(h(x), y)) for h in self.hs]
        self.leader = self.rng.choice(np.flatnonzero(self.t == self.t.min()))
    def best(self):
        return self.hs[self.leader]
# %% right OnlineERM: keeps its own leaderboard sorted
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.loss = loss
        self.board = [(0.0, h) for h in hypotheses]
    def update(self, x, y):
        self.board = sorted(((t + self.loss(h(x), y), h) for t, h in self.board), key=lambda p: p[0])
    def best(self):
        return self.board[0][1]
