"""What a whole class may see of their grades."""

from collections.abc import Iterable

from grader.gradebook.book import Gradebook
from grader.policy.grades import GradeCalculator, View
from grader.policy.report import Report
from grader.policy.visibility import final_report
from grader.records.grade import Grade


def current_grades(book: Gradebook, assignment: str, students: Iterable[str]) -> dict[str, Grade]:
    """Return the grade of each known student's `current_report`, reading the class once."""
    with book.database.transaction(write=False):
        view: View = "full" if book.outline(assignment).answers_released else "provisional"
        calculator = GradeCalculator(book, assignment, view=view)
    people = calculator.people
    grades = {each: calculator.grade(people.known_as(each)) for each in students if each in people}
    return {each: final_report(Report("", g, False, [], "")).grade for each, g in grades.items()}
