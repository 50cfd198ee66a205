"""Removing every trace of a student from the gradebook."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from grader.errors import GraderError
from grader.gradebook.attempts import Attempt
from grader.gradebook.blobs import encode
from grader.gradebook.book import Gradebook
from grader.gradebook.former_rows import former_rows
from grader.records.grade import ids_of, roster_row
from grader.records.submission import Sender


def known_students(book: Gradebook) -> list[str]:
    tables = book.database.tables_with("student")
    rows = book.database.run(" UNION ".join(f"SELECT student FROM {table}" for table in tables))
    return sorted({s for (s,) in rows if s} | {row.student for row in book.roster()})


def stored_ids(book: Gradebook, student: str) -> set[str]:
    """Return every id that the gradebook has for one person, in every letter case."""
    theirs = _aliases(book, student)
    return {each for each in known_students(book) if each.casefold() in theirs}


def _aliases(book: Gradebook, student: str) -> set[str]:
    """A student may have left the roster."""
    rosters = [book.roster(), former_rows(book.database, book.roster())]
    return {each for roster in rosters for each in ids_of(student, roster)}


def works_by_assignment(book: Gradebook) -> dict[str, set[str]]:
    sql = "SELECT work FROM attempts WHERE assignment = ?"
    return {name: {work for (work,) in book.database.run(sql, name)} for name in book.assignments()}


def refuse_namesakes(book: Gradebook, ids: set[str], assignments: Sequence[str]) -> None:
    """Raise GraderError if one of the ids may stand for different people in these assignments."""
    for student in sorted({each.casefold() for each in ids}):
        people = {}
        for name in assignments:
            sent = (a.sender for each in book.attempts(name, only=student).values() for a in each)
            theirs = [sender for sender in sent if sender.student.casefold() == student]
            for sender in [each for each in theirs if each.lms] or theirs:
                people[whose_id(sender, name)] = f"{sender.name or sender.student} in {name}"
        if len(people) > 1:
            raise GraderError(
                f'"{student}" may be more than one person: {", ".join(people.values())}. '
                "Nothing was erased. Name each assignment that you mean with -a."
            )


def whose_id(sender: Sender, assignment: str) -> tuple[str, ...]:
    """Return what two senders with one id share if they are surely the same person."""
    lms = sender.lms.get("lms", "")
    if "anonymous" in sender.lms or sender.student.startswith("anon_"):
        return lms, assignment
    if lms == "moodle":  # Its numbers may stand for participants, groups or users.
        return (lms, "named", name) if (name := sender.name_in_moodle) else (lms, assignment)
    # Usernames are the institution's, while numbers are each system's own.
    return (lms,) if sender.student.isdecimal() else ()


def forget(book: Gradebook, ids: set[str], assignments: Sequence[str] = ()) -> int:
    """Erase the ids from the given assignments, or else from everything, the roster included.

    Return the number of attempts removed. What a classmate also sent stays, as theirs.
    Old copies of the rows stay in the file until `Database.scrub`.
    """
    run, count = book.database.run, "SELECT count(*) FROM attempts"
    with book.database.transaction():
        before: int = book.database.value(count)
        aliases = {each for student in ids for each in _aliases(book, student)}
        tables = book.database.tables_with("student")
        by_assignment = [each for each in book.database.tables_with("assignment") if each in tables]
        for assignment in assignments or book.assignments():
            theirs = ids | _ids_in(book, assignment, ids)
            _leave_to_team(book, assignment, theirs)
            _drop_marks_of_their_groups(book, assignment, theirs)
            _drop_from_lateness(book, assignment, aliases | {*map(str.casefold, theirs)})
            for table, student in product(by_assignment, theirs):
                run(
                    f"DELETE FROM {table} WHERE assignment = ? AND student = ?", assignment, student
                )
        if not assignments:
            if root := book.course_root():
                book.save_course(
                    root, [row for row in book.listed_roster() if row.student not in ids]
                )
            for table, student in product(tables, ids):
                run(f"DELETE FROM {table} WHERE student = ?", student)
        run(
            "DELETE FROM results WHERE NOT EXISTS (SELECT 1 FROM attempts INDEXED BY"
            " attempts_by_work WHERE work = results.work AND assignment = results.assignment)"
        )
        run("DELETE FROM works WHERE id NOT IN (SELECT work FROM attempts)")
        book.touch_all()
        return before - int(book.database.value(count))


def _ids_in(book: Gradebook, assignment: str, ids: set[str]) -> set[str]:
    """Return the student's ids in this assignment: an LMS's own, and those that a team kept."""
    roster = book.teams(assignment).roster
    rows = filter(None, (roster_row(each, roster) for each in ids))
    return {each for row in rows for each in (row.student, *row.other_ids)}


def _leave_to_team(book: Gradebook, assignment: str, ids: set[str]) -> None:
    """Put a team's work and marks under another member's id, since they are theirs too."""
    teams, run = book.teams(assignment), book.database.run
    for student in ids:
        members = teams.members(student)
        heirs = [row.student for row in members if student.casefold() not in row.ids]
        if not 0 < len(heirs) < len(members):
            continue
        for attempt in book.attempts(assignment, only=student).get(student, []):
            sender = replace(attempt.sender, student=heirs[0], name=None, lms={})
            sql = "UPDATE attempts SET student = ?, sender = ?, origin = '' WHERE id = ?"
            run(sql, heirs[0], encode(sender), attempt.id)
        for table in "edits", "uploads":
            sql = f"UPDATE {table} SET student = ? WHERE assignment = ? AND student = ?"
            run(sql, heirs[0], assignment, student)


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
