"""The report says what was skipped or changed while loading, and what that cost."""

import pytest

from tests import toy
from tests.toy import RIGHT

NEEDS_A_TABLE = RIGHT.replace("f(f(x))", "f(f(x)) * TABLE.get('one', 0)")


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([RIGHT, "print(nothing)"], "The line is `print(nothing)`. That cost no points."),
        ([NEEDS_A_TABLE, "TABLE = {}\nTABLE['one'] = 1 / 0"], "it is needed for `twice`."),
        ([RIGHT, "raise LookupError('\\n****\\n  No corpus.')"], "LookupError: No corpus."),
        ([RIGHT.replace("f(f(x))", "1 / 0"), "twice(abs, 1)"], "fails inside `twice`, so start"),
        ([RIGHT, "%who str"], "`%who str` was not run. That cost no points."),
        (
            [RIGHT, "open('/content/drive/numbers.txt').read()"],
            "`/content/drive/numbers.txt` is not here, so `numbers.txt` was opened. That cost no",
        ),
    ],
)
def test_a_note_shows_the_line_and_its_cost(grade_toy, cells, said):
    [note] = grade_toy(toy.notebook("%matplotlib inline", *cells)).result.notes

    assert said in note


def test_a_warning_names_the_students_line_and_no_path_of_ours(grade_toy):
    source = RIGHT.replace("return sum(values)", "return __import__('numpy').mean([])")
    printed = grade_toy(source).result.load_output

    assert printed.startswith("toy.py, line 3: RuntimeWarning: Mean of empty slice")
    assert "site-packages" not in printed


def test_an_error_in_feedback_leaves_the_score(grade, make_course):
    exercises = toy.EXERCISES.replace(
        "    return (-rng.uniform", "    assert size != 16\n    return (-rng.uniform"
    )
    course = make_course(toy.FILES | {"assignments/toy/exercises.py": exercises})
    graded = grade("toy", RIGHT.replace("sum(values)", "abs(sum(values))"), course)

    assert graded["total"].credit == 0.5
    assert "The generator negative of total raised" in graded.result.flags[0]


def test_what_fails_only_after_a_failed_import_is_one_note(grade_toy):
    graded = grade_toy(f"import no_such\ndata = no_such.load()\nprint(data)\nlen(data)\n{RIGHT}")

    first, rest = graded.result.notes
    assert "No module named 'no_such'" in first
    assert rest.startswith("Skipped 3 more statements")


def test_a_check_that_fails_on_a_function_is_not_said_to_be_needed_for_it(grade_toy):
    check = "def check(f): assert f([1]) == 1\ncheck(total)"

    [note] = grade_toy(RIGHT.replace("sum(values)", "0") + check).result.notes

    assert "Mend it first" not in note
