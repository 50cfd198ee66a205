"""The one place where a final grade is worked out."""

from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Literal

from msgspec.structs import replace

from grader.errors import GraderError, did_you_mean
from grader.gradebook.attempts import Attempt
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Cleared, Comment, Edit, LineNote, Mark, Override
from grader.policy.attempt_state import flags_of, state_of, with_flag
from grader.policy.lateness import anchored, days_late, lateness, time_past
from grader.policy.marks import Decisions, marked_score
from grader.policy.people import People
from grader.records.grade import Grade, ItemScore, SlipDays
from grader.records.lateness import Lateness
from grader.records.outline import Outline
from grader.records.submission import Sender
from grader.records.teams import Teams

STILL_TO_GRADE = "fault", "ungraded", "stale"  # The next run tries these again.
GUESSABLE = "typed", "concept"  # A student who is told right or wrong can guess until right.
ON_PRIVATE_DATA = ("scored",)  # A student who is told the score can fit the held-out labels.
CHANGED_UNDER_OVERRIDE = "The work has changed since its score was overridden."

View = Literal["full", "unreleased", "provisional"]
SEALED: dict[View, tuple[str, ...]] = {  # The kinds of item that each leaves out.
    "full": (),
    "unreleased": ON_PRIVATE_DATA,
    "provisional": (*GUESSABLE, *ON_PRIVATE_DATA),
}


def class_grades(book: Gradebook, assignment: str) -> list[Grade]:
    """Return the grade of everyone who submitted or is on the roster, in order of id."""
    calculator = GradeCalculator(book, assignment)
    return [calculator.grade(student) for student in calculator.students]


def student_grade(book: Gradebook, assignment: str, student: str) -> Grade:
    calculator = calculator_for(book, assignment, student)
    return calculator.grade(calculator.people.known_as(student))


def calculator_for(
    book: Gradebook, assignment: str, student: str, *, view: View = "full"
) -> "GradeCalculator":
    """Return a calculator that has read only this student's work. Any of their ids will do."""
    calculator = GradeCalculator(book, assignment, only=student, view=view)
    if student not in calculator.people:
        advice = did_you_mean(student, GradeCalculator(book, assignment).students)
        raise GraderError(f'{assignment}: no student "{student}". {advice}')
    return calculator


def in_order_of_deadline(book: Gradebook) -> list[Outline]:
    """Return every assignment, in the order in which slip days are spent. Ties go by name."""
    never = datetime.max.replace(tzinfo=UTC)
    return sorted(map(book.outline, book.assignments()), key=lambda each: each.deadline or never)


class GradeCalculator:
    """Works out grades from an assignment's facts, as the gradebook held them at one moment.

    With `only`, it knows of that one student, and so not whether a regrade has split their group.
    A `view` may leave items out, though the maximum
    is still the whole assignment's. The provisional one also leaves out what TAs have decided.
    One that `is_earlier` only counts slip days for another, and seals nothing once released.
    """

    def __init__(
        self,
        book: Gradebook,
        assignment: str,
        *,
        only: str | None = None,
        view: View = "full",
        is_earlier: bool = False,
    ) -> None:
        with book.database.transaction(write=False):
            self.outline = book.outline(assignment)
            self.revision = book.revision(assignment)
            roster = book.roster()
            teams = Teams(roster, self.outline.teams)
            self.people = people = People(roster, book.attempts(assignment, only=only), teams)
            self.decisions = Decisions(lambda student: people.teammates(student)[0])
            self._previous = self._spent_before(book, only, view)
            if view != "provisional":
                log = book.edits(assignment)
                self.decisions.take(log.reaching(self._ids(only)) if only else log.since(0))
                self.decisions.take_regrades(chain.from_iterable(people.attempts.values()))
        items = self.outline.items
        self.max_score = self.outline.max_score
        sealed = () if self.outline.answers_released and is_earlier else SEALED[view]
        self._scored = [item for item in items if item.kind not in sealed]
        self._lateness = self.outline.lateness or Lateness()
        self.students = self.people.students
        self._slip_days: dict[str, int] = {}

    def warnings(self) -> list[str]:
        """Return a line for each setting or mark that has no effect, and so may be a slip."""
        terms = self._lateness.terms
        lines = self.stranded_items()
        previous = self._previous
        known = [s in previous.people for s in self.people.attempts] if previous else []
        if previous and previous.students and known and not any(known):
            lines.append(
                f"No id in {self.outline.name} is also in {previous.outline.name}, so slip days "
                "that were spent there do not count here. Give each student's ids in the roster."
            )
        newest = (attempts[-1].sender for attempts in self.people.attempts.values())
        if terms.penalty and (untimed := sum(not each.submitted_at for each in newest)):
            lines.append(
                f"No late penalty can be worked out for {untimed} of {len(self.people.attempts)} "
                f"students in {self.outline.name}, whose work came without a time. `grader pull` "
                "fetches times from Canvas and Moodle."
            )
        return (
            lines
            + [
                f'The extension of "{student}" in {self.outline.name} ends before the deadline.'
                for student, due in terms.extensions.items()
                if terms.deadline and due < terms.deadline
            ]
            + [
                f'The lateness of {self.outline.name} names "{student}", who has not submitted '
                "and is on no roster."
                for student in [*self._lateness.extensions, *self._lateness.excused]
                if student not in self.people
            ]
        )

    def stranded_items(self) -> list[str]:
        """Return a warning for each exercise or question that has marks, but is gone."""
        name, marked = self.outline.name, {each.subject.item for each in self.decisions.standing()}
        return [
            f'{name} no longer has "{item}", so TAs\' marks on it do not count. If you renamed it, '
            f"carry them over with `grader rename {item} NEW_NAME -a {name}`."
            for item in sorted(marked - {"", *self.outline.fingerprints(), *self.outline.dropped})
        ]

    def grade(self, student: str) -> Grade:
        edits = self.decisions.standing(student)
        attempts = self.history(student)
        number = self._choose(student, attempts)
        return self._grade(student, attempts, number, edits)

    def as_if_counted(self, student: str, number: int) -> Grade:
        """Return what one attempt, numbered from 1, would earn without an override."""
        return self._grade(student, self.history(student), number, self._without_override(student))

    def history(self, student: str) -> list[Attempt]:
        """Return the attempts by time. One without a time follows all that arrived before it."""
        attempts = self.people.attempts.get(student, [])
        if len(attempts) < 2:
            return attempts
        newest, order = datetime.min.replace(tzinfo=UTC), {}
        for attempt in attempts:
            sent = attempt.sender.submitted_at
            order[attempt.id] = anchored(sent, self._lateness.terms) if sent else newest
            newest = max(newest, order[attempt.id])
        return sorted(attempts, key=lambda attempt: order[attempt.id])

    def due(self, student: str) -> datetime | None:
        """Return the latest of the deadline and the extensions of the student or their team."""
        terms = self._lateness.terms
        dues = [terms.deadline, *map(terms.extensions.get, self._ids(student))]
        if terms.deadline:
            attempts = self.people.attempts.get(student, [])
            granted = filter(None, (each.sender.extended_to for each in attempts))
            dues += [each.astimezone(terms.deadline.tzinfo) for each in granted]
        return max(filter(None, dues), default=None)

    def slip_days_before(self, student: str) -> int:
        """Return how many the student has left after the assignments with earlier deadlines."""
        if self._previous is None:
            return self.outline.slip_days
        if student not in self._slip_days:
            earlier = self._previous.grade(self._previous.people.known_as(student)).slip_days
            self._slip_days[student] = earlier.left if earlier else 0
        return self._slip_days[student]

    def counted(self, grade: Grade) -> Attempt | None:
        return self.history(grade.student)[grade.attempt - 1] if grade.attempt else None

    def flags(self, grade: Grade) -> list[str]:
        """Return those of the grade's reasons for review that a TA can simply clear."""
        attempt = self.counted(grade)
        return [flag for flag in flags_of(attempt) if flag in grade.reasons] if attempt else []

    def _ids(self, student: str) -> list[str]:
        """Return every id of the student and their teammates, case-folded."""
        return [
            i for each in self.people.teammates(student) for i in self.people.enrolled(each).ids
        ]

    def _spent_before(
        self, book: Gradebook, only: str | None, view: View
    ) -> "GradeCalculator | None":
        """Return the calculator of the last assignment to take slip days before this one."""
        if not (self.outline.slip_days and self.outline.deadline):
            return None
        outlines = [each for each in in_order_of_deadline(book) if each.slip_days]
        if not (earlier := outlines[: outlines.index(self.outline)]):
            return None
        return GradeCalculator(book, earlier[-1].name, only=only, view=view, is_earlier=True)

    def _spend(self, student: str, due: datetime | None, sent: datetime | None) -> SlipDays | None:
        if not (self.outline.slip_days and due):
            return None
        left, most = self.slip_days_before(student), self._lateness.slip_days
        needed = days_late(self._lateness.terms, due, sent) if sent else 0
        used = min(needed, left, needed if most is None else most)
        return SlipDays(used, left - used)

    def _choose(self, student: str, attempts: list[Attempt]) -> int:
        rule = self._lateness.counts
        if len(attempts) < 2 or rule == "latest":
            return len(attempts)
        if rule == "first":
            return 1
        edits = self._without_override(student)
        grades = [self._grade(student, attempts, n, edits) for n in range(len(attempts), 0, -1)]
        if rule == "latest_on_time":
            return next((grade for grade in grades if not grade.late), grades[0]).attempt
        # The best is unknown while any attempt waits to be graded.
        for grade in grades:
            if grade.state not in ("graded", "unreadable"):
                return grade.attempt
        return max(grades, key=self._automatic_score).attempt

    def _without_override(self, student: str) -> list[Edit]:
        return [e for e in self.decisions.standing(student) if e.subject.topic != "override"]

    def _automatic_score(self, grade: Grade) -> float:
        """Rank by the automatic score after lateness, so that marking never moves the choice."""
        if grade.state != "graded":
            return -1.0
        score = sum(each.outcome.credit * each.item.points for each in grade.items)
        due = grade.late.due if grade.late else None
        late = lateness(self._lateness.terms, due, grade.sender.submitted_at, score)
        return round(score - (late.penalty if late else 0.0), 2)

    def _grade(
        self, student: str, attempts: list[Attempt], number: int, edits: list[Edit]
    ) -> Grade:
        attempt = attempts[number - 1] if attempts else None
        work = attempt.work if attempt else None
        state, problem = state_of(attempt)
        items, reasons = self._items(attempt, edits) if attempt and state == "graded" else ([], [])
        score = round(sum([each.score for each in items]), 2) if state == "graded" else None
        flags = flags_of(attempt) if attempt else []
        if state in STILL_TO_GRADE:
            reasons.append(problem)

        override: Override | None = None
        comment, line_comments = "", []
        for edit in edits:
            match edit.decision:
                case Override() as override:
                    score = override.score
                case Cleared() as cleared if cleared.work == work:
                    flags = [flag for flag in flags if flag != cleared.flag]
                case Comment(text):
                    comment = text
                case LineNote() as note if note.work == work:
                    line_comments.append(note.comment)
        reasons = flags + reasons
        if override:
            reasons = [] if override.work == work else [CHANGED_UNDER_OVERRIDE, *reasons]
            if override.out_of != self.max_score:
                reasons.append(f"The score was overridden when it was out of {override.out_of:g}.")

        enrolled = self.people.enrolled(student)
        sender = attempt.sender if attempt else Sender(student)
        terms = self._lateness.terms
        due, excused = self.due(student), not terms.excused.isdisjoint(enrolled.ids)
        slip_days = self._spend(student, due, None if excused else sender.submitted_at)
        if due and slip_days:
            due += timedelta(days=slip_days.used)
        late = lateness(terms, due, sender.submitted_at, score or 0.0)
        if late and override and override.waives_lateness:
            late = replace(late, penalty=0.0)
        if excused:
            score, late, reasons = None, None, []
            items = [replace(each, pending=False) for each in items]
        if reasons:
            items = [with_flag(each, reasons) for each in items]

        return Grade(
            assignment=self.outline.name,
            sender=replace(sender, name=enrolled.name) if enrolled.name else sender,
            state=state,
            max_score=self.max_score,
            score=round(score - late.penalty, 2) if score and late else score,
            before_lateness=score,
            items=items,
            problem=problem,
            work=work,
            attempt=number,
            attempts=len(attempts),
            due=due,
            late=late,
            within_grace=None if late or excused else time_past(terms, due, sender.submitted_at),
            excused=excused,
            override=override.reason if override else None,
            comment=comment,
            line_comments=line_comments,
            reasons=reasons,
            isolation=attempt.isolation if attempt else None,
            slip_days=slip_days,
            team=self.people.team(student),
        )

    def _items(self, attempt: Attempt, edits: list[Edit]) -> tuple[list[ItemScore], list[str]]:
        """Score each item, and say which marks should be looked at again."""
        outcomes = {each.name: each for each in attempt.brief.outcomes} if attempt.brief else {}
        exceptions = {e.subject.item: e.decision for e in edits if isinstance(e.decision, Mark)}
        items, reasons = [], []
        for item in self._scored:
            outcome = outcomes[item.name]
            mark = exceptions.get(item.name) or self.decisions.group_mark(outcome, attempt)
            if mark is None:
                score = round(outcome.credit * item.points, 2)
                items.append(ItemScore(item, outcome, score, outcome.status == "manual"))
                continue
            items.append(marked_score(item, outcome, mark, self.decisions.rubric(item)))
            key, is_shared = attempt.group(outcome), item.name not in exceptions
            if mark.group != key or (is_shared and self.decisions.predates_split(item.name, key)):
                reasons.append(f"{item.name}: the answer or its group changed since it was marked.")
            elif len(items[-1].rubric) < len(mark.rubric):
                reasons.append(f"{item.name}: marked with a rubric item that no longer exists.")
        return items, reasons
