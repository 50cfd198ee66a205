"""Bringing an assignment's folder of results up to date with the gradebook."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from grader.gradebook.book import Gradebook
from grader.policy.grades import GradeCalculator
from grader.policy.report import Report, staff_report
from grader.policy.visibility import marked_reports
from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.reports.files import Writer, writing_to
from grader.reports.markup import markdown
from grader.reports.overview import overview_of
from grader.reports.sections import sections_of
from grader.reports.spreadsheet import grades_csv
from grader.reports.templating import environment, render

_STUDENTS, _STAFF = "reports", "staff"


def publish(book: Gradebook, assignment: str) -> list[Grade]:
    """Write whatever has changed in `OUT/<assignment>/`. Return the grades that it now shows."""
    folder = book.out / book.outline(assignment).name
    # The gradebook is read under the lock, so the last writer has the newest facts.
    with writing_to(folder) as writer, book.database.transaction(write=False):
        calculator = GradeCalculator(book, assignment)
        grades = calculator.grades()
        submitted = {f"{grade.student}.html": grade for grade in grades if grade.work}
        writer.keep_only(folder / _STUDENTS, submitted)
        writer.keep_only(folder / _STAFF, submitted)
        _write_class(writer, folder, book, calculator, grades, grades)
    return grades


def unpublish(book: Gradebook, assignment: str) -> None:
    """Delete what `publish` wrote."""
    for folder in _STUDENTS, _STAFF:
        shutil.rmtree(book.out / assignment / folder, ignore_errors=True)
    for file in "grades.csv", "index.html":
        (book.out / assignment / file).unlink(missing_ok=True)


def publish_moved(
    book: Gradebook, calculator: GradeCalculator, grades: list[Grade], moved: list[Grade]
) -> None:
    """After `publish`, write the class's two files and the pages of the grades that have moved."""
    folder = book.out / calculator.outline.name
    with writing_to(folder) as writer, book.database.transaction(write=False):
        # Otherwise another process has changed the facts, and these grades are out of date.
        if calculator.revision == book.revision(calculator.outline.name):
            _write_class(writer, folder, book, calculator, grades, moved)


def student_reports(book: Gradebook, outline: Outline) -> Callable[[Grade], str]:
    """Return a function from a grade to the page that its student may be sent."""
    for_student = marked_reports(book, outline)
    return lambda grade: report_page(for_student(staff_report(book, outline, grade)))


def report_page(report: Report, *, staff: bool = False) -> str:
    """Render all that the report holds. `staff` changes only the wording."""
    sections = sections_of(report.grade)
    return render("student", report=report, grade=report.grade, sections=sections, staff=staff)


def warm_up() -> None:
    """Pay the fixed cost of `publish`, while waiting for something else."""
    for name in environment().list_templates(["html"]):
        environment().get_template(name)
    markdown("a")


def _write_class(
    writer: Writer,
    folder: Path,
    book: Gradebook,
    calculator: GradeCalculator,
    grades: list[Grade],
    with_pages: list[Grade],
) -> None:
    writer.text(folder / "grades.csv", grades_csv(calculator.outline, grades))
    for_student = marked_reports(book, calculator.outline)
    for grade in with_pages:
        if grade.work:
            full = staff_report(book, calculator.outline, grade)
            _write_pages(writer, folder, for_student(full), full)
    overview = overview_of(book, calculator, grades)
    writer.text(folder / "index.html", render("class", overview=overview))


def _write_pages(writer: Writer, folder: Path, shown: Report, full: Report) -> None:
    name = f"{full.grade.student}.html"
    writer.page(folder / _STUDENTS / name, shown, partial(report_page, shown))
    writer.page(folder / _STAFF / name, full, partial(report_page, full, staff=True))
