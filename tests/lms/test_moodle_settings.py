"""Pull and push under the settings of a Moodle assignment that change what a grade does."""

import json
from pathlib import Path

import pytest

from tests.lms.classes import MOODLE, collected, penalise_lateness, pulled, score
from tests.lms.moodle_stand_in import NADIA, SAM, WEI, ZOE, is_save
from tests.lms.servers import HangUp, reply

AFTER_THE_WORK = 1_799_000_000


def saves(moodle):
    return sum(map(is_save, moodle.requests))


def reopen_until_pass(moodle):
    moodle.assignment["attemptreopenmethod"] = "untilpass"
    moodle.grade_to_pass = 15


def lose_the_replies_to_saves(moodle):
    def trap(request, answer):
        response = answer(request)
        if is_save(request):
            raise HangUp
        return response

    moodle.trap = trap


def replay(moodle, function, capture):
    def trap(request, answer):
        is_asked = request.form.get("wsfunction") == f"mod_assign_{function}"
        return reply(capture) if is_asked else answer(request)

    moodle.trap = trap


@pytest.mark.parametrize("reply_is_lost", [False, True])
def test_a_failing_grade_uses_up_one_attempt(moodle, book, reply_is_lost):
    reopen_until_pass(moodle)
    score(book, pulled(moodle), {"1": 50})
    if reply_is_lost:
        lose_the_replies_to_saves(moodle)

    first, second = moodle.run("push", "--yes"), moodle.run("push", "--yes")

    assert (first.exit_code, second.exit_code, saves(moodle)) == (0, 0, 1)
    assert "Posted 1 grade" in first.text


def test_a_failing_group_uses_up_one_attempt_and_all_get_the_grade(moodle, book):
    reopen_until_pass(moodle)
    moodle.form_teams(pressed_submit=[ZOE, WEI])
    score(book, pulled(moodle), {"1": 50})

    assert "Posted 2 grades" in moodle.run("push", "--yes").text
    assert [each["userid"] for each in moodle.earlier_grades] == [ZOE, SAM]
    assert moodle.work_of(ZOE)["attemptnumber"] == 1


@pytest.mark.parametrize("by_download", [False, True])
@pytest.mark.parametrize("log_has_attempts", [True, False])
def test_a_new_attempt_gets_its_own_grade(moodle, book, by_download, log_has_attempts):
    reopen_until_pass(moodle)
    work = collected(MOODLE / "submissions-folders.zip") if by_download else pulled(moodle)
    score(book, work, {"1": 50})
    moodle.run("push", "--yes")
    if not log_has_attempts:
        book.database.run("UPDATE pushes SET attempt = NULL")
    moodle.resubmit(ZOE)

    assert "submitted again" in moodle.run("push", "--yes").text
    score(book, pulled(moodle), {"1": 100})
    assert moodle.run("push", "--yes").exit_code == 0
    assert (moodle.scores(), saves(moodle)) == ({ZOE: 20}, 2)


def test_a_grade_logged_without_its_attempt_is_still_ours_to_replace(moodle, book):
    score(book, pulled(moodle), {"1": 50})
    moodle.run("push", "--yes")
    book.database.run("UPDATE pushes SET attempt = NULL")
    score(book, pulled(moodle), {"1": 75})

    assert (moodle.run("push", "--yes").exit_code, moodle.scores()) == (0, {ZOE: 15})


def test_extensions_and_overrides_are_honoured(moodle, book):
    penalise_lateness(book, cap="50%")
    flags = moodle.captured("get_user_flags.extension")
    flags["assignments"][0]["userflags"][0]["userid"] = ZOE
    replay(moodle, "get_user_flags", flags)
    moodle.overrides[SAM] = AFTER_THE_WORK
    score(book, pulled(moodle), dict.fromkeys("142", 100))

    assert moodle.run("push", "--yes").exit_code == 0
    assert moodle.scores() == {ZOE: 20, SAM: 20, WEI: 10}


def test_an_extension_that_is_given_or_withdrawn_later_counts_after_a_pull(moodle, book):
    penalise_lateness(book, cap="50%")
    moodle.extensions = {SAM: AFTER_THE_WORK}
    score(book, pulled(moodle), {"1": 100, "4": 100})
    moodle.extensions = {ZOE: AFTER_THE_WORK}

    assert "has a later due date there" in moodle.run("push", "--dry-run").text
    score(book, pulled(moodle), {"1": 100, "4": 100})
    moodle.run("push", "--yes")
    assert moodle.scores() == {ZOE: 20, SAM: 10}


def test_a_late_penalty_that_cannot_be_checked_is_held_back(moodle, book):
    penalise_lateness(book, cap="50%")
    moodle.lacks = {"get_participant"}
    moodle.extensions[ZOE] = AFTER_THE_WORK
    score(book, pulled(moodle), {"1": 100, "4": 100})

    done = moodle.run("push", "--yes")

    assert (done.exit_code, moodle.scores()) == (1, {ZOE: 20})
    assert "cannot be checked" in done.text


def test_a_pulled_folder_that_names_no_extensions_is_read_whole(moodle):
    before = pulled(moodle)
    path = Path("submissions/hw1/grader-pull.json")
    manifest = json.loads(path.read_text())
    for each in manifest["attempts"].values():
        each["sender"] = {k: each["sender"][k] for k in ("student", "name", "submitted_at", "lms")}
    path.write_text(json.dumps(manifest))

    assert len(list(collected(path.parent))) == 3
    assert pulled(moodle) == before


def test_a_regrade_under_a_workflow_spares_whatever_a_marker_has_saved(moodle, book):
    moodle.assignment["markingworkflow"] = 1
    score(book, pulled(moodle), dict.fromkeys("142", 50))
    moodle.run("push", "--yes")
    moodle.mark(SAM, 10)
    moodle.comments[SAM] = "See me."
    moodle.feedback[WEI]["notes.pdf"], moodle.mailed[WEI] = b"%PDF", 0  # As a bulk upload does.
    score(book, pulled(moodle), dict.fromkeys("142", 75))

    assert moodle.run("push", "--yes", "--overwrite", "4").exit_code == 1
    assert moodle.scores() == {ZOE: 15, SAM: 10, WEI: 10}
    moodle.states |= {SAM: "released", WEI: "released"}
    assert "as soon as it is pushed" in moodle.run("push", "--yes").text
    assert moodle.scores() == {ZOE: 15, SAM: 15, WEI: 15}
    assert (moodle.comments[SAM], moodle.feedback[WEI]["notes.pdf"]) == ("See me.", b"%PDF")


def test_a_lost_reply_under_a_workflow_is_no_failure(moodle, book):
    moodle.assignment["markingworkflow"] = 1
    score(book, pulled(moodle), {"1": 50})
    lose_the_replies_to_saves(moodle)

    assert (moodle.run("push", "--yes").exit_code, saves(moodle)) == (0, 1)


def test_a_comment_with_an_image_is_sent_back_as_it_was_stored(moodle, book):
    status = moodle.captured("get_submission_status.comment-and-files")
    comments, *_ = status["feedback"]["plugins"]
    score(book, pulled(moodle), {"1": 50})
    replay(moodle, "get_submission_status", {"feedback": {"plugins": [comments]}})

    moodle.run("push", "--yes")

    assert moodle.comments[ZOE] == comments["editorfields"][0]["text"]


@pytest.mark.parametrize("is_ta", [False, True])
def test_a_rubric_stops_the_push_and_a_markers_grade_stays(moodle, book, is_ta):
    score(book, pulled(moodle), dict.fromkeys("142", 50))
    moodle.has_rubric, moodle.is_ta = True, is_ta
    moodle.mark(ZOE, 20)

    done = moodle.run("push", "--yes", "--overwrite", "1")

    assert (done.exit_code, moodle.scores(), moodle.feedback) == (1, {ZOE: 20}, {})
    assert "rubric or a marking guide" in done.text


@pytest.mark.parametrize("reopens", ["none", "untilpass"])
def test_a_tas_first_grade_gets_its_report_and_uses_one_attempt(moodle, book, reopens):
    moodle.is_ta, moodle.grade_to_pass = True, 15
    moodle.assignment["attemptreopenmethod"] = reopens
    score(book, pulled(moodle), {"user_4": 50})

    assert moodle.run("push", "--yes").exit_code == 0
    assert list(moodle.feedback[ZOE]) == ["feedback.html"]
    assert moodle.work_of(ZOE)["attemptnumber"] == (reopens == "untilpass")


def test_a_ta_may_overwrite_where_there_is_no_rubric(moodle, book):
    moodle.is_ta = True
    moodle.mark(ZOE, 20)
    score(book, pulled(moodle), {"user_4": 50})

    moodle.run("push", "--yes", "--overwrite", "user_4")

    assert moodle.scores() == {ZOE: 10}


@pytest.mark.parametrize("may_read_gradebook", [True, False])
def test_a_grade_entered_in_the_gradebook_is_named_and_left(moodle, book, may_read_gradebook):
    score(book, pulled(moodle), {"1": 50})
    moodle.gradebook[ZOE] = 19
    if not may_read_gradebook:
        moodle.lacks = {"gradereport_user_get_grade_items"}
        status = moodle.captured("get_submission_status.gradebook-override")
        replay(moodle, "get_submission_status", {"feedback": status["feedback"]})

    done = moodle.run("push", "--yes", "--overwrite", "1")

    assert (done.exit_code, saves(moodle)) == (0, 0)
    assert "19 was entered or locked in Moodle's gradebook" in done.text


def test_a_late_joiners_grade_is_read_back(moodle, book):
    moodle.form_teams(pressed_submit=[ZOE, WEI])
    moodle.submissions = [each for each in moodle.submissions if each["userid"] != SAM]
    score(book, pulled(moodle), {"1": 50})

    assert (moodle.run("push", "--yes").exit_code, saves(moodle)) == (0, 2)
    assert "0 to post, 2 up to date" in moodle.run("push").text


def test_ungrouped_work_of_unknown_origin_goes_to_nobody(moodle, book):
    moodle.form_teams(pressed_submit=[ZOE, WEI, NADIA])
    score(book, collected(MOODLE / "submissions-team.zip"), {"Default group": 75})

    for done in moodle.run("pull"), moodle.run("push", "--yes"):
        assert (done.exit_code, "does not say who sent it" in done.text) == (1, True)
    assert not saves(moodle)


def test_a_ta_under_separate_groups_gets_their_own_students_or_an_error(moodle):
    moodle.is_ta, moodle.visible_group = True, 1
    assert [each.sender.student for each in pulled(moodle)] == ["user_4", "user_5"]

    moodle.visible_group = 99
    done = moodle.run("pull")
    assert (done.exit_code, "separate groups" in done.text) == (1, True)


def test_a_push_that_finds_nobody_is_an_error(moodle, book):
    score(book, pulled(moodle), {"2": 50})
    moodle.visible_group = 1

    done = moodle.run("push", "--yes")

    assert (done.exit_code, "no graded student was found" in done.text) == (1, True)


def test_reports_wait_until_identities_are_revealed(moodle, book):
    moodle.assignment["blindmarking"] = 1
    score(book, pulled(moodle), {"1": 50})

    assert "no grade until you reveal" in moodle.run("push", "--yes").text
    assert (moodle.scores(), moodle.feedback) == ({ZOE: 10}, {})
    moodle.assignment["revealidentities"] = 1
    assert "as soon as it is pushed" in moodle.run("push", "--yes").text
    assert list(moodle.feedback[ZOE]) == ["feedback.html"]


def test_a_hidden_grade_is_not_said_to_be_seen(moodle, book):
    moodle.is_hidden = True
    score(book, pulled(moodle), {"1": 50})

    said = moodle.run("push", "--dry-run").text

    assert ("while the grade is hidden" in said, "as soon as" in said) == (True, False)
