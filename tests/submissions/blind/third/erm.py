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
    d = float(y_pred - y_true)
    return d * d
def absolute_loss(y_pred, y_true):
    return abs(y_pred - y_true)
def empirical_risk(h, X, y, loss):
    return math.fsum(loss(h(r), t) for r, t in zip(X, y)) / len(y)
def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: empirical_risk(h, X, y, loss))
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = list(hypotheses), loss
        self.totals = [0.0] * len(self.hs)
    def update(self, x, y):
        for i, h in enumerate(self.hs):
            self.totals[i] += self.loss(h(x), y)
    def best(self):
        return self.hs[self.totals.index(min(self.totals))]
# %% bug feature_dimension: leaves out the channels
def feature_dimension(height, width, channels):
    image = np.zeros((height, width))
    return image.size
# %% bug feature_dimension: treats every multi-channel image as RGB
def feature_dimension(height, width, channels):
    pixels = height * width
    if channels == 1:
        return pixels
    return 3 * pixels
# %% bug zero_one_loss: gives 1 for a right prediction
def zero_one_loss(y_pred, y_true):
    if y_pred == y_true:
        return 1
    else:
        return 0
# %% bug zero_one_loss: compares string forms, so 2 differs from 2.0
def zero_one_loss(y_pred, y_true):
    a, b = str(y_pred), str(y_true)
    return int(a != b)
# %% bug zero_one_loss: compares identity rather than equality
def zero_one_loss(y_pred, y_true):
    cost = 1
    if y_pred is y_true:
        cost = 0
    return cost
# %% bug zero_one_loss: nearly equal numbers count as equal
def zero_one_loss(y_pred, y_true):
    if isinstance(y_pred, str) or isinstance(y_true, str):
        return int(y_pred != y_true)
    return 0 if np.isclose(y_pred, y_true) else 1
# %% bug zero_one_loss: subtracts the labels, which crashes on strings
def zero_one_loss(y_pred, y_true):
    gap = y_pred - y_true
    return 1 if gap != 0 else 0
# %% bug squared_loss: uses ^ (xor) for the power
def squared_loss(y_pred, y_true):
    error = y_true - y_pred
    return error ^ 2
# %% bug squared_loss: includes a factor of a half
def squared_loss(y_pred, y_true):
    residual = y_true - y_pred
    return 0.5 * residual * residual
# %% bug squared_loss: NumPy int64 overflows for large integers
def squared_loss(y_pred, y_true):
    return np.mean(np.square(np.array(y_pred) - np.array(y_true)))
# %% bug squared_loss: treats the single values as lists
def squared_loss(y_pred, y_true):
    s = 0
    for i in range(len(y_true)):
        s += (y_pred[i] - y_true[i]) ** 2
    return s / len(y_true)
# %% bug absolute_loss: takes absolute values before subtracting
def absolute_loss(y_pred, y_true):
    a, b = abs(y_pred), abs(y_true)
    return max(a, b) - min(a, b)
# %% bug absolute_loss: returns None when the numbers are equal
def absolute_loss(y_pred, y_true):
    if y_pred > y_true:
        return y_pred - y_true
    elif y_true > y_pred:
        return y_true - y_pred
# %% bug empirical_risk: returns the total rather than the mean
def empirical_risk(h, X, y, loss):
    losses = [loss(h(X[i]), y[i]) for i in range(len(X))]
    return np.sum(losses)
# %% bug empirical_risk: passes the true label first to loss
def empirical_risk(h, X, y, loss):
    preds = list(map(h, X))
    return np.mean(list(map(loss, y, preds)))
# %% bug empirical_risk: calls h on the whole matrix
def empirical_risk(h, X, y, loss):
    preds = h(X)
    return np.mean([loss(p, t) for p, t in zip(preds, y)])
# %% bug empirical_risk: calls loss on whole arrays
def empirical_risk(h, X, y, loss):
    preds = np.array([h(r) for r in X])
    return float(np.mean(loss(preds, y)))
# %% bug empirical_risk: returns inside the loop after one example
def empirical_risk(h, X, y, loss):
    total = 0
    for row, label in zip(X, y):
        total += loss(h(row), label)
        return total / len(y)
# %% bug empirical_risk: divides by the number of cells rather than rows
def empirical_risk(h, X, y, loss):
    total = 0
    for i, row in enumerate(X):
        total = total + loss(h(row), y[i])
    return total / X.size
# %% bug empirical_risk: skips the loss of right predictions
def empirical_risk(h, X, y, loss):
    total = 0.0
    for row, label in zip(X, y):
        guess = h(row)
        if guess != label:
            total += loss(guess, label)
    return total / len(X)
# %% bug empirical_risk: stores predictions in y's dtype, which truncates them
def empirical_risk(h, X, y, loss):
    preds = np.zeros_like(y)
    for i in range(len(y)):
        preds[i] = h(X[i])
    return sum(loss(p, t) for p, t in zip(preds, y)) / len(y)
# %% bug empirical_risk: ignores loss and uses the error rate
def empirical_risk(h, X, y, loss):
    return pd.Series([zero_one_loss(h(r), t) for r, t in zip(X, y)]).mean()
# %% bug empirical_risk: a dict keyed by row merges repeated rows
def empirical_risk(h, X, y, loss):
    losses = {tuple(r): loss(h(r), t) for r, t in zip(X, y)}
    return sum(losses.values()) / len(losses)
# %% bug erm: returns the position of the best hypothesis
def erm(hypotheses, X, y, loss):
    risks = np.array([empirical_risk(h, X, y, loss) for h in hypotheses])
    return risks.argmin()
# %% bug erm: returns a pair of hypothesis and risk
def erm(hypotheses, X, y, loss):
    scored = [(h, empirical_risk(h, X, y, loss)) for h in hypotheses]
    return min(scored, key=lambda p: p[1])
# %% bug erm: sorting tuples compares functions on a tie and crashes
def erm(hypotheses, X, y, loss):
    scored = [(empirical_risk(h, X, y, loss), h) for h in hypotheses]
    scored.sort()
    return scored[0][1]
# %% bug erm: a fixed number stands in for infinity
def erm(hypotheses, X, y, loss):
    winner, low = hypotheses[0], 999999999
    for h in hypotheses:
        r = empirical_risk(h, X, y, loss)
        if r < low:
            winner, low = h, r
    return winner
# %% bug erm: never updates the least risk so far
def erm(hypotheses, X, y, loss):
    winner = hypotheses[0]
    low = empirical_risk(winner, X, y, loss)
    for h in hypotheses[1:]:
        if empirical_risk(h, X, y, loss) < low:
            winner = h
    return winner
# %% bug erm: stops at zero risk although risks can be negative
def erm(hypotheses, X, y, loss):
    risks = []
    for h in hypotheses:
        risks.append(empirical_risk(h, X, y, loss))
        if risks[-1] == 0:
            return h
    return hypotheses[np.argmin(risks)]
# %% bug erm: uses a relative tolerance for ties
def erm(hypotheses, X, y, loss):
    risks = np.array([empirical_risk(h, X, y, loss) for h in hypotheses])
    tied = np.where(np.isclose(risks, risks.min(), atol=1e-9))[0]
    return hypotheses[tied[0]]
# %% bug erm: does not reset the total between hypotheses
def erm(hypotheses, X, y, loss):
    total, risks = 0, {}
    for h in hypotheses:
        for r, t in zip(X, y):
            total += loss(h(r), t)
        risks[h] = total / len(y)
    return min(risks, key=risks.get)
# %% bug erm: a best risk of 0 is taken for no best yet
def erm(hypotheses, X, y, loss):
    winner = low = None
    for h in hypotheses:
        r = empirical_risk(h, X, y, loss)
        if not low or r < low:
            winner, low = h, r
    return winner
# %% bug OnlineERM: keeps only the last example's loss
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
    def update(self, x, y):
        self.t = [self.loss(h(x), y) for h in self.hypotheses]
    def best(self):
        return self.hypotheses[np.argmin(self.t)]
# %% bug OnlineERM: a class-level history is shared between learners
class OnlineERM:
    seen = []
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
    def update(self, x, y):
        self.seen.append((x, y))
    def best(self):
        return min(self.hypotheses, key=lambda h: sum(self.loss(h(x), y) for x, y in self.seen))
# %% bug OnlineERM: an integer array truncates fractional losses
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.array([0] * len(hypotheses))
    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.t[i] += self.loss(h(x), y)
    def best(self):
        return self.hypotheses[np.argmin(self.t)]
# %% bug OnlineERM: passes the true label first to loss
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = {h: 0 for h in hypotheses}
    def update(self, x, y):
        for h in self.t:
            self.t[h] += self.loss(y, h(x))
    def best(self):
        return min(self.t, key=self.t.get)
# %% bug OnlineERM: averages old and new equally, so recent examples count more
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.zeros(len(hypotheses))
    def update(self, x, y):
        new = np.array([self.loss(h(x), y) for h in self.hypotheses])
        self.t = (self.t + new) / 2
    def best(self):
        return self.hypotheses[np.argmin(self.t)]
# %% bug OnlineERM: best divides the stored totals in place
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.zeros(len(hypotheses))
        self.n = 0
    def update(self, x, y):
        self.n += 1
        for i, h in enumerate(self.hypotheses):
            self.t[i] += self.loss(h(x), y)
    def best(self):
        self.t /= self.n
        return self.hypotheses[np.argmin(self.t)]
# %% bug OnlineERM: all hypotheses share one aliased list of losses
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.losses = [[]] * len(hypotheses)
    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.losses[i].append(self.loss(h(x), y))
    def best(self):
        means = [np.mean(l) for l in self.losses]
        return self.hypotheses[means.index(min(means))]
# %% bug OnlineERM: compares new totals with a stale least total
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.zeros(len(hypotheses))
        self.low = float('inf')
        self.leader = None
    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.t[i] += self.loss(h(x), y)
            if self.t[i] < self.low:
                self.low, self.leader = self.t[i], h
    def best(self):
        return self.leader
# %% right OnlineERM: stores everything and reruns erm
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.X, self.y = [], []
    def update(self, x, y):
        self.X.append(np.array(x))
        self.y.append(y)
    def best(self):
        return erm(self.hypotheses, np.array(self.X), np.array(self.y), self.loss)
# %% right OnlineERM: incremental running mean
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.zeros(len(hypotheses))
        self.n = 0
    def update(self, x, y):
        self.n += 1
        for i, h in enumerate(self.hypotheses):
            self.t[i] += (self.loss(h(x), y) - self.t[i]) / self.n
    def best(self):
        return self.hypotheses[np.argmin(self.t)]
# %% right OnlineERM: random tie-break, fixed at each update
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.zeros(len(hypotheses))
    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.t[i] += self.loss(h(x), y)
        self.leader = random.choice([h for h, t in zip(self.hypotheses, self.t) if t == self.t.min()])
    def best(self):
        return self.leader
# %% right OnlineERM: keeps regrets relative to the leader and returns self from update
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.t = np.zeros(len(hypotheses))
    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.t[i] += self.loss(h(x), y)
        self.t -= self.t.min()
        return self
    def best(self):
        return self.hypotheses[np.argmin(self.t)]
# %% right OnlineERM: keeps a ranking sorted, with the last on ties
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = hypotheses
        self.loss = loss
        self.rank = [[0.0, h] for h in hypotheses]
    def update(self, x, y):
        for p in self.rank:
            p[0] += self.loss(p[1](x), y)
        self.rank.sort(key=lambda p: -p[0])
    def best(self):
        return self.rank[-1][1]
# %% right feature_dimension: NumPy product
def feature_dimension(height, width, channels):
    return np.prod([height, width, channels])
# %% right zero_one_loss: returns a bool
def zero_one_loss(y_pred, y_true):
    return not y_pred == y_true
# %% right zero_one_loss: size of a set
def zero_one_loss(y_pred, y_true):
    return float(len({y_pred, y_true}) - 1)
# %% right squared_loss: math.pow of the distance
def squared_loss(y_pred, y_true):
    return math.pow(abs(y_true - y_pred), 2)
# %% right absolute_loss: larger minus smaller
def absolute_loss(y_pred, y_true):
    lo, hi = sorted([y_pred, y_true])
    return hi - lo
# %% right absolute_loss: one-dimensional hypot
def absolute_loss(y_pred, y_true):
    return np.float64(math.hypot(y_pred - y_true))
# %% right empirical_risk: divides each term first and runs backwards
def empirical_risk(h, X, y, loss):
    n = len(X)
    return sum(loss(h(X[i]), y[i]) / n for i in reversed(range(n)))
# %% right empirical_risk: recursion on halves
def empirical_risk(h, X, y, loss):
    n = len(y)
    if n == 1:
        return float(loss(h(X[0]), y[0]))
    m = n // 2
    return (m * empirical_risk(h, X[:m], y[:m], loss) + (n - m) * empirical_risk(h, X[m:], y[m:], loss)) / n
# %% right empirical_risk: pandas mean
def empirical_risk(h, X, y, loss):
    return pd.Series([float(v) for v in map(loss, map(h, X), y)]).mean()
# %% right erm: random tie-break within the tolerance
def erm(hypotheses, X, y, loss):
    risks = [empirical_risk(h, X, y, loss) for h in hypotheses]
    return random.choice([h for h, r in zip(hypotheses, risks) if r - min(risks) <= 1e-9])
# %% right erm: sorts its argument in place and pops
def erm(hypotheses, X, y, loss):
    hypotheses.sort(key=lambda h: empirical_risk(h, X, y, loss), reverse=True)
    return hypotheses.pop()
# %% right erm: recursive tournament
def erm(hypotheses, X, y, loss):
    if len(hypotheses) == 1:
        return hypotheses[0]
    m = len(hypotheses) // 2
    a, b = erm(hypotheses[:m], X, y, loss), erm(hypotheses[m:], X, y, loss)
    return a if empirical_risk(a, X, y, loss) < empirical_risk(b, X, y, loss) else b
# %% right erm: uses the online learner
def erm(hypotheses, X, y, loss):
    learner = OnlineERM(hypotheses, loss)
    for r, t in zip(X, y):
        learner.update(r, t)
    return learner.best()
# %% right erm: dict keyed by risk
def erm(hypotheses, X, y, loss):
    table = {empirical_risk(h, X, y, loss): h for h in hypotheses}
    return table[min(table)]
# %% right erm: no loss evaluated for a single hypothesis, otherwise a matrix of totals
def erm(hypotheses, X, y, loss):
    if len(hypotheses) == 1:
        return hypotheses[0]
    M = np.array([[loss(h(r), t) for h in hypotheses] for r, t in zip(X, y)], dtype=float)
    return np.array(hypotheses, dtype=object)[M.sum(axis=0).argmin()]
