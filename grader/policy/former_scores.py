"""The scores from before a regrade, kept until a run has said whose score moved."""

from contextlib import suppress

from grader.gradebook.book import Gradebook
from grader.gradebook.database import DamagedRecord
from grader.policy.grades import class_grades
from grader.records.outline import Outline


def adopt(book: Gradebook, outline: Outline) -> None:
    """Save the outline, first keeping the scores that it makes stale."""
    with book.database.transaction():
        is_known = outline.name in book.assignments()
        with suppress(DamagedRecord):  # The new outline replaces a damaged one.
            if is_known and book.outline(outline.name).fingerprints() != outline.fingerprints():
                keep_scores(book, outline.name)
        book.save_outline(outline)


def keep_scores(book: Gradebook, assignment: str) -> dict[str, float | None]:
    """Keep today's score of each student who has none kept. Return all that are kept."""
    with book.database.transaction():
        grades = []
        with suppress(DamagedRecord):  # Grading may mend it, and reports it otherwise.
            grades = class_grades(book, assignment) if assignment in book.assignments() else []
        for grade in grades:
            if grade.work and grade.state not in ("ungraded", "stale"):
                row = assignment, grade.student, grade.score
                book.database.run("INSERT OR IGNORE INTO former_scores VALUES (?, ?, ?)", *row)
        sql = "SELECT student, score FROM former_scores WHERE assignment = ?"
        return dict(book.database.run(sql, assignment))


def drop_scores(book: Gradebook, assignment: str) -> None:
    book.database.run("DELETE FROM former_scores WHERE assignment = ?", assignment)
