"""Taking in a submission: is it a new attempt, or one that the gradebook already has?"""

import time
from pathlib import Path, PurePath

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.gradebook.blobs import decoded, encode, work_id
from grader.gradebook.database import Database
from grader.gradebook.rereading import TeamsOf, adopt_additions, adopt_new_reading
from grader.records.submission import INTAKE_VERSION, Sender, Submission


def take_in(
    database: Database, submission: Submission, content: bytes, teams: TeamsOf, *, is_alone: bool
) -> bool:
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
    adopt_new_reading(database, submission, work, teams)
    new = Attempt(0, sender, submission.origin, work)
    earlier = _earlier(database, submission)
    candidates = _may_repeat(new, earlier, is_alone)
    old = next((each for each in candidates if each.work == work), None)
    if not (old or is_alone or (earlier and earlier[-1].is_same_delivery(new))):
        # A note that was left in an old download must not undo the attempts that followed it.
        same = [each for each in candidates if each.is_same_delivery(new)]
        old = adopt_additions(database, submission, work, same[0], teams) if same else None
    if old:
        older, newer = (
            sorted((old, new), key=lambda each: each.upload) if new.upload else (old, new)
        )
        lms = older.sender.lms | newer.sender.lms
        merged = replace(sender.completed_from(old.sender), lms=lms)
        run(
            "UPDATE attempts SET sender = ?1, origin = ?2, sent_files = ?3,"
            " arrived = iif(origin = ?2, arrived, ?5)"
            " WHERE id = ?4 AND (sender, origin, sent_files) != (?1, ?2, ?3)",
            *(encode(merged), new.origin, submission.sent_files, old.id, time.time()),
        )
        if not (sender.submitted_at or _is_from_one_download(old, new)):
            _note_doubt(database, old, in_order_sent(earlier)[-1])
    else:
        run(
            "INSERT INTO attempts (assignment, student, work, sender, origin, intake_version,"
            " sent_files, arrived) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(submission.assignment, sender.student, work),
            *(encode(sender), new.origin, INTAKE_VERSION, submission.sent_files, time.time()),
        )
    return bool(database.value("SELECT total_changes()") != changes_before)


def _is_from_one_download(old: Attempt, new: Attempt) -> bool:
    """It may have moved along with a folder around it, as when the course is renamed."""
    before, now = Path(old.origin).parent, Path(new.origin).parent
    return old.origin == new.origin or (before.name == now.name and not before.exists())


def _note_doubt(database: Database, repeated: Attempt, last: Attempt) -> None:
    """Work that turns up in a new place may be an old download's copy, or have been sent again."""
    sql = "UPDATE attempts SET perhaps_replaced = ? WHERE id = ?"
    database.run(sql, repeated.work != last.work, last.id)


def in_order_sent(attempts: list[Attempt]) -> list[Attempt]:
    """Put them as they arrived, but an older upload to Canvas before the newer ones.

    A download that has replaced the last one is newer: the student chose an earlier file again.
    """
    ordered: list[Attempt] = []
    highest = 0
    for attempt in sorted(attempts, key=lambda each: each.id):
        upload, place = attempt.upload, len(ordered)
        if 0 < upload < highest and _place(attempt) != _place(ordered[-1]):
            place = next(n for n, each in enumerate(ordered) if each.upload > upload)
        ordered.insert(place, attempt)
        highest = max(highest, upload)
    return ordered


def _earlier(database: Database, submission: Submission) -> list[Attempt]:
    sender = submission.sender
    rows = database.run(
        "SELECT id, sender, origin, work FROM attempts WHERE assignment = ? AND student = ?"
        " ORDER BY id",
        *(submission.assignment, sender.student),
    )
    return [
        Attempt(number, decoded(stored, Sender) or Sender(sender.student), *rest)
        for number, stored, *rest in rows
    ]


def _may_repeat(new: Attempt, earlier: list[Attempt], is_alone: bool) -> list[Attempt]:
    """Return the attempts of which `new` is a repeat if their work is equal, likeliest first."""
    newest_first = earlier[::-1]
    if new.is_from_portal:  # Its time is its own, and must not replace that of a download.
        return []
    if sent := new.sender.submitted_at:
        # An attempt that first came without its time gets it now.
        same_time = [each for each in newest_first if each.sender.submitted_at == sent]
        return same_time + [each for each in newest_first if not each.sender.submitted_at]
    if is_alone or (earlier and _is_sent_again(new, earlier)):
        return newest_first[:1]  # Going back to earlier content is a new attempt.
    # It may be an old download that is graded again, which must undo no later attempt.
    return sorted(newest_first, key=lambda each: each.upload != new.upload)


def _is_sent_again(new: Attempt, earlier: list[Attempt]) -> bool:
    """Say whether a submission without a time is known to be newer than all the earlier ones."""
    return _place(new) == _place(earlier[-1]) or 0 < max(e.upload for e in earlier) < new.upload


def _place(attempt: Attempt) -> PurePath:
    """Return the path that a newer download would overwrite. Canvas's file names all change."""
    return PurePath(attempt.origin).parent if attempt.upload else PurePath(attempt.origin)
