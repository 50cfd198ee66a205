"""Remembering which ids were one student's, after that student has left the roster."""

from grader.gradebook.blobs import decoded, encode
from grader.gradebook.database import Database
from grader.records.grade import Enrolled


def keep_leavers(database: Database, before: list[Enrolled], now: list[Enrolled]) -> None:
    for row in _not_in(now, [each for each in before if each.other_ids]):
        database.run("INSERT OR REPLACE INTO former_rows VALUES (?, ?)", row.student, encode(row))


def former_rows(database: Database, roster: list[Enrolled]) -> list[Enrolled]:
    rows = (decoded(row, Enrolled) for (row,) in database.run("SELECT row FROM former_rows"))
    return _not_in(roster, list(filter(None, rows)))


def _not_in(roster: list[Enrolled], rows: list[Enrolled]) -> list[Enrolled]:
    """An id that the roster has may be somebody else's by now."""
    listed = {each for row in roster for each in row.ids}
    return [row for row in rows if listed.isdisjoint(row.ids)]
