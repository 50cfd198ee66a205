"""Rounding errors that the arithmetic magnifies cost right code nothing, or else are flagged."""

import pytest

from grader.author_tools.verify.ties import check_ties
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.judge.doubts.losses import NOISE_FLAG
from grader.pipeline.stages import Grader
from grader.values.compare import compare
from grader.values.tolerance import Tolerance

REFERENCE = """
import numpy as np

def exact(X): return np.linalg.norm(X[:, None] - X, axis=2)
def expanded(X):
    squares = (X * X).sum(axis=1)
    return np.sqrt(np.maximum(squares[:, None] + squares - 2 * X @ X.T, 0))
def slope(x): return (np.exp(x + 1e-10) - np.exp(x)) / 1e-10
def orbit(x):
    for _ in range(35):
        x = 4 * x * (1 - x)
    return x
def logarithm(n): return np.log(n)
def share(pixels): return pixels / pixels.sum()
def spread(X): return np.linalg.svd(X, compute_uv=False)
"""
EXERCISES = """
import numpy as np
from grader import exercise
from reference import hw

for each in hw.exact, hw.expanded:
    exercise(each, points=1)(lambda rng, size: rng.random((size + 2, 5)))
for each in hw.slope, hw.orbit:
    exercise(each, points=1)(lambda rng, size: rng.uniform(0.1, 0.9, 20))
exercise(hw.logarithm, points=1)(lambda rng, size: rng.integers(20_000, 30_000))
exercise(hw.share, points=1)(lambda rng, size: np.float32(rng.uniform(100, 255, 9)))
exercise(hw.spread, points=1)(lambda rng, size: rng.random((9, 1)) * rng.random(3))
"""
RIGHT = """
exact, expanded = expanded, exact
def slope(x): return np.exp(x) * (np.exp(1e-10) - 1) / 1e-10
def orbit(x):
    for _ in range(35):
        x = 4 * x - 4 * x**2
    return x
"""
WRONG = """
def exact(X): return np.sqrt(((X[:, None] - X) ** 2).sum(axis=2) + 1e-10)
def expanded(X): return np.linalg.norm(X[:, None] - X, axis=2).round(4)
def slope(x): return (np.exp(x + 0.01) - np.exp(x)) / 0.01
def logarithm(n): return np.log(n + 1)
"""


@pytest.fixture(scope="module")
def course(make_hw):
    return make_hw(REFERENCE, EXERCISES)


def lost(graded):
    return {each.name: each.flags for each in graded.result.outcomes if each.credit < 1}


def test_the_same_algebra_in_another_order_keeps_its_marks(grade, course):
    assert lost(grade("hw", REFERENCE + RIGHT, course)) == {}


def test_a_small_error_that_is_not_noise_costs_marks(grade, course):
    assert list(lost(grade("hw", REFERENCE + WRONG, course))) == [
        *("exact", "expanded", "slope", "logarithm")
    ]


def test_a_narrow_miss_is_flagged_only_where_the_reference_is_unsteady(grade, course):
    narrow = "def slope(x): return np.exp(x) * 1.005\ndef logarithm(n): return np.log(n) * 1.005"

    assert lost(grade("hw", REFERENCE + narrow, course)) == {"slope": [NOISE_FLAG], "logarithm": []}


def test_a_miss_that_is_only_beside_zero_is_flagged(grade, course):
    by_squares = "def spread(X): return np.sqrt(abs(np.linalg.eigvalsh(X.T @ X)))[::-1]"
    halved = "\ndef share(pixels): return pixels / pixels.sum() / 2"

    graded = grade("hw", REFERENCE + by_squares + halved, course)

    assert lost(graded) == {"share": [], "spread": [NOISE_FLAG]}


def test_verify_points_out_a_reference_that_magnifies_rounding(course):
    with Grader(load_assignment(find_course(course), "hw")) as grader:
        found = [each.text.split()[0] for each in check_ties(grader) if "magnifies" in each.text]

    assert "orbit" in found
    assert not {"exact", "expanded", "logarithm"} & {*found}


@pytest.mark.parametrize(
    ("answer", "is_zero"), [((3 * 2.0**-52) ** 0.5, True), (1e-8, False), (2.0**-10, False)]
)
def test_only_the_root_of_a_rounding_error_passes_for_zero(answer, is_zero):
    assert (compare(answer, 0.0) is None) == is_zero
    assert compare(answer, 0.0, Tolerance(atol=answer / 2))
