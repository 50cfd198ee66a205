"""What release d7aad03 stored stays whole: a gradebook, with the course and the pulled folder."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.pushes import PushLog
from grader.gradebook.sessions import link_holder
from grader.policy.course_copy import open_afresh
from grader.policy.grades import class_grades
from tests.intake.builders import write

STORED = Path(__file__).with_name("released")
SCORES = {"1": 9.5, "2": 2.7, "3": 7, "4": 2, "5": None}  # As the release gave them.


@pytest.fixture
def course(tmp_path):
    """The course, in another folder than the gradebook remembers, with ../pulled beside it."""
    write(tmp_path, json.loads((STORED / "files.json").read_text()) | {"course/results/": ""})
    with closing(sqlite3.connect(tmp_path / "course/results/gradebook.db")) as raw:
        raw.executescript((STORED / "gradebook.sql").read_text())
    return tmp_path / "course"


def assert_whole(book, assignment="sums"):
    grades = class_grades(book, assignment)
    ada, bob, cy, *_ = grades
    assert {each.student: each.score for each in grades} == SCORES
    assert [each.attempts for each in grades] == [1, 1, 1, 1, 0]
    assert (ada.sender.name, ada.comment) == ("Ada Invented", "Well done.")
    assert [each.comment for each in ada.items + bob.items] == [
        "",
        "Clear.",
        "Nearly.",
        "Try more.",
    ]
    assert ([each.text for each in bob.line_comments], bob.late.penalty) == (["Why -1?"], 0.3)
    assert (cy.override, cy.reasons) == ("Marked on paper.", [])
    assert "values[:-1]" in book.work(bob.work).cells[0].source
    assert book.result(assignment, bob.work).outcomes[0].counterexample
    assert link_holder(book, "invented token")[:3] == ("ta", "", "Tess")
    pushes = PushLog(book.database, "https://lms.example/courses/1/assignments/2")
    assert (pushes.last("1").after, pushes.last("1").report) == ("9.5", "abc")


@pytest.mark.parametrize("open_it", [Gradebook, open_afresh])
def test_everything_is_found_before_any_regrade(course, open_it):
    with open_it(course / "results") as book:
        assert_whole(book)


def test_the_pulled_folder_is_graded_again_as_the_same_attempts(course, run_grader):
    run = run_grader("grade", "../pulled", cwd=course)

    assert run.returncode == 0, run.stderr
    assert "unchanged" not in run.stdout
    with Gradebook(course / "results") as book:
        assert_whole(book)
        kept = [list(book.work(each.work).files) for each in class_grades(book, "sums")[:3]]
    assert kept == [["answers.pdf"], ["sketch.pdf"], ["scan.pdf"]]


@pytest.mark.parametrize("inside", [True, False])
def test_a_moved_course_is_followed(course, inside, monkeypatch):
    out = course / "results" if inside else (course / "results").rename(course.parent / "out")
    monkeypatch.chdir(course.parent if inside else course)
    with (course / "assignments/sums/assignment.yaml").open("a") as settings:
        settings.write("  extensions: {'2': 2 days}\n")

    with open_afresh(out) as book:
        assert class_grades(book, "sums")[1].score == 3


def test_a_course_that_cannot_be_found_is_reported(course, caplog):
    with open_afresh((course / "results").rename(course.parent / "out")) as book:
        assert_whole(book)
    assert "no longer in /invented/autumn/course" in caplog.text


def test_a_second_course_cannot_share_the_gradebook(course, run_grader):
    open_afresh(course / "results").close()
    other = shutil.copytree(course, course.with_name("spring"))

    run = run_grader("grade", "../pulled", "--out", course / "results", cwd=other)

    assert run.returncode == 1
    assert "its own --out" in run.stderr
    with open_afresh(course / "results") as book, open_afresh(other / "results") as copy:
        assert (book.course_root(), copy.course_root()) == (course, other)


@pytest.mark.parametrize("graded_first", [False, True])
def test_a_renamed_assignment_is_reported_and_its_marks_follow(course, run_grader, graded_first):
    (course / "assignments/sums").rename(course / "assignments/adding")
    (course / "reference/sums.py").rename(course / "reference/adding.py")
    exercises = course / "assignments/adding/exercises.py"
    exercises.write_text(exercises.read_text().replace("sums", "adding"))

    first = run_grader(*(["grade", "../pulled"] if graded_first else ["show", "1"]), cwd=course)
    renamed = run_grader("rename", "sums", "adding", cwd=course)

    assert "grader rename sums NEW_NAME" in first.stderr
    assert renamed.returncode == 0, renamed.stderr
    with Gradebook(course / "results") as book:
        assert book.assignments() == ["adding"]
        assert_whole(book, "adding")


def damage(course, *columns):
    with Gradebook(course / "results") as book:
        for table, column in map(str.split, columns):
            book.database.run(f"UPDATE {table} SET {column} = substr({column}, 1, 9) || x'c1'")


@pytest.mark.parametrize(
    "columns",
    [
        ["results result"],
        ["results fingerprints", "works content", "works flags", "attempts sender"],
        ["course roster", "assignments outline"],
    ],
)
def test_grading_again_mends_damaged_records(course, run_grader, columns):
    run_grader("grade", "../pulled", cwd=course)
    damage(course, *columns)

    run = run_grader("grade", "../pulled", cwd=course)

    assert run.returncode == 0, run.stderr
    with Gradebook(course / "results") as book:
        assert_whole(book)


@pytest.mark.parametrize(
    "column",
    ["results result", "works content", "works flags", "attempts sender", "course roster"],
)
def test_a_damaged_record_is_named(course, column):
    damage(course, column)

    with Gradebook(course / "results") as book, pytest.raises(GraderError, match="is damaged"):
        work = class_grades(book, "sums")[0].work
        book.result("sums", work)
        book.work(work)


def test_a_damaged_brief_sends_the_work_back_to_be_graded(course):
    damage(course, "results brief")

    with Gradebook(course / "results") as book:
        book.requeue_damaged("sums")
        assert (class_grades(book, "sums")[0].state, len(book.ungraded("sums"))) == ("ungraded", 3)
