"""Answers that are functions with no arguments, over one table that they all share."""

import pytest
from msgspec.structs import replace

from grader.intake.work import work_from_source
from tests.toy import notebook

READ = "import pandas as pd\ndf = pd.read_csv('medals.csv')\n"
FIRST = "def first(): return df.iloc[0]\n"
LEAD = "def lead(): return (df.gold - df.silver).max()\n"
ADDS_A_COLUMN = "def lead():\n    df['lead'] = df.gold - df.silver\n    return df.lead.max()\n"
MEDALS = "gold,silver\n1,2\n78,3\n"
EXERCISES = """
from grader import exercise
from reference import hw

for each in hw.lead, hw.first:
    exercise(each, points=1)(lambda rng, size: ())
"""


def lost(graded):
    return [each.name for each in graded.result.outcomes if each.credit < 1]


@pytest.fixture(scope="module")
def graded(grade, make_course):
    files = {"assignment.yaml": "title: H", "exercises.py": EXERCISES, "data/medals.csv": MEDALS}
    course = make_course(
        {f"assignments/hw/{name}": text for name, text in files.items()}
        | {"config.yaml": "seed: 1\nlibraries: [pandas]", "reference/hw.py": READ + FIRST + LEAD}
    )
    return lambda work: grade("hw", work, course)


@pytest.mark.parametrize(
    "work",
    [
        READ + FIRST + ADDS_A_COLUMN,
        READ + FIRST + ADDS_A_COLUMN + "lead()",
        notebook(READ, FIRST, ADDS_A_COLUMN, "lead()"),
    ],
    ids=["when graded", "in a module", "in a notebook"],
)
def test_another_answer_that_changes_the_table_costs_this_one_nothing(graded, work):
    assert lost(graded(work)) == []


def test_a_module_that_itself_changes_the_table_is_graded_as_it_is_imported(graded):
    assert lost(graded(READ + FIRST + ADDS_A_COLUMN + "df['all'] = 0")) == ["first"]


@pytest.mark.parametrize(
    ("body", "told"), [("df.Gold", "AttributeError"), ("df.gold", "a number was"), ("1", "lead()")]
)
def test_the_student_sees_their_own_answer_and_never_the_right_one(graded, body, told):
    outcome = graded(f"{READ}{FIRST}def lead(): return {body}")["lead"]

    assert told in repr(outcome.counterexample)
    assert "75" not in repr((outcome.counterexample, outcome.hint, outcome.message))


@pytest.mark.parametrize(
    ("copy", "is_flagged"),
    [(MEDALS.replace("78", "7"), True), (MEDALS.replace("\n", "\r\n"), False)],
)
def test_a_loss_beside_another_copy_of_the_data_is_flagged(graded, copy, is_flagged):
    work = work_from_source("hw.py", READ + FIRST + "def lead(): return 0")

    result = graded(replace(work, files={"medals.csv": copy.encode()})).result

    assert any("medals.csv" in flag for flag in result.flags) == is_flagged
