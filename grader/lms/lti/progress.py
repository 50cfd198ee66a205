"""How far each column's grades have got."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.lti import LtiRecords
from grader.lms.accounts import label
from grader.policy.attempt_state import STILL_TO_GRADE
from grader.policy.visibility import current_grades
from grader.records.grade import Grade
from grader.records.lti import GradeDelivery, LtiColumn


class GradeInColumn(NamedTuple):
    column: LtiColumn
    user: str
    grade: Grade
    share: float | None  # What the column should hold.
    delivery: GradeDelivery


class ColumnProgress(NamedTuple):
    column: LtiColumn
    confirmed: int
    others: list[tuple[str, str]]  # Each student whose grade is not there, and why.


def grades_in(book: Gradebook, column: LtiColumn) -> Iterator[GradeInColumn]:
    records = LtiRecords(book)
    members, deliveries = records.members(column.course), records.deliveries(column)
    grades = current_grades(book, column.assignment, [each.student for each in members.values()])
    for user, member in members.items():
        if grade := grades.get(member.student):
            delivery = deliveries.get(user, GradeDelivery())
            yield GradeInColumn(column, user, grade, share_of(grade), delivery)


def progress_of(book: Gradebook, column: LtiColumn) -> ColumnProgress:
    confirmed, others = 0, []
    for _, _, grade, share, last in grades_in(book, column):
        if share is None:
            if last.ours and grade.state not in STILL_TO_GRADE:
                why = "There is no score here now. The LMS keeps the last one until you remove it."
                others.append((label(grade), why))
        elif last.state == "left alone":
            others.append((label(grade), f"Left alone. {last.problem}"))
        elif last.state == "confirmed" and last.share == share:
            confirmed += 1
        else:
            others.append((label(grade), f"Waiting to be sent. {last.problem}".strip()))
    return ColumnProgress(column, confirmed, sorted(others))


def share_of(grade: Grade) -> float | None:
    """Return None where there is nothing to send. Sending no score would erase the LMS's."""
    if grade.score is None or not grade.max_score:
        return None
    return max(0.0, grade.score) / grade.max_score
