"""The one final grade, as every report, page and export shows it."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from grader.records.outline import Item, RubricItem
from grader.records.result import Outcome, Status
from grader.records.submission import Sender

# Only "graded" has an automatic score. "absent" is on the roster, but sent nothing.
State = Literal["graded", "unreadable", "fault", "ungraded", "stale", "absent"]


class ItemScore(Struct, frozen=True, gc=False):
    item: Item
    # In brief: status, credit, message, mistake, hint, behaviour and flags. The rest is in
    # the gradebook's full result.
    outcome: Outcome
    score: float  # After any mark by a TA.
    pending: bool = False  # It waits for a TA's mark, and counts 0 until then.
    marked: bool = False
    adjustment: float = 0.0  # Points that a TA added or took away, apart from the rubric.
    rubric: tuple[RubricItem, ...] = ()  # Those that a TA ticked, at today's values.
    comment: str = ""  # A TA's, for the student.
    flagged: bool = False  # The grader has asked for a review, which no TA has given yet.

    @property
    def status(self) -> Status:
        """What the judge found, whatever a TA has made of it."""
        return self.outcome.status

    @property
    def has_full_marks(self) -> bool:
        return self.score >= round(self.item.points, 2)

    @property
    def verdict(self) -> Status:
        """The status that agrees with the score, after any mark by a TA."""
        if self.status == "manual" or not (self.marked and self.item.points):
            return self.status
        if self.has_full_marks:
            return "passed"
        return "failed" if self.status == "passed" else self.status

    @property
    def unmarked(self) -> bool:
        """Only a TA can score it, and none has. For an excused student it is not `pending`."""
        return self.status == "manual" and not self.marked


class LineComment(Struct, frozen=True):
    """A TA's comment on a line of the counted attempt, for the student."""

    place: str  # "knn.py" or "cell 4".
    line: int
    source: str  # The line itself.
    text: str


class Late(Struct, frozen=True):
    due: datetime  # With any extension and slip days.
    by: timedelta
    penalty: float  # Points lost.


class SlipDays(Struct, frozen=True):
    used: int  # On this assignment.
    left: int  # After it, and those with earlier deadlines.


class Team(Struct, frozen=True):
    name: str
    members: list[str]  # Their names, or else their ids.


class Grade(Struct, frozen=True, kw_only=True):
    assignment: str
    sender: Sender  # Of the counted attempt, with the roster's name where it gives one.
    state: State
    max_score: float
    score: float | None = None  # Final. None unless graded or overridden, and when excused.
    before_lateness: float | None = None
    items: list[ItemScore] = []  # In the outline's order. Empty unless graded.
    problem: str = ""  # Why it is not graded. After a fault this is for staff only.
    work: str | None = None  # The counted attempt's key to its Work and its Result.
    attempt: int = 0  # Which one counts, from 1.
    attempts: int = 0
    due: datetime | None = None  # With any extension and slip days.
    late: Late | None = None
    within_grace: timedelta | None = None  # How long after the deadline it came, at no cost.
    excused: bool = False
    override: str | None = None  # The reason, where a TA set the score.
    comment: str = ""  # A TA's, for the student.
    line_comments: list[LineComment] = []
    reasons: list[str] = []  # For staff: why a person should look.
    isolation: str | None = None
    slip_days: SlipDays | None = None  # Where the course has them, and this has a deadline.
    team: Team | None = None

    @property
    def student(self) -> str:
        return self.sender.student

    @property
    def needs_review(self) -> bool:
        return bool(self.reasons)

    @property
    def pending(self) -> list[str]:
        """The items that wait for a TA's mark."""
        return [each.item.name for each in self.items if each.pending]


class Enrolled(Struct, frozen=True, array_like=True):
    """A row of the roster."""

    student: str
    name: str | None = None
    other_ids: tuple[str, ...] = ()  # A submission may come under any of them.
    teams: dict[str, str] = {}  # The cells of the columns that may name teams, by `heading_key`.

    @property
    def ids(self) -> list[str]:
        """All of them, case-folded."""
        return [each.casefold() for each in (self.student, *self.other_ids)]


def roster_row(student: str, roster: list[Enrolled]) -> Enrolled | None:
    """Return the row that has this id, in any letter case."""
    folded = student.casefold()
    return next((row for row in roster if folded in row.ids), None)


def all_ids(roster: list[Enrolled]) -> set[str]:
    return {each for row in roster for each in row.ids}


def ids_of(student: str, roster: list[Enrolled]) -> list[str]:
    """Return all the ids that a student's attempts may come under, case-folded."""
    return (roster_row(student, roster) or Enrolled(student)).ids
