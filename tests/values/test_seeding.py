"""Code that draws random numbers gets the reference's, and the same ones on every run."""

import pytest

REFERENCE = """
import random

import numpy as np

def from_python(n):
    return n + random.random() if n % 4 == 0 else n

def from_numpy(n):
    return n + np.random.normal() if n % 4 == 0 else n

def without_chance(n):
    return n
"""
NAMES = ["from_python", "from_numpy", "without_chance"]
EXERCISES = f"""
from grader import exercise
from reference import chance

for name in {NAMES}:
    exercise(getattr(chance, name), points=1)(lambda rng, size: int(rng.integers(999)))
"""


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(
        {
            "reference/chance.py": REFERENCE,
            "assignments/chance/assignment.yaml": "title: Chance\n",
            "assignments/chance/exercises.py": EXERCISES,
        }
    )


def test_code_draws_what_the_reference_draws_even_if_only_some_cases_draw(grade, course):
    graded = grade("chance", REFERENCE, course)

    assert [graded[name].credit for name in NAMES] == [1, 1, 1]


def test_code_that_draws_where_the_reference_does_not_gives_the_same_on_every_run(grade, course):
    source = REFERENCE + "without_chance = lambda n: n + random.random() + np.random.random()"

    first, second = (grade("chance", source, course)["without_chance"] for _ in range(2))

    assert first.staff.failures
    assert first.staff.failures == second.staff.failures
