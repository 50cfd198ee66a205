"""What an author gets wrong in an assignment is named, before any student is graded."""

import pytest

from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.errors import GraderError

EXERCISES = """\
from grader import exercise
from reference import hw
twice = exercise(hw.twice, points=1)(lambda rng, size: int(rng.integers(999)))
"""
FILES = {
    "reference/hw.py": "def twice(x): return 2 * x",
    "assignments/hw/assignment.yaml": "title: T",
    "assignments/hw/exercises.py": EXERCISES,
}
TEST = "import pytest, hw\n@pytest.mark.points(1)\n@pytest.mark.public\ndef test_it():\n    "
QUESTION = "- {name: Q, kind: number, title: T, prompt: P, points: 1, answer: 3, why: W}"


@pytest.fixture
def template_with(make_course):
    def template_with(files):
        own = {f"assignments/hw/{name}": text for name, text in files.items()}
        return make_template(load_assignment(find_course(make_course(FILES | own)), "hw"))

    return template_with


def with_options(options):
    return {"exercises.py": EXERCISES.replace("points=1", options)}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (with_options("points='1'"), "twice cannot be worth '1' points"),
        (with_options("points=1, cpu_seconds='3'"), "the cpu_seconds of twice must be a number"),
        (with_options("points=1, cases=2.5"), "a whole number of cases"),
        ({"exercises.py": EXERCISES + "twice.crash('a', '(', 'Hint')"}, "unterminated subpattern"),
        ({"questions.yml": QUESTION}, "rename it to questions.yaml"),
        ({"questions.yaml": QUESTION.replace("Q", "lambda")}, "cannot name a variable"),
        ({"questions.yaml": "Why?"}, "line 1: the file should be a list"),
        ({"test_a.py": TEST + "hw.twice", "conftest.py": "def ("}, "conftest.py, line 1"),
        ({"test_a.py": f"from aid import f\n{TEST}f()", "aid.py": "def ("}, "aid.py, line 1"),
    ],
)
def test_a_slip_is_refused_with_its_cause(template_with, files, message):
    with pytest.raises(GraderError, match=message):
        template_with(files)


def test_a_public_test_may_call_get_without_a_key(template_with):
    test = TEST + "import queue; q = queue.Queue(); q.put(1); assert hw.twice(q.get()) == 2"

    assert "test_a.py" in template_with({"test_a.py": test}).files


@pytest.mark.parametrize(
    "reference",
    [
        "twice = lambda x: 2 * x",
        "def logged(f):\n    return lambda x: f(x)\n@logged\ndef twice(x): return 2 * x",
    ],
)
def test_a_function_that_lost_its_name_is_asked_for_by_its_variable(grade, make_course, reference):
    course = make_course(FILES | {"reference/hw.py": reference})

    assert grade("hw", "def twice(x): return x + x", course)["twice"].credit == 1
