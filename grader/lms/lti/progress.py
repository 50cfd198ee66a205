"""How far each column's grades have got, for staff to read."""

from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.lti import LtiRecords
from grader.lms.accounts import label
from grader.lms.lti.passback import share_of
from grader.policy.attempt_state import STILL_TO_GRADE
from grader.policy.visibility import current_grades
from grader.records.lti import GradeDelivery, LtiColumn


class ColumnProgress(NamedTuple):
    column: LtiColumn
    confirmed: int
    others: list[tuple[str, str]]  # Each student whose grade is not there, and why.


def progress_of(book: Gradebook, column: LtiColumn) -> ColumnProgress:
    records, name = LtiRecords(book), column.assignment
    members, deliveries = records.members(column.course), records.deliveries(column)
    grades = current_grades(book, name, [each.student for each in members.values()])
    confirmed, others = 0, []
    for user, member in members.items():
        if not (grade := grades.get(member.student)):
            continue
        share, last = share_of(grade), deliveries.get(user, GradeDelivery())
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
