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
    return float(y_pred - y_true) ** 2

def absolute_loss(y_pred, y_true):
    return abs(y_pred - y_true)

def empirical_risk(h, X, y, loss):
    return sum(float(loss(h(row), label)) for row, label in zip(X, y)) / len(y)

def erm(hypotheses, X, y, loss):
    return min(hypotheses, key=lambda h: empirical_risk(h, X, y, loss))

class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.hypotheses = list(hypotheses)
        self.loss = loss
        self.totals = [0.0] * len(hypotheses)
    def update(self, x, y):
        for i, h in enumerate(self.hypotheses):
            self.totals[i] += float(self.loss(h(x), y))
    def best(self):
        return self.hypotheses[self.totals.index(min(self.totals))]
# %% bug feature_dimension: treats every image with several channels as RGB
def feature_dimension(height, width, channels):
    pixels = height * width
    if channels == 1:
        return pixels
    return 3 * pixels
# %% bug feature_dimension: returns the shape tuple of the flat vector, not its length
def feature_dimension(height, width, channels):
    image = np.zeros((height, width, channels), dtype=np.uint8)
    return image.reshape(-1).shape
# %% bug zero_one_loss: gives 1 for a match and 0 for a mistake
def zero_one_loss(y_pred, y_true):
    correct = 0
    if y_pred == y_true:
        correct += 1
    return correct
# %% bug zero_one_loss: compares the labels as strings, so 2 differs from 2.0
def zero_one_loss(y_pred, y_true):
    a, b = str(y_pred), str(y_true)
    return int(a != b)
# %% bug zero_one_loss: subtracts the labels, which crashes on strings
def zero_one_loss(y_pred, y_true):
    diff = y_pred - y_true
    if diff == 0:
        return 0
    return 1
# %% bug zero_one_loss: compares numbers with a tolerance
def zero_one_loss(y_pred, y_true):
    if isinstance(y_pred, str) or isinstance(y_true, str):
        return int(y_pred != y_true)
    return 0 if np.isclose(y_pred, y_true) else 1
# %% bug zero_one_loss: compares by identity rather than equality
def zero_one_loss(y_pred, y_true):
    if y_pred is not y_true:
        return 1
    else:
        return 0
# %% bug zero_one_loss: treats the labels as sequences, so numbers crash
def zero_one_loss(y_pred, y_true):
    wrong = 0
    for p, t in zip(y_pred, y_true):
        if p != t:
            wrong = 1
    return wrong
# %% bug squared_loss: uses ^ (XOR) as the power
def squared_loss(y_pred, y_true):
    error = y_true - y_pred
    return error ^ 2
# %% bug squared_loss: keeps the textbook factor of a half
def squared_loss(y_pred, y_true):
    residual = np.subtract(y_true, y_pred, dtype=float)
    return 0.5 * np.sum(residual * residual)
# %% bug squared_loss: squares in int64, which overflows for large integers
def squared_loss(y_pred, y_true):
    return np.mean(np.square(np.array(y_pred) - np.array(y_true)))
# %% bug absolute_loss: takes absolute values before subtracting, wrong for opposite signs
def absolute_loss(y_pred, y_true):
    a, b = abs(y_pred), abs(y_true)
    return max(a, b) - min(a, b)
# %% bug absolute_loss: returns None when the numbers are equal
def absolute_loss(y_pred, y_true):
    if y_pred > y_true:
        return y_pred - y_true
    elif y_true > y_pred:
        return y_true - y_pred
# %% bug empirical_risk: passes the true label to the loss first
def empirical_risk(h, X, y, loss):
    preds = [h(r) for r in X]
    return np.mean(list(map(loss, y, preds)))
# %% bug empirical_risk: calls the hypothesis on the whole matrix
def empirical_risk(h, X, y, loss):
    preds = h(X)
    return np.mean([loss(preds[i], y[i]) for i in range(len(y))])
# %% bug empirical_risk: divides by the number of cells rather than rows
def empirical_risk(h, X, y, loss):
    total = 0
    for i, row in enumerate(X):
        total += loss(h(row), y[i])
    return total / X.size
# %% bug empirical_risk: returns from inside the loop, after one example
def empirical_risk(h, X, y, loss):
    losses = []
    for i in range(len(X)):
        losses.append(loss(h(X[i]), y[i]))
        return sum(losses) / len(losses)
# %% bug empirical_risk: stores predictions in an array of the labels' dtype, truncating them
def empirical_risk(h, X, y, loss):
    preds = np.empty_like(y)
    for i in range(len(y)):
        preds[i] = h(X[i])
    return np.mean([loss(p, t) for p, t in zip(preds, y)])
# %% bug empirical_risk: skips right predictions, assuming that they cost nothing
def empirical_risk(h, X, y, loss):
    pairs = [(h(x), t) for x, t in zip(X, y)]
    mistakes = [loss(p, t) for p, t in pairs if p != t]
    return sum(mistakes) / len(pairs)
# %% bug empirical_risk: calls the loss once on whole arrays
def empirical_risk(h, X, y, loss):
    preds = np.array([h(row) for row in X])
    return float(np.mean(loss(preds, y)))
# %% bug empirical_risk: np.vectorize takes its dtype from the first loss, truncating later fractions
def empirical_risk(h, X, y, loss):
    preds = [h(row) for row in X]
    losses = np.vectorize(loss)(preds, y)
    return losses.mean()
# %% bug empirical_risk: keys the losses by row, so repeated rows count once
def empirical_risk(h, X, y, loss):
    table = {tuple(x): loss(h(x), t) for x, t in zip(X, y)}
    return sum(table.values()) / len(table)
# %% bug empirical_risk: stacks X and y in one array, so string labels turn the features into strings
def empirical_risk(h, X, y, loss):
    data = np.column_stack([X, y])
    return sum(loss(h(r[:-1]), r[-1]) for r in data) / len(data)
# %% bug erm: returns the position of the best hypothesis
def erm(hypotheses, X, y, loss):
    risks = pd.Series([empirical_risk(h, X, y, loss) for h in hypotheses])
    return risks.idxmin()
# %% bug erm: sorts (risk, function) pairs, which crashes on a tie
def erm(hypotheses, X, y, loss):
    scored = []
    for h in hypotheses:
        scored.append((empirical_risk(h, X, y, loss), h))
    scored.sort()
    return scored[0][1]
# %% bug erm: never updates the best risk, so it returns the last one that beats the first
def erm(hypotheses, X, y, loss):
    winner = hypotheses[0]
    lowest = empirical_risk(winner, X, y, loss)
    for h in hypotheses[1:]:
        if empirical_risk(h, X, y, loss) < lowest:
            winner = h
    return winner
# %% bug erm: uses sys.maxsize as infinity
import sys
def erm(hypotheses, X, y, loss):
    winner, lowest = None, sys.maxsize
    for h in hypotheses:
        r = empirical_risk(h, X, y, loss)
        if r < lowest:
            winner, lowest = h, r
    return winner
# %% bug erm: a best risk of 0 is taken for "none yet" and overwritten
def erm(hypotheses, X, y, loss):
    lowest = None
    for h in hypotheses:
        r = empirical_risk(h, X, y, loss)
        if not lowest or r < lowest:
            lowest = r
            winner = h
    return winner
# %% bug erm: finds ties with np.isclose, whose relative tolerance merges large risks
def erm(hypotheses, X, y, loss):
    risks = np.array([empirical_risk(h, X, y, loss) for h in hypotheses])
    tied = np.where(np.isclose(risks, risks.min(), atol=1e-9))[0]
    return hypotheses[tied[0]]
# %% bug erm: does not reset the running total between hypotheses
def erm(hypotheses, X, y, loss):
    total = 0
    risks = []
    for h in hypotheses:
        for x, t in zip(X, y):
            total += loss(h(x), t)
        risks.append(total / len(y))
    return hypotheses[np.argmin(risks)]
# %% bug erm: abandons a hypothesis once its partial sum is too high, wrong for negative losses
def erm(hypotheses, X, y, loss):
    winner, lowest = None, math.inf
    for h in hypotheses:
        total = 0.0
        for x, t in zip(X, y):
            total += loss(h(x), t)
            if total > lowest:
                break
        if total < lowest:
            winner, lowest = h, total
    return winner
# %% bug erm: keys the risks by function name, so lambdas and closures collide
def erm(hypotheses, X, y, loss):
    risks = {h.__name__: empirical_risk(h, X, y, loss) for h in hypotheses}
    name = min(risks, key=risks.get)
    for h in hypotheses:
        if h.__name__ == name:
            return h
# %% bug OnlineERM: keeps the examples in a class-level list that all learners share
class OnlineERM:
    seen = []
    def __init__(self, hypotheses, loss):
        self.hs, self.loss = hypotheses, loss
    def update(self, x, y):
        self.seen.append((x, y))
    def best(self):
        return min(self.hs, key=lambda h: sum(self.loss(h(x), y) for x, y in self.seen))
# %% bug OnlineERM: overwrites the totals (=+ for +=), so only the last example counts
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.loss = loss
        self.score = dict.fromkeys(hypotheses, 0)
    def update(self, x, y):
        for h in self.score:
            self.score[h] =+ float(self.loss(h(x), y))
    def best(self):
        return min(self.score, key=self.score.get)
# %% bug OnlineERM: holds the totals in an integer array, truncating fractions
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L = hypotheses, loss
        self.sums = np.array([0] * len(hypotheses))
    def update(self, x, y):
        for i in range(len(self.H)):
            self.sums[i] += self.L(self.H[i](x), y)
    def best(self):
        return self.H[self.sums.argmin()]
# %% bug OnlineERM: averages the old mean with the new loss, so recent examples count more
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L, self.avg = hypotheses, loss, None
    def update(self, x, y):
        new = np.array([self.L(h(x), y) for h in self.H], dtype=float)
        self.avg = new if self.avg is None else (self.avg + new) / 2
    def best(self):
        return self.H[np.argmin(self.avg)]
# %% bug OnlineERM: best() divides the stored totals in place
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L, self.n = hypotheses, loss, 0
        self.sums = np.zeros(len(hypotheses))
    def update(self, x, y):
        self.n += 1
        self.sums += [float(self.L(h(x), y)) for h in self.H]
    def best(self):
        risks = self.sums
        risks /= self.n
        return self.H[risks.argmin()]
# %% bug OnlineERM: compares growing totals with a stale all-time lowest total
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.loss = loss
        self.total = {h: 0.0 for h in hypotheses}
        self.leader, self.lowest = None, math.inf
    def update(self, x, y):
        for h in self.total:
            self.total[h] += self.loss(h(x), y)
            if self.total[h] < self.lowest:
                self.leader, self.lowest = h, self.total[h]
    def best(self):
        return self.leader
# %% bug OnlineERM: Counter addition drops hypotheses whose total is not positive
from collections import Counter
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L, self.c = hypotheses, loss, Counter()
    def update(self, x, y):
        self.c += Counter({h: self.L(h(x), y) for h in self.H})
    def best(self):
        return min(self.H, key=lambda h: self.c[h])
# %% bug OnlineERM: np.append without an axis flattens the stored rows
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L = hypotheses, loss
        self.X, self.y = np.array([]), []
    def update(self, x, y):
        self.X = np.append(self.X, x)
        self.y.append(y)
    def best(self):
        return erm(self.H, self.X, np.array(self.y), self.L)
# %% right feature_dimension: a NumPy float from np.prod
def feature_dimension(height, width, channels):
    return np.prod([height, width, channels], dtype=float)
# %% right feature_dimension: recursion over the channels by halves
def feature_dimension(height, width, channels):
    if channels == 1:
        return height * width
    half = channels // 2
    return feature_dimension(height, width, half) + feature_dimension(height, width, channels - half)
# %% right zero_one_loss: returns a NumPy bool
def zero_one_loss(y_pred, y_true):
    return np.logical_not(y_pred == y_true)
# %% right zero_one_loss: counts the members of a set
def zero_one_loss(y_pred, y_true):
    return len({y_pred, y_true}) - 1.0
# %% right squared_loss: math.pow of the distance
def squared_loss(y_pred, y_true):
    return math.pow(math.fabs(y_true - y_pred), 2)
# %% right squared_loss: a dot product of one-element arrays
def squared_loss(y_pred, y_true):
    e = np.array([y_pred - y_true], dtype=float)
    return e @ e
# %% right absolute_loss: sorts the pair
def absolute_loss(y_pred, y_true):
    low, high = sorted([y_pred, y_true])
    return high - low
# %% right absolute_loss: math.hypot with one argument
def absolute_loss(y_pred, y_true):
    return math.hypot(y_true - y_pred)
# %% right empirical_risk: divides each term first and goes backwards
def empirical_risk(h, X, y, loss):
    n = X.shape[0]
    return math.fsum(loss(h(X[i]), y[i]) / n for i in reversed(range(n)))
# %% right empirical_risk: recursion by halves
def empirical_risk(h, X, y, loss):
    n = len(y)
    if n == 1:
        return float(loss(h(X[0]), y[0]))
    m = n // 2
    return (m * empirical_risk(h, X[:m], y[:m], loss) + (n - m) * empirical_risk(h, X[m:], y[m:], loss)) / n
# %% right empirical_risk: shuffles its own arguments in step, in place
def empirical_risk(h, X, y, loss):
    order = np.random.permutation(len(y))
    X[:] = X[order]
    y[:] = y[order]
    return math.fsum(loss(h(x), t) for x, t in zip(X, y)) / len(y)
# %% right erm: picks at random among risks within 1e-9 of the least
def erm(hypotheses, X, y, loss):
    risks = [empirical_risk(h, X, y, loss) for h in hypotheses]
    return random.choice([h for h, r in zip(hypotheses, risks) if r - min(risks) <= 1e-9])
# %% right erm: a knockout that empties its own list
def erm(hypotheses, X, y, loss):
    champion = hypotheses.pop()
    while hypotheses:
        rival = hypotheses.pop()
        if empirical_risk(rival, X, y, loss) < empirical_risk(champion, X, y, loss):
            champion = rival
    return champion
# %% right erm: runs the online learner over the batch
def erm(hypotheses, X, y, loss):
    learner = OnlineERM(hypotheses, loss)
    for x, t in zip(X, y):
        learner.update(x, t)
    return learner.best()
# %% right erm: returns a lone hypothesis unevaluated, and otherwise sorts in place
def erm(hypotheses, X, y, loss):
    if len(hypotheses) > 1:
        hypotheses.sort(key=lambda h: -empirical_risk(h, X, y, loss))
    return hypotheses[-1]
# %% right erm: a DataFrame of losses
def erm(hypotheses, X, y, loss):
    table = pd.DataFrame([[float(loss(h(x), t)) for h in hypotheses] for x, t in zip(X, y)])
    return hypotheses[table.mean().idxmin()]
# %% right OnlineERM: remembers every example and recomputes in best()
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L, self.seen = hypotheses, loss, []
    def update(self, x, y):
        self.seen.append((np.array(x), y))
    def best(self):
        return min(self.H[::-1], key=lambda h: math.fsum(self.L(h(x), y) for x, y in self.seen))
# %% right OnlineERM: running means, and update returns self
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.H, self.L, self.n = tuple(hypotheses), loss, 0
        self.mean = np.zeros(len(hypotheses))
    def update(self, x, y):
        self.n += 1
        self.mean += (np.array([self.L(h(x), y) for h in self.H], dtype=float) - self.mean) / self.n
        return self
    def best(self):
        return self.H[self.mean.argmin()]
# %% right OnlineERM: draws a random leader at each update
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.L, self.t = loss, dict.fromkeys(hypotheses, 0.0)
    def update(self, x, y):
        self.t = {h: s + self.L(h(x), y) for h, s in self.t.items()}
        low = min(self.t.values())
        self.leader = random.choice([h for h in self.t if self.t[h] == low])
    def best(self):
        return self.leader
# %% right OnlineERM: keeps only each regret against the leader, in a sorted list
class OnlineERM:
    def __init__(self, hypotheses, loss):
        self.L, self.rank = loss, [(0.0, h) for h in hypotheses]
    def update(self, x, y):
        rank = sorted(((r + self.L(h(x), y), h) for r, h in self.rank), key=lambda p: p[0])
        self.rank = [(r - rank[0][0], h) for r, h in rank]
    def best(self):
        return self.rank[0][1]
