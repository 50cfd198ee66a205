"""Keeping a team's grade when one of its members is forgotten."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.policy.course_copy import refresh, stored_course
from grader.policy.grades import calculator_for, student_grade


@contextmanager
def keeping_teammates_on_time(book: Gradebook, ids: set[str]) -> Iterator[None]:
    """Raise GraderError if the change inside takes away an extension that a teammate needs."""
    mates = [
        (name, row.student)
        for name in book.assignments()
        for student in ids
        for row in book.teams(name).members(student)
        if student.casefold() not in row.ids
    ]
    for name in {name for name, _ in mates}:
        with suppress(GraderError):  # A broken course must not keep anybody from being erased.
            refresh(book, name)
    if not _has_a_course(book):  # Nobody can then give them the extension in its files.
        for each in mates:
            _store_due_date(book, *each)
    before = {each: _penalty(book, *each) for each in mates}
    yield
    for (name, mate), penalty in before.items():
        if _penalty(book, name, mate) > penalty:
            raise GraderError(
                f"Their extension in {name} also keeps {mate}'s work from being late. Give it to "
                f"{mate} in assignment.yaml first. Nothing was erased."
            )


def _has_a_course(book: Gradebook) -> bool:
    with suppress(GraderError):
        return stored_course(book) is not None
    return False


def _store_due_date(book: Gradebook, assignment: str, student: str) -> None:
    grading = calculator_for(book, assignment, student)
    due, rules = grading.deadlines.due(grading.people.known_as(student)), grading.deadlines.rules
    if due and due != rules.terms.deadline:
        others = {
            s: each for s, each in rules.extensions.items() if s.casefold() != student.casefold()
        }
        rules = replace(rules, extensions=others | {student: due.isoformat()})
        book.save_outline(replace(grading.outline, lateness=rules))


def _penalty(book: Gradebook, assignment: str, student: str) -> tuple[float, int]:
    """Return the points and the slip days that lateness costs."""
    grade = student_grade(book, assignment, student)
    return grade.late.penalty if grade.late else 0, grade.slip_days.used if grade.slip_days else 0
