"""An ordinary pytest suite needs only its points."""

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import Limits, find_course
from grader.errors import GraderError
from grader.pipeline.stages import Grader
from tests import toy
from tests.toy import RIGHT

SUITE = '''
import pytest
import toy
from toy import mean, total


@pytest.mark.points(2)
@pytest.mark.parametrize("values", [[0.1, 0.2], [31337.0, 1.0]])
def test_total(values):
    """Totals are sums."""
    assert total(values) == pytest.approx(sum(values))


@pytest.mark.points(1)
@pytest.mark.public
def test_mean_of_two():
    assert mean([1, 4]) == 2.5


@pytest.mark.points(1)
class TestObjects:
    def test_state_is_kept(self, tally):
        tally.add(2)
        assert tally.count == 7

    def test_nothing_has_no_mean(self):
        with pytest.raises(ZeroDivisionError):
            mean([])

    def test_callables_and_variables_cross(self):
        assert toy.twice(lambda x: x * 3, 1) == 9
        assert toy.DATA_MEAN == pytest.approx(17 / 6)
'''
CONFTEST = "import pytest, toy\n@pytest.fixture\ndef tally():\n    return toy.Tally(5)\n"
FILES = {name: text for name, text in toy.FILES.items() if "exercises" not in name}
FILES |= {"assignments/toy/test_toy.py": SUITE, "assignments/toy/conftest.py": CONFTEST}


@pytest.fixture(scope="module")
def failures(grade, make_course):
    course = make_course(FILES)

    def failures(source):
        outcomes = grade("toy", source, course).result.outcomes
        assert len(outcomes) == 5
        return {outcome.name: outcome for outcome in outcomes if not outcome.credit}

    return failures


def test_right_code_passes_with_fixtures_parameters_approx_and_raises(failures):
    assert failures(RIGHT) == {}


def test_a_hidden_test_shows_neither_its_source_nor_its_values(failures):
    source = RIGHT.replace(
        "return sum(values)", "assert sum(values) < 99, values; return sum(values)"
    )
    [outcome] = failures(source).values()

    assert "31337" in str(outcome.staff)
    assert (outcome.message, outcome.counterexample) == ("This hidden test fails.", None)


def test_a_public_test_shows_both(failures):
    example = failures(RIGHT.replace("/ len", "// len"))["test_mean_of_two"].counterexample

    assert "assert mean([1, 4]) == 2.5" in example.call
    assert "assert 2 == 2.5" in example.got


@pytest.mark.parametrize(
    "body",
    [
        "return __import__('unittest.mock').mock.ANY",
        "__import__('pytest').skip()",
        "__import__('os')._exit(0)",
        "while True: pass",
    ],
)
def test_a_trick_or_a_loop_costs_only_its_own_test(failures, body):
    assert list(failures(RIGHT.replace("return f(f(x))", body))) == [
        "TestObjects.test_callables_and_variables_cross"
    ]


def test_a_missing_name_costs_only_the_tests_that_use_it(failures):
    source = RIGHT.replace("def total", "def add_up").replace("return total", "return add_up")

    assert {name: each.status for name, each in failures(source).items()} == {
        "test_total": "missing"
    }


def test_a_test_is_forgiven_a_failed_helper_but_not_a_failed_subject(grade, make_course):
    graded = grade(
        "toy", RIGHT.replace("sum(values)", "sum(values[1:])"), make_course(FILES | toy.FILES)
    )

    assert graded["test_total"].credit == 0
    assert graded["test_total"].message == (
        "This hidden test fails. It passes with a right `total`, so start there."
    )
    assert (graded["test_mean_of_two"].credit, graded["test_mean_of_two"].forgiven) == (
        1,
        ["total"],
    )


MORE = "import pytest\npytestmark = pytest.mark.points(1)\n{}def test_more(): pass\n"


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("test_more.py", "def test_more(): pass", ", line 1: test_more needs its points"),
        ("test_more.py", MORE.format("async "), ", line 3: test_more is an `async def`"),
        ("test_more.py", MORE.format("if True:\n    "), " gives points, but none"),
        ("more_test.py", MORE.format(""), " gives points, but none"),
        ("tests/test_more.py", MORE.format(""), " gives points, but none"),
    ],
)
def test_a_test_that_would_not_count_is_the_instructors_error(make_course, file, text, message):
    course = make_course(FILES | {f"assignments/toy/{file}": text})

    with pytest.raises(GraderError, match=file + message):
        load_assignment(find_course(course), "toy")


def test_a_test_that_the_reference_fails_is_the_instructors_error(make_course):
    course = make_course(FILES | {"assignments/toy/test_toy.py": SUITE.replace("== 9", "== 8")})

    refusal = pytest.raises(GraderError, match="the reference does not pass TestObjects")
    with Grader(load_assignment(find_course(course), "toy")) as grader, refusal:
        grader.check()


STATEFUL = """
import unittest
from unittest import mock

import pytest
import toy

pytestmark = pytest.mark.points(1)
SEEN = []


@pytest.mark.parametrize("given", [[]])
def test_nothing_is_left_from_another_student(given, log):
    for each in SEEN, given, log:
        each.append(toy.total([1]))
        assert each == [1]


def test_a_name_follows_the_code_and_the_test():
    before = toy.mean
    with mock.patch("toy.total", return_value=8):
        assert toy.mean([1, 1]) == 4
    assert toy.mean([1, 1]) == 1
    toy.switch()
    assert (toy.mean([1, 1]), before([1, 1])) == (2, 1)


class TestOld(unittest.TestCase):
    def test_total(self):
        self.assertEqual(toy.total([1]), 1)

    def test_in_parts(self):
        for number in 0, 1:
            with self.subTest(number):
                self.assertEqual(toy.total([number]), number)
"""
LOG = "import pytest\nLOG = []\n@pytest.fixture(scope='session')\ndef log():\n    return LOG\n"
SWITCH = "def switch():\n    global mean\n    mean = total\n"


@pytest.mark.parametrize("hook", ["", "def pytest_sessionstart():\n    pass\n"])
def test_nothing_passes_from_one_student_to_the_next(grade, make_course, hook):
    files = {"assignments/toy/test_toy.py": STATEFUL, "assignments/toy/conftest.py": LOG + hook}
    course = make_course(FILES | files)
    wrong = RIGHT.replace("sum(values)", "0") + SWITCH

    credits = [
        [outcome.credit for outcome in grade("toy", code, course).result.outcomes]
        for code in (RIGHT + SWITCH, wrong, RIGHT + SWITCH)
    ]

    assert credits == [[1] * 4, [0] * 4, [1] * 4]


@pytest.mark.parametrize("fixture", ["caplog", "capfd", "tmp_path"])
def test_pytests_own_fixtures_work_from_a_shared_helper(grade, make_course, fixture):
    shared = f"import pytest\n@pytest.fixture\ndef tool({fixture}):\n    return {fixture}\n"
    suite = "import pytest, toy\nfrom assignments.shared import tool\n@pytest.mark.points(1)\n"
    suite += "def test_total(tool):\n    assert toy.total([1, 2]) == 3\n"
    course = make_course(
        FILES | {"assignments/toy/test_toy.py": suite, "assignments/shared.py": shared}
    )

    assert grade("toy", RIGHT, course)["test_total"].credit == 1


REPEATED = """
import os
import pytest
import toy

pytestmark = pytest.mark.points(1)
with open({log!r}, "a") as log:
    log.write("run ")

def test_first():
    assert toy.step(1) == 1

def test_second():
    assert toy.step({second}) == 2

def test_third():
    assert toy.step(3) == 3
    with pytest.raises(TypeError):
        toy.step()
"""
COUNTER = "CALLS = []\ndef step(given):\n    CALLS.append(given)\n    {}\n    return len(CALLS)\n"


@pytest.fixture
def repeated(grade, make_course, tmp_path):
    """Return how to grade a line within `COUNTER`, to its statuses and how often pytest has run."""

    def start(second="2", head=""):
        log = tmp_path / "log"
        tests = head + REPEATED.format(log=str(log), second=second)
        files = {
            "assignments/toy/test_toy.py": tests,
            "assignments/stopwatch.py": "from time import time" if "stopwatch" in head else "",
        }
        course = make_course(FILES | files)

        def run(line):
            outcomes = grade("toy", COUNTER.format(line), course).result.outcomes
            return [outcome.status for outcome in outcomes], log.read_text().count("run")

        assert run("pass") == (["passed"] * 3, 1)
        return run

    return start


def test_code_that_answers_as_a_passing_classmate_did_needs_no_pytest(repeated):
    run = repeated()

    assert run("given += 0") == (["passed"] * 3, 1)
    # Each call is still made once and in order, wherever the answers start to differ.
    assert run("if given == 2: return 2.0") == (["passed"] * 3, 2)
    assert run("if given == 2: return 4 / 2") == (["passed"] * 3, 2)
    assert run("if given == 2: return 0") == (["passed", "failed", "passed"], 3)
    assert run("if given == 2: return 0") == (["passed", "failed", "passed"], 4)
    assert run("while given == 2: pass") == (["passed", "timeout", "failed"], 5)


def test_tests_that_ask_something_else_each_time_still_give_right_verdicts(repeated):
    run = repeated(second="os.urandom(8)")

    assert run("if given == 3: return 0")[0] == ["passed", "passed", "failed"]
    assert run("pass")[0] == ["passed"] * 3


def test_a_student_is_not_given_the_time_that_the_reference_was(grade, make_course, monkeypatch):
    # As if the toy's short limit were the default, which is raised if the reference needs that.
    monkeypatch.setattr("grader.judge.suite_limits.Limits", lambda: Limits(cpu_seconds=0.5))
    suite = "import pytest\n@pytest.mark.points(1)\ndef test_total():\n"
    suite += "    from toy import total\n    assert total([1, 2]) == 3\n"
    files = {"assignments/toy/test_toy.py": suite, "assignments/toy/conftest.py": ""}
    course = make_course(FILES | files)
    slow = "import time\ndef total(values):\n    while time.process_time() < 2: pass\n    return 3"

    statuses = [grade("toy", slow, course).result.outcomes[0].status for _ in range(2)]

    assert statuses == ["timeout", "timeout"]


@pytest.mark.parametrize(
    "options",
    [
        {"head": "from time import time"},
        {"head": "from assignments import stopwatch"},
        {"second": "lambda: 2"},
    ],
)
def test_tests_that_can_see_a_clock_or_be_called_back_run_for_everyone(repeated, options):
    assert repeated(**options)("pass") == (["passed"] * 3, 2)


def test_an_error_that_only_sounds_like_a_missing_name_is_an_error(failures):
    source = RIGHT.replace("return f(f(x))", "raise TypeError('the submission does not define')")

    assert [each.status for each in failures(source).values()] == ["error"]
