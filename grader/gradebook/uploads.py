"""What students sent to the portal, byte for byte."""

import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct

from grader.gradebook.attempts import PORTAL
from grader.gradebook.blobs import decoded, encode
from grader.gradebook.book import Gradebook
from grader.gradebook.queue import JobQueue
from grader.records.submission import Sender, Submission, Work


class UploadedFile(Struct, frozen=True, array_like=True):
    path: str
    content: bytes


class Receipt(NamedTuple):
    id: str
    assignment: str
    student: str
    received_at: datetime


def keep(
    book: Gradebook, assignment: str, sender: Sender, files: list[UploadedFile], work: Work
) -> Receipt:
    """Store the upload, its attempt and the job that will grade it: all three, or none."""
    assert sender.submitted_at
    receipt = Receipt(secrets.token_hex(8), assignment, sender.student, sender.submitted_at)
    stored = encode(files)
    with book.database.transaction():
        book.database.run(
            "INSERT INTO uploads VALUES (?, ?, ?, ?, ?, ?)",
            *(receipt.id, assignment, sender.student, _stamp(receipt.received_at)),
            *(len(stored) + len(encode(work)), stored),  # Unpacked, the work may be the larger.
        )
        (work_id,) = book.add([Submission(assignment, sender, PORTAL + receipt.id, work)])
        JobQueue(book).add(assignment, sender.student, work_id)
    return receipt


def receipt_numbered(book: Gradebook, number: str) -> Receipt | None:
    return _first(book, "receipt = ?", number)


def receipt_of(book: Gradebook, assignment: str, sender: Sender) -> Receipt | None:
    """Return the receipt of an attempt, unless it came by another way than the portal."""
    if not (sender.submitted_at and sender.submitted_at.tzinfo):
        return None
    return _first(
        book,
        "assignment = ? AND received_at = ? ORDER BY student != ?",
        *(assignment, _stamp(sender.submitted_at), sender.student),
    )


def files_of(book: Gradebook, receipt: Receipt) -> list[UploadedFile]:
    stored = book.database.value("SELECT files FROM uploads WHERE receipt = ?", receipt.id)
    if (files := decoded(stored, list[UploadedFile])) is None:
        raise book.database.damaged(f"the upload {receipt.id}")
    return files


def bytes_kept(book: Gradebook, assignment: str, student: str) -> int:
    sql = "SELECT sum(size) FROM uploads WHERE assignment = ? AND student = ?"
    return book.database.value(sql, assignment, student) or 0


def _first(book: Gradebook, condition: str, *values: object) -> Receipt | None:
    sql = f"SELECT receipt, assignment, student, received_at FROM uploads WHERE {condition}"
    for number, assignment, student, stamp in book.database.run(sql, *values):
        return Receipt(number, assignment, student, datetime.fromisoformat(stamp))
    return None


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
