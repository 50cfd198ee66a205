"""Taking in a submission: is it a new attempt, or one that the gradebook already has?"""

from pathlib import PurePath

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.gradebook.blobs import decoded, encode, work_id
from grader.gradebook.database import Database
from grader.gradebook.rereading import adopt_new_reading
from grader.records.submission import INTAKE_VERSION, Sender, Submission


def take_in(database: Database, submission: Submission, content: bytes, *, is_alone: bool) -> bool:
    """Keep a submission, whose work is encoded as `content`. Say whether that changed anything."""
    run, sender, work = database.run, submission.sender, work_id(content)
    changes_before = database.value("SELECT total_changes()")
    # A stored copy that differs is damaged, and is mended by this.
    run(
        "INSERT INTO works VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE"
        " SET unreadable = ?2, flags = ?3, content = ?4"
        " WHERE (unreadable, flags, content) IS NOT (?2, ?3, ?4)",
        *(work, submission.work.unreadable, encode(submission.work.flags), content),
    )
    adopt_new_reading(database, submission, work)
    new = Attempt(0, sender, submission.origin, work)
    candidates = _may_repeat(new, _earlier(database, submission, work), is_alone)
    if old := next((each for each in candidates if each.work == work), None):
        older, newer = sorted((old, new), key=_upload) if _upload(new) else (old, new)
        lms = older.sender.lms | newer.sender.lms
        merged = replace(sender.completed_from(old.sender), lms=lms)
        run(
            "UPDATE attempts SET sender = ?1, origin = ?2"
            " WHERE id = ?3 AND (sender, origin) != (?1, ?2)",
            *(encode(merged), new.origin, old.id),
        )
    else:
        run(
            "INSERT INTO attempts (assignment, student, work, sender, origin, intake_version)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(submission.assignment, sender.student, work),
            *(encode(sender), new.origin, INTAKE_VERSION),
        )
    return bool(database.value("SELECT total_changes()") != changes_before)


def in_order_sent(attempts: list[Attempt]) -> list[Attempt]:
    """Put them as they arrived, but an older upload to Canvas before the newer ones.

    A download that has replaced the last one is newer: the student chose an earlier file again.
    """
    ordered: list[Attempt] = []
    highest = 0
    for attempt in sorted(attempts, key=lambda each: each.id):
        upload, place = _upload(attempt), len(ordered)
        if 0 < upload < highest and _place(attempt) != _place(ordered[-1]):
            place = next(n for n, each in enumerate(ordered) if _upload(each) > upload)
        ordered.insert(place, attempt)
        highest = max(highest, upload)
    return ordered


def _earlier(database: Database, submission: Submission, work: str) -> list[Attempt]:
    """Return the student's attempts with this work, or all of them if this one has no time."""
    sender = submission.sender
    rows = database.run(
        "SELECT id, sender, origin, work FROM attempts WHERE assignment = ? AND student = ?"
        " AND (work = ? OR ?) ORDER BY id",
        *(submission.assignment, sender.student, work, sender.submitted_at is None),
    )
    return [
        Attempt(number, decoded(stored, Sender) or Sender(sender.student), *rest)
        for number, stored, *rest in rows
    ]


def _may_repeat(new: Attempt, earlier: list[Attempt], is_alone: bool) -> list[Attempt]:
    """Return the attempts of which `new` is a repeat if their work is equal, likeliest first."""
    newest_first = earlier[::-1]
    if time := new.sender.submitted_at:
        # An attempt that first came without its time gets it now.
        same_time = [each for each in newest_first if each.sender.submitted_at == time]
        return same_time + [each for each in newest_first if not each.sender.submitted_at]
    if is_alone or (earlier and _is_sent_again(new, earlier)):
        return newest_first[:1]  # Going back to earlier content is a new attempt.
    # It may be an old download that is graded again, which must undo no later attempt.
    return sorted(newest_first, key=lambda each: _upload(each) != _upload(new))


def _is_sent_again(new: Attempt, earlier: list[Attempt]) -> bool:
    """Say whether a submission without a time is known to be newer than all the earlier ones."""
    return _place(new) == _place(earlier[-1]) or 0 < max(map(_upload, earlier)) < _upload(new)


def _place(attempt: Attempt) -> PurePath:
    """Return the path that a newer download would overwrite. Canvas's file names all change."""
    return PurePath(attempt.origin).parent if _upload(attempt) else PurePath(attempt.origin)


def _upload(attempt: Attempt) -> int:
    """Return Canvas's number for the uploaded file, which rises with time, or else 0."""
    return int(attempt.sender.lms.get("attachment", 0))
