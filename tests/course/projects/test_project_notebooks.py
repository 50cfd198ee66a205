"""What students write in a project's notebooks reaches a TA."""

import json

import pytest

from grader.author_tools.release.folder import write
from grader.author_tools.release.template import make_template
from grader.author_tools.scaffold.project import new_project
from grader.author_tools.verify.marks import check_notebooks
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import read_work
from tests.course.projects import tiny
from tests.course.projects.tiny import notebook

MODULE = '''
def scores(X, w):
    """Score each row.

    - X: An array of shape (N, D).
    - w: Weights, of shape (D,).
    """
    # *****START OF YOUR CODE*****
    return halve(X @ w)
    # *****END OF YOUR CODE*****


def halve(x):
    "*** YOUR CODE HERE ***"
    return x / 2


def given(x):
    return x
'''
CELLS = [
    ("markdown", "# Scores"),
    ("code", "import numpy as np\nfrom lin import *\nX = load()\nhalve(np.array([1.5, 4, 9]))"),
    ("markdown", "Why are the scores halved, and not doubled or left alone?\n\nYour Answer: Mine."),
    ("markdown", "Now choose k."),
    ("code", "# YOUR CODE HERE\nk = 731\n# END YOUR CODE"),
    ("markdown", "The end."),
]


@pytest.fixture(scope="module")
def hw(make_course, tmp_path_factory):
    """An assignment that `grader new` made of a solved folder."""
    course = make_course({})
    files = {"lin.py": MODULE, "lab.ipynb": notebook(*CELLS)}
    new_project(find_course(course), "hw", tiny.write(tmp_path_factory.mktemp("solved"), files))
    return load_assignment(find_course(course), "hw")


@pytest.fixture(scope="module")
def released(hw):
    write(template := make_template(hw), hw.course.root)
    return template.files


@pytest.fixture
def sent(hw, tmp_path):
    return lambda files: read_work(tiny.write(tmp_path, files), "hw", list, hw.skeleton)


@pytest.fixture
def graded(grade, hw, released, sent):
    return lambda files: grade("hw", sent(files), hw.course.root)


def test_new_draws_from_notebooks_and_docstrings_and_puts_helpers_first(hw):
    assert hw.names() == ["halve", "scores", "Q_LAB_1", "Q_LAB_2"]


def test_new_marks_just_the_answers(released):
    assert b"X @ w" not in released["lin.py"]
    assert b"def given(x):\n    return x" in released["lin.py"]
    assert b"Why are the scores halved" in released["lab.ipynb"]
    assert b"Mine" not in released["lab.ipynb"]
    assert b"731" not in released["lab.ipynb"]
    assert "answers.py" not in released


def test_prose_and_code_reach_their_questions(graded, released):
    worked = released["lab.ipynb"].decode().replace("YOUR ANSWER HERE", "To keep them small.")

    result = graded({"lin.py": MODULE, "lab (1).ipynb": worked})

    assert "To keep them small." in result["Q_LAB_1"].answer
    assert result["Q_LAB_2"].blank


def test_a_notebook_that_never_was_ours_is_read_by_its_other_cells(graded):
    result = graded({"lab.ipynb": notebook(*CELLS)})

    assert "Mine." in result["Q_LAB_1"].answer
    assert "k = 731" in result["Q_LAB_2"].answer


def test_an_answer_in_another_place_is_never_taken_for_a_blank(graded, released):
    document = json.loads(released["lab.ipynb"])
    document["cells"].append({"cell_type": "markdown", "source": "They are halved since..."})

    outcome = graded({"lin.py": MODULE, "lab.ipynb": json.dumps(document)})["Q_LAB_1"]

    assert not outcome.blank
    assert "lab.ipynb, cell 7" in outcome.message


def test_a_cell_of_many_comments_does_not_stall_grading(graded):
    comments = "# for i in range(3):  \n#     # print(i)  \n" * 40

    result = graded({"lab.ipynb": notebook(*CELLS[:-1], ("code", f"{comments}k += 1"), CELLS[-1])})

    assert "k += 1" in result["Q_LAB_2"].answer


def test_a_damaged_notebook_is_flagged(graded, sent, released):
    files = {"lin.py": MODULE, "lab.ipynb": released["lab.ipynb"][:-99]}

    assert "lab.ipynb is cut off" in sent(files).flags[0]
    assert not graded(files)["Q_LAB_1"].blank


def test_a_module_that_was_written_in_a_notebook_is_flagged(sent):
    assert "mine.ipynb" in sent({"mine.ipynb": notebook(("code", MODULE))}).flags[0]


def test_verify_names_an_answer_that_no_question_asks_for(make_course):
    cell = "code", "# BEGIN SOLUTION Q_MISSPELT\nk = 1\n# END SOLUTION"
    course = make_course(tiny.FILES | {"reference/two/lab.ipynb": notebook(cell)})

    [finding] = check_notebooks(load_assignment(find_course(course), "two"))

    assert "lab.ipynb, cell 1" in finding.text
