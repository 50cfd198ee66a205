"""The log of what TAs have decided."""

import sys
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct, msgpack

from grader.errors import GraderError
from grader.gradebook.database import Database
from grader.records.grade import LineComment

Topic = Literal["group", "exception", "override", "cleared", "comment", "line", "rubric"]


class Subject(NamedTuple):
    """What an edit is about. A later edit of the same subject replaces it."""

    topic: Topic
    student: str = ""
    item: str = ""
    target: str = ""  # A group's key, a flag, a line's address or a rubric item's id.


class Mark(Struct, frozen=True, tag=True):
    """On one item: for a group, or for a student who is an exception to theirs."""

    rubric: tuple[str, ...] = ()
    points: float = 0.0
    comment: str = ""
    group: str = ""  # The group that the TA was looking at.


class Override(Struct, frozen=True, tag=True):
    score: float
    out_of: float
    reason: str
    work: str | None  # What the TA was looking at.
    waives_lateness: bool = False


class Cleared(Struct, frozen=True, tag=True):
    flag: str
    work: str


class Comment(Struct, frozen=True, tag=True):
    text: str


class LineNote(Struct, frozen=True, tag=True):
    comment: LineComment
    work: str


class RubricValue(Struct, frozen=True, tag=True):
    points: float
    instead_of: float  # The YAML's value. Once that changes, the YAML has the last word.


Decision = Mark | Override | Cleared | Comment | LineNote | RubricValue | None


class Edit(Struct, frozen=True):
    id: int
    subject: Subject
    decision: Decision  # None takes back the one before.
    who: str
    at: datetime
    why: str


class Conflict(GraderError):
    """Someone else has edited the subject since it was read."""

    def __init__(self, theirs: Edit) -> None:
        super().__init__(f"{theirs.who} changed this in the meantime.")
        self.theirs = theirs


_COLUMNS = "id, topic, student, item, target, decision, who, at, why"
_decode = msgpack.Decoder(Decision).decode


class EditLog:
    """One assignment's edits. They are only ever added to."""

    def __init__(self, database: Database, assignment: str) -> None:
        self._database = database
        self._assignment = assignment

    def add(self, subject: Subject, decision: Decision, *, who: str, why: str, seen: int) -> Edit:
        """Record a decision, unless the subject has an edit newer than the one with id `seen`."""
        with self._database.transaction():
            last = next(reversed(self.history(subject)), None)
            if last and last.id >= seen and last.decision == decision:
                return last
            if last and last.id > seen:
                raise Conflict(last)
            at = datetime.now(UTC)
            number = self._database.value(
                "INSERT INTO edits (assignment, topic, student, item, target, decision, who, at,"
                " why) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(self._assignment, *subject, msgpack.encode(decision), who, at.isoformat(), why),
            )
            return Edit(number, subject, decision, who, at, why)

    def before(self, edit: Edit) -> Decision:
        """Return what stood until `edit` was made, which is what undoing it restores."""
        earlier = [each for each in self.history(edit.subject) if each.id < edit.id]
        return earlier[-1].decision if earlier else None

    def get(self, number: int) -> Edit | None:
        return next(iter(self._select("id = ?", number)), None)

    def history(self, subject: Subject) -> list[Edit]:
        return self._select("topic = ? AND student = ? AND item = ? AND target = ?", *subject)

    def last_id(self) -> int:
        sql = "SELECT max(id) FROM edits WHERE assignment = ?"
        return self._database.value(sql, self._assignment) or 0

    def since(self, number: int) -> list[Edit]:
        return self._select("id > ?", number)

    def newest(self, count: int, *, before: int | None, who: str, student: str) -> list[Edit]:
        """Return edits from the newest back. An empty `who` or `student` stands for any."""
        condition = "id < ?2 AND ?3 IN ('', who) AND ?4 IN ('', student) ORDER BY id DESC LIMIT ?5"
        return self._select(condition, before or sys.maxsize, who, student, count)[::-1]

    def _select(self, condition: str, *values: object) -> list[Edit]:
        sql = f"SELECT {_COLUMNS} FROM edits WHERE assignment = ? AND {condition}"
        return [_edit(*row) for row in sorted(self._database.run(sql, self._assignment, *values))]


def _edit(number: int, *columns: Any) -> Edit:
    *subject, decision, who, at, why = columns
    return Edit(number, Subject(*subject), _decode(decision), who, datetime.fromisoformat(at), why)
