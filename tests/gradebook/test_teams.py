"""A team shares its attempts and its marks."""

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Mark, Subject
from grader.gradebook.forget import forget
from grader.lms.accounts import Account
from grader.lms.matching import match
from grader.policy.grades import class_grades
from grader.policy.people import WHICH_MEMBERS
from grader.policy.roster import read_roster
from grader.records.submission import Sender
from grader.web.review.classroom import Classrooms
from tests.gradebook.invented import (
    OUTLINE,
    decide,
    grade_of,
    hand_in,
    result,
    submission,
)
from tests.web.review.visitor import Visitor, review_app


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
