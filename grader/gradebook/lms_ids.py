"""Finding on the roster the students whose work came under an LMS's own number."""

from collections import defaultdict

from msgspec.structs import replace

from grader.gradebook.blobs import decoded
from grader.gradebook.database import Database
from grader.records.grade import Enrolled, all_ids
from grader.records.submission import Sender


def with_lms_ids(database: Database, assignment: str, roster: list[Enrolled]) -> list[Enrolled]:
    """Add to each row the ids under which the LMS gave work with that row's email or login.

    They hold for this assignment alone, since Moodle numbers each one anew.
    """
    sql = "SELECT DISTINCT student FROM attempts WHERE assignment = ?"
    senders, listed = database.run(sql, assignment) if roster else [], all_ids(roster)
    if not (strangers := [each for (each,) in senders if each.casefold() not in listed]):
        return roster
    owners = {each: row.student for row in roster for each in row.ids}
    found = defaultdict(list)
    for student in strangers:
        sent = _senders(database, assignment, student)
        ids = {each.casefold() for sender in sent for each in sender.account_ids}
        if len(rows := {owners[each] for each in ids & listed}) == 1:
            found[rows.pop()].append(student)
    return [replace(row, other_ids=(*row.other_ids, *found[row.student])) for row in roster]


def _senders(database: Database, assignment: str, student: str) -> list[Sender]:
    """Canvas keeps a student's number, so what a pull told of it holds in every assignment."""
    rows = database.run(
        "SELECT assignment, sender FROM attempts"
        " WHERE assignment IN (SELECT name FROM assignments) AND student = ?",
        student,
    )
    senders = [(name, sender) for name, each in rows if (sender := decoded(each, Sender))]
    own = [sender for name, sender in senders if name == assignment]
    from_canvas = [sender for _, sender in senders if sender.lms.get("lms") == "canvas"]
    return own + from_canvas if any(each in from_canvas for each in own) else own
