from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from werkzeug import Response

from grader.lms.grade_change import RESUBMITTED
from grader.policy.grades import class_grades
from tests.lms.classes import MOODLE, collected, penalise_lateness, plain, pulled, score, submitted
from tests.lms.moodle_stand_in import NADIA, SAM, WEI, ZOE, is_save
from tests.lms.servers import TOKEN, HangUp, Server, reply


def test_a_pull_gives_the_downloads_ids_and_work_with_times(moodle):
    downloaded = list(collected(MOODLE / "submissions-folders.zip"))

    fetched = pulled(moodle)

    assert [(s.sender.student, s.work) for s in fetched] == [
        (s.sender.student, s.work) for s in downloaded
    ]
    assert fetched[0].sender.submitted_at == datetime(2027, 1, 2, 6, 38, 3, tzinfo=UTC)


def test_a_downloads_participant_ids_are_not_taken_for_user_ids(moodle, book):
    score(book, collected(MOODLE / "submissions-folders.zip"), {"1": 75, "4": 65, "2": 95})

    done = moodle.run("push", "--yes")

    assert (done.exit_code, moodle.scores()) == (0, {ZOE: 15, SAM: 13, WEI: 19})
    assert "Zoë" in moodle.feedback[ZOE]["feedback.html"].decode()
    assert "Nadia Noor" in done.text


def test_the_captured_grades_are_other_peoples_unless_they_equal_ours(moodle, book):
    moodle.grades = {
        g["userid"]: g for g in moodle.captured("get_grades")["assignments"][0]["grades"]
    }
    moodle.mark(WEI, -1)
    score(book, pulled(moodle), {"1": 75, "4": 100, "2": 50})

    assert "someone has entered 13" in moodle.run("push", "--yes").text
    assert moodle.scores() == {ZOE: 15, SAM: 13, WEI: 10, NADIA: 0}
    assert set(moodle.feedback) == {ZOE, WEI}


def test_a_class_survives_every_fault_with_no_grade_lost(moodle, book):
    scores = {user: user % 101 for user in range(1000, 1100)}
    for user in scores:
        moodle.enrol(user)
    assert len(pulled(moodle)) == 103
    plain(book, {f"s{user}@example.edu": points for user, points in scores.items()})
    requests, saves = count(1), count(1)

    def unreliable(request, answer):
        n = next(requests)
        if n % 59 == 3:
            return Response(status=429, headers={"Retry-After": "0"})
        if n % 61 == 4:
            return Response("<html>Under maintenance</html>")
        if n % 67 == 5:
            raise HangUp
        save = next(saves) if is_save(request) else 1
        if save % 45 == 0:
            return reply(None)  # As if saved.
        response = answer(request)
        if save % 40 == 0 or 50 <= save < 55:
            raise HangUp
        return response

    moodle.trap = unreliable
    assert "Push again later" in moodle.run("push", "--yes").text
    finished = moodle.run("push", "--yes")

    assert finished.exit_code == 0, finished.text
    assert moodle.scores() == {user: points / 5 for user, points in scores.items()}
    for user in scores:
        [report] = moodle.feedback[user].values()
        assert f"s{user}@".encode() in report
    assert "0 to post, 100 up to date" in moodle.run("push").text


def test_an_error_sent_as_a_file_is_not_saved_as_the_students_work(moodle):
    error = reply(moodle.captured("error_file_endpoint"))
    moodle.trap = lambda request, answer: error if "utils" in request.path else answer(request)

    done = moodle.run("pull")

    assert (done.exit_code, "1 (Zoë Müller-Lind): /src/utils.py" in done.text) == (1, True)
    assert [s.sender.student for s in collected(Path("submissions/hw1"))] == ["2", "4"]
    moodle.trap = lambda request, answer: answer(request)
    assert len(pulled(moodle)) == 3


def test_a_broken_download_does_not_show_the_token_in_its_address(moodle):
    def hang_up(request, answer):
        if "token" in request.args:
            raise HangUp
        return answer(request)

    moodle.trap = hang_up

    assert "no reply" in moodle.run("pull").text


@pytest.mark.parametrize("how", ["file address", "redirect of a file", "redirect of a call"])
def test_the_token_goes_to_no_other_host(moodle, how):
    with Server() as other:
        other.answer = lambda request: Response("x")
        if how == "file address":
            file = moodle.submissions[0]["plugins"][1]["fileareas"][0]["files"][0]
            file["fileurl"] = f"{other.url}/hw1.ipynb"
        else:
            moved = Response(status=307, headers={"Location": f"{other.url}/?token={TOKEN}"})
            if how == "redirect of a call":
                moved.headers["Location"] = other.url
            method = "GET" if how == "redirect of a file" else "POST"
            moodle.trap = lambda r, answer: moved if r.method == method else answer(r)

        assert "the token goes to no other" in moodle.run("pull").text
    assert not other.requests


def test_an_error_with_http_200_is_reported(moodle, book):
    score(book, pulled(moodle), {"1": 50})
    error = reply(moodle.captured("error_save_grade_without_comment"))
    moodle.trap = lambda request, answer: error if is_save(request) else answer(request)

    assert "Error writing to database" in moodle.run("push", "--yes").text
    assert "does not accept MOODLE_TOKEN" in moodle.run("push", MOODLE_TOKEN="expired").text
    assert "has no course 9" in moodle.run("push", "--lms-course", 9).text


def test_a_score_over_the_maximum_is_capped_since_moodle_would_drop_it(moodle, book):
    score(book, pulled(moodle), {"1": 110})

    assert "earned 22" in moodle.run("push", "--yes", "--lms-assignment", 31).text
    assert moodle.scores() == {ZOE: 20}


def test_a_markers_comment_and_files_survive_a_regrade(moodle, book):
    score(book, pulled(moodle), {"1": 50})
    moodle.run("push", "--yes")
    moodle.comments[ZOE] = "<p>Come and see me.</p>"
    moodle.feedback[ZOE]["notes.pdf"] = b"%PDF"
    score(book, pulled(moodle), {"1": 75})

    moodle.run("push", "--yes")

    assert (moodle.scores(), moodle.comments) == ({ZOE: 15}, {ZOE: "<p>Come and see me.</p>"})
    assert moodle.feedback[ZOE]["notes.pdf"] == b"%PDF"
    assert b"<strong>75</strong>" in moodle.feedback[ZOE]["feedback.html"]


def test_a_marking_workflow_is_neither_released_nor_set_back(moodle, book):
    moodle.assignment["markingworkflow"] = 1
    moodle.states = {SAM: "released", WEI: "inmarking"}
    moodle.mark(WEI, -1)
    score(book, pulled(moodle), {"1": 50, "4": 50, "2": 50})

    assert "A marker has saved something" in moodle.run("push", "--yes").text
    assert moodle.states == {ZOE: "readyforreview", SAM: "released", WEI: "inmarking"}


def test_a_draft_is_neither_pulled_nor_graded(moodle, book):
    moodle.submissions[0]["status"] = "draft"
    score(book, collected(MOODLE / "submissions-folders.zip"), {"1": 50})

    assert [each.sender.student for each in pulled(moodle)] == ["2", "4"]
    assert "only a draft" in moodle.run("push", "--yes").text
    assert not moodle.grades


@pytest.mark.parametrize("by_download", [False, True])
def test_a_groups_grade_reaches_each_member_but_ungrouped_work_only_its_sender(
    moodle, book, by_download
):
    moodle.form_teams(pressed_submit=[ZOE, WEI])
    work = collected(MOODLE / "submissions-team.zip") if by_download else pulled(moodle)
    score(book, work, {"1": 50, "Default group": 75})

    moodle.run("push", "--yes")

    assert moodle.scores() == {ZOE: 10, SAM: 10, WEI: 15}
    assert set(moodle.feedback) == {ZOE, SAM, WEI}


def test_an_id_stays_when_moodle_numbers_the_participants_later(moodle):
    mappings, moodle.mappings = moodle.mappings, []
    before = [each.sender.student for each in pulled(moodle)]
    moodle.mappings = mappings

    assert (
        [each.sender.student for each in pulled(moodle)] == before == ["user_4", "user_5", "user_6"]
    )


def test_moodle_deducts_neither_on_top_of_our_penalty_nor_in_spite_of_our_extension(moodle, book):
    moodle.assignment["gradepenalty"] = 1
    penalise_lateness(book, extensions={"4": "2027-02-01"}, cap="50%")
    score(book, pulled(moodle), {"1": 100, "4": 100})

    said = moodle.run("push", "--yes").text

    assert "our late penalty is taken off, and the LMS would deduct" in said
    assert "is on time here" in said
    assert moodle.scores() == {}


def test_work_that_was_replaced_after_its_download_was_graded_is_held_back(moodle, book):
    score(book, [submitted("1", lms="moodle", number="1")], {"1": 100})
    book.database.run("UPDATE attempts SET arrived = 1")
    moodle.submissions[0]["timemodified"] = 2

    assert RESUBMITTED in moodle.run("push", "--yes").text
    assert moodle.scores() == {}


def test_a_download_does_not_take_the_time_of_an_earlier_pull(moodle, book):
    score(book, pulled(moodle), {"1": 50})
    score(book, [submitted("1", lms="moodle", number="1")], {"1": 100})

    [grade] = class_grades(book, "hw1")
    assert (grade.score, grade.sender.submitted_at) == (100, None)
