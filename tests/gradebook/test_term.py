"""What is added up over the assignments of a term, such as slip days."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from grader.policy.grades import class_grades, student_grade
from grader.policy.visibility import slip_days_left
from grader.records.grade import Enrolled, SlipDays
from grader.records.lateness import Lateness
from grader.records.submission import Sender
from grader.reports.course_sheet import course_csv
from grader.reports.publish import student_reports
from grader.reports.spreadsheet import grades_csv
from grader.web.review.classroom import Classrooms
from tests.gradebook.invented import (
    OUTLINE,
    grade_of,
    mark_group,
    result,
    submission,
)

DUE = {"zeta": datetime(2027, 2, 1, 12, tzinfo=UTC), "hw": datetime(2027, 3, 1, 12, tzinfo=UTC)}


def set_term(book, **first):
    for name, due in DUE.items():
        rules = Lateness(str(due), penalty="10% per day", **(first if name == "zeta" else {}))
        book.save_outline(replace(OUTLINE, name=name, lateness=rules, slip_days=3))


def send_late(book, name, student, hours):
    sent = submission(student, at=DUE[name] + timedelta(hours=hours))
    [work] = book.add([replace(sent, assignment=name)])
    book.save_results(name, [(work, result())])


@pytest.mark.parametrize(
    ("first", "spent_first", "spent_next", "score"),
    [
        ({}, 2, 1, 4.8),
        ({"slip_days": 1}, 1, 2, 5.4),
        ({"excused": ["ada"]}, 0, 3, 6),
        ({"extensions": {"ada": "1 day"}}, 1, 2, 5.4),
    ],
)
def test_slip_days_go_to_the_earlier_deadline_first(book, first, spent_first, spent_next, score):
    set_term(book, **first)
    send_late(book, "hw", "Ada", 72)
    send_late(book, "zeta", "ada", 25)

    earlier, later = (student_grade(book, name, "ada") for name in DUE)

    assert earlier.slip_days == SlipDays(spent_first, 3 - spent_first)
    assert (later.slip_days, later.score) == (SlipDays(spent_next, 0), score)
    assert [later] == class_grades(book, "hw")


def test_a_student_and_the_csv_are_told_of_slip_days(book):
    set_term(book)
    send_late(book, "zeta", "ada", 25)
    grade = student_grade(book, "zeta", "ada")

    [row] = csv.DictReader(io.StringIO(grades_csv(book.outline("zeta"), [grade])))

    assert (row["score"], row["slip_days_used"], row["slip_days_left"]) == ("6", "2", "1")
    assert "used 2 slip days, which leaves 1" in student_reports(book, book.outline("zeta"))(grade)
    assert (slip_days_left(book, "ada"), slip_days_left(book, "bob")) == (1, 3)


def test_review_follows_days_that_were_spent_on_another_assignment(book):
    set_term(book)
    send_late(book, "hw", "ada", 72)
    rooms = Classrooms()
    assert rooms.current(book, "hw").grades["ada"].score == 6

    send_late(book, "zeta", "ada", 1)

    assert rooms.current(book, "hw").grades["ada"].score == 5.4


def test_one_students_slip_days_are_found_without_reading_a_classmates_work(book):
    set_term(book)
    for name in DUE:
        send_late(book, name, "ada", 25)
        send_late(book, name, "bob", 25)
    book.database.run("UPDATE attempts SET sender = x'00' WHERE student = 'bob'")

    assert grade_of(book, "ada").slip_days == SlipDays(1, 0)


def test_the_courses_file_never_counts_unscored_work_as_zero(book):
    set_term(book, excused=["cy"])
    for student in "ada", "cy":
        send_late(book, "zeta", student, 1)
        send_late(book, "hw", student, 0)
    send_late(book, "zeta", "=bob", 0)
    book.add([submission("dee")])
    mark_group(book, "Q_WHY", "wrote Units differ.", rubric=("fix",))

    assert course_csv(book).splitlines() == [
        "student,name,zeta,hw,total,max_total,slip_days_used,slip_days_left,not_final",
        "'=bob,,6,,6,20,0,3,zeta: unmarked",
        "ada,,6,7,13,20,1,2,zeta: unmarked",
        "cy,,excused,7,7,10,0,3,",
        "dee,,,,,20,0,3,hw: ungraded",
    ]


@pytest.mark.parametrize("roster", [[], [Enrolled("ada", "Ada Invented")]])
def test_the_courses_file_knows_moodles_participants_by_their_names(book, tmp_path, roster):
    set_term(book)
    book.save_course(tmp_path, roster)
    for offset, name in enumerate(DUE):
        for number, who in enumerate(
            ["Ada Invented", "Li Wei", "Li Wei", "Aad Invented"], 10 * offset
        ):
            sender = Sender(str(number), who, lms={"lms": "moodle"})
            [work] = book.add([replace(submission(who), assignment=name, sender=sender)])
            book.save_results(name, [(work, result())])

    rows = list(csv.DictReader(io.StringIO(course_csv(book))))

    assert [row["total"] for row in rows if row["name"] == "Ada Invented"] == ["12"]
    assert {row["name"] for row in rows if "another row" in row["not_final"]} == {"Li Wei"}
