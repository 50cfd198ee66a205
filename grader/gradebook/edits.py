"""The log of what TAs have decided."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct, msgpack

from grader.errors import GraderError
from grader.gradebook.database import Database, placeholders
from grader.records.grade import LineComment
from grader.records.outline import Outline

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
    out_of: float | None = None  # What the item was worth then, where it is known.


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
    instead_of: float  # The value in questions.yaml. If that changes, it counts again.


Decision = Mark | Override | Cleared | Comment | LineNote | RubricValue | None


class Edit(Struct, frozen=True):
    id: int
    subject: Subject
    decision: Decision  # None leaves the subject without one.
    who: str
    at: datetime
    why: str
    undoes: int | None = None  # The id of the edit that this one takes back.


class Conflict(GraderError):
    """An edit would supersede others that its author has not seen."""

    def __init__(self, theirs: list[Edit]) -> None:
        super().__init__(f"{theirs[-1].who} changed this in the meantime.")
        self.theirs = theirs


_COLUMNS = "id, topic, student, item, target, decision, who, at, why, undoes"
_decode = msgpack.Decoder(Decision).decode


class EditLog:
    """One assignment's edits. None is ever taken out, except with its student."""

    def __init__(self, database: Database, assignment: str) -> None:
        self._database = database
        self._assignment = assignment

    def add(
        self,
        subject: Subject,
        decision: Decision,
        *,
        who: str,
        why: str,
        seen: int,
        supersedes: Iterable[Subject] = (),
        undoes: int | None = None,
    ) -> Edit:
        """Record a decision. `seen` is the id of the newest edit that its author could see.

        Raise Conflict if a newer edit says otherwise, on the subject or on any that it supersedes.
        """
        with self._database.transaction():
            last = self._last(subject)
            is_same = last and (last.decision, last.who, last.why) == (decision, who, why)
            if last and is_same and last.id > seen:
                return last  # The same form was sent twice.
            rivals = filter(None, map(self._last, {subject, *supersedes}))
            if unseen := [each for each in rivals if each.id > seen and each.decision != decision]:
                raise Conflict(sorted(unseen, key=lambda edit: edit.id))
            at = datetime.now(UTC)
            number = self._database.value(
                "INSERT INTO edits (assignment, topic, student, item, target, decision, who, at,"
                " why, undoes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(self._assignment, *subject, msgpack.encode(decision)),
                *(who, at.isoformat(), why, undoes),
            )
            return Edit(number, subject, decision, who, at, why, undoes)

    def end_outdated_rubric_values(self, outline: Outline) -> None:
        """Log the end of each rubric value from review whose item the file has since changed."""
        rubrics = {item.name: {e.id: e.points for e in item.rubric} for item in outline.items}
        edits = self._select("student = '' AND topic = 'rubric'")
        for subject, edit in {edit.subject: edit for edit in edits}.items():
            value, rubric = edit.decision, rubrics.get(subject.item)
            if not isinstance(value, RubricValue) or rubric is None:
                continue
            if rubric.get(subject.target) != value.instead_of:
                why = "The file changed this rubric item, so its value counts again."
                self.add(subject, None, who="questions.yaml", why=why, seen=edit.id)

    def history(self, subject: Subject) -> list[Edit]:
        return self._select("topic = ? AND student = ? AND item = ? AND target = ?", *subject)

    def last_id(self) -> int:
        sql = "SELECT max(id) FROM edits WHERE assignment = ?"
        return self._database.value(sql, self._assignment) or 0

    def since(self, number: int) -> list[Edit]:
        return self._select("id > ?", number)

    def reaching(self, is_theirs: Callable[[str], bool]) -> list[Edit]:
        """Return the edits about any id that `is_theirs`, or about no one student."""
        sql = "SELECT DISTINCT student FROM edits WHERE assignment = ?"
        named = self._database.run(sql, self._assignment)
        theirs = ["", *(each for (each,) in named if each and is_theirs(each))]
        return self._select(f"student IN {placeholders(theirs)}", *theirs)

    def _last(self, subject: Subject) -> Edit | None:
        return next(reversed(self.history(subject)), None)

    def _select(self, condition: str, *values: object) -> list[Edit]:
        sql = f"SELECT {_COLUMNS} FROM edits WHERE assignment = ? AND {condition}"
        rows = sorted(self._database.run(sql, self._assignment, *values))
        try:
            return [_edit(*row) for row in rows]
        except (ValueError, TypeError):
            raise self._database.damaged("a TA's edit") from None


def _edit(number: int, *columns: Any) -> Edit:
    *subject, decision, who, at, why, undoes = columns
    moment = datetime.fromisoformat(at)
    return Edit(number, Subject(*subject), _decode(decision), who, moment, why, undoes)
