"""What spans a term: slip days, teams, and one file for the course."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Mark, Subject
from grader.gradebook.forget import forget
from grader.gradebook.rename import rename_item
from grader.lms.accounts import Account
from grader.lms.matching import match
from grader.policy.grades import GradeCalculator, class_grades, student_grade
from grader.policy.people import WHICH_MEMBERS
from grader.policy.roster import read_roster
from grader.policy.visibility import slip_days_left
from grader.records.grade import SlipDays
from grader.records.lateness import Lateness
from grader.records.submission import Sender
from grader.reports.course_sheet import course_csv
from grader.reports.publish import student_reports
from grader.reports.spreadsheet import grades_csv
from grader.web.review.classroom import Classrooms
from tests.gradebook.invented import (
    OUTLINE,
    decide,
    grade_of,
    hand_in,
    mark_group,
    result,
    submission,
)
from tests.web.review.visitor import Visitor, review_app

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


@pytest.fixture
def teams(book, tmp_path):
    rows = "id;name;Team\nada;Ada;Owls 1\nbob;Bob;owls-01\ncy;Cy;n/a\ndee;Dee;N/A\n"
    (tmp_path / "roster.csv").write_text(rows)
    book.save_course(tmp_path, read_roster(tmp_path / "roster.csv"))
    book.save_outline(replace(OUTLINE, teams=True))
    return book


def scores(book):
    grades = class_grades(book, "hw")
    assert grades == [grade_of(book, each.student) for each in grades]
    return {grade.student: grade.score for grade in grades}


@pytest.mark.parametrize("sender", ["bob", "owls_1"])
def test_one_attempt_and_one_mark_count_for_the_whole_team(teams, sender):
    hand_in(teams, sender)
    hand_in(teams, "cy")
    room = Classrooms().current(teams, "hw")

    mark = Mark(("scale",), group="wrote Units differ.")
    room.take([decide(teams, Subject("exception", "bob", "Q_WHY"), mark)])

    assert scores(teams) == {"ada": 9, "bob": 9, "cy": 6, "dee": None}
    assert room.grades["ada"].score == 9


def test_a_mark_given_under_the_teams_name_is_in_each_members_own_report(teams):
    hand_in(teams, "owls_1")
    mark = Mark(("scale",), group="wrote Units differ.")
    decide(teams, Subject("exception", "owls_1", "Q_WHY"), mark)  # As before `teams` was set.

    assert scores(teams) == {"ada": 9, "bob": 9, "cy": None, "dee": None}


def test_a_column_of_teams_changes_no_assignment_that_does_not_ask_for_it(teams):
    teams.save_outline(OUTLINE)
    hand_in(teams, "bob")

    assert scores(teams)["ada"] is None


def test_each_member_is_matched_to_their_own_account_in_the_lms(teams):
    sender = Sender("bob", lms={"lms": "canvas", "user": "2"})
    [work] = teams.add([replace(submission("bob"), sender=sender)])
    teams.save_results("hw", [(work, result())])
    accounts = [
        Account(label=login, ids=[("user", user), ("login", login)])
        for user, login in [("1", "ada"), ("2", "bob")]
    ]

    found = match(class_grades(teams, "hw"), accounts, "canvas", teams.roster())

    pairs = [(account.label, g.student, g.score) for account, g in found.pairs.items()]
    assert pairs == [("ada", "ada", 6), ("bob", "bob", 6)]


def test_members_who_send_different_work_without_times_are_flagged(teams):
    hand_in(teams, "ada")
    hand_in(teams, "bob", 0.5)

    assert grade_of(teams, "ada").reasons == [WHICH_MEMBERS]


def test_forgetting_a_member_leaves_the_team_its_grade(teams):
    hand_in(teams, "bob", code="def mean(xs): ...")
    decide(teams, Subject("exception", "bob", "Q_WHY"), Mark(("scale",)))

    forget(teams, {"bob"})

    assert scores(teams) == {"ada": 9, "cy": None, "dee": None}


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


@pytest.mark.parametrize("graded_first", [True, False])
def test_marks_on_a_renamed_exercise_are_reported_and_can_be_carried_over(book, graded_first):
    work = hand_in(book, "ada", 0.5)
    mark_group(book, "mean", "sum", points=2)
    mean, why = OUTLINE.items
    book.save_outline(replace(OUTLINE, items=[replace(mean, name="average"), why]))
    before = result(0.5, wrong="another key", prints={"average": "m1", "Q_WHY": "w1"})
    renamed = replace(before.outcomes[0], name="average")
    regraded = [(work, replace(before, outcomes=[renamed, before.outcomes[1]]))]
    book.save_results("hw", regraded * graded_first)
    [warning] = GradeCalculator(book, "hw").warnings()

    rename_item(book, "hw", "mean", "average")
    book.save_results("hw", regraded)

    assert "`grader rename mean NEW_NAME -a hw`" in warning
    assert (grade_of(book, "ada").score, GradeCalculator(book, "hw").warnings()) == (5, [])


def test_two_tas_cannot_mark_two_members_of_a_team_differently_unawares(teams):
    hand_in(teams, "bob", 0.5)
    tess = Visitor(review_app(teams), "owner")
    form = {"group": "sum", "comment": "Nearly."}

    tess.save("students/ada/items/mean", points="2", **form)
    unaware = tess.post("/a/hw/students/bob/items/mean", seen=0, points="1", **form)

    assert "applies to all of its members" in tess.read("/a/hw/students/ada")
    assert (unaware.status_code, scores(teams)["bob"]) == (409, 5)
    tess.undo()
    assert scores(teams)["bob"] == 3
