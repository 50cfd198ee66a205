"""One charge, where what failed is a class."""

import pytest

RIGHT = """
class Tally:
    def __init__(self, start):
        self.count = start
    def step(self):
        return 1
    def add(self, amount):
        self.count += amount * self.step()
        return self.count
    @property
    def value(self):
        return self.count * 1

def total(values):
    tally = Tally(0)
    for value in values:
        tally.add(value)
    return tally.value

class Double(Tally):
    def step(self):
        return 2
"""
EXERCISES = """
from grader import Script, exercise
from reference import counts

def adding(rng, size):
    script = Script()
    tally = script.call(size)
    script.check(tally.add(int(rng.integers(2, 99))))
    script.check(tally.value)
    return script

exercise(counts.Tally, points=1, cases=3)(adding)
exercise(counts.total, points=1, cases=3)(lambda rng, size: rng.integers(2, 99, size).tolist())
exercise(counts.Double, points=1, cases=3)(adding)
"""


@pytest.fixture(scope="module")
def lost(make_course, grade):
    course = make_course(
        {
            "reference/counts.py": RIGHT,
            "assignments/counts/assignment.yaml": "title: Counts",
            "assignments/counts/exercises.py": EXERCISES,
        }
    )
    return lambda source: [
        each.name for each in grade("counts", source, course).result.outcomes if each.credit < 1
    ]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("+= amount", "-= amount"),
        ("= start", "= 77"),
        ("* 1", "* 5"),
        ("(self, start):", "(self, start)"),
    ],
)
def test_a_bug_in_a_class_costs_nothing_where_it_is_used_or_extended(lost, right, wrong):
    assert lost(RIGHT.replace(right, wrong)) == ["Tally"]


def test_a_subclass_does_not_get_its_own_methods_from_the_reference(lost):
    source = RIGHT.replace("+= amount", "-= amount").replace("return 2", "return 3")

    assert lost(source) == ["Tally", "Double"]


def test_a_user_of_a_failed_class_still_pays_for_its_own_bug(lost):
    source = RIGHT.replace("+= amount", "-= amount").replace("Tally(0)", "Tally(1)")

    assert "total" in lost(source)


def test_a_review_is_asked_where_the_reference_cannot_use_the_students_object(make_course, grade):
    right = "def put(box, x):\n    box.append(x)\n    return x\n\n"
    right += "def first(x):\n    return put([], x)\n"
    exercises = """
from grader import exercise
from reference import boxes
exercise(boxes.put, points=1, cases=2)(lambda rng, size: ([], size))
exercise(boxes.first, points=1, cases=2)(lambda rng, size: size)
"""
    files = {"assignment.yaml": "title: Boxes", "exercises.py": exercises}
    course = make_course(
        {"reference/boxes.py": right} | {f"assignments/boxes/{n}": t for n, t in files.items()}
    )
    source = right.replace("return x", "return -x").replace("[]", "bytearray()")

    first = grade("boxes", source, course)["first"]

    assert "`put` may be charged twice" in first.flags[0]
    assert "separate mistake" not in first.message
