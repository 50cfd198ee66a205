"""The gradebook's records of LMSs that reach the portal by LTI."""

import time
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import TypeVar

from msgspec.structs import asdict, astuple, replace

from grader.gradebook import sessions
from grader.gradebook.blobs import decoded, encode
from grader.gradebook.book import Gradebook
from grader.gradebook.tokens import new_token, token_digest
from grader.records.grade import Enrolled
from grader.records.lti import GradeDelivery, LtiColumn, LtiCourse, Platform

T = TypeVar("T")
STAFF = Enrolled("")


class LtiRecords:
    def __init__(self, book: Gradebook) -> None:
        self._book, self._run = book, book.database.run

    def invite(self, lasts: timedelta) -> str:
        """Return the key of a new registration link. Any earlier one stops working."""
        token, ends = new_token(), time.time() + lasts.total_seconds()
        with self._book.database.transaction():
            self.end_invitation()
            self._run("INSERT INTO lti_invitations VALUES (?, ?)", token_digest(token), ends)
        return token

    def is_invited(self, token: str) -> bool:
        sql = "SELECT 1 FROM lti_invitations WHERE token_digest = ? AND ends > ?"
        return bool(self._run(sql, token_digest(token), time.time()))

    def end_invitation(self) -> None:
        self._run("DELETE FROM lti_invitations")

    def save_platform(self, platform: Platform) -> None:
        sql = "INSERT OR REPLACE INTO lti_platforms VALUES (?, ?, ?)"
        self._run(sql, platform.issuer, platform.client_id, encode(platform))

    def platforms(self) -> list[Platform]:
        rows = self._run("SELECT platform FROM lti_platforms ORDER BY issuer, client_id")
        return [self._read(blob, Platform) for (blob,) in rows]

    def platform(self, issuer: str, client_id: str | None) -> Platform | None:
        """The client id may be left out where the issuer has only one."""
        found = [
            each
            for each in self.platforms()
            if each.issuer == issuer and client_id in (None, each.client_id)
        ]
        return found[0] if len(found) == 1 else None

    def save_course(self, course: LtiCourse) -> LtiCourse:
        """Add to what is known of a course, and return it all. Not every launch says everything."""
        if known := self.courses().get(course.code):
            course = replace(known, **{key: said for key, said in asdict(course).items() if said})
        if course != known:
            self._run(
                "INSERT INTO lti_courses (code, course) VALUES (?1, ?2)"
                " ON CONFLICT DO UPDATE SET course = ?2",
                *(course.code, encode(course)),
            )
        return course

    def courses(self, *, connected: bool = False) -> dict[str, LtiCourse]:
        sql = "SELECT code, course FROM lti_courses WHERE is_connected >= ? ORDER BY rowid"
        return {code: self._read(blob, LtiCourse) for code, blob in self._run(sql, connected)}

    def connect(self, code: str) -> None:
        self._run("UPDATE lti_courses SET is_connected = 1 WHERE code = ?", code)

    def disconnect(self, code: str) -> None:
        with self._book.database.transaction():
            self.remove_members(code, self.members(code))
            self._run("DELETE FROM lti_courses WHERE code = ?", code)

    def members(self, code: str) -> dict[str, Enrolled]:
        """Return who each of the course's users is here, which may be `STAFF`."""
        rows = self._run("SELECT user, student, name FROM lti_members WHERE course = ?", code)
        return {user: Enrolled(student, name) for user, student, name in rows}

    def save_members(self, code: str, members: Mapping[str, Enrolled]) -> None:
        with self._book.database.transaction():
            known = self.members(code)
            changed = {user: who for user, who in members.items() if known.get(user) != who}
            moved = [u for u, who in changed.items() if known.get(u, who).student != who.student]
            self.remove_members(code, moved)
            for user, who in changed.items():
                sql = "INSERT OR REPLACE INTO lti_members VALUES (?, ?, ?, ?)"
                self._run(sql, code, user, who.student, who.name)
            if changed:
                self._book.touch_all()  # The members may be the roster.

    def remove_members(self, code: str, users: Iterable[str]) -> None:
        """Also sign them out. Staff sessions name no user, so all those from a launch end."""
        with self._book.database.transaction():
            known = self.members(code)
            for user in known.keys() & set(users):
                self._run("DELETE FROM lti_members WHERE course = ? AND user = ?", code, user)
                sessions.end_unlinked(self._book, known[user].student)
                self._book.touch_all()  # The members may be the roster.

    def columns(self) -> list[LtiColumn]:
        rows = self._run("SELECT * FROM lti_columns ORDER BY assignment, url")
        return [LtiColumn(*row) for row in rows]

    def save_column(self, column: LtiColumn) -> None:
        if column not in self.columns():
            sql = "INSERT OR REPLACE INTO lti_columns VALUES (?, ?, ?, ?)"
            self._run(sql, *astuple(column))

    def remove_column(self, column: LtiColumn) -> None:
        self._run("DELETE FROM lti_columns WHERE url = ?", column.url)

    def deliveries(self, column: LtiColumn) -> dict[str, GradeDelivery]:
        rows = self._run("SELECT user, delivery FROM lti_deliveries WHERE url = ?", column.url)
        return {user: self._read(blob, GradeDelivery) for user, blob in rows}

    def save_delivery(self, column: LtiColumn, user: str, delivery: GradeDelivery) -> None:
        """Save it, unless the student is no longer a member, as after `grader forget`."""
        self._run(
            "INSERT OR REPLACE INTO lti_deliveries SELECT ?, user, ?, student, ?"
            " FROM lti_members WHERE course = ? AND user = ?",
            *(column.url, column.assignment, encode(delivery), column.course, user),
        )

    def _read(self, blob: bytes, kind: type[T]) -> T:
        if (record := decoded(blob, kind)) is None:
            raise self._book.database.damaged("the connection to an LMS")
        return record
