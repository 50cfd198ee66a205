"""Grading the one submission in Gradescope's folder layout. What is printed reaches only staff."""

import json
import sys
import tempfile
import traceback
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.outline import outline_of
from grader.errors import GraderError
from grader.files import write_whole
from grader.gradebook.book import Gradebook
from grader.intake.work import read_work
from grader.lms.gradescope.results import OUR_FAULT, kept_for_export, results_of, ungraded
from grader.pipeline.stages import Grader
from grader.policy.grades import student_grade
from grader.policy.report import Report, staff_report
from grader.policy.roster import read_roster
from grader.policy.visibility import final_report, provisional_report
from grader.records.grade import Enrolled
from grader.records.lateness import Lateness
from grader.records.submission import Sender, Submission
from grader.records.teams import Teams
from grader.reports.terminal import printable

_PRIVATE = "source", "results", "submission"


class _Dates(msgspec.Struct, frozen=True):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    email: str | None = None
    sid: str | None = None
    assignment: _Dates | None = None  # With this student's extension.


class _SubmissionMetadata(msgspec.Struct):
    created_at: datetime | None = None
    assignment: _Dates = _Dates()
    users: list[_User] = []

    @property
    def extension(self) -> datetime | None:
        """The latest due date that any of the submitters has been given for themselves."""
        dates = {user.assignment.due_date for user in self.users if user.assignment}
        return max(filter(None, dates - {self.assignment.due_date}), default=None)


def run(root: Path, name: str) -> int:
    """Write results/results.json, and return the exit code."""

    def write(results: dict[str, object]) -> None:
        write_whole(root / "results/results.json", json.dumps(results, allow_nan=False).encode())

    write(ungraded(OUR_FAULT))  # Gradescope shows this if we are killed.
    try:
        provisional, full = _grade(root, name)
    except Exception as error:
        print(error if isinstance(error, GraderError) else traceback.format_exc())
        return 1
    for reason in full.grade.reasons:
        print(printable(f"Needs review: {reason}"))
    if full.grade.state not in ("graded", "unreadable"):
        return 1
    write(results_of(provisional, final_report(full)) | kept_for_export(full.grade.sender))
    return 0


def _grade(root: Path, name: str) -> tuple[Report, Report]:
    """Return the student's provisional report, and the staff's."""
    course = find_course(root / "source/course")
    assignment = load_assignment(course, name)
    outline = outline_of(assignment)
    if outline.slip_days and outline.lateness and outline.lateness.slip_days != 0:
        # What the student has spent on other assignments is unknown here.
        outline = replace(outline, lateness=replace(outline.lateness, penalty=None))
    outline = replace(outline, slip_days=0)
    about = root / "submission_metadata.json"
    sent = msgspec.json.decode(
        about.read_bytes() if about.exists() else b"{}", type=_SubmissionMetadata
    )
    roster = read_roster(course.root / course.config.roster) if course.config.roster else []
    submitters = [_ids_of(user, roster) for user in sent.users]
    student = _enrolled(submitters, Teams(roster, outline.teams))
    if (rules := outline.lateness) and not _are_all_excused(submitters, rules):
        outline = replace(outline, lateness=replace(rules, excused=[]))
    work = read_work(root / "submission", name, assignment.sought, assignment.skeleton)

    # The gradebook lasts for this run alone, so that the grade is worked out as everywhere else.
    with (
        tempfile.TemporaryDirectory(dir=root / "results") as out,
        Gradebook(Path(out), create=True) as book,
    ):
        book.save_course(course.root, [student])
        book.save_outline(outline)
        sender = Sender(student.student, submitted_at=sent.created_at, extended_to=sent.extension)
        [key] = book.add([Submission(name, sender, "Gradescope", work)])
        with Grader(assignment, [about, *(root / each for each in _PRIVATE)]) as grader:
            grader.check()
            book.save_results(name, [(key, grader.grade(work))])
        full = staff_report(book, outline, student_grade(book, name, student.student))
        return provisional_report(book, name, student.student), full


def _ids_of(user: _User, roster: list[Enrolled]) -> set[str]:
    given = filter(None, (user.email, user.sid))
    ids = {form.casefold() for each in given for form in (each, each.partition("@")[0])}
    return ids | {each for row in roster if not ids.isdisjoint(row.ids) for each in row.ids}


def _enrolled(submitters: list[set[str]], teams: Teams) -> Enrolled:
    """Return every id under which an extension may name a submitter, or a teammate of one."""
    ids = set[str]().union(*submitters)
    ids |= {each for own in ids for mate in teams.members(own) for each in mate.ids}
    return Enrolled("submitter", other_ids=tuple(sorted(ids)))


def _are_all_excused(submitters: list[set[str]], rules: Lateness) -> bool:
    """A group gets one result, while an excusal is each member's own."""
    return bool(submitters) and all(ids & rules.terms.excused for ids in submitters)


if __name__ == "__main__":
    sys.exit(run(Path.cwd(), sys.argv[1]))
