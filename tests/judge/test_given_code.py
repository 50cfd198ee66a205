"""Starter code that a student keeps is not blamed, and does not bring needless flags."""

import pytest

from grader.judge.doubts.losses import CHANCE_FLAG, SHAPE_FLAG

REFERENCE = '''
import random

class Words:
    def __init__(self, seed): self.rng = random.Random(seed)
    def sample(self): return self.rng.randrange(1000)

def order(n):
    random.seed(1)
    indices = list(range(n))
    random.shuffle(indices)
    return indices

def weighted(xs):
    # BEGIN SOLUTION
    return sum(t * xs[i] for t, i in enumerate(order(len(xs)), 1))
    # END SOLUTION

def pair(words):
    # BEGIN SOLUTION
    return [words.sample(), -words.sample()]
    # END SOLUTION

def descend(x):
    loss = None
    # BEGIN SOLUTION
    loss, x = x * x, x / 2
    # END SOLUTION
    print("%f" % loss)
    return x

def total(X):
    """Add up the first X.shape[0] values."""
    # BEGIN SOLUTION
    return X.sum()
    # END SOLUTION
'''
EXERCISES = """
from grader import exercise
from reference import hw

exercise(hw.weighted, points=1)(lambda rng, size: rng.integers(1, 99, size + 2).tolist())
exercise(hw.pair, points=1)(lambda rng, size: hw.Words(int(rng.integers(999))))
exercise(hw.descend, points=1)(lambda rng, size: rng.normal())
exercise(hw.total, points=1)(lambda rng, size: rng.normal(size=size))
"""


@pytest.fixture(scope="module")
def course(make_hw):
    return make_hw(REFERENCE, EXERCISES)


@pytest.mark.parametrize(
    ("name", "old", "new", "flags"),
    [
        ("weighted", "xs)), 1)", "xs)), 0)", []),
        (
            "pair",
            "[words.sample(), -words.sample()]",
            "[-words.sample(), words.sample()][::-1]",
            [CHANCE_FLAG],
        ),
        ("total", "X.sum()", "X.sum(keepdims=True)", [SHAPE_FLAG]),
    ],
)
def test_a_loss_is_flagged_only_where_the_student_had_a_choice(
    grade, course, name, old, new, flags
):
    work = REFERENCE.replace(old, new).replace("indices", "shuffled")

    outcome = grade("hw", work, course)[name]

    assert (outcome.credit < 1, outcome.flags) == (True, flags)


def test_a_very_long_sum_beside_a_loss_is_no_fault_of_ours(grade, course):
    long_sum = " + ".join(["0"] * 300)
    work = REFERENCE.replace("X.sum()", long_sum).replace("seed(1)", f"seed({long_sum})")

    assert grade("hw", work, course)["total"].credit == 0


def test_a_given_line_is_not_marked(grade, course):
    outcome = grade("hw", REFERENCE.replace("loss, x = x", "_, x = x"), course)["descend"]

    assert outcome.credit == 0
    assert [each.source for each in outcome.pointers] in ([], ["_, x = x * x, x / 2"])
