import re
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Mark, Subject
from grader.policy.grades import student_grade
from grader.records.lateness import Lateness
from grader.records.result import FailedCall, Outcome
from grader.reports.publish import publish, student_reports
from tests.gradebook.invented import decide, mark_group
from tests.reports.invented import (
    OUTLINE,
    hand_in,
    hand_in_everything,
    override,
    page,
    release_answers,
    words,
    wrong,
)


def test_a_student_sees_all_of_their_feedback_and_nothing_meant_for_staff(book):
    fields = []
    work = hand_in_everything(book, "ada", lambda field: fields.append(field) or field)
    publish(book, "hw")
    student, staff = words(book, "reports/ada"), words(book, "staff/ada")

    shown = {field for field in fields if field.startswith("shown") and "alt" not in field}
    assert {field for field in shown if field not in student} == set()
    assert {"STAFF-got", "STAFF-output", "STAFF-ok", "STAFF-flag", "STAFF-load"} <= set(
        re.findall(r"STAFF-[a-z]+", staff)
    )

    override(book, "ada", work, 11, "STAFF-reason")
    publish(book, "hw")
    assert "STAFF-reason" in page(book, "staff/ada")
    assert "STAFF" not in page(book, "reports/ada")


def test_answers_and_explanations_appear_only_once_released(book):
    told = FailedCall("Q_KIND", "'b'", "TOLD")
    hand_in(book, "ada", wrong("Q_KIND", withheld=["EXPLAINED"], counterexample=told))
    secrets = "RIGHT-ANSWER|EXPLAINED|TOLD"

    publish(book, "hw")
    assert re.findall(secrets, page(book, "reports/ada")) == []

    release_answers(book)
    publish(book, "hw")
    assert len(re.findall(secrets, page(book, "reports/ada"))) == 3


def test_the_report_leads_with_the_score_and_the_exercise_that_others_rest_on(book):
    forgiven = Outcome("spread", "passed", 1, forgiven=["mean"])
    hand_in(book, "ada", wrong("total"), wrong("mean"), forgiven)

    publish(book, "hw")

    text = words(book, "reports/ada")
    assert text.startswith(
        "ada Averages 9 of 20 so far You passed 2 of 4 exercises. Start with mean"
    )
    assert "spread was graded as if this were right" in text
    assert "A TA has yet to mark 5 points" in text


def test_marks_and_lateness_are_explained(book):
    hand_in_everything(book, "ada")

    publish(book, "hw")

    text = words(book, "reports/ada")
    assert "8.5 of 20" in text
    assert "1 day and 1 hour after the deadline of 1 February 2027, 12:00 UTC" in text
    assert "That took 4 points off a score of 12.5" in text
    assert "Says why+3 Adjusted by a TA+0.5" in text


def test_unreadable_work_is_not_a_zero(book):
    hand_in(book, "ada", unreadable="hw.ipynb is cut off.")

    publish(book, "hw")

    text = words(book, "reports/ada")
    assert "No score yet" in text
    assert "hw.ipynb is cut off." in text
    assert "of 20" not in text


def test_a_fault_of_ours_is_described_to_staff_alone(book):
    hand_in(book, "ada", fault="reference/hw.py, line 3")

    publish(book, "hw")

    assert "reference/hw.py" in words(book, "staff/ada")
    assert "reference/hw.py" not in page(book, "reports/ada")
    assert "waiting to be graded" in words(book, "reports/ada")


def test_a_stale_result_is_taken_off_the_report(book):
    hand_in(book, "ada", wrong("mean"))
    publish(book, "hw")

    book.save_outline(replace(OUTLINE, items=[replace(OUTLINE.items[1], fingerprint="new")]))
    publish(book, "hw")

    assert "No score yet" in words(book, "reports/ada")
    assert "mean is off" not in words(book, "reports/ada")


@pytest.mark.parametrize("name", ["reports/ada", "staff/ada", "index"])
def test_grading_without_a_sandbox_is_said_on_each_page(book, name):
    hand_in(book, "ada", isolation="none")

    publish(book, "hw")

    assert "Graded without a sandbox" in words(book, name)


def test_the_report_for_an_lms_is_the_students_page(book):
    hand_in_everything(book, "ada")
    publish(book, "hw")

    sent = student_reports(book, book.outline("hw"))(student_grade(book, "hw", "ada"))

    assert sent == page(book, "reports/ada").rpartition("\n<!--")[0]


def test_a_marked_answer_is_no_longer_said_to_be_lost(book):
    hand_in(book, "ada", Outcome("Q_WHY", "manual", message="It may be in a.pdf.", behaviour="w"))
    publish(book, "hw")
    assert "It may be in a.pdf." in words(book, "reports/ada")

    mark_group(book, "Q_WHY", "w", points=4)
    publish(book, "hw")

    assert "It may be in a.pdf." not in words(book, "reports/ada")
    assert "19 of 20 You passed every exercise. You lost 1 point" in words(book, "reports/ada")


def test_an_unanswered_question_says_why_and_keeps_its_answer_back(book):
    hand_in(book, "ada", Outcome("Q_KIND", "missing", message="Did you mean `Q_KINDS`?"))

    publish(book, "hw")

    assert "Not answered Q_KIND KindsDid you mean Q_KINDS? 0 of 3" in words(book, "reports/ada")
    assert "RIGHT-ANSWER" in words(book, "staff/ada")


def test_an_exercises_verdict_follows_a_tas_mark(book):
    hand_in(book, "ada", wrong("mean", flags=["Banned."]))
    publish(book, "hw")
    assert "A TA will take a look." in words(book, "reports/ada")

    mark_group(book, "mean", "b", points=4)
    decide(book, Subject("exception", "ada", "spread"), Mark(points=-6))
    publish(book, "hw")

    text = words(book, "reports/ada")
    assert "You passed 3 of 4 exercises. Start with spread" in text
    assert "Accepted by a TA · 4 of 4" in text
    assert "Marked down by a TA · 0 of 6" in text
    assert "take a look" not in text


def test_an_overridden_total_leaves_a_written_answer_waiting(book):
    override(book, "ada", hand_in(book, "ada"), 11, "Agreed.")

    publish(book, "hw")

    text = words(book, "reports/ada")
    assert "11 of 20 You passed every exercise." in text
    assert "5 points, which will not change this total" in text
    assert "Waiting for a TA · up to 5 points" in text
    assert "Marked by a person" not in text


def test_a_written_answer_is_shown_as_it_was_typed(book):
    typed = r"2e6*224*224*3 bytes, __init__ and \{x\}"
    hand_in(book, "ada", Outcome("Q_WHY", "manual", answer=typed))

    publish(book, "hw")

    assert typed in words(book, "reports/ada")


def test_an_explanation_follows_the_question_and_the_students_own_answer(book):
    hand_in(book, "ada", wrong("Q_KIND", answer="OWN", withheld=["EXPLAINED"]))
    hand_in(book, "bob", Outcome("Q_KIND", "missing"))
    release_answers(book)

    publish(book, "hw")

    assert re.search(r"Which kind\?.*OWN.*EXPLAINED.*RIGHT-ANSWER", words(book, "reports/ada"))
    assert re.search(r"Which kind\?.*RIGHT-ANSWER", words(book, "reports/bob"))


def test_a_misspelt_name_comes_first_and_not_under_not_answered(book):
    misspelt = Outcome("spread", "missing", message="There is `spred`.", unloaded=True)
    hand_in(book, "ada", wrong("total"), misspelt)
    publish(book, "hw")

    assert "Start with spread" in words(book, "reports/ada")
    assert "Not answered" not in words(book, "reports/ada")


def test_work_within_the_grace_period_is_told_so(book):
    rule = Lateness("2027-02-01 17:00 UTC", grace="15 minutes", penalty="10% per day")
    book.save_outline(replace(OUTLINE, lateness=rule))
    hand_in(book, "ada", at=datetime(2027, 2, 1, 17, 5, tzinfo=UTC))
    publish(book, "hw")

    assert "5 minutes after the deadline, within the grace period" in words(book, "reports/ada")
