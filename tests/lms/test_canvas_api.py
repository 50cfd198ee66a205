import threading
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from msgspec.structs import replace
from werkzeug import Response

from grader.errors import GraderError
from grader.gradebook.forget import forget
from grader.lms import http
from grader.lms.push import only_push
from grader.policy.grades import class_grades
from grader.records.grade import Enrolled
from tests.lms.classes import (
    OUTLINE,
    collected,
    penalise_lateness,
    pulled,
    score,
    submitted,
    zipped,
)
from tests.lms.servers import TOKEN, HangUp, reply


def puts(canvas):
    return [request for request in canvas.requests if request.method == "PUT"]


def enrol(canvas, book, scores, **state):
    for user in scores:
        canvas.enrol(user, **state)
    score(book, pulled(canvas), {str(user): points for user, points in scores.items()})


def test_500_students_survive_every_fault_with_no_grade_lost_or_doubled(canvas, book):
    scores = {user: user % 101 for user in range(1000, 1500)}
    for user in scores:
        canvas.enrol(user)
    requests, writes = count(1), count(1)

    def unreliable(request, answer):
        n = next(requests)
        if n % 53 == 2:
            return Response("403 Forbidden (Rate Limit Exceeded)", 403)
        if n % 59 == 3:
            return Response(status=429)
        if n % 61 == 4:
            return Response("<h1>Bad gateway</h1>", 502)
        if n % 67 == 5:
            raise HangUp
        response = answer(request)
        if request.method == "PUT" and ((write := next(writes)) % 40 == 0 or 250 <= write < 255):
            raise HangUp  # The grade and the comment are saved, but we never hear of it.
        return response

    canvas.trap = unreliable
    score(book, pulled(canvas), {str(user): points for user, points in scores.items()})
    interrupted = canvas.run("push", "--yes")
    assert "Push again later" in interrupted.text
    assert None in canvas.scores().values()
    finished = canvas.run("push", "--yes")

    assert finished.exit_code == 0, finished.text
    assert canvas.scores() == {user: points / 5 for user, points in scores.items()}
    for user in scores:
        [report] = canvas.reports(user)
        assert f"Student {user}" in report
    assert "0 to post, 500 up to date" in canvas.run("push").text


def test_pull_keeps_attempts_apart_and_fetches_each_once(canvas):
    canvas.enrol(4101, files={"hw1.py": "import utils\ndef mean(xs): ...", "utils-1.py": "K = 3"})
    canvas.submit(4101, "2026-03-04T10:00:00Z", {"hw1-1.py": "def mean(xs): return 1"})
    canvas.enrol(4102, sent=None)

    first, second = pulled(canvas)

    assert (first.sender.student, first.sender.name) == ("4101", "Student 4101")
    assert second.sender.submitted_at == datetime(2026, 3, 4, 10, tzinfo=UTC)
    assert (list(first.work.files), second.work.main, second.work.files) == (
        ["utils.py"],
        "hw1.py",
        {},
    )
    assert "Fetched 0 attempts; 2 were there" in canvas.run("pull").text
    assert len(canvas.store.requests) == 3


def test_a_file_name_cannot_leave_the_students_folder(canvas, tmp_path):
    canvas.enrol(4101, files={"../../../../hw1.py": "def mean(xs): ..."})

    [ada] = pulled(canvas)

    assert ada.work.main == "hw1.py"
    assert [path.relative_to(tmp_path).parts[2][:4] for path in tmp_path.rglob("hw1.py")] == [
        "4101"
    ]


def test_pull_refuses_a_folder_that_holds_something_else(canvas):
    assert "Name an empty folder" in canvas.run("pull", "--to", "assignments").text


@pytest.mark.parametrize("options", [{"answer": "n\n"}, {"answer": ""}], ids=["no", "silence"])
def test_push_shows_the_changes_and_posts_nothing_without_a_yes(canvas, book, options):
    enrol(canvas, book, {4101: 87.5})

    assert "Student 4101 (4101): no grade -> 17.5" in canvas.run("push", **options).text
    assert canvas.run("push", "--dry-run", "--yes").exit_code == 0
    assert not puts(canvas)


def test_a_regrade_replaces_our_grade_but_not_a_persons(canvas, book):
    canvas.store.finishes_by_redirect = False
    enrol(canvas, book, dict.fromkeys([1, 2, 3, 4, 5], 50))
    canvas.submissions[5]["score"] = 3
    canvas.run("push", answer="y\n")
    canvas.submissions[2]["score"] = 19
    canvas.submissions[3]["score"] = None
    canvas.submissions[4] |= {"excused": True, "score": None}
    score(book, pulled(canvas), dict.fromkeys("12345", 75))

    done = canvas.run("push", "--yes")

    assert canvas.scores() == {1: 15, 2: 19, 3: None, 4: None, 5: 3}
    assert [len(canvas.reports(user)) for user in range(1, 6)] == [2, 1, 1, 1, 0]
    assert (done.exit_code, "someone has entered 19 there" in done.text) == (1, True)
    canvas.run("push", "--yes", "--overwrite", "2", "--overwrite", "4")
    assert canvas.scores() == {1: 15, 2: 15, 3: None, 4: None, 5: 3}


def test_a_grade_entered_while_the_push_runs_is_kept(canvas, book):
    enrol(canvas, book, {1: 50, 2: 50})

    def a_ta_is_quicker(request, answer):
        if request.method == "PUT":
            canvas.submissions[2]["score"] = 19
        return answer(request)

    canvas.trap = a_ta_is_quicker

    assert "someone has entered 19" in canvas.run("push", "--yes").text
    assert canvas.scores() == {1: 10, 2: 19}


def test_a_reply_that_times_out_leads_to_no_second_comment(canvas, book, monkeypatch):
    enrol(canvas, book, {1: 50})
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 1)

    push_ended, waited_out = threading.Event(), threading.Event()

    def hold_the_reply(request, answer):
        response = answer(request)
        if request.method == "PUT" and not push_ended.wait(30):
            waited_out.set()
        return response

    canvas.trap = hold_the_reply
    done = canvas.run("push", "--yes")
    push_ended.set()

    assert not waited_out.is_set()
    assert done.exit_code == 0
    assert len(canvas.reports(1)) == 1


@pytest.mark.parametrize(
    ("response", "tries"),
    [
        (reply({"errors": {"base": f"bad grade for {TOKEN}"}}, 400), 1),
        (reply({"errors": [{"message": "no"}]}, 200), 1),
        (Response("user not authorized", 403), 1),
        (Response("<html>Sign in</html>"), 3),
        (reply({"user_id": 1}), 3),
    ],
    ids=["400", "error with 200", "plain 403", "page with 200", "silently dropped"],
)
def test_a_grade_that_is_not_saved_is_reported_and_costs_no_other(canvas, book, response, tries):
    enrol(canvas, book, {1: 50, 2: 50})
    canvas.trap = lambda r, answer: (
        response if (r.method, r.path[-2:]) == ("PUT", "/1") else answer(r)
    )

    done = canvas.run("push", "--yes")

    assert (done.exit_code, canvas.scores()) == (1, {1: None, 2: 10})
    assert "Not posted (1):\n  Student 1" in done.text
    assert len(puts(canvas)) == tries + 1


def test_canvas_alone_may_deduct_for_lateness(canvas, book):
    canvas.late_deduction = 2
    enrol(canvas, book, {1: 100}, late=True)

    assert canvas.run("push", "--yes").exit_code == 0
    assert canvas.scores() == {1: 18}
    assert "1 up to date" in canvas.run("push").text


def test_nobody_is_penalised_for_lateness_by_both_us_and_canvas(canvas, book):
    canvas.late_deduction = 2
    penalise_lateness(book)
    enrol(canvas, book, {1: 100}, late=True)

    assert "the LMS would deduct its own" in canvas.run("push", "--yes").text
    assert not puts(canvas)

    canvas.late_deduction = None
    canvas.run("push", "--yes")
    assert canvas.scores() == {1: 18}


def test_our_excusal_is_posted(canvas, book):
    penalise_lateness(book, excused=["1"])
    enrol(canvas, book, {1: 100})

    assert canvas.run("push", "--yes").exit_code == 0
    assert canvas.submissions[1]["excused"]


@pytest.mark.parametrize("by_download", [False, True])
def test_work_sent_again_since_grading_gets_no_grade(canvas, book, tmp_path, by_download):
    canvas.enrol(4101)
    work = (
        collected(zipped(tmp_path / "s.zip", ["ada_4101_90000_hw1.py"]))
        if by_download
        else pulled(canvas)
    )
    score(book, work, {"4101": 50})
    canvas.submit(4101, "2026-03-09T10:00:00Z", {"hw1.py": "x = 1"})

    assert "submitted again" in canvas.run("push", "--yes").text
    assert not puts(canvas)


def test_a_group_named_once_in_a_download_all_get_the_report(canvas, book, tmp_path):
    canvas.assignment["group_category_id"] = 3
    for user in 4106, 4107:
        canvas.enrol(user, group=12)
    canvas.submissions[4107]["attachments"] = canvas.submissions[4106]["attachments"]
    score(book, collected(zipped(tmp_path / "s.zip", ["team_1_4106_90000_hw1.py"])), {"4106": 50})

    assert canvas.run("push", "--yes").exit_code == 0
    assert canvas.scores() == {4106: 10, 4107: 10}
    assert [len(canvas.reports(user)) for user in (4106, 4107)] == [1, 1]


def test_a_shared_grade_does_not_erase_a_team_mates_excusal(canvas, book):
    canvas.assignment["group_category_id"] = 3
    enrol(canvas, book, {1: 50, 2: 50}, group=12)
    canvas.submissions[2]["excused"] = True

    assert "the group shares one grade" in canvas.run("push", "--yes").text
    assert not puts(canvas)


def test_anonymous_work_gets_its_grade_and_no_name_is_shown(canvas, book, tmp_path):
    canvas.assignment["anonymize_students"] = True
    canvas.enrol(4101)
    canvas.enrol(4102)
    assert [(s.sender.student, s.sender.name) for s in pulled(canvas)][1] == ("anon_a4102", None)
    names = ["anon_a4101_90000_hw1.py", "LATE_anon_Qr7Zk_90001_hw1.py"]
    score(book, collected(zipped(tmp_path / "s.zip", names)), {"anon_a4101": 50, "anon_Qr7Zk": 75})

    assert "Student 41" not in canvas.run("push", "--yes").text
    assert canvas.scores() == {4101: 10, 4102: 15}


def test_a_next_page_on_another_host_is_not_followed(canvas):
    link = f'<{canvas.store.url}/api/v1/courses/7/assignments?page=2>; rel="next"'
    canvas.trap = lambda request, answer: reply([], link=link)

    assert "the token goes to no other" in canvas.run("pull").text
    assert not canvas.store.requests


@pytest.mark.parametrize(
    ("options", "env", "cause"),
    [
        ([], {"CANVAS_TOKEN": None}, "in $CANVAS_TOKEN"),
        ([], {"CANVAS_TOKEN": "expired"}, "does not accept CANVAS_TOKEN"),
        (["--lms-course", 8], {}, "Canvas has no courses/8"),
        (["--lms-assignment", "HW9"], {}, "Quiz 2 (2)\n  HW1 (5501)"),
    ],
)
def test_a_wrong_setting_is_named(canvas, options, env, cause):
    assert cause in canvas.run("pull", *options, **env).text


def test_the_address_may_be_a_pages_but_must_be_encrypted():
    assert http.site_of("LMS.example.edu/courses/7/assignments/1") == "https://lms.example.edu"
    assert http.site_of("https://example.edu/m/mod/assign/view.php?id=3") == "https://example.edu/m"
    for wrong in (
        "http://lms.example.edu",
        "lms example.edu",
        "example.edu:x",
        "https://[x",
        "https://",
    ):
        with pytest.raises(GraderError, match="https://"):
            http.site_of(wrong)


def test_settings_come_from_the_course_and_the_token_reaches_no_file(
    canvas, book, command, tmp_path
):
    canvas.assignment["name"] = "Week 3"
    settings = f"seed: 1\nlms:\n  url: {canvas.url}/\n  course: 7\n  assignments: {{hw1: 5501}}\n"
    Path("config.yaml").write_text(settings)
    canvas.enrol(1)

    assert command("pull", "canvas", "-a", "hw1").exit_code == 0
    score(book, collected(Path("submissions/hw1")), {"1": 50})
    assert canvas.run("push", "--yes", "--lms-assignment", "week 3").exit_code == 0

    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]


def test_two_pushes_do_not_run_at_once(canvas, book):
    with only_push(book):
        assert "another push is running" in canvas.run("push", "--yes").text


def test_forgetting_a_student_forgets_what_was_pushed(canvas, book):
    enrol(canvas, book, {1: 50, 2: 50})
    canvas.run("push", "--yes")

    forget(book, {"1"})

    assert book.database.run("SELECT student FROM pushes") == [("2",)]


def test_a_report_is_filed_under_the_attempt_that_it_is_about(canvas, book):
    canvas.enrol(1)
    canvas.submit(1, "2026-03-04T10:00:00Z", {"hw1.py": "def mean(xs): return 1"})
    score(book, pulled(canvas), {"1": 50})

    canvas.run("push", "--yes")

    assert [each["attempt"] for each in canvas.submissions[1]["submission_comments"]] == [2]


def test_the_automatic_zero_for_missing_work_is_replaced_but_a_persons_is_not(canvas, book):
    enrol(canvas, book, {1: 50, 2: 50}, score=0, grader_id=None)
    canvas.submissions[2]["grader_id"] = 9

    canvas.run("push", "--yes")

    assert canvas.scores() == {1: 10, 2: 0}


def test_a_students_own_due_date_is_honoured(canvas, book):
    canvas.assignment["due_at"] = general = "2026-03-02T12:00:00Z"
    penalise_lateness(book)
    canvas.enrol(1, cached_due_date=general)
    canvas.enrol(2, cached_due_date="2026-03-05T12:00:00Z")
    canvas.enrol(3, cached_due_date=None)
    canvas.enrol(4, cached_due_date=general, late_policy_status="none")
    canvas.enrol(5, cached_due_date=general)
    score(book, pulled(canvas), dict.fromkeys("12345", 100))
    canvas.submissions[5]["cached_due_date"] = "2026-03-05T12:00:00Z"

    assert "Pull and grade again" in canvas.run("push", "--yes").text
    assert canvas.scores() == {1: 18, 2: 20, 3: 20, 4: 20, 5: None}


def test_a_grade_that_is_already_posted_is_not_said_to_be_hidden(canvas, book):
    canvas.assignment["post_manually"] = True
    enrol(canvas, book, {1: 50, 2: 50, 3: 50})
    canvas.submissions[1]["posted_at"] = "2026-03-03T00:00:00Z"

    said = canvas.run("push", "--dry-run").text

    assert "as soon as it is pushed (1 student of 3)" in said
    assert "nothing until you post the grades (2 students of 3)" in said


ROSTER = [
    Enrolled("s1", "Robert", teams={"team": "A"}),
    Enrolled("s2", "Maria", teams={"team": "A"}),
]


def with_roster(book, tmp_path):
    book.save_course(tmp_path / "gone", ROSTER)


def test_pulled_work_is_that_of_the_rosters_row_with_its_login(canvas, book, tmp_path):
    with_roster(book, tmp_path)
    penalise_lateness(book, extensions={"s1": "2 days"})
    enrol(canvas, book, {1: 100, 2: 100})

    assert {g.student: g.score for g in class_grades(book, "hw1")} == {"1": 100, "2": 90}
    assert forget(book, {"s1"}) == 1
    assert list(book.attempts("hw1")) == ["2"]


def test_a_pull_tells_whose_number_it_is_in_other_assignments_too(canvas, book, tmp_path):
    with_roster(book, tmp_path)
    book.save_outline(replace(OUTLINE, name="hw0"))
    book.add([replace(submitted("1", lms="canvas", user="1"), assignment="hw0")])
    enrol(canvas, book, {1: 100})

    assert [each.student for each in class_grades(book, "hw0")] == ["1", "s2"]


def test_a_teammates_newer_work_holds_back_the_whole_team(canvas, book, tmp_path):
    with_roster(book, tmp_path)
    book.save_outline(replace(OUTLINE, teams=True))
    canvas.enrol(2, sent=None)
    enrol(canvas, book, {1: 50})
    canvas.submit(2, "2026-03-03T10:00:00Z", {"hw1.py": "def mean(xs): return 0"})

    assert "Held back (2)" in canvas.run("push", "--yes").text
    assert canvas.scores() == {1: None, 2: None}


def test_a_push_does_not_guess_another_assignment_than_the_one_pulled(canvas, book):
    enrol(canvas, book, {1: 100})
    canvas.assignment["id"] = 5502

    assert "The work was pulled from" in canvas.run("push", "--yes").text
    assert not puts(canvas)


def test_one_members_excusal_does_not_reach_the_group(canvas, book):
    canvas.assignment["group_category_id"] = 9
    canvas.enrol(1, group=5)
    canvas.enrol(2, group=5)
    penalise_lateness(book, excused=["1"])
    score(book, [submitted("1", lms="canvas", user="1")], {"1": 100})

    assert "Held back (2)" in canvas.run("push", "--yes").text
    assert not puts(canvas)
