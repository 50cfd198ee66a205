"""Until release, nothing that a resubmitting student sees tells a right guess from a wrong one."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.lms.gradescope.results import results_of
from grader.policy.grades import student_grade
from grader.policy.report import staff_report
from grader.policy.visibility import (
    current_report,
    current_reports,
    final_report,
    provisional_report,
)
from grader.records.lateness import Lateness
from grader.records.result import Outcome
from grader.records.submission import Cell, Work
from grader.reports.publish import report_page
from tests.reports.invented import OUTLINE, hand_in, override, release_answers, wrong

LATENESS = Lateness("2027-02-01 12:00", "UTC", penalty="10% per day", counts="best")
RIGHT = Outcome("Q_KIND", "passed", 1, answer="'a'", forgiven=["mean"])
WRONG = wrong("Q_KIND", mistake="confused", answer="'a'", withheld=["No."])


def gradescope(book):
    full = staff_report(book, book.outline("hw"), student_grade(book, "hw", "ada"))
    return results_of(provisional_report(book, "hw", "ada"), final_report(full))


def seen_after(guess, folder):
    """Send a late attempt with the guess, then a wrong one. Return all that the student sees."""
    with Gradebook(folder, create=True) as book:
        book.save_outline(replace(OUTLINE, lateness=LATENESS))
        for hour, outcome in enumerate([guess, WRONG]):
            work = Work("hw.py", [Cell("code", str(hour))])
            at = datetime(2027, 2, 2, hour, tzinfo=UTC)
            key = hand_in(book, "ada", wrong("mean"), outcome, at=at, work=work)
        results = gradescope(book)
        results["tests"] = [test for test in results["tests"] if test["visibility"] == "visible"]
        override(book, "ada", key, student_grade(book, "hw", "ada").score + 1, "One more.")
        return results, current_reports(book, "hw", "ada", [None, 1, 2])


def test_nothing_shown_before_release_depends_on_whether_a_guess_is_right(tmp_path):
    results, reports = seen_after(RIGHT, tmp_path / "right")

    assert (results, reports) == seen_after(WRONG, tmp_path / "wrong")
    assert (reports[0].grade.score, reports[0].grade.max_score) == (7.2, 20)
    assert "Your answer: <samp>&#39;a&#39;</samp>" in report_page(reports[0])


def test_release_shows_the_whole_grade_and_the_right_answer(book):
    hand_in(book, "ada", WRONG)
    release_answers(book)

    report = current_report(book, "hw", "ada")

    assert (report.grade.score, report.sealed) == (student_grade(book, "hw", "ada").score, [])
    assert "RIGHT-ANSWER" in report_page(report)


@pytest.mark.parametrize(("answer", "receipt"), [("Because.", "received"), (None, "not found")])
def test_gradescope_says_received_only_of_an_answer_that_was_found(book, answer, receipt):
    hand_in(book, "ada", Outcome("Q_WHY", "manual", answer=answer))

    assert f"Q_WHY: {receipt}" in gradescope(book)["output"]
