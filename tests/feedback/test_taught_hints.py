"""A wrong solution with a hint teaches that hint to everyone who is wrong in the same way."""

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.fingerprint import fingerprints
from grader.errors import GraderError
from grader.feedback.saving_hints import save_hint
from grader.records.submission import Cell, Work
from tests import toy
from tests.feedback.slips import total_does
from tests.toy import RIGHT

ODD = "return sum(values) + values[0] * values[-1]"
HINTED = f"# Hint for total: Why multiply?\n# Only add.\ndef total(values):\n    {ODD}\n"


def test_a_hint_reaches_the_same_bug_in_other_words_and_no_other(grade, grade_toy, make_course):
    course = make_course(toy.FILES | {"assignments/toy/hints/product.py": HINTED})
    same = total_does("return values[-1] * values[0] + sum(reversed(values))")
    taught, other = grade("toy", same, course), grade("toy", total_does("return 1.5"), course)

    assert (taught["total"].mistake, taught["total"].hint) == ("product", "Why multiply? Only add.")
    assert taught["total"].behaviour == grade_toy(same)["total"].behaviour
    assert other["total"].mistake != "product"


def test_a_saved_hint_names_no_student_moves_no_score_and_holds_for_another_seed(
    grade, make_course
):
    course = make_course(toy.FILES | {"config.yaml": toy.CONFIG.replace("seed: 7", "seed: 8")})
    before = fingerprints(load_assignment(find_course(course), "toy"))
    work = toy.notebook(
        "%matplotlib inline\nAUTHOR = 'Ada'  # Ada's\nLAST = []\nLAST.append(-1)\nprint('by Ada')",
        f"def total(values):\n    'By Ada.'\n    {ODD.replace('-1', 'LAST[0]')}",
    )
    saved = save_hint(
        course / "assignments/toy", "total", "key", work, "0f", "coding: x\nimport os"
    )
    after = fingerprints(load_assignment(find_course(course), "toy"))

    assert "Ada" not in saved.read_text()
    assert (after.credit == before.credit, after.feedback == before.feedback) == (True, False)
    assert grade("toy", total_does(ODD), course)["total"].hint == "coding: x import os"


def test_a_saved_hint_with_helpers_names_no_student_and_replaces_the_groups_last(
    grade, make_course
):
    course = make_course(toy.FILES)
    folder = course / "assignments/toy"
    save_hint(folder, "total", "key", toy.notebook(total_does(ODD)), "0e", "The old hint.")
    main = f"from ends import SIDE as S\ndef total(values):\n    {ODD.replace('-1', 'int(S)')}"
    helper = b"__author__ = 'Ada'\nSIDE = '-1'\ndef unused():\n    x = 1\n    'Ada tried this.'"
    work = Work("toy.py", [Cell("code", main)], {"ends.py": helper})

    saved = save_hint(folder, "total", "key", work, "0f", "The new hint.")

    assert list((folder / "hints").iterdir()) == [saved]
    assert not any("Ada" in file.read_text() for file in saved.iterdir())
    assert grade("toy", total_does(ODD), course)["total"].hint == "The new hint."


@pytest.mark.parametrize(
    ("heading", "message"),
    [("", "it has no hint"), ("# Hint for totl: Why?", 'Did you mean "total"')],
)
def test_a_slip_in_the_heading_names_the_file(grade, make_course, heading, message):
    course = make_course(toy.FILES | {"assignments/toy/hints/odd.py": f"{heading}\n{RIGHT}"})

    with pytest.raises(GraderError, match=f"odd.py: .*{message}"):
        grade("toy", RIGHT, course)
