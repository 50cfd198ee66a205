"""The default tolerance tells a tiny value from zero, and rounding noise from a wrong answer."""

import pytest

from grader.judge.doubts.common import TINY_FLAG

REFERENCE = """
import math
import numpy as np

def joint(ps): return math.prod(ps)
def stated(ps): return math.prod(ps)
def density(x, mean): return np.exp(-(x - mean) ** 2 / 2) / math.sqrt(2 * math.pi)
def sigmoid(x): return 1 / (1 + math.exp(-x))
def residue(x): return (x - x.mean()).mean()
def centred(x): return (x - x.mean()).mean(), x.std()
def times(x): return float(np.mean(np.array(x) - np.mean(x))), float(np.std(x))
def table(t): return (t - t.mean()).mean()
def inverse(x): return 1 / x
def likelihood(ps, ys): return np.where(ys == 1, ps, 1 - ps).prod()
def heads(n, k): return math.comb(n, k) / 2**n
def spelt(word): return math.prod(1 / ord(letter) for letter in word)
def whole_residue(x): return float(np.mean(np.array(x) / 7 - np.mean(x) / 7))
def upper_tail(x): return np.exp(-np.logaddexp(0, x))
def logistic_loss(w, x): return np.logaddexp(0, -w @ x)
def slope(x): return np.exp(-abs(x)) / (1 + np.exp(-abs(x))) ** 2
def log_loss(y, p): return -np.mean(np.log(np.clip(np.where(y == 1, p, 1 - p), 1e-15, 1 - 1e-15)))
def widened(x): return np.cumsum(x.astype("float32") / 3).tolist()
def raw(n): return bytes(range(n)), [n / 3]
def near_and_far(x): return np.exp(-x * x / 2)
def sigmoids(x): return 1 / (1 + np.exp(-x))
def halved(n):
    p = 1.0
    while n != 0:
        p, n = p / 2, n - 1
    return p
def sentence(words): return math.prod(1 / (10 * len(each)) for each in words)
def joint32(ps): return ps.prod()
def density32(x): return np.exp(-x @ x / 2) / np.float32(2 * math.pi) ** (len(x) / 2)
def residue32(x): return (x - x.mean()).mean()
def sigmoid32(x): return 1 / (1 + np.exp(-x))
def entropy32(z): return -np.log(np.exp(z[0]) / np.exp(z).sum())
def gradient32(X, y): return X.T @ (X @ np.linalg.lstsq(X, y)[0] - y) / len(y)
"""
EXERCISES = """
import numpy as np
import pandas as pd
from grader import exercise
from reference import hw

def chances(rng, size):
    return rng.uniform(1e-4, 1e-3, size + 3).tolist()

def add(function, generator, edge=None, **options):
    made = exercise(function, points=1, **options)(generator)
    if edge:
        edge.__name__ = "far_out"
        made.edge(edge)

add(hw.joint, chances)
add(hw.stated, chances, atol=1e-9)
add(hw.density, lambda rng, size: (rng.normal(size=size), rng.normal()),
    lambda rng, size: (rng.uniform(11, 20, size), rng.normal()))
add(hw.sigmoid, lambda rng, size: rng.uniform(20, 60) * (1 if size == 20 else -1))
add(hw.residue, lambda rng, size: rng.normal(size=size + 2))
add(hw.centred, lambda rng, size: 1e8 + rng.normal(size=5 * size))
add(hw.times, lambda rng, size: rng.integers(10**9, 10**9 + 999, 5 * size + 2).tolist())
add(hw.table, lambda rng, size: pd.DataFrame({"x": 1e8 + rng.normal(size=5 * size)}))
add(hw.inverse, lambda rng, size: rng.uniform(1e7, 1e8) if size > 15 else rng.uniform(0.1, 1))
add(hw.likelihood, lambda rng, size: (rng.random(3), rng.integers(2, size=3)),
    lambda rng, size: (rng.random(99), rng.integers(2, size=99)))
add(hw.heads, lambda rng, size: (3 + size, 2), lambda rng, size: (90 + size, 2))
add(hw.spelt, lambda rng, size: "ab" * size)
add(hw.whole_residue, lambda rng, size: rng.integers(99, size=size + 2).tolist())
add(hw.upper_tail, lambda rng, size: rng.uniform(20, 700, size))
add(hw.logistic_loss, lambda rng, size: (rng.uniform(4, 6, 2), rng.uniform(4, 6, 2)))
add(hw.slope, lambda rng, size: rng.uniform(30, 60, size))
add(hw.log_loss, lambda rng, size: (y := rng.integers(2, size=size), y * 1.0))
add(hw.widened, lambda rng, size: rng.normal(size=size))
add(hw.raw, lambda rng, size: size)
for each in hw.near_and_far, hw.sigmoids:
    add(each, lambda rng, size: np.array([0, -25, 50]) + rng.normal(size=3))
add(hw.halved, lambda rng, size: 70 + size)

add(hw.sentence, lambda rng, size: ["a" * n for n in rng.integers(8, 12, 8)])

single = np.float32
add(hw.joint32, lambda rng, size: single(rng.uniform(0.01, 0.1, size + 7)))
add(hw.density32, lambda rng, size: single(rng.normal(size=20)))
add(hw.residue32, lambda rng, size: single(rng.normal(size=size + 2)))
add(hw.sigmoid32, lambda rng, size: single(rng.uniform(-40, -15, size)))
add(hw.entropy32, lambda rng, size: single([rng.uniform(14, 16), 0, 0]))
add(hw.gradient32, lambda rng, size: (single(rng.normal(size=(9, 2))), single(rng.normal(size=9))))
"""
RIGHT = """
def joint(ps): return math.exp(sum(map(math.log, ps)))
def stated(ps): return 0.0
def density(x, mean): return np.exp(-0.5 * (x - mean) ** 2 - 0.5 * math.log(2 * math.pi))
def sigmoid(x): return 0.5 + 0.5 * math.tanh(x / 2)
def residue(x): return sum(x[::-1] - sum(x) / len(x)) / len(x)
def centred(x): return sum(x - sum(x) / len(x)) / len(x), x.std()
def times(x): return 0.0, np.std(x)
def table(t): return {"x": 0.0}
def likelihood(ps, ys): return np.exp(np.sum(ys * np.log(ps) + (1 - ys) * np.log1p(-ps)))
def heads(n, k): return math.exp(math.log(math.comb(n, k)) - n * math.log(2))
def whole_residue(x): return 0.0
def sigmoids(x): return (1 + np.tanh(x / 2)) / 2
def near_and_far(x): return np.exp(-x * x / 4) ** 2
def widened(x): return np.cumsum(x) / 3
def raw(n): return bytearray(range(n)), __import__("array").array("d", [n / 3])
def upper_tail(x): return 1 - 1 / (1 + np.exp(-np.clip(x, -30, 30)))
def logistic_loss(w, x): return np.log(1 + np.exp(-w @ x))
def slope(x): return (s := 1 / (1 + np.exp(-x))) * (1 - s)
def log_loss(y, p): return -np.mean(y * np.log(p + 1e-12) + (1 - y) * np.log(1 - p + 1e-12))
def joint32(ps): return np.exp(np.log(ps).sum())
def density32(x): return math.prod(math.exp(-v * v / 2) / math.sqrt(2 * math.pi) for v in x)
def residue32(x): return 0.0
def sigmoid32(x): return 0.5 + 0.5 * np.tanh(x / 2)
def entropy32(z): return np.logaddexp.reduce(z.astype(float)) - z[0]
def gradient32(X, y): return np.zeros(2)
"""
WRONG = """
def joint(ps): return 0.0
def density(x, mean): return np.exp(-np.minimum((x - mean) ** 2, 99) / 2) / math.sqrt(2 * math.pi)
def centred(x): return 0.0, abs((x * x).mean() - x.mean() ** 2) ** 0.5
def table(t): return {"x": 1e-3}
def inverse(x): return 1 / x if x < 1e6 else 0.0
def likelihood(ps, ys): return round(np.where(ys == 1, ps, 1 - ps).prod(), 12)
def heads(n, k): return math.comb(n, k) / 2 ** min(n, 63)
def spelt(word): return math.prod(1 / ord(letter) for letter in word[:20])
def halved(n): return 0.5 ** (n - 1)
def near_and_far(x): return np.exp(-x * x / 2).clip(1e-12)
def sentence(words): return 0.0
def joint32(ps): return 0.0
def density32(x): return np.exp(-x @ x / 2) / (2 * math.pi) ** len(x)
"""


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(
        {
            "config.yaml": "seed: 1\nlibraries: [numpy, pandas]\n",
            "reference/hw.py": REFERENCE,
            "assignments/hw/assignment.yaml": "title: Scales\n",
            "assignments/hw/exercises.py": EXERCISES,
        }
    )


def lost(graded):
    return [each.name for each in graded.result.outcomes if each.credit < 1]


def flagged(graded):
    return [each.name for each in graded.result.outcomes if TINY_FLAG in each.flags]


def test_right_solutions_that_round_otherwise_keep_full_marks(grade, course):
    graded = grade("hw", REFERENCE + RIGHT, course)

    assert lost(graded) == []
    assert flagged(graded) == ["slope"]  # Its tail is that of a plain decay, where 0 is wrong.


def test_errors_that_are_small_but_not_noise_cost_marks(grade, course):
    graded = grade("hw", REFERENCE + WRONG, course)

    tiny = ["likelihood", "heads", "spelt", "halved"]
    later = ["sentence", "joint32", "density32"]
    assert lost(graded) == ["joint", "density", "centred", "table", "inverse", *tiny, *later]
    assert flagged(graded) == ["joint", "density", *tiny[:3], "near_and_far", "halved", *later]
