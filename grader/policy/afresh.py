"""Keeping the gradebook's copy of the course up to date, so that grades follow the files."""

from pathlib import Path

from grader.course.assignment import load_assignment
from grader.course.config import Course, find_course
from grader.course.outline import outline_of
from grader.gradebook.book import Gradebook
from grader.policy.former_scores import adopt
from grader.policy.roster import read_roster


def open_afresh(out: Path, assignment: str | None = None) -> Gradebook:
    """Open the gradebook with today's points, deadlines and roster: for one assignment, or all."""
    book = Gradebook(out)
    try:
        refresh(book, assignment)
    except BaseException:
        book.close()
        raise
    return book


def stored_course(book: Gradebook) -> Course | None:
    """Return the course that was last graded into `book`, if it is still there."""
    root = book.course_root()
    return find_course(root) if root and (root / "config.yaml").is_file() else None


def remember_course(book: Gradebook, course: Course) -> None:
    roster = course.config.roster
    book.save_course(course.root, read_roster(course.root / roster) if roster else [])


def refresh(book: Gradebook, assignment: str | None = None) -> None:
    """Read the course again. What is no longer there stays as it was stored."""
    if course := stored_course(book):
        remember_course(book, course)
        for name in book.assignments():
            if assignment in (None, name) and name in course.assignment_names():
                adopt(book, outline_of(load_assignment(course, name)))
