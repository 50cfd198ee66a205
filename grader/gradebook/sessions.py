"""Who a token stands for in the portal, and in which role."""

import time
from datetime import timedelta
from typing import Literal, NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.tokens import new_token, token_digest
from grader.records.grade import roster_row

Role = Literal["student", "ta", "instructor"]
# A "browser" token is a cookie. An "api" token is a submission key, and opens no page.
Purpose = Literal["browser", "api"]

_MOST_AT_ONCE = 20  # For one person and purpose. A new one ends the oldest.


class Visitor(NamedTuple):
    role: Role
    student: str  # The id that their work is kept under. Empty for staff.
    name: str  # As the pages greet them, and as the TAs' log names staff.
    link: str | None = None  # The digest of the personal link that they came by.

    @property
    def is_staff(self) -> bool:
        return self.role != "student"


def begin(book: Gradebook, visitor: Visitor, purpose: Purpose, lasts: timedelta) -> str:
    """Return the token of a new session."""
    token, now = new_token(), time.time()
    with book.database.transaction():
        book.database.run(
            "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(token_digest(token), purpose, *visitor, now + lasts.total_seconds()),
        )
        book.database.run(
            "DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions WHERE student = ?"
            " AND name = ? AND purpose = ? ORDER BY ends DESC LIMIT -1 OFFSET ?)",
            *(visitor.student, visitor.name, purpose, _MOST_AT_ONCE),
        )
    return token


def end(book: Gradebook, token: str) -> None:
    book.database.run("DELETE FROM sessions WHERE token_digest = ?", token_digest(token))


def end_all(book: Gradebook, student: str, purpose: Purpose) -> None:
    book.database.run("DELETE FROM sessions WHERE student = ? AND purpose = ?", student, purpose)


def end_unlinked(book: Gradebook, student: str) -> None:
    """End the sessions that no personal link began. Those of staff have no `student`."""
    book.database.run("DELETE FROM sessions WHERE student = ? AND link IS NULL", student)


def in_session(book: Gradebook, token: str, purpose: Purpose) -> Visitor | None:
    rows = book.database.run(
        "SELECT role, student, name, link FROM sessions"
        " WHERE token_digest = ? AND purpose = ? AND ends > ?",
        *(token_digest(token), purpose, time.time()),
    )
    visitor = Visitor(*rows[0]) if rows else None
    return _linked(book, visitor.link) if visitor and visitor.link else visitor


def link_holder(book: Gradebook, token: str) -> Visitor | None:
    """Return whose personal link this is. A student's works only while they are on the roster."""
    return _linked(book, token_digest(token))


def _linked(book: Gradebook, digest: str) -> Visitor | None:
    if student := book.database.value("SELECT student FROM links WHERE token_digest = ?", digest):
        row = roster_row(student, book.roster())
        return Visitor("student", row.student, row.name or row.student, digest) if row else None
    sql = "SELECT name, is_instructor FROM reviewers WHERE token_digest = ?"
    for name, is_instructor in book.database.run(sql, digest):
        return Visitor("instructor" if is_instructor else "ta", "", name, digest)
    return None
