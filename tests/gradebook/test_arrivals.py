"""Which submissions are new attempts, and what they keep of the earlier ones."""

from datetime import datetime

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Override, Subject
from grader.policy.grades import GradeCalculator
from grader.policy.history import PERHAPS_A_PART, PERHAPS_OLDER, PERHAPS_REPLACED
from grader.records.grade import Enrolled
from grader.records.lateness import Lateness
from grader.records.result import Outcome
from tests.gradebook.invented import (
    OUTLINE,
    decide,
    grade_of,
    hand_in,
    result,
    set_lateness,
    submission,
)


def from_canvas(code, attachment, download):
    sent = submission("41", code, origin=f"{download}/ada_41_{attachment}_hw.py")
    return replace(sent, sender=replace(sent.sender, lms={"attachment": str(attachment)}))


def counted_code(book, student):
    return book.work(grade_of(book, student).work).cells[0].source


@pytest.mark.parametrize(
    ("third", "code"),
    [
        (from_canvas("good", 903, "c.zip"), "good"),
        (from_canvas("good", 901, "b.zip"), "good"),
        (from_canvas("good", 901, "moved/a.zip"), "broken"),
    ],
    ids=["uploaded again", "chosen again", "the first download again"],
)
def test_good_work_replaces_broken_work_only_if_canvas_got_it_again(book, third, code):
    for each in from_canvas("good", 901, "a.zip"), from_canvas("broken", 902, "b.zip"), third:
        book.add([each])

    assert counted_code(book, "41") == code


def to_portal(code):
    return submission("41", code, at=datetime(2027, 2, 3, 9), origin="portal/1")


def test_an_upload_to_the_portal_gives_its_time_to_no_download(book):
    for each in from_canvas("good", 901, "a.zip"), to_portal("good"):
        book.add([each])

    assert [bool(each.sender.submitted_at) for each in book.attempts("hw")["41"]] == [False, True]
    assert PERHAPS_OLDER not in grade_of(book, "41").reasons


def test_a_download_without_times_after_an_upload_to_the_portal_is_flagged(book):
    for each in to_portal("good"), from_canvas("old", 901, "a.zip"):
        book.add([each])

    assert PERHAPS_OLDER in grade_of(book, "41").reasons


def test_a_repaired_file_is_as_late_as_the_attempt_that_it_follows(book):
    set_lateness(book, deadline="2027-02-01 UTC", penalty="10% per day")
    book.add([submission("ada", at=datetime(2027, 2, 3, 9), unreadable="It is cut off.")])

    hand_in(book, "ada", code="repaired")

    assert (counted_code(book, "ada"), grade_of(book, "ada").score) == ("repaired", 4.8)
    assert "as late as the attempt before it" in GradeCalculator(book, "hw").warnings()[0]


def test_an_attempt_that_answers_nothing_after_one_that_did_is_flagged(book):
    hand_in(book, "ada")
    [work] = book.add([submission("ada", "plot()")])
    outcomes = [Outcome("mean", "missing"), Outcome("Q_WHY", "manual")]
    book.save_results("hw", [(work, replace(result(), outcomes=outcomes))])

    assert PERHAPS_A_PART in grade_of(book, "ada").reasons


@pytest.mark.parametrize(("status", "is_flagged"), [("missing", True), ("failed", False)])
def test_an_attempt_that_lacks_an_answer_which_earned_points_is_flagged(book, status, is_flagged):
    for code, first in ("both", Outcome("mean", "passed", 1)), ("one", Outcome("mean", status)):
        [work] = book.add([submission("ada", code)])
        outcomes = [first, Outcome("mode", "passed", 1), Outcome("Q_WHY", "manual")]
        book.save_results("hw", [(work, replace(result(), outcomes=outcomes))])

    assert (PERHAPS_A_PART in grade_of(book, "ada").reasons) == is_flagged


@pytest.mark.parametrize(
    ("later", "is_flagged"),
    [
        ([("good", "c")], True),
        ([("good", "c"), ("broken", "b")], True),
        ([("good", "a")], False),
        ([("good", "moved/a"), ("broken", "moved/b")], False),
        ([("good", "c"), ("better", "d")], False),
    ],
)
def test_earlier_work_in_a_new_download_without_times_is_flagged(book, later, is_flagged):
    for code, download in ("good", "a"), ("broken", "b"), *later:
        book.add([submission("ada", code, origin=f"{download}/ada")])

    assert (PERHAPS_REPLACED in grade_of(book, "ada").reasons) == is_flagged


@pytest.mark.parametrize(
    ("code", "intake_version", "attempts"),
    [("x = 'é'", 1, 1), ("x = 'other'", 1, 2), ("x = 'é'", 2, 2)],
)
def test_only_what_an_older_intake_read_differently_is_the_same_attempt(
    book, code, intake_version, attempts
):
    for student in "ada", "bob":
        work = hand_in(book, student, code="x = '\ufffd'")
        decide(book, Subject("override", student), Override(8, 10, "Ill", work))
    book.database.run("UPDATE attempts SET intake_version = ?", intake_version)

    book.add([submission("ada", code, files={"answers.pdf": b"%PDF-"})])

    ada, bob = grade_of(book, "ada"), grade_of(book, "bob")
    assert (ada.attempts, ada.needs_review) == (attempts, attempts == 2)
    assert (bob.work, bob.needs_review) == (work, False)


def test_an_upload_that_is_now_read_otherwise_stays_before_a_repaired_file(book):
    hand_in(book, "ada", code="plots", at=datetime(2027, 2, 1))
    hand_in(book, "ada", code="repaired")
    book.database.run("UPDATE attempts SET intake_version = 1")

    book.add([submission("ada", "both uploads", at=datetime(2027, 2, 1))])

    assert (grade_of(book, "ada").attempts, counted_code(book, "ada")) == (2, "repaired")


def test_one_students_attempts_are_read_under_any_of_their_ids(book, tmp_path):
    book.save_course(tmp_path, [Enrolled("41", None, ("ada",))])
    book.add(map(submission, ["41", "Ada", "bob"]))

    assert list(book.attempts("hw", only="ADA")) == ["41", "Ada"]
    assert book.attempts("hw", only="nobody") == {}


@pytest.mark.parametrize("older", ["broken", "good"])
def test_an_older_download_from_canvas_displaces_nothing_when_it_is_graded_last(book, older):
    for code, number in ("other", 902), ("good", 903), (older, 901):
        book.add([from_canvas(code, number, f"{number}/download.zip")])

    assert counted_code(book, "41") == "good"


@pytest.mark.parametrize(
    ("marked", "counts"), [("ada", "first"), ("bob", "first"), ("ada", "latest")]
)
def test_a_note_in_an_old_download_leaves_the_tas_edits_standing(book, marked, counts):
    book.save_course(book.out, [Enrolled(each, teams={"team": "Owls"}) for each in ("ada", "bob")])
    book.save_outline(replace(OUTLINE, teams=True, lateness=Lateness(counts=counts)))
    [work] = book.add([submission("ada", "good", origin="1/ada")])
    book.add([submission("ada", "other", origin="2/ada")])
    if counts == "latest":
        book.add([submission("ada", "good", origin="3/ada")], is_alone=True)
    book.save_results("hw", [(work, result())])
    decide(book, Subject("override", marked), Override(8, 10, "Ill", work))

    book.add([submission("ada", "good", origin="1/ada", files={"note.txt": b"We talked."})])

    grade = grade_of(book, "ada")
    assert (grade.score, grade.needs_review) == (8, False)
