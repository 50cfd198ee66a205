"""When each student's work is due, after extensions and slip days."""

from collections.abc import Callable
from datetime import datetime, timedelta

from grader.policy.lateness import days_late
from grader.policy.people import People
from grader.records.grade import SlipDays
from grader.records.lateness import Lateness
from grader.records.outline import Outline
from grader.records.submission import Sender


class Deadlines:
    def __init__(self, outline: Outline, people: People, days_left: Callable[[str], int]) -> None:
        """`days_left` gives a student's slip days after the assignments with earlier deadlines."""
        self.rules = outline.lateness or Lateness()
        self.terms = self.rules.terms
        self._has_slip_days = bool(outline.slip_days)
        self._people, self._days_left = people, days_left
        self._dues: dict[str, datetime] = {}  # Each takes a pass over the student's attempts.

    def is_excused(self, student: str) -> bool:
        excused = self.terms.excused
        return bool(excused) and not excused.isdisjoint(self._people.enrolled(student).ids)

    def due(self, student: str) -> datetime | None:
        """Return the latest of the deadline and the extensions of the student or their team."""
        if not (deadline := self.terms.deadline):
            return None
        if student not in self._dues:
            dues = [deadline]
            if extensions := self.terms.extensions:
                dues += filter(None, map(extensions.get, self._people.team_ids(student)))
            for attempt in self._people.attempts.get(student, []):
                if in_lms := attempt.sender.extended_to:
                    dues.append(in_lms.astimezone(deadline.tzinfo))
            self._dues[student] = max(dues)
        return self._dues[student]

    def missed_settings(self, sender: Sender) -> list[str]:
        """Flag work under an LMS's id that may lack what the roster's id for that name is given."""
        if not (row := self._people.listed_by_name(sender)):
            return []
        own = {*self.terms.extensions, *self.terms.excused}
        if sender.student.casefold() in own:
            return []
        if own.isdisjoint(row.ids) and not self._people.has_team(row):
            return []
        return [
            f'The roster has this name under the id "{row.student}", whose team, extension or '
            f'excusal does not apply. If they are one person, give that row the "user id" '
            f"{sender.student}."
        ]

    def is_late(self, student: str, sender: Sender) -> bool:
        """Without a time, the LMS's word is taken."""
        due, _ = self.spend(student, sent := sender.submitted_at)
        return bool(due and days_late(self.terms, due, sent)) if sent else sender.marked_late

    def has_extra_time(self, student: str) -> bool:
        """Say whether work that comes after the deadline may still be on time."""
        has_slip_days = self._has_slip_days and self.spendable(student)
        return bool(self.terms.grace or has_slip_days) or self.due(student) != self.terms.deadline

    def spendable(self, student: str) -> int:
        """Return the most slip days that the student can spend on this assignment."""
        left, most = self._days_left(student), self.rules.slip_days
        return left if most is None else min(left, most)

    def spend(self, student: str, sent: datetime | None) -> tuple[datetime | None, SlipDays | None]:
        """Return the due date for work sent then, and the slip days that it took to move it."""
        due = self.due(student)
        if not (due and self._has_slip_days):
            return due, None
        needed = days_late(self.terms, due, sent) if sent and not self.is_excused(student) else 0
        used = min(needed, self.spendable(student))
        return due + timedelta(days=used), SlipDays(used, self._days_left(student) - used)
