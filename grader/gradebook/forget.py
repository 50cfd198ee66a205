"""Removing every trace of a student from the gradebook."""

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.gradebook.book import Gradebook
from grader.records.grade import Enrolled


def known_students(book: Gradebook) -> list[str]:
    rows = book.database.run("SELECT student FROM attempts UNION SELECT student FROM edits")
    return sorted({s for (s,) in rows if s} | {row.student for row in book.roster()})


def ids_of(book: Gradebook, student: str) -> set[str]:
    """Return every id that the gradebook has for one person, in every letter case."""
    row = next((row for row in book.roster() if student.casefold() in row.ids), Enrolled(student))
    return {each for each in known_students(book) if each.casefold() in row.ids}


def forget(book: Gradebook, ids: set[str]) -> int:
    """Return the number of attempts removed. What a classmate also sent stays, as theirs.

    Old copies of the rows stay in the file until `Database.scrub`.
    """
    run, removed = book.database.run, 0
    with book.database.transaction():
        roster = book.roster()
        aliases = {each for row in roster if row.student in ids for each in row.ids}
        if root := book.course_root():
            book.save_course(root, [row for row in roster if row.student not in ids])
        for assignment in book.assignments():
            _drop_marks_of_their_groups(book, assignment, ids)
            _drop_from_lateness(book, assignment, aliases | {each.casefold() for each in ids})
        for student in ids:
            run("DELETE FROM edits WHERE student = ?", student)
            run("DELETE FROM pushes WHERE student = ?", student)
            removed += len(run("DELETE FROM attempts WHERE student = ? RETURNING id", student))
        run(
            "DELETE FROM results WHERE NOT EXISTS (SELECT 1 FROM attempts INDEXED BY"
            " attempts_by_work WHERE work = results.work AND assignment = results.assignment)"
        )
        run("DELETE FROM works WHERE id NOT IN (SELECT work FROM attempts)")
        run("UPDATE assignments SET revision = revision + 1")
    return removed


def _drop_marks_of_their_groups(book: Gradebook, assignment: str, ids: set[str]) -> None:
    others = book.attempts(assignment)
    theirs = _groups([each for student in ids for each in others.pop(student, [])])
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
