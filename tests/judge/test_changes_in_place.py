"""One charge, where a helper changes its arguments or should."""

import pytest

RIGHT = """
import numpy as np

def step(weights, rate):
    for w in weights:
        w -= rate * w

def descend(w):
    step([w], 0.25)
    return w.sum()

def push(items, item):
    items.append(item)
    items.sort()

def ordered(values):
    items = []
    for value in values:
        push(items, value)
    return items

def centred(x):
    return x - x.mean()

def means(x):
    return x - centred(x)

def subtract(w, g):
    w -= g
"""
EXERCISES = """
from grader import exercise
from reference import updates

def vector(rng, size):
    return rng.normal(size=size + 4)

def graded(function, draw):
    return exercise(function, points=1, cases=3)(draw)

graded(updates.step, lambda rng, size: ([vector(rng, size)], 0.5))
graded(updates.descend, vector)
graded(updates.push, lambda rng, size: (vector(rng, size).tolist(), -9.0))
graded(updates.ordered, lambda rng, size: vector(rng, size).tolist())
graded(updates.centred, vector).keeps_inputs()
graded(updates.means, vector)
graded(updates.subtract, lambda rng, size: (vector(rng, size), vector(rng, size)))
"""


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(
        {
            "reference/updates.py": RIGHT,
            "assignments/updates/assignment.yaml": "title: Updates",
            "assignments/updates/exercises.py": EXERCISES,
        }
    )


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("step", "w -= rate", "w += rate"),
        ("push", "items.sort()", "pass"),
        ("centred", "return x - x.mean()", "x -= x.mean(); return x"),
    ],
)
def test_a_wrong_change_in_place_costs_once(grade, course, name, right, wrong):
    graded = grade("updates", RIGHT.replace(right, wrong), course)

    assert [each.name for each in graded.result.outcomes if each.credit < 1] == [name]


def test_changing_a_copy_is_named_as_the_cause(grade, course):
    graded = grade("updates", RIGHT.replace("w -= g", "w = w - g"), course)

    assert graded["subtract"].credit == 0
    assert graded["subtract"].mistake == "not_in_place"
