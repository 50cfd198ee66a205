"""Removing every trace of a student from the gradebook."""

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.gradebook.book import Gradebook


def known_students(book: Gradebook) -> list[str]:
    rows = book.database.run("SELECT student FROM attempts UNION SELECT student FROM edits")
    return sorted({s for (s,) in rows if s} | {row.student for row in book.roster()})


def forget(book: Gradebook, student: str) -> int:
    """Return the number of attempts removed. What a classmate also sent stays, as theirs.

    Old copies of the rows stay in the file until `Database.scrub`.
    """
    run = book.database.run
    with book.database.transaction():
        rows = [row for row in book.roster() if student.casefold() in row.ids]
        ids = {student.casefold()}.union(*(row.ids for row in rows))
        if root := book.course_root():
            book.save_course(root, [row for row in book.roster() if row not in rows])
        for assignment in book.assignments():
            _drop_marks_of_their_groups(book, assignment, student)
            _drop_from_lateness(book, assignment, ids)
        run("DELETE FROM edits WHERE student = ?", student)
        removed = run("DELETE FROM attempts WHERE student = ? RETURNING id", student)
        run(
            "DELETE FROM results WHERE (work, assignment) NOT IN"
            " (SELECT work, assignment FROM attempts)"
        )
        run("DELETE FROM works WHERE id NOT IN (SELECT work FROM attempts)")
        run("UPDATE assignments SET revision = revision + 1")
    return len(removed)


def _drop_marks_of_their_groups(book: Gradebook, assignment: str, student: str) -> None:
    others = book.attempts(assignment)
    theirs = _groups(others.pop(student, []))
    for item, key in theirs - _groups([each for history in others.values() for each in history]):
        book.database.run(
            "DELETE FROM edits WHERE assignment = ? AND student = '' AND topic = 'group'"
            " AND item = ? AND target = ?",
            *(assignment, item, key),
        )


def _groups(attempts: list[Attempt]) -> set[tuple[str, str]]:
    return {
        (outcome.name, key)
        for attempt in attempts
        for outcome in (attempt.brief.outcomes if attempt.brief else ())
        for key in attempt.groups(outcome)
    }


def _drop_from_lateness(book: Gradebook, assignment: str, ids: set[str]) -> None:
    outline = book.outline(assignment)
    if rules := outline.lateness:
        rules = replace(
            rules,
            extensions={s: due for s, due in rules.extensions.items() if s.casefold() not in ids},
            excused=[s for s in rules.excused if s.casefold() not in ids],
        )
        book.save_outline(replace(outline, lateness=rules))
