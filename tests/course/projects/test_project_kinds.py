"""Projects that share names between modules, hold classes as values, or call objects."""

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.reference import reference_work
from grader.course.starters.project import skeletons
from grader.errors import GraderError
from grader.intake.work import read_work
from grader.pipeline.stages import Grader
from tests.course.projects import tiny

FIT = "def fit(x):\n    # BEGIN SOLUTION\n    return x * {}\n    # END SOLUTION\n"
NODES = """
class Chain:
    factor = 2

class Node:
    def __init__(self, value):
        self.value, self.rule = value, Chain

    def squared(self):
        # BEGIN SOLUTION
        return Node(self.value**2)
        # END SOLUTION

    def __call__(self, items):
        # BEGIN SOLUTION
        return sum(items) * self.value
        # END SOLUTION

    def __neg__(self):
        # BEGIN SOLUTION
        return -self.value
        # END SOLUTION

class Bag:
    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value

    def largest(self):
        # BEGIN SOLUTION
        return max(self.value)
        # END SOLUTION

def doubled_square(value):
    # BEGIN SOLUTION
    node = Node(value).squared()
    return node.value * node.rule.factor
    # END SOLUTION
"""
REFERENCE = {"near.py": FIT.format(2), "far.py": FIT.format(3), "nodes.py": NODES}
EXERCISES = """
from grader import Script, exercise, scored
import far, near, nodes

scored(near.fit, points=1, credit={0: 0, 1: 1})(lambda fit: float(fit(1.0) == 2))
scored(far.fit, points=1, credit={0: 0, 1: 1})(lambda fit: float(fit(1.0) == 3))

def using(use):
    def draw(rng, size):
        script = Script()
        script.check(use(script.call(rng.uniform(3, 9))))
        return script
    return draw

exercise(nodes.Node.squared, points=1)(using(lambda node: node.squared().value))
exercise(nodes.doubled_square, points=1)(lambda rng, size: rng.uniform(3, 9))
exercise(nodes.Node.__call__, points=1)(using(lambda node: node([1, 2]))).forbid("loops")
exercise(nodes.Bag.largest, points=1)(lambda rng, size: nodes.Bag([*rng.random(3)])).keeps_inputs()
"""


@pytest.fixture(scope="module")
def course_with(make_course):
    def make(exercises):
        files = {f"reference/hw/{name}": text for name, text in REFERENCE.items()}
        files |= {"assignments/hw/assignment.yaml": "title: H"}
        return make_course(files | {"assignments/hw/exercises.py": exercises})

    return make


@pytest.fixture(scope="module")
def graded(grade, course_with, tmp_path_factory):
    course = course_with(EXERCISES)

    def graded(file, old, new):
        files = REFERENCE | {file: REFERENCE[file].replace(old, new)}
        folder = tiny.write(tmp_path_factory.mktemp("student"), files)
        work = read_work(folder, "hw", list, skeletons(course, ["hw"])["hw"])
        return grade("hw", work, course)

    return graded


@pytest.fixture(scope="module")
def lost(graded):
    return lambda *edit: [each.name for each in graded(*edit).result.outcomes if each.credit < 1]


@pytest.mark.parametrize("module", ["near", "far"])
def test_scored_functions_of_one_name_are_each_graded_in_their_own_module(lost, module):
    assert lost(f"{module}.py", "x *", "x + 7 *") == [f"{module}.fit"]


def test_a_bug_costs_once_where_the_reference_hands_back_a_class(lost):
    assert lost("nodes.py", "**2", "* 2") == ["Node.squared"]


def test_a_methods_rules_hold_where_a_script_calls_its_object(lost):
    assert lost("nodes.py", "sum(items)", "sum(each for each in items)") == ["Node.__call__"]


def test_a_method_with_no_other_argument_has_to_keep_its_object(lost):
    assert lost("nodes.py", "max(self.value)", "self.value.sort() or self.value[-1]") == [
        "Bag.largest"
    ]


def test_an_input_whose_equality_is_fussy_still_gets_a_counterexample(graded):
    assert graded("nodes.py", "max(", "min(")["Bag.largest"].counterexample


def test_a_rule_that_no_case_would_check_is_refused(course_with):
    rule = 'exercise(nodes.Node.__neg__, points=1)(using(lambda node: -node)).forbid("loops")'
    assignment = load_assignment(find_course(course_with(EXERCISES + rule)), "hw")

    with pytest.raises(GraderError, match="no case calls it"), Grader(assignment) as grader:
        grader.grade(reference_work(assignment))
