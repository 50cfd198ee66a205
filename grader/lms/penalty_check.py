"""Whether a late penalty, or the lack of one, agrees with what the LMS knows.

A push and an export both ask here. They differ only in how much the LMS tells them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from grader.policy.lateness import days_late
from grader.records.grade import Grade
from grader.records.lateness import Lateness
from grader.reports.words import moment

A = TypeVar("A")
_SETTING = "add `checked_in_lms: true` under `lateness` in assignment.yaml"


@dataclass(frozen=True, kw_only=True)
class LmsTiming:
    """What an LMS says about the lateness of one student's work. By default it says nothing."""

    sent: datetime | None = None
    is_late: bool = False  # By its own dates.
    knows_due: bool = False  # Whether `own_due` could be read.
    own_due: datetime | None = None  # An extension or an override.
    deducts: bool | None = None  # It would take its own penalty off whatever we send.


def doubts_about(
    grades: Mapping[A, Grade], lateness: Lateness, timing_of: Callable[[A], LmsTiming]
) -> dict[str, str]:
    """Return, by student, why a grade must be held back. A group's is held for all its accounts."""
    doubts = {}
    for account, grade in grades.items():
        if is_penalised(grade):
            check = _doubt_of_penalty
        elif lacks_time(grade, lateness):
            check = _doubt_of_no_penalty
        elif _has_used_extra_time(grade, lateness):
            check = _doubt_of_extra_time
        else:
            continue
        if doubt := check(grade, lateness, timing_of(account)):
            doubts[grade.student] = doubt
    return doubts


def is_penalised(grade: Grade) -> bool:
    return bool(grade.late and grade.late.penalty)


def lacks_time(grade: Grade, lateness: Lateness) -> bool:
    """Say whether the work has no time, and one could lower its score. An override is final."""
    is_open = bool(grade.work and grade.score) and grade.override is None
    return is_open and lateness.penalty is not None and grade.sender.submitted_at is None


def _has_used_extra_time(grade: Grade, lateness: Lateness) -> bool:
    deadline, sent = lateness.terms.deadline, grade.sender.submitted_at
    is_forgiven = bool(grade.score) and not grade.late
    return bool(is_forgiven and deadline and sent and days_late(lateness.terms, deadline, sent))


def _doubt_of_extra_time(grade: Grade, lateness: Lateness, theirs: LmsTiming) -> str:
    if not (theirs.deducts and theirs.is_late):
        return ""
    return (
        "is on time here, by an extension or slip days, but the LMS would deduct its own penalty. "
        "Give them that due date there too"
    )


def _doubt_of_penalty(grade: Grade, lateness: Lateness, theirs: LmsTiming) -> str:
    assert grade.late
    if theirs.deducts:
        return (
            "our late penalty is taken off, and the LMS would deduct its own. Turn that off and "
            "pull again, or remove the penalty from assignment.yaml"
        )
    if theirs.own_due and theirs.own_due > grade.late.due:
        due = moment(theirs.own_due.astimezone(grade.late.due.tzinfo))
        return (
            f"has a later due date there ({due}) than the late penalty assumes. Pull and grade "
            "again, or give that date in assignment.yaml"
        )
    unseen = [] if theirs.knows_due else ["gives them no extension"]
    unseen += ["deducts nothing itself"] if theirs.deducts is None else []
    if not unseen or lateness.checked_in_lms:
        return ""
    return f"the late penalty cannot be checked. If the LMS {' and '.join(unseen)}, {_SETTING}"


def _doubt_of_no_penalty(grade: Grade, lateness: Lateness, theirs: LmsTiming) -> str:
    is_late = theirs.is_late or grade.sender.marked_late
    if theirs.sent and grade.due:
        is_late = (
            days_late(lateness.terms, max(grade.due, theirs.own_due or grade.due), theirs.sent) > 0
        )
    if not is_late or theirs.deducts or lateness.checked_in_lms:
        return ""
    return (
        "is late there, but the work came without a time and so has no penalty. Use `grader pull` "
        f"and grade again, or override the score. To send it as it is, {_SETTING}"
    )
