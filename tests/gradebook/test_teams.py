"""A team shares its attempts and its marks."""

from contextlib import nullcontext
from datetime import datetime

import pytest
from msgspec.structs import replace

from grader.errors import GraderError
from grader.gradebook.edits import Mark, Subject
from grader.gradebook.forget import forget
from grader.lms.accounts import Account
from grader.lms.matching import match
from grader.policy.grades import class_grades
from grader.policy.people import WHICH_MEMBERS
from grader.policy.roster import read_roster
from grader.policy.teammates import keeping_teammates_on_time
from grader.records.lateness import Lateness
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


@pytest.mark.parametrize(
    ("extended", "has_course", "is_refused"),
    [(["bob"], True, True), (["bob", "ada"], True, False), (["bob"], False, False)],
)
def test_forgetting_a_member_makes_no_teammate_late(
    teams, tmp_path, extended, has_course, is_refused
):
    if has_course:
        (tmp_path / "config.yaml").write_text("seed: 1\nroster: roster.csv")
    extensions = dict.fromkeys(extended, "3 days")
    rules = Lateness(deadline="2027-02-01 UTC", penalty="10% per day", extensions=extensions)
    teams.save_outline(replace(OUTLINE, teams=True, lateness=rules))
    hand_in(teams, "ada", at=datetime(2027, 2, 3))

    refusal = pytest.raises(GraderError, match="Give it to ada") if is_refused else nullcontext()
    with refusal, teams.database.transaction(), keeping_teammates_on_time(teams, {"bob"}):
        forget(teams, {"bob"})

    assert scores(teams)["ada"] == 6


@pytest.mark.parametrize(("name", "is_flagged"), [("Ada", True), ("Cy", False), ("Eve", False)])
def test_work_under_an_lms_number_that_misses_its_team_is_flagged(teams, name, is_flagged):
    sender = Sender("101", name, lms={"lms": "brightspace"})
    [work] = teams.add([replace(submission("101"), sender=sender)])
    teams.save_results("hw", [(work, result())])

    assert any('id "ada"' in each for each in grade_of(teams, "101").reasons) == is_flagged
