"""Bringing an assignment's folder of results up to date with the gradebook."""

from functools import partial
from importlib import import_module

from grader.gradebook.book import Gradebook
from grader.policy.grades import Grading
from grader.records.grade import Grade
from grader.reports.files import writing_to
from grader.reports.overview import overview_of
from grader.reports.sheet import Sheet, staff_sheet, student_sheet
from grader.reports.spreadsheet import grades_csv
from grader.reports.templating import environment, render


def publish(book: Gradebook, assignment: str) -> list[Grade]:
    """Write whatever has changed in `OUT/<assignment>/`. Return the grades that it now shows."""
    folder = book.out / book.outline(assignment).name
    # The gradebook is read under the lock, so the last writer has the newest facts.
    with writing_to(folder) as writer, book.database.transaction(write=False):
        grading = Grading(book, assignment)
        grades = [grading.grade(student) for student in grading.students]
        submitted = {f"{grade.student}.html": grade for grade in grades if grade.work}
        writer.keep_only(folder / "reports", submitted)
        writer.keep_only(folder / "staff", submitted)
        writer.text(folder / "grades.csv", grades_csv(grading.outline, grades))
        for name, grade in submitted.items():
            full = staff_sheet(book, grading.outline, grade)
            shown = student_sheet(full)
            writer.page(folder / "reports" / name, shown, partial(_report, shown, staff=False))
            writer.page(folder / "staff" / name, full, partial(_report, full, staff=True))
        overview = overview_of(book, grading, grades)
        writer.text(folder / "index.html", render("class", overview=overview))
    return grades


def student_report(book: Gradebook, grade: Grade) -> str:
    """Return the page that the student may be sent."""
    with book.database.transaction(write=False):
        sheet = staff_sheet(book, book.outline(grade.assignment), grade)
    return _report(student_sheet(sheet), staff=False)


def warm_up() -> None:
    """Pay the fixed cost of `publish` now. Call it while waiting for something else."""
    import_module("pandas")
    for name in environment().list_templates(["html"]):
        environment().get_template(name)


def _report(sheet: Sheet, *, staff: bool) -> str:
    return render("student", sheet=sheet, grade=sheet.grade, staff=staff)
