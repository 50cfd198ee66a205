"""The grades that are fit to leave the gradebook."""

from collections.abc import Iterable
from typing import Protocol

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.lms.accounts import EXCUSED, Account, Skipped, label
from grader.lms.penalty_check import lacks_time
from grader.policy.grades import ON_PRIVATE_DATA, GradeCalculator, class_grades
from grader.records.grade import Grade
from grader.reports.words import counted, points, standing

MAX_NAMED = 10


class Destination(Protocol):
    """A column of a file, or an assignment behind an API."""

    lms: str
    maximum: float
    takes_excusals: bool
    caps_scores: bool  # It would drop a score over the maximum.


def outgoing(book: Gradebook, assignment: str, *, unreviewed: bool) -> list[Grade]:
    """Return every grade but those of students who are simply absent. Stop if any awaits a TA."""
    outline = book.outline(assignment)
    private = [item.name for item in outline.items if item.kind in ON_PRIVATE_DATA]
    if private and not (outline.answers_released or unreviewed):
        raise GraderError(
            f"{assignment}: the scores would give away the private figure of {', '.join(private)}, "
            "so nothing was sent.\nSet `answers_released: true`, or add --unreviewed to send them "
            "to a column that students cannot see."
        )
    grades = [grade for grade in class_grades(book, assignment) if standing(grade) != "absent"]
    waiting = [grade for grade in grades if _awaits_marks(grade) or grade.needs_review]
    if waiting and not unreviewed:
        lines = [f"  {label(grade)}: {_awaited(grade)}" for grade in waiting[:MAX_NAMED]]
        if len(waiting) > MAX_NAMED:
            lines.append(f"  and {len(waiting) - MAX_NAMED} more")
        raise GraderError(
            f"{assignment}: marks or reviews are pending for {counted(len(waiting), 'student')}, "
            "so nothing was sent.\n" + "\n".join(lines) + "\nFinish them in `grader review`, or "
            "add --unreviewed to send the scores as they stand."
        )
    return grades


def _awaits_marks(grade: Grade) -> bool:
    return bool(grade.pending) and grade.override is None  # No mark moves an overridden total.


def _awaited(grade: Grade) -> str:
    return grade.reasons[0] if grade.reasons else f"not marked yet: {', '.join(grade.pending)}"


def decide(grade: Grade, account: Account, to: Destination, notes: list[str]) -> str | Skipped:
    """Return the entry that the account should hold, or why it is left alone."""
    lms = to.lms.title()
    if account.entry == EXCUSED:
        return Skipped(account.label, f"excused in {lms}")
    if account.closed:
        return Skipped(account.label, account.closed)
    if grade.excused:
        why = f"excused here, which only you can enter in {lms}"
        return EXCUSED if to.takes_excusals else Skipped(account.label, why)
    if grade.score is None or not grade.max_score:
        return Skipped(account.label, f"no score. {grade.problem}")
    scaled = grade.score * to.maximum / grade.max_score
    if to.caps_scores and round(scaled, 2) > to.maximum:
        notes.append(f"{account.label} earned {points(scaled)}, but {lms} stops at the maximum.")
        scaled = to.maximum
    return points(scaled)


def general_notes(book: Gradebook, assignment: str, sent: Iterable[Grade]) -> list[str]:
    """Return what an instructor may not expect of these scores."""
    scored = [grade for grade in sent if not grade.excused]
    notes = []
    if unmarked := sum(map(_awaits_marks, scored)):
        notes.append(f"Answers not marked yet count 0, for {counted(unmarked, 'student')}.")
    notes += GradeCalculator(book, assignment).stranded_items()
    lateness = book.outline(assignment).lateness
    if lateness and (untimed := sum(lacks_time(grade, lateness) for grade in scored)):
        notes.append(
            f"No late penalty could be worked out for {counted(untimed, 'student')}, whose work "
            "came without a time. `grader pull` fetches times from Canvas and Moodle."
        )
    return notes
