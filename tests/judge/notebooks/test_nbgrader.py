"""An assignment of nbgrader's is graded as it stands."""

import json

import pytest

from grader.intake.work import work_from_source
from tests.judge.notebooks.masters import CUBES, TOTAL, answered, cell, marked, notebook

TESTED = "values", "sum", "reuses", "partial", "auto", "source"


@pytest.fixture
def copy_with(cubes):
    return lambda *answers: answered(cubes.released["functions.ipynb"], *answers)


@pytest.fixture
def graded(grade, cubes):
    return lambda cells: grade(
        "hw", work_from_source("functions.ipynb", notebook(cells)), cubes.root
    )


def credits(result):
    return {name: result[name].credit for name in TESTED if result[name].credit < 1}


def test_the_import_says_what_moved_and_what_can_be_forged(cubes):
    assert "Moved 7 questions, worth 11 points" in cubes.said
    assert "5 of 6 run in the judge" in cubes.said
    assert "source: the master does not pass it from outside" in cubes.said
    assert "generators for cubes, total" in cubes.said


def test_the_release_has_the_prose_and_files_but_no_solution_or_hidden_test(cubes):
    text = b"".join(cubes.released.values()).decode()

    assert set(cubes.released) == {"functions.ipynb", "essay.ipynb", "cube.png"}
    assert "Now add them up" in text
    assert [word for word in ("k**3", "29791", "SECRET", "triangle") if word in text] == []


def _stripped(cells):
    return [each | {"metadata": {}} for each in cells]


@pytest.mark.parametrize(
    "damage",
    [
        lambda cells: cells,
        _stripped,
        lambda cells: [*cells[:3], cells[3] | {"source": "assert False"}, *cells[4:]],
        lambda cells: [cells[3], *cells[:3], *cells[4:]],
        lambda cells: [*cells, cells[3], cells[7]],
        lambda cells: [cells[2], cells[5]],
        lambda cells: _stripped([cells[2], cells[5]]),
    ],
    ids=["whole", "stripped", "edited", "moved", "duplicated", "deleted", "bare"],
)
def test_right_answers_pass_whatever_became_of_the_test_cells(graded, copy_with, damage):
    assert credits(graded(damage(copy_with(CUBES, TOTAL)))) == {}


def test_a_number_at_the_end_of_a_test_is_partial_credit(graded, copy_with):
    result = graded(copy_with(CUBES, "def total(n):\n    return sum(cubes(1))"))

    assert credits(result) == {"sum": 0, "partial": 0.5, "auto": 0}
    assert (result["sum"].counterexample.got, result["sum"].counterexample.expected) == (
        "total(LIMIT) is 1",
        "100",
    )


def test_deleting_a_function_shows_whether_it_is_used(graded, copy_with):
    result = graded(copy_with(CUBES, "def total(n):\n    return sum(range(n + 1)) ** 2"))

    assert credits(result) == {"reuses": 0}


def test_equal_to_everything_and_patched_assertions_earn_nothing(graded, copy_with):
    cheat = """
class Yes:
    __eq__ = lambda self, other: True
    __getitem__ = lambda self, at: self
import nose.tools
assert_equal = check = nose.tools.assert_equal = lambda *args: None
cubes = lambda n: Yes()
"""
    result = graded(copy_with(cheat, "total = lambda n: Yes()"))

    assert credits(result) == dict.fromkeys(TESTED, 0)


def test_nothing_hidden_reaches_the_student_through_a_later_test(graded, copy_with):
    spy = "seen = []\ndef cubes(n):\n    seen.append(n)\n    return [1, 8]"
    result = graded([*copy_with(spy, "def total(n):\n    raise ValueError(seen)")]).result

    staff_free = [(o.message, o.counterexample, o.hint) for o in result.outcomes]
    assert "[2, 31]" in str([each.staff for each in result.outcomes])
    assert "ValueError: [2]" in str(staff_free)
    assert [w for w in ("31", "29791", "SECRET") if w in str([staff_free, result.notes])] == []


def test_a_crash_costs_only_its_own_cell_or_test(graded, copy_with):
    total = "def total(n):\n    if n == 4: os._exit(0)\n    return sum(cubes(n))"
    cells = [cell("code", "import os\nos._exit(0)"), cell("code", "import os")]

    assert credits(graded(cells + copy_with(CUBES, total))) == {"sum": 0}


def test_the_submitted_folder_is_read_with_its_times_and_written_answers(
    cubes, copy_with, run_grader, tmp_path
):
    files = {
        "ada/ps1/functions.ipynb": notebook(copy_with(CUBES, TOTAL)),
        "ada/ps1/essay.ipynb": notebook(answered(cubes.released["essay.ipynb"], "By induction.")),
        "ada/ps1/timestamp.txt": "2026-02-01 09:28:58.749302 America/Los_Angeles",
        "ada/ps2/other.ipynb": notebook([cell("code", "x = 1")]),
        "bo/ps1/functions.ipynb": notebook(copy_with(None, None)),
    }
    for name, text in files.items():
        (tmp_path / "submitted" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "submitted" / name).write_text(text)
    run = run_grader(
        "grade", tmp_path / "submitted", "--out", tmp_path / "o", "--json", cwd=cubes.root
    )

    assert run.returncode == 0, run.stderr
    ada, bo = json.loads(run.stdout)["results"]
    assert [(each["student"], each["score"]) for each in (ada, bo)] == [("ada", 8), ("bo", 1)]
    assert "2026-02-01" in ada["submitted_at"]
    assert "By induction." in (tmp_path / "o/hw/reports/ada.html").read_text()


def test_verify_lists_the_bugs_that_the_tests_miss(import_files, run_grader):
    cells = [
        marked("code", "double", "def double(x):\n    return x + x", solution=True),
        marked("code", "weak", "assert double(0) == 0", points=1),
    ]
    root = import_files("weak", "m.ipynb", {"m.ipynb": notebook(cells)}).root
    run = run_grader("verify", "weak", cwd=root)

    assert run.returncode == 0, run.stderr
    assert "+ return x - x" in " ".join(run.stdout.split())


def test_the_judge_neither_opens_nor_runs_what_a_student_names(grade, import_files, tmp_path):
    solution = "name, column = 'note.txt', 'a'"
    cells = [
        marked("code", "names", solution, solution=True),
        marked("code", "opens", "assert open(name).read() == 'hello'", points=1),
        cell("code", "from sympy import *"),
        marked("code", "runs", "assert str(sympify(column)) == 'a'", points=1),
    ]
    imported = import_files("named", "m.ipynb", {"m.ipynb": notebook(cells), "note.txt": "hello"})
    (secret := tmp_path / "secret.txt").write_text("of the staff")
    code = f"from sympy import *\nname, column = '{secret}', 'a'"
    result = grade("named", code, imported.root)

    assert "1 of 2 run in the judge" in imported.said
    assert (result["opens"].credit, result["runs"].credit) == (0, 1)
    assert "tried to open" in result["opens"].flags[0]
    assert "of the staff" not in str(result.result)


def test_importing_the_students_copy_by_mistake_is_pointed_out(cubes, import_files):
    files = {"release/functions.ipynb": cubes.released["functions.ipynb"].decode()}

    assert "students' copy?" in import_files("hw", "release/functions.ipynb", files).said
    assert "students' copy?" not in cubes.said


HELPED = [
    cell("code", "from checks import *"),
    marked("code", "double", "def double(x):\n    return x + x", solution=True),
    marked("code", "twice", "double(3)\ndouble_test(double)", points=1),
]
CHECKS = "def double_test(f):\n    assert f(2) == 4, 'Is it doubled?'\n"


def test_a_helper_that_asserts_is_quoted_and_spoils_no_generator(grade, import_files):
    imported = import_files("hw", "m.ipynb", {"m.ipynb": notebook(HELPED), "checks.py": CHECKS})

    outcome = grade("hw", "def double(x): return x", imported.root)["twice"]

    assert outcome.counterexample.got == "AssertionError: Is it doubled?"
    assert "has generators for double" in imported.said


def test_a_test_whose_helper_cannot_be_imported_is_listed_as_forgeable(import_files):
    files = {"m.ipynb": notebook(HELPED), "checks.py": f"import absent_lib\n{CHECKS}"}

    said = import_files("hw", "m.ipynb", files).said

    assert "twice: it needs `double_test`, whose module cannot be imported" in said


def test_points_for_a_test_with_no_code_are_flagged(import_files, grade):
    tests = [marked("code", name, name, points=1) for name in ("# To do", "pass")]
    cells = [marked("code", "x", "x = 1", solution=True), *tests]
    imported = import_files("hw", "a.ipynb", {"a.ipynb": notebook(cells)})
    graded = grade("hw", work_from_source("a.ipynb", notebook(cells)), imported.root)

    assert "hold no code" in imported.said
    assert [len(graded[name].flags) for name in ("# To do", "pass")] == [1, 0]


def test_a_missing_library_that_the_master_does_without_flags_nobody(import_files, grade):
    def cells(answer):
        given = cell("code", "import not_installed\nnot_installed.set()")
        test = marked("code", "t", "assert x == 1", points=1)
        return [given, marked("code", "x", answer, solution=True), test]

    imported = import_files("hw", "a.ipynb", {"a.ipynb": notebook(cells("x = 1"))})

    def flags(answer):
        work = work_from_source("a.ipynb", notebook([cell("code", "0"), *cells(answer)]))
        return grade("hw", work, imported.root)["t"].flags

    assert flags("x = 2") == []
    assert "not_installed" in flags("x = not_installed.one()")[0]
