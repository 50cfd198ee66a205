from datetime import UTC, datetime

import pytest

from grader.course.config import AssignmentSettings
from grader.errors import GraderError
from grader.gradebook.edits import Override, Subject
from grader.policy.grades import GradeCalculator
from grader.records.grade import Enrolled
from grader.yamlfile import read_yaml
from tests.gradebook.invented import decide, grade_of, hand_in, set_lateness, submission

DUE = {"deadline": "2027-02-01 17:00", "time_zone": "America/New_York"}
DAILY = DUE | {"penalty": "10% per day"}


@pytest.fixture
def read(tmp_path):
    def read(lines):
        path = tmp_path / "assignment.yaml"
        path.write_text("title: T\nlateness:\n" + "".join(f"  {line}\n" for line in lines))
        return read_yaml(path, AssignmentSettings).lateness.terms

    return read


@pytest.mark.parametrize(
    "deadline",
    [
        "2027-02-15 17:00",
        "2027/2/15 5pm",
        "15/02/2027 17:00",
        "2/15/2027 5:00 PM",
        "15.02.2027 17:00",
        "Feb 15, 2027 at 5 p.m.",
        "Monday 15th February 2027, 17:00",
        "2027-02-15T22:00:00Z",
        "2027-02-15T17:00:00-05:00",
        "2027-02-15 23:00 +0100",
        "2027-02-15 23:00 UTC+1",
        "2027-02-15 23:00 (europe/paris)",
        "2027-02-15 10:00 AoE",
    ],
)
def test_a_deadline_is_read_as_people_type_it(read, deadline):
    terms = read([f"deadline: {deadline}", "time zone: america/new_york"])

    assert terms.deadline == datetime(2027, 2, 15, 22, tzinfo=UTC)


def test_an_extension_may_be_for_ever(book):
    set_lateness(book, **DAILY, extensions={"ada": "9999-12-31"})
    hand_in(book, "ada", at=datetime(2028, 1, 1, tzinfo=UTC))

    assert grade_of(book, "ada").score == 6


@pytest.mark.parametrize("deadline", ["2027-02-01", "1 Feb 2027 11:59pm", "2027-02-01 24:00"])
def test_a_day_lasts_to_its_final_second(read, deadline):
    terms = read([f"deadline: {deadline}", "time_zone: UTC"])

    assert terms.deadline == datetime(2027, 2, 1, 23, 59, 59, 999_999, tzinfo=UTC)


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["deadline: 01/02/2027 17:00 UTC"], "more than one day"),
        (["deadline: February 2027 UTC"], "more than one day"),
        (["deadline: Feb 1 17:00 UTC"], "needs a year"),
        (["deadline: 2027-02-30 UTC"], "not a date"),
        (["deadline: 2027-13-02 UTC"], "not a date"),
        (["deadline: 2027-02-01 17:00"], "no time zone"),
        (["deadline: 2027-02-01 17:00 CST"], "not a clear time zone"),
        (["deadline: 2027-02-01", "time_zone: EST"], "not a clear time zone"),
        (["penalty: 10% per day"], "no deadline"),
        (["deadline: 2027-02-01 UTC", "penalty: 0.1"], "10% per day"),
        (["deadline: 2027-02-01 UTC", "cap: 50"], "50%"),
        (["deadline: 2027-02-01 UTC", "grace: 15"], "needs a unit"),
        (["deadline: 2027-02-01 UTC", "extensions: {ada: 2}"], "2 days"),
        (["deadline: 2027-02-01 UTC", "extensions: {ada: 2026-02-03}"], "before the deadline"),
    ],
)
def test_unclear_settings_are_refused_with_the_files_name(read, lines, complaint):
    with pytest.raises(GraderError, match=rf"assignment\.yaml.*{complaint}"):
        read(lines)


@pytest.mark.parametrize(
    ("settings", "sent", "score"),
    [
        (DAILY, "2027-02-01 17:00:00", 6),
        (DAILY, "2027-02-01 17:00:01", 5.4),
        (DAILY, "2027-02-01 21:59+00:00", 6),
        (DAILY, "2027-02-02 17:00", 5.4),
        (DAILY, "2027-02-02 17:01", 4.8),
        (DAILY, "2028-01-01 00:00", 0),
        (DAILY | {"grace": "1h 30m"}, "2027-02-01 18:30", 6),
        (DAILY | {"grace": "1h 30m"}, "2027-02-02 17:01", 4.8),
        (DAILY | {"cap": "25 %"}, "2027-03-01 00:00", 4.5),
        (DUE | {"penalty": "0.5 points/hour"}, "2027-02-01 19:01", 4.5),
        (DUE | {"penalty": "1 pt an hour", "cap": "2 points"}, "2027-02-03 00:00", 4),
        (DAILY | {"extensions": {"ada": "5 Jan 2027"}}, "2027-01-20 10:00", 6),
        (DAILY | {"extensions": {"Ada": "2 days"}}, "2027-02-04 10:00", 5.4),
        (DAILY | {"extensions": {"ada": "5 Feb 2027"}}, "2027-02-05 23:00", 6),
        (DAILY | {"deadline": "2027-11-06 17:00"}, "2027-11-07 16:30", 5.4),  # A day of 25 hours.
        (DUE, "2027-03-01 00:00", 6),
        (DAILY, None, 6),
    ],
)
def test_each_started_period_past_the_students_deadline_costs_the_penalty(
    book, settings, sent, score
):
    hand_in(book, "ada", at=sent and datetime.fromisoformat(sent))
    set_lateness(book, **settings)

    assert (grade_of(book, "ada").score, grade_of(book, "ada").before_lateness) == (score, 6)


@pytest.mark.parametrize(
    ("counts", "attempt"), [("latest", 4), ("first", 1), ("latest_on_time", 2), ("best", 3)]
)
def test_which_attempt_counts_follows_the_times_not_the_order_of_grading(book, counts, attempt):
    for day, hour, credit in (9, 0, 1.0), (1, 9, 0.1), (2, 0, 0.9), (1, 12, 0.5):
        hand_in(book, "ada", credit, code=f"{credit}", at=datetime(2027, 2, day, hour))
    set_lateness(book, **DAILY, counts=counts)

    assert grade_of(book, "ada").attempt == attempt


def test_the_best_attempt_is_unknown_while_one_is_ungraded(book):
    book.add([submission("ada", "v1")])
    hand_in(book, "ada", 0.5, code="v2")
    set_lateness(book, counts="best")

    assert grade_of(book, "ada").score is None


def test_an_excused_student_has_no_score_and_nothing_to_mark(book):
    hand_in(book, "ada", flags=["Banned."])
    set_lateness(book, excused=["ada"])

    grade = grade_of(book, "ada")
    assert (grade.excused, grade.score, grade.pending, grade.reasons) == (True, None, [], [])


@pytest.mark.parametrize(("waived", "score"), [(False, 7.2), (True, 8)])
def test_lateness_applies_to_an_override_unless_waived(book, waived, score):
    work = hand_in(book, "ada", at=datetime(2027, 2, 2))
    set_lateness(book, **DAILY)
    decide(book, Subject("override", "ada"), Override(8, 10, "Ill", work, waived))

    assert grade_of(book, "ada").score == score


def test_an_extension_may_use_any_id_on_the_roster_and_a_slip_is_reported(book, tmp_path):
    book.save_course(tmp_path, [Enrolled("4102", "Ada Invented", ("ada",))])
    hand_in(book, "4102", at=datetime(2027, 2, 2))
    set_lateness(book, **DAILY, extensions={"ada": "1 day", "bobb": "1 day"})

    assert grade_of(book, "4102").late is None
    [warning] = GradeCalculator(book, "hw").warnings()
    assert '"bobb"' in warning


@pytest.mark.parametrize(("counts", "score"), [("best", 5.4), ("latest_on_time", 3), ("first", 3)])
def test_late_work_that_first_came_without_its_time_is_late_once_it_is_known(book, counts, score):
    set_lateness(book, deadline="2027-02-01 UTC", penalty="10% per day", counts=counts)
    hand_in(book, "ada", code="v2")

    hand_in(book, "ada", 0.5, code="v1", at=datetime(2027, 2, 1))
    hand_in(book, "ada", code="v2", at=datetime(2027, 2, 2, 12))

    assert (grade_of(book, "ada").score, grade_of(book, "ada").attempts) == (score, 2)
