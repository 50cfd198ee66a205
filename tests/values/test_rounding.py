"""The default tolerance tells a tiny value from zero, and rounding noise from a wrong answer."""

import pytest

from grader.author_tools.verify.tiny_answers import check_tiny_answers
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.pipeline.stages import Grader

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
"""
EXERCISES = """
import pandas as pd
from grader import exercise
from reference import hw

def chances(rng, size):
    return rng.uniform(1e-4, 1e-3, size + 3).tolist()

def add(function, generator, **options):
    return exercise(function, points=1, **options)(generator)

add(hw.joint, chances)
add(hw.stated, chances, atol=1e-9)
add(hw.density, lambda rng, size: (rng.uniform(9, 20, size), rng.normal()))
add(hw.sigmoid, lambda rng, size: rng.uniform(20, 60) * (1 if size == 20 else -1))
add(hw.residue, lambda rng, size: rng.normal(size=size + 2))
add(hw.centred, lambda rng, size: 1e8 + rng.normal(size=5 * size))
add(hw.times, lambda rng, size: rng.integers(10**9, 10**9 + 999, 5 * size + 2).tolist())
add(hw.table, lambda rng, size: pd.DataFrame({"x": 1e8 + rng.normal(size=5 * size)}))
add(hw.inverse, lambda rng, size: rng.uniform(1e7, 1e8) if size > 15 else rng.uniform(0.1, 1))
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
"""
WRONG = """
def joint(ps): return 0.0
def density(x, mean): return np.exp(-(x - mean) ** 2 / 2)
def centred(x): return 0.0, abs((x * x).mean() - x.mean() ** 2) ** 0.5
def table(t): return {"x": 1e-3}
def inverse(x): return 1 / x if x < 1e6 else 0.0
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


def test_right_solutions_that_round_otherwise_keep_full_marks(grade, course):
    assert lost(grade("hw", REFERENCE + RIGHT, course)) == []


def test_errors_that_are_small_but_not_noise_cost_marks(grade, course):
    graded = grade("hw", REFERENCE + WRONG, course)

    assert lost(graded) == ["joint", "density", "centred", "table", "inverse"]


def test_verify_points_out_where_zero_still_passes_for_a_tiny_answer(course):
    with Grader(load_assignment(find_course(course), "hw")) as grader:
        assert [each.text.split()[0] for each in check_tiny_answers(grader)] == ["sigmoid"]
