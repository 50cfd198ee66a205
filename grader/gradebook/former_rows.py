"""Remembering which ids were one student's, after that student has left the roster."""

from grader.gradebook.blobs import decoded, encode
from grader.gradebook.database import Database
from grader.records.grade import Enrolled, all_ids


def keep_leavers(database: Database, before: list[Enrolled], now: list[Enrolled]) -> None:
    """Keep only the ids, and only of those whose work is stored."""
    leavers = _not_in(now, [each for each in before if each.other_ids])
    senders = database.run("SELECT DISTINCT student FROM attempts") if leavers else []
    with_work = {student.casefold() for (student,) in senders}
    for row in (each for each in leavers if with_work.intersection(each.ids)):
        ids = encode(Enrolled(row.student, other_ids=row.other_ids))
        database.run("INSERT OR REPLACE INTO former_rows VALUES (?, ?)", row.student, ids)


def former_rows(database: Database, roster: list[Enrolled]) -> list[Enrolled]:
    rows = (decoded(row, Enrolled) for (row,) in database.run("SELECT row FROM former_rows"))
    return _not_in(roster, list(filter(None, rows)))


def _not_in(roster: list[Enrolled], rows: list[Enrolled]) -> list[Enrolled]:
    """An id that the roster has may be somebody else's by now."""
    listed = all_ids(roster)
    return [row for row in rows if listed.isdisjoint(row.ids)]
