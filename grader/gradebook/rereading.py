"""Recognising files that were once made into another work, so that they stay one attempt."""

from collections.abc import Callable

from grader.gradebook.attempts import Attempt
from grader.gradebook.blobs import decoded
from grader.gradebook.database import Database
from grader.records.submission import INTAKE_VERSION, Sender, Submission, Work
from grader.records.teams import Teams

TeamsOf = Callable[[str], Teams]  # By assignment. Few arrivals need them.

_NOT_ASCII = bytes(range(128, 256))


def adopt_new_reading(
    database: Database, submission: Submission, work: str, teams: TeamsOf
) -> None:
    """Give `work` to the attempts that an older intake, or course, made of the same files."""
    time = submission.sender.submitted_at
    rows = database.run(
        "SELECT a.id, sender, work, content, sent_files = ?4 FROM attempts a"
        " JOIN works w ON w.id = a.work WHERE assignment = ?1 AND student = ?2"
        " AND (intake_version < ?3 OR (sent_files = ?4 AND work != ?5)) ORDER BY a.id",
        *(submission.assignment, submission.sender.student, INTAKE_VERSION),
        *(submission.sent_files or None, work),
    )
    same_files, same_time = [], []
    for number, sender, old, content, is_same in rows:
        sent = (decoded(sender, Sender) or submission.sender).submitted_at
        if sent and time and sent != time:
            continue
        stored = decoded(content, Work)
        if old == work or _is_part_of(stored, submission.work):
            same_files.append((number, old, True))
        elif is_same:
            same_files.append((number, old, bool(stored and _is_part_of(submission.work, stored))))
        elif sent and time:
            same_time.append((number, old, False))

    # With the LMS's time it is the same upload, even if another of its files is graded now.
    for number, old, keeps_edits in same_files or same_time[:1]:
        _replace_work(database, submission, number, old, work, teams, keeps_edits=keeps_edits)


def adopt_additions(
    database: Database, submission: Submission, work: str, attempt: Attempt, teams: TeamsOf
) -> Attempt | None:
    """Give `work` to the attempt and return it, if all that is new is files other than code."""
    old = decoded(database.value("SELECT content FROM works WHERE id = ?", attempt.work), Work)
    new = submission.work
    if not (old and _typed(old) == _typed(new) and old.files.items() <= new.files.items()):
        return None
    _replace_work(database, submission, attempt.id, attempt.work, work, teams, keeps_edits=True)
    return attempt


def _typed(work: Work) -> list[str]:
    """Return its code and its cells, without the output that running a notebook changes."""
    return [*work.code(), *(cell.source for cell in work.placed_cells().values())]


def _replace_work(
    database: Database,
    submission: Submission,
    attempt: int,
    old: str,
    new: str,
    teams: TeamsOf,
    *,
    keeps_edits: bool,
) -> None:
    sql = "UPDATE attempts SET work = ?, intake_version = ? WHERE id = ?"
    database.run(sql, new, INTAKE_VERSION, attempt)
    if old != new:
        if keeps_edits:
            _move_edits(database, submission, attempt, old, new, teams)
        _copy_result(database, submission.assignment, old, new)
        if not database.run("SELECT 1 FROM attempts WHERE work = ?", old):
            database.run("DELETE FROM works WHERE id = ?", old)


def _is_part_of(old: Work | None, new: Work) -> bool:
    """Say whether `new` differs only in keeping more files, or in how it decodes them."""
    if old is None or old.unreadable != new.unreadable:
        return False
    files = set(map(_ascii, new.files.values()))
    is_now_a_sibling = old.main != new.main and files.issuperset(_cells(old))
    is_same_main = _cells(old) == _cells(new)
    return (is_same_main or is_now_a_sibling) and (files | {*_cells(new)}).issuperset(
        map(_ascii, old.files.values())
    )


def _cells(work: Work) -> list[bytes]:
    return [_ascii(b"".join([cell.source.encode(), *cell.images])) for cell in work.cells]


def _ascii(content: bytes) -> bytes:
    return content.translate(None, _NOT_ASCII)


def _copy_result(database: Database, assignment: str, old: str, new: str) -> None:
    """The result says which groups the work was marked in. Version 0 has it graded again."""
    database.run(
        "INSERT OR IGNORE INTO results SELECT ?, assignment, isolation, 0, feedback,"
        " fingerprints, brief, result FROM results WHERE work = ? AND assignment = ?",
        *(new, old, assignment),
    )


def _move_edits(
    database: Database, submission: Submission, attempt: int, old: str, new: str, teams: TeamsOf
) -> None:
    """Make the overrides, marks and comments on the old work refer to the new one."""
    assignment, student = submission.assignment, submission.sender.student
    rows = database.run(
        "SELECT id, student, target, decision FROM edits WHERE assignment = ?1"
        " AND (instr(target, ?2) OR instr(decision, CAST(?2 AS BLOB))) ORDER BY id",
        *(assignment, old),
    )
    if not rows:
        return
    sql = "SELECT student FROM attempts WHERE assignment = ? AND work = ? AND id > ?"
    later = [each for (each,) in database.run(sql, assignment, old, attempt)]
    team = teams(assignment)
    # If they sent the same work again, their edits stay with that attempt.
    ids = [] if team.sharing(student, later) else team.sharing(student, {row[1] for row in rows})
    for number, whose, target, decision in rows:
        # All ids of works have one length, so the msgpack around them stays valid.
        changed = target.replace(old, new), decision.replace(old.encode(), new.encode()), number
        if whose in ids:
            database.run("UPDATE edits SET target = ?, decision = ? WHERE id = ?", *changed)
        elif not whose:  # A group's mark is copied, since classmates may still have the old work.
            database.run(
                "INSERT INTO edits (assignment, topic, student, item, who, at, why, target,"
                " decision) SELECT assignment, topic, student, item, who, at, why, ?, ?"
                " FROM edits WHERE id = ?",
                *changed,
            )
