"""Assignments that are renumbered or deleted, and settings that are mistyped."""

import shutil

import pytest

from grader.gradebook.book import Gradebook
from tests.intake.builders import write

EXERCISES = '''
from grader import exercise
from reference import {name}

@exercise({name}.{function}, points=10)
def {function}(rng, size):
    """Double a number."""
    return int(rng.integers(3, 99))
'''


def assignment(name, function):
    return {
        f"reference/{name}.py": f"def {function}(x):\n    return 2 * x\n",
        f"assignments/{name}/assignment.yaml": f"title: {name}\n",
        f"assignments/{name}/exercises.py": EXERCISES.format(name=name, function=function),
    }


@pytest.fixture(scope="module")
def graded(make_course, run_grader):
    work = {"s/hw1/ada.py": "def f(x):\n    return x + x\n", "s/hw2/ada.py": "def g(x): return 0"}
    root = make_course(assignment("hw1", "f") | assignment("hw2", "g") | work)
    assert run_grader("grade", "s", "--jobs", 1, cwd=root).returncode == 0
    return root


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


@pytest.fixture
def run(course, run_grader):
    return lambda line: run_grader(*line.split(), cwd=course, input="")


def test_renumbered_assignments_keep_their_own_work(course, run):
    shutil.rmtree(course / "assignments/hw1")
    (course / "reference/hw1.py").unlink()
    write(course, assignment("hw2", "f") | assignment("hw3", "g"))

    assert "now has the exercises of" in run("grade s/hw1/ada.py -a hw2 --jobs 1").stderr
    assert "--merge" in run("rename hw1 hw2").stderr
    assert [run(f"rename {names}").returncode for names in ("hw2 hw3", "hw1 hw2")] == [0, 0]
    run("grade s/hw1/ada.py -a hw2 --jobs 1")
    assert run("totals").stdout.splitlines()[1].startswith("ada,,10,,")  # hw3 awaits its regrade.


@pytest.mark.parametrize(("function", "edit"), [("h", "# Edited.\nx = 1\n"), ("f", "")])
def test_work_is_not_moved_from_an_assignment_that_is_still_there(course, run, function, edit):
    write(course, assignment("hw3", function))
    with (course / "reference/hw1.py").open("a") as reference:
        reference.write(edit)

    assert "still has the exercises" in run("rename hw1 hw3").stderr


def test_work_follows_its_exercises_from_a_name_that_is_used_anew(course, run):
    write(course, assignment("hw1", "h") | assignment("hw3", "f"))
    run("totals")

    assert run("rename hw1 hw3").returncode == 0


def test_next_terms_class_is_not_graded_into_this_terms_gradebook(course, run):
    for term, names in ("old", "vwxyz"), ("new", "bcdef"):
        write(course, {f"{term}/{name}.py": "def f(x): return 2 * x" for name in names})
    run("grade old -a hw1 --jobs 1")
    with Gradebook(course / "results") as book:
        book.database.run("UPDATE attempts SET arrived = arrived - 200 * 86400")

    assert "came 200 days ago" in run("grade new -a hw1 --jobs 1").stderr
    assert run("grade new/b.py -a hw1 --jobs 1").returncode == 0
    assert "11 students" in run("grade new -a hw1 --jobs 1").stdout


def test_a_course_with_another_seed_does_not_pass_for_the_moved_one(course, run_grader, tmp_path):
    run_grader("grade", "--jobs", 1, cwd=course)
    (course / "results").rename(out := tmp_path / "out")
    moved = course.rename(tmp_path / "moved")
    shutil.copytree(moved, other := tmp_path / "other")
    write(other, {"config.yaml": "seed: 2\nlibraries: [numpy]\n"})

    def grade_in(folder):
        return run_grader("grade", "s", "--out", out, "--jobs", 1, cwd=folder)

    assert "is another" in grade_in(other).stderr
    assert grade_in(moved).returncode == 0


def test_settings_that_are_edited_in_a_copy_are_not_ignored_in_silence(course, run_grader, graded):
    write(course, {"assignments/hw1/assignment.yaml": "title: Another"})

    said = run_grader("totals", "--out", graded / "results", cwd=course).stderr

    assert f"These grades follow {graded}" in said


def test_two_assignments_can_trade_names(course, run):
    write(course, assignment("hw1", "g") | assignment("hw2", "f"))

    assert "add --swap" in run("rename hw1 hw2 --merge").stderr
    assert run("rename hw1 hw2 --swap").returncode == 0
    (course / "s/hw1").rename(course / "s/was_hw1")
    run("grade s/was_hw1 -a hw2 --jobs 1")
    run("grade s/hw2 -a hw1 --jobs 1")
    assert run("totals").stdout.splitlines()[1].startswith("ada,,0,10,10,20")
    with Gradebook(course / "results") as book:
        assert [len(book.attempts(name)["ada"]) for name in book.assignments()] == [1, 1]


def test_a_deleted_assignment_counts_until_it_is_removed(course, run):
    shutil.rmtree(course / "assignments/hw2")
    (course / "reference/hw2.py").unlink()

    assert run("remove hw2").returncode == 1  # Nobody confirmed it.
    assert "ada,,10,0,10,20,hw2: not in the course" in run("totals").stdout
    assert run("remove hw2 --yes").returncode == 0
    assert "ada,,10,10,10," in run("totals").stdout
    assert not (course / "results/hw2/reports").exists()


def test_mistyped_extensions_are_reported_wherever_grades_leave(course, run):
    settings = "title: hw1\nlateness:\n  deadline: 2027-02-01 UTC\n  extensions:\n    adaa: 1 day\n"
    sheet = "Last Name,First Name,Username,hw1 [Total Pts: 10 Score] |7\nA,A,ada,\n"
    write(course, {"assignments/hw1/assignment.yaml": settings, "in.csv": sheet})

    assert 'names "adaa"' in run("totals").stderr
    assert 'names "adaa"' in run("export blackboard -a hw1 --gradebook in.csv --to up").stdout
    write(course, {"assignments/hw1/assignment.yaml": f"{settings}    Adaa: 5 days\n"})
    assert "two extensions" in run("totals").stderr


def test_totals_replace_only_an_earlier_file_of_totals(course, run):
    assert [run("totals --to all.csv").returncode for _ in range(2)] == [0, 0]

    assert "not a file of totals" in run("totals --to results/gradebook.db").stderr
    assert run("totals").returncode == 0


def test_an_assignment_with_only_drafts_says_to_uncomment_them(course, run):
    write(course, {"assignments/hw1/exercises.py": "# @exercise(hw1.f, points=10)\n"})

    assert "uncomment them" in run("verify hw1").stderr
