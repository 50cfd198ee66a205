"""The files beside a master, of which nbgrader's hand out every one."""

import pytest

from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.errors import GraderError
from tests.judge.notebooks import masters

MASTER = masters.notebook(masters.FUNCTIONS)


@pytest.fixture
def released(make_course):
    def released(beside, settings="", master=MASTER):
        files = {f"assignments/hw/master/{name}": text for name, text in beside.items()}
        files["assignments/hw/master/ps1.ipynb"] = master
        files["assignments/hw/assignment.yaml"] = f"title: T\n{settings}"
        course = make_course(files | {"reference/hw.py": ""})
        return set(make_template(load_assignment(find_course(course), "hw")).files)

    return released


def test_backups_of_the_master_are_left_behind(released):
    beside = {"ps1.ipynb~": MASTER, "ps1.ipynb.orig": MASTER, "data.csv": "1,2"}

    assert released(beside) == {"ps1.ipynb", "data.csv"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("ps1.html", "<span>### BEGIN SOLUTION</span>", "holds a solution"),
        ("ps1.py", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION", "holds a solution"),
        ("done.py", "def cubes(n): return [1] * n", "defines cubes, which students are to write"),
        ("more.txt", "### BEGIN HIDDEN TESTS", "has a line marked BEGIN HIDDEN TESTS"),
    ],
)
def test_another_form_of_the_master_is_refused_unless_it_is_listed(released, name, text, cause):
    with pytest.raises(GraderError, match=f"{name} {cause}"):
        released({name: text})
    assert name in released({name: text}, f"release_as_is: [{name}]")


def test_a_module_that_only_the_solution_imports_is_refused(released):
    master = MASTER.replace("return sum(cubes(n))", "from worked import add\\n    return add(n)")
    beside = {"worked.py": "def add(n): return n"}

    with pytest.raises(GraderError, match=r"worked\.py is used only by the solutions"):
        released(beside, master=master)
    assert "worked.py" in released(beside, master=master.replace("Now add", "See worked.py. Add"))
