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


def test_an_estimator_and_a_helper_that_takes_one_are_charged_once(grade, make_course):
    right = """
        from sklearn.base import BaseEstimator, clone
        from sklearn.tree import DecisionTreeRegressor
        class Shrunk(BaseEstimator):
            def __init__(self, factor=0.5):
                self.factor = factor
            def fit(self, X):
                self.tree_ = DecisionTreeRegressor().fit(X, self.factor * X[:, 0])
                return self
        def total(model, X):
            return model.tree_.predict(X).sum()
        def both(X):
            return total(clone(Shrunk()).fit(X), X)
    """
    exercises = """
        from grader import Script, exercise
        from reference import fits
        @exercise(fits.Shrunk, points=1, cases=1)
        def shrunk(rng, size):
            script = Script()
            script.check(script.call().fit(rng.random((3, 1))).tree_.predict([[0]]))
            return script
        @exercise(fits.total, points=1, cases=1)
        def total(rng, size):
            script, X = Script(), rng.random((3, 1))
            model = script.apply("sklearn.dummy.DummyRegressor")
            model.tree_ = script.apply("sklearn.dummy.DummyRegressor").fit(X, X[:, 0])
            script.check(script.call(model, X))
            return script
        exercise(fits.both, points=1, cases=1)(lambda rng, size: rng.random((3, 1)))
    """
    files = {"assignments/fits/assignment.yaml": "title: F", "reference/fits.py": right}
    course = make_course(files | {"assignments/fits/exercises.py": exercises})

    found = grade("fits", right.replace("= factor", "= 2").replace("sum", "max"), course)

    assert [each.credit for each in found.result.outcomes] == [0, 0, 1]


def test_a_review_is_asked_where_the_reference_cannot_use_the_students_object(make_course, grade):
    right = "def put(box, x):\n    box = box * 2\n    return x\n\n"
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


def test_the_reference_reaches_attributes_that_a_student_chose_through_their_methods(
    make_course, grade
):
    right = """
class Table:
    def __init__(self):
        self.values = {}
    def put(self, key):
        self.values[key] = key % 3
    def get(self, key):
        return self.values.get(key, 0)
    def best(self, keys):
        return max(keys, key=self.get)
    def twice_best(self, keys):
        return 2 * self.best(keys)
"""
    exercises = """
from grader import Script, exercise
from reference.tables import Table

def asking(method):
    def draw(rng, size):
        script = Script()
        table = script.call()
        table.put(2)
        script.check(getattr(table, method)([1, 2, 3 + size]))
        return script
    return draw

for name in "best", "twice_best":
    exercise(getattr(Table, name), points=1, cases=2)(asking(name))
"""
    files = {"assignments/tables/assignment.yaml": "title: T", "reference/tables.py": right}
    course = make_course(files | {"assignments/tables/exercises.py": exercises})

    found = grade("tables", right.replace("values", "cells").replace("max", "min"), course)

    assert [(each.credit, each.flags) for each in found.result.outcomes] == [(0, []), (1, [])]
