"""The grades that are fit to leave the gradebook, and what an export or a push makes of them."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from grader.errors import GraderError
from grader.lms.accounts import EXCUSED, Account, Skipped, label
from grader.lms.penalty_check import lacks_time
from grader.policy.grades import GradeCalculator
from grader.policy.views import ON_PRIVATE_DATA
from grader.policy.warnings import untimed_work
from grader.records.grade import Grade
from grader.reports.words import counted, points, standing

MAX_NAMED = 10


class Destination(Protocol):
    """A column of a file, or an assignment behind an API."""

    lms: str
    maximum: float
    takes_excusals: bool
    caps_scores: bool  # It would drop a score over the maximum.


def outgoing(grading: GradeCalculator, *, unreviewed: bool) -> list[Grade]:
    """Return every grade but those of students who are simply absent.

    Unless they are to go `unreviewed`, refuse grades that wait for a TA or for their release.
    """
    grades = [grade for grade in grading.grades() if standing(grade) != "absent"]
    if unreviewed:
        return grades
    outline = grading.outline
    private = [item.name for item in outline.items if item.kind in ON_PRIVATE_DATA]
    if private and not outline.answers_released:
        raise GraderError(
            f"{outline.name}: the scores would give away the private figure of "
            f"{', '.join(private)}, so nothing was sent.\nSet `answers_released: true`, or add "
            "--unreviewed to send them to a column that students cannot see."
        )
    if waiting := [grade for grade in grades if _awaits_marks(grade) or grade.needs_review]:
        listed = _listed([Skipped(label(grade), _awaited(grade)) for grade in waiting])
        raise GraderError(
            f"{outline.name}: marks or reviews are pending for {counted(len(waiting), 'student')}, "
            f"so nothing was sent.{listed}\nFinish them in `grader review`, or add --unreviewed "
            "to send the scores as they stand."
        )
    return grades


def nobody_matched(where: object, unmatched: Sequence[Skipped], advice: str) -> GraderError:
    return GraderError(f"{where}: no graded student was found.{_listed(unmatched)}\n{advice}")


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


def held_back(account: Account, grade: Grade, why: str) -> Skipped:
    """Name the student by our id too, which is what `--overwrite` and assignment.yaml take."""
    return Skipped(f"{account.label}, id {grade.student}", why)


def general_notes(grading: GradeCalculator, sent: Iterable[Grade]) -> list[str]:
    """Return what an instructor may not expect of these scores."""
    scored = [grade for grade in sent if not grade.excused]
    notes = []
    if unmarked := sum(map(_awaits_marks, scored)):
        notes.append(f"Answers not marked yet count 0, for {counted(unmarked, 'student')}.")
    notes += grading.idle_settings()
    if untimed := sum(lacks_time(grade, grading.deadlines.rules) for grade in scored):
        notes.append(untimed_work(counted(untimed, "student")))
    return notes


def _awaits_marks(grade: Grade) -> bool:
    return bool(grade.pending) and grade.override is None  # No mark moves an overridden total.


def _awaited(grade: Grade) -> str:
    return grade.reasons[0] if grade.reasons else f"not marked yet: {', '.join(grade.pending)}"


def _listed(students: Sequence[Skipped]) -> str:
    lines = [f"{each.who}: {each.why}" for each in students[:MAX_NAMED]]
    if len(students) > MAX_NAMED:
        lines.append(f"and {len(students) - MAX_NAMED} more")
    return "".join(f"\n  {line}" for line in lines)
