"""No edit of the roster, and no likeness of names or numbers, gives anyone another's grade."""

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from grader.cli.teams import teams as teams_command
from grader.errors import GraderError
from grader.gradebook.edits import Override, Subject
from grader.gradebook.forget import forget, known_students, stored_ids
from grader.gradebook.kept_teams import follow_roster
from grader.policy.grades import class_grades
from grader.policy.people import TEAM_CHANGED
from grader.policy.roster import read_roster, refuse_chance_matches
from grader.records.grade import Enrolled
from grader.records.submission import Sender
from grader.records.teams import Teams
from tests.gradebook.invented import OUTLINE, decide, grade_of, hand_in, result, submission

FIRST = {"ada": "Owls", "bob": "Owls", "cy": "Cats", "dee": "Cats", "eve": "Bats"}
SCORES = {"ada": 6, "bob": 6, "cy": 3, "dee": 3, "eve": None}


def enrol(book, teams):
    rows = [Enrolled(s, None, (f"{s}@x.edu",), {"team": team}) for s, team in teams.items()]
    book.save_course(book.out, rows)


def settle(book, action):
    return CliRunner().invoke(teams_command, [action, "-a", "hw", "--out", str(book.out)])


def scores(book):
    grades = class_grades(book, "hw")
    assert grades == [grade_of(book, each.student) for each in grades]
    return {grade.student.partition("@")[0]: grade.score for grade in grades}


def flagged(book):
    return [each.student for each in class_grades(book, "hw") if TEAM_CHANGED in each.reasons]


@pytest.fixture
def graded(book):
    enrol(book, FIRST)
    book.save_outline(replace(OUTLINE, teams=True))
    hand_in(book, "ada@x.edu")
    hand_in(book, "cy", 0.5)
    return book


def test_a_team_keeps_the_work_and_the_override_of_members_who_leave(graded):
    decide(graded, Subject("override", "dee"), Override(9, 10, "Ill", grade_of(graded, "cy").work))

    enrol(graded, {"bob": "Owls", "cy": "Cats"})
    assert (scores(graded), flagged(graded)) == ({"ada": 6, "bob": 6, "cy": 9, "dee": 9}, [])

    for student in "ada", "dee":
        forget(graded, stored_ids(graded, student))
    assert scores(graded) == {"bob": 6, "cy": 9}
    assert known_students(graded) == ["bob", "cy"]


@pytest.mark.parametrize(
    ("action", "moved"), [("keep", {}), ("update", {"bob": 3, "dee": 6, "eve": 6, "new": 3})]
)
def test_changed_teams_wait_for_staff_to_say_which_count(graded, action, moved):
    enrol(graded, FIRST | {"bob": "Cats", "dee": "Owls", "eve": "Owls", "new": "Cats"})
    assert scores(graded) == SCORES | {"new": None}
    assert flagged(graded) == ["ada@x.edu", "bob", "cy", "dee"]

    done = settle(graded, action)

    assert (scores(graded), flagged(graded)) == (SCORES | {"new": None} | moved, [])
    assert ("bob: 6 -> 3" in done.output) == bool(moved)


def test_late_work_goes_to_the_kept_team_whatever_the_roster_says_later(graded):
    enrol(graded, FIRST | {"fay": "Bats"})
    settle(graded, "update")
    enrol(graded, FIRST | {"eve": "Elks", "fay": "Bats", "gus": "Elks"})
    hand_in(graded, "eve")
    assert flagged(graded) == ["eve", "fay"]

    settle(graded, "keep")
    enrol(graded, FIRST | {"fay": "Owls", "gus": "Owls", "hal": "Cats"})

    assert scores(graded) == SCORES | {"eve": 6, "fay": 6, "gus": None, "hal": None}
    assert graded.teams("hw").in_doubt == []


def test_teams_can_be_kept_before_the_roster_changes(graded):
    settle(graded, "keep")
    enrol(graded, FIRST | {"bob": "Cats"})

    assert (scores(graded), flagged(graded)) == (SCORES, [])


def test_a_renamed_team_has_the_work_under_each_of_its_names(graded):
    hand_in(graded, "Elks")

    for name in "Elks", "Moose":
        enrol(graded, FIRST | {"ada": "Hawks", "bob": "Hawks", "eve": name})
        assert (scores(graded), flagged(graded)) == (SCORES | {"eve": 6}, [])


def test_a_renamed_team_keeps_its_work_when_the_teams_are_updated(graded):
    hand_in(graded, "Elks")
    for name in "Elks", "Moose":
        enrol(graded, FIRST | {"eve": name})

    follow_roster(graded.database, "hw", graded.roster(), True)

    assert scores(graded)["eve"] == 6


def test_teams_that_trade_names_keep_their_work_and_are_flagged(graded):
    hand_in(graded, "Bats")

    enrol(graded, FIRST | {"cy": "Bats", "dee": "Bats", "eve": "Cats"})

    assert (scores(graded), flagged(graded)) == (SCORES | {"eve": 6}, ["cy", "dee", "eve"])


@pytest.mark.parametrize("student", ["bob", "eve"])
def test_a_forgotten_student_is_gone_once_the_roster_drops_them(graded, student):
    forget(graded, stored_ids(graded, student))
    enrol(graded, FIRST)

    enrol(graded, {each: team for each, team in FIRST.items() if each != student})

    assert (student in known_students(graded), flagged(graded)) == (False, [])


@pytest.mark.parametrize(
    ("one", "other", "are_a_team"),
    [
        *[("मोर", "मीरा", False), ("C++", "C#", False), ("C", "C#", False), ("🦉", "🐈", False)],
        *[("🦉", "🦉", True), ("Team #01", "team-1", True), ("Zoë's!", "Zoe\u0308 s", True)],
        *[(word, word, False) for word in ("no", "Individual", "0", "0.0", "#N/A", "-", "?")],
    ],
)
def test_only_spellings_of_one_name_make_a_team(one, other, are_a_team):
    rows = [Enrolled("ada", teams={"team": one}), Enrolled("bob", teams={"team": other})]

    assert (Teams(rows, True).members("ada") == rows) == are_a_team


@pytest.mark.parametrize("row", ["ada,Smith, Alex,Owls", "ada,Smith, Alex,"])
def test_a_row_with_a_cell_too_many_is_refused(tmp_path, row):
    (tmp_path / "roster.csv").write_text(f"id,name,team\n{row}\nbob,Bob,Cats\n")

    with pytest.raises(GraderError, match="line 2: it has more cells"):
        read_roster(tmp_path / "roster.csv")


def test_a_comma_at_the_end_of_every_row_does_no_harm(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\nada,Ada,\nbob,Bob,\n")

    assert len(read_roster(tmp_path / "roster.csv")) == 2


NUMBERED = [Enrolled("1", "Zoë Lind"), Enrolled("2", "Sam Lind")]


@pytest.mark.parametrize(
    ("lms", "name", "is_flagged"),
    [
        *[("moodle", name, True) for name in ("Wei Chen", "Sam Lind", "Participant 1", "Owls")],
        *[("moodle", name, False) for name in ("Lind, Zoe", "Zoë Müller-Lind", "佐伊")],
        *[("canvas", "lindsam", True), ("canvas", "lindzoe", False), ("canvas", "owls", False)],
    ],
)
def test_a_number_that_the_roster_gives_to_another_name_is_flagged(book, lms, name, is_flagged):
    book.save_course(book.out, NUMBERED)
    [work] = book.add([replace(submission("1"), sender=Sender("1", name, lms={"lms": lms}))])
    book.save_results("hw", [(work, result())])

    assert grade_of(book, "1").needs_review == is_flagged


def test_moodles_numbers_are_refused_where_they_are_plainly_not_the_rosters():
    refuse_chance_matches([Sender("1", "Zoe Lind"), Sender("3", "Sam Lind")], NUMBERED)

    with pytest.raises(GraderError, match='participant 1 is "Sam Lind"'):
        refuse_chance_matches([Sender("1", "Sam Lind")], NUMBERED)
