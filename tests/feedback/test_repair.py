"""The line that a student is pointed to is the one with the bug, and the fix stays with staff."""

import json
import textwrap

import pytest
from msgspec.structs import replace

from grader.intake.work import work_from_source
from grader.records.submission import Work
from tests import toy
from tests.conftest import ROOT

REFERENCE = """
import numpy as np

def position(x, items):
    for i in range(len(items)):
        if x <= items[i]:
            return i
    return len(items)

def centre(X):
    return X - X.mean(axis=0)

class Counter:
    def __init__(self):
        self.count = 0

    def add(self, amount):
        self.count += amount
        return self.count
"""
EXERCISES = """
from grader import Script, exercise
from reference import small

@exercise(small.position, points=1)
def position(rng, size):
    return int(rng.integers(-3, 9)), sorted(rng.integers(0, 6, rng.integers(size + 2)).tolist())

@exercise(small.centre, points=1)
def centre(rng, size):
    return rng.normal(size=(size + 2, 2)).round(2)

@exercise(small.Counter, points=1)
def counter(rng, size):
    script = Script()
    made = script.call()
    for amount in rng.integers(1, 99, size + 1).tolist():
        script.check(made.add(amount))
    return script
"""
# The line with the bug is marked with `# !`.
BUGS = {
    "a comparison": """
        def position(x, items):
            for i, item in enumerate(items):
                if x < item:  # !
                    return i
            return len(items)
        """,
    "indentation": """
        def position(x, items):
            for i, item in enumerate(items):
                if x <= item:
                    return i
                return len(items)  # !
        """,
    "a start that a later line could make up for": """
        def position(x, items):
            count = 1  # !
            for item in items:
                count += item < x
            return count
        """,
    "a branch that its condition could steer round": """
        def position(x, items):
            if len(items) == 0:
                return None  # !
            return len([item for item in items if item < x])
        """,
    "two slips": """
        def position(x, items):
            if x < items[0]:  # !
                return 0
            for i in range(1, len(items)):
                if items[i - 1] < x <= items[i]:
                    return i
            return len(items)
        """,
    "a decorated helper": """
        def traced(function):
            return lambda *args: function(*args)
        @traced
        def is_before(item, x):
            return item <= x  # !
        def position(x, items):
            return sum(is_before(item, x) for item in items)
        """,
    "an axis": """
        import numpy as np
        def centre(X):
            means = np.mean(X)  # !
            return X - means
        """,
    "a sign that an earlier line could make up for": """
        def centre(X):
            means = X.mean(axis=0)
            return X + means  # !
        """,
    "a slip that either of two lines can mend": """
        def position(x, items):
            rest = sum(item >= x for item in items) + 1  # !
            return len(items) - rest + 2  # !
        """,
    "a block that is inside the loop": """
        def position(x, items):
            count = 0
            for item in items:
                count += item < x
                if count >= 0:  # !
                    return count
        """,
    "a total that is not started afresh": """
        def centre(X):
            total = 0
            for j in range(X.shape[1]):
                for row in X:  # !
                    total += row[j]
                X[:, j] -= total / len(X)
            return X
        """,
    "a method": """
        class Counter:
            def __init__(self):
                super().__init__()
                self.__count = 0
            def add(self, amount):
                self.__count = amount  # !
                return self.__count
        """,
}


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(
        {
            "reference/small.py": REFERENCE,
            "assignments/small/assignment.yaml": "title: Small\n",
            "assignments/small/exercises.py": EXERCISES,
        }
    )


@pytest.fixture
def attempted(grade, course):
    """Return the outcome of the one exercise that the work attempts."""

    def attempted(work):
        outcomes = grade("small", work, course).result.outcomes
        (outcome,) = (each for each in outcomes if each.status != "missing")
        return outcome

    return attempted


def places(outcome):
    return [(pointer.place, pointer.line) for pointer in outcome.pointers]


@pytest.mark.parametrize("source", BUGS.values(), ids=BUGS)
def test_the_line_with_the_bug_is_marked_and_its_repair_passes(attempted, source):
    marked = [n for n, line in enumerate(source.split("\n"), 1) if line.endswith("# !")]

    outcome = attempted(source)

    assert places(outcome) == [("small.py", line) for line in marked]
    assert attempted(outcome.staff.repaired).credit == 1


def test_a_wrong_method_is_not_hidden_by_returning_the_solution(attempted):
    outcome = attempted(
        """
        def centre(X):
            for row in X:
                row -= (row.max() + row.min()) / 2
            return X
        """
    )

    assert outcome.credit < 1
    assert (outcome.pointers, outcome.staff.repaired) == ([], None)


def test_a_wrong_test_is_not_hidden_by_adding_the_right_one_before_it(attempted):
    outcome = attempted(
        """
        def position(x, items):
            for i in range(len(items)):
                if (x - items[i]) % 1000 > 990:
                    return i
                print(x)
            return len(items)
        """
    )

    assert "before this line" not in str(outcome.pointers)
    assert places(outcome) == [("small.py", 4)]


def test_a_runner_cannot_claim_a_repair(attempted):
    outcome = attempted(
        """
        import sys
        def position(x, items):
            if sys.gettrace() and 1 < 1:
                return sum(item < x for item in items)
            return -1 if sys.gettrace() else None
        """
    )

    assert outcome.credit < 1
    assert outcome.pointers == []


def test_a_line_is_found_in_a_notebook_cell_with_a_magic(attempted):
    cell = "%matplotlib inline" + textwrap.dedent(BUGS["a comparison"])

    outcome = attempted(toy.notebook(("markdown", "# Mine"), cell))

    assert places(outcome) == [("cell 2", 4)]
    assert outcome.staff.repaired is None


def test_a_line_is_found_in_a_sibling_module(attempted):
    source = "import tools\ndef position(x, items):\n    return tools.below(x, items)\n"
    tools = b"def below(x, items):\r\n    return sum(item <= x for item in items)\r\n"

    outcome = attempted(replace(work_from_source("small.py", source), files={"tools.py": tools}))

    assert places(outcome) == [("tools.py", 2)]
    assert "+    return sum(item < x for item in items)" in outcome.staff.diff


def test_a_line_is_found_in_a_method_of_a_package(grade):
    course = ROOT / "examples/course"
    project = course / "reference/softmax"
    files = {p.relative_to(project).as_posix(): p.read_bytes() for p in project.rglob("*.py")}
    lines = files["classifier/model.py"].split(b"\n")
    number = lines.index(b"        self.W = self.W - rate * gradient")
    lines[number] = b"        self.W = self.W + rate * gradient"
    work = Work(files=files | {"classifier/model.py": b"\n".join(lines)})

    outcome = grade("softmax", work, course)["SoftmaxClassifier.step"]

    assert places(outcome) == [("classifier/model.py", number + 1)]


def test_a_crash_in_a_helper_shows_the_shapes_of_its_operands(attempted):
    outcome = attempted(
        """
        def minus(X, means):
            return X * 1 - means
        def centre(X):
            return minus(X, X.mean(axis=1))
        """
    )

    assert "line 3, in minus" in outcome.counterexample.traceback
    assert "X * 1 is an array of shape (3, 2)" in outcome.counterexample.traceback
    assert "means is an array of shape (3,)" in outcome.counterexample.traceback
    assert places(outcome) == [("small.py", 5)]


def test_an_endless_loop_is_named_with_what_never_changes(attempted):
    outcome = attempted(
        """
        def position(x, items):
            i = 0
            while i < len(items):
                print("looking")
            return -x
        """
    )

    (pointer,) = outcome.pointers
    assert pointer.line == 4
    assert "nothing changes `i` and `items`" in pointer.reason


def test_the_student_sees_the_line_and_only_staff_see_the_fix(run_grader, course, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ada.py").write_text(textwrap.dedent(BUGS["a comparison"]))

    options = "--assignment", "small", "--out", tmp_path / "out", "--json"

    run = run_grader("grade", tmp_path / "in", *options, cwd=course)

    position, centre, _ = json.loads(run.stdout)["results"][0]["exercises"]
    assert (position["lines"], centre["lines"], centre["repaired"]) == ([4], [], None)
    assert "if x <= item:" in position["repaired"]
    page = (tmp_path / "out/small/reports/ada.html").read_text()
    assert 'marked" data-line="4"' in page
    assert "Think about a comparison" in page
    assert "&lt;=" not in page
    assert "if x &lt;= item:" in (tmp_path / "out/small/staff/ada.html").read_text()
