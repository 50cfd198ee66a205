"""Where one student stands on one assignment: their dates, their attempts, and what they may do."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from flask import abort, g

from grader.gradebook.offers import offers
from grader.gradebook.queue import JobQueue
from grader.gradebook.uploads import Receipt, receipt_of
from grader.policy.attempt_state import STILL_TO_GRADE
from grader.policy.grades import GradeCalculator
from grader.policy.lateness import anchored, days_late
from grader.policy.report import Report
from grader.policy.views import PROVISIONAL
from grader.policy.visibility import current_report, current_reports
from grader.records.offer import Offer
from grader.reports.words import counted, moment
from grader.web.portal.access import visitor
from grader.web.request_book import book

_DAY = timedelta(days=1)


class Refusal(NamedTuple):
    status: int
    reason: str


class ShownAttempt(NamedTuple):
    number: int
    receipt: Receipt | None
    report: Report
    counts: bool
    awaits_feedback: bool
    improved: list[str]  # The items that earn more than in the attempt before.
    worsened: list[str]

    @property
    def is_queued(self) -> bool:
        return self.report.grade.state in STILL_TO_GRADE

    @property
    def public_figures(self) -> dict[str, float]:
        outcomes = [each.outcome for each in self.report.sealed]
        outcomes += (each.outcome for each in self.report.grade.items)
        figures = {each.name: each.figures.public for each in outcomes if each and each.figures}
        return {name: figure for name, figure in figures.items() if figure is not None}

    @property
    def stage(self) -> str:
        return "queued" if self.is_queued else "scored" if self.awaits_feedback else "done"


class Standing:
    """Scores come only from `policy.visibility`. The calculator here gives just dates and ids."""

    def __init__(self, assignment: str, offer: Offer) -> None:
        self.name, self.offer = assignment, offer
        self._student = visitor().student
        calculator = GradeCalculator(book(), assignment, only=self._student, view=PROVISIONAL)
        known_as = calculator.people.known_as(self._student)
        members = map(calculator.people.enrolled, calculator.people.teammates(self._student))
        self.ids = [self._student, *(i for row in members for i in (row.student, *row.other_ids))]
        self.team = calculator.people.team(self._student)
        self.outline = calculator.outline
        self.scored_items = [item for item in self.outline.items if item.kind == "scored"]
        self._terms = calculator.deadlines.terms
        self._history = calculator.history(known_as)
        self._is_known = self._student in calculator.people
        self.attempts = len(self._history)
        self.due = calculator.deadlines.due(known_as)
        self.is_extended = self.due != self._terms.deadline
        self.slip_days = calculator.deadlines.spendable(known_as)

    @property
    def closes(self) -> datetime | None:
        """The portal stays open for as long as an extension or slip days keep the work on time."""
        closes, deadline = self.offer.closes, self._terms.deadline
        if not (closes and deadline and self.due):
            return closes
        if self.is_extended or (self.slip_days and closes >= deadline):
            return max(closes, self.due + self.slip_days * _DAY + self._terms.grace)
        return closes

    def when(self, time: datetime) -> str:
        """Write a time in the assignment's zone, or else in the server's."""
        zone = self.offer.zone or (self.due.tzinfo if self.due else None)
        return moment(anchored(time, self._terms).astimezone(zone))

    @property
    def has_opened(self) -> bool:
        return self.offer.has_opened(g.now)

    @property
    def is_overdue(self) -> bool:
        return self.due is not None and g.now > self.due + self._terms.grace

    @property
    def slip_days_needed(self) -> int:
        """How many an attempt sent now would take to be on time."""
        return days_late(self._terms, self.due, g.now) if self.due else 0

    @property
    def attempts_left(self) -> int | None:
        most = self.offer.attempts_per_day
        return None if most is None else max(0, most - len(self._last_day))

    @cached_property
    def refusal(self) -> Refusal | None:
        """Say why no work can be taken from this student now, if none can."""
        if self.offer.opens and not self.has_opened:
            return Refusal(403, f"This assignment opens on {self.when(self.offer.opens)}.")
        if self.closes and g.now > self.closes:
            return Refusal(403, f"This assignment closed on {self.when(self.closes)}.")
        if self.outline.answers_released and self.attempts:
            return Refusal(403, "The answers are released, so no more attempts are taken.")
        if (most := self.offer.attempts_per_day) and not self.attempts_left:
            return Refusal(
                429,
                f"You have used the {counted(most, 'attempt')} allowed in 24 hours. "
                f"You can submit again after {self.when(self._last_day[-most] + _DAY)}.",
            )
        return None

    @cached_property
    def report(self) -> Report | None:
        """The report on the attempt that counts."""
        if not self._is_known or visitor().is_staff:
            return None
        return current_report(book(), self.name, self._student)

    def number_of(self, receipt: Receipt) -> int | None:
        """Return which of this student's attempts has the receipt, if any has."""
        for number, attempt in enumerate(self._history, 1):
            is_then = attempt.sender.submitted_at == receipt.received_at
            if is_then and receipt_of(book(), self.name, attempt.sender) == receipt:
                return number
        return None

    def attempt(self, number: int) -> ShownAttempt:
        if not 1 <= number <= self.attempts:
            abort(404, "You have no such attempt.")
        return self.shown([number])[0]

    def shown(self, numbers: Sequence[int]) -> list[ShownAttempt]:
        if not (numbers and self.report):
            return []
        wanted = range(max(1, min(numbers) - 1), max(numbers) + 1)  # Also the one before them.
        found = current_reports(book(), self.name, self._student, wanted)
        reports = dict(zip(wanted, found, strict=True))
        reports[counting := self.report.grade.attempt] = self.report  # With any override.
        return [
            ShownAttempt(
                number,
                receipt_of(book(), self.name, self._history[number - 1].sender),
                reports[number],
                number == counting,
                JobQueue(book()).holds(self.name, self._history[number - 1].work),
                _higher_in(reports[number], reports.get(number - 1)),
                _higher_in(reports.get(number - 1), reports[number]),
            )
            for number in numbers
        ]

    @cached_property
    def _last_day(self) -> list[datetime]:
        times = (each.sender.submitted_at for each in self._history if not each.unreadable)
        sent = (anchored(time, self._terms) for time in times if time)
        return [time for time in sent if time > g.now - _DAY]


def standing_on(assignment: str) -> Standing:
    """Return the visitor's standing. Until the assignment opens, only staff have one."""
    if (offer := offers(book()).get(assignment)) is None:
        abort(404, "There is no such assignment on the portal.")
    standing = Standing(assignment, offer)
    if standing.refusal and not (standing.has_opened or visitor().is_staff):
        abort(*standing.refusal)
    return standing


def _higher_in(one: Report | None, other: Report | None) -> list[str]:
    if not (one and other):
        return []
    others = {each.item.name: each.outcome.credit for each in other.grade.items}
    return [e.item.name for e in one.grade.items if e.outcome.credit > others.get(e.item.name, 1)]
