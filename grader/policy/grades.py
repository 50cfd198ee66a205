"""The one place where a final grade is worked out."""

from datetime import UTC, datetime
from typing import Literal

from msgspec.structs import replace

from grader.errors import GraderError, did_you_mean
from grader.gradebook.attempts import Attempt
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Cleared, Comment, Edit, LineNote, Mark, Override
from grader.policy.lateness import anchored, lateness
from grader.policy.marks import Decisions, marked_score
from grader.policy.people import People
from grader.records.grade import Grade, ItemScore, State
from grader.records.lateness import Lateness
from grader.records.result import Outcome
from grader.records.submission import Sender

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


class GradeCalculator:
    """Works out grades from an assignment's facts, as the gradebook held them at one moment.

    With `only`, it knows of that one student. A `view` may leave items out, though the maximum
    is still the whole assignment's. The provisional one also leaves out what TAs have decided.
    """

    def __init__(
        self,
        book: Gradebook,
        assignment: str,
        *,
        only: str | None = None,
        view: View = "full",
    ) -> None:
        with book.database.transaction(write=False):
            self.outline = book.outline(assignment)
            self.revision = book.revision(assignment)
            self.people = People(book.roster(), book.attempts(assignment, only=only))
            self.decisions = Decisions(self.people.known_as)
            if view != "provisional":
                log = book.edits(assignment)
                edits = log.reaching(self.people.enrolled(only).ids) if only else log.since(0)
                self.decisions.take(edits)
        items = self.outline.items
        self.max_score = round(sum(round(item.points, 2) for item in items), 2)
        self._scored = [item for item in items if item.kind not in SEALED[view]]
        self._lateness = self.outline.lateness or Lateness()
        self.students = self.people.students

    def warnings(self) -> list[str]:
        """Return a line for each extension or excusal that has no effect, and so may be a typo."""
        terms = self._lateness.terms
        return [
            f'The extension of "{student}" in {self.outline.name} ends before the deadline.'
            for student, due in terms.extensions.items()
            if terms.deadline and due < terms.deadline
        ] + [
            f'The lateness of {self.outline.name} names "{student}", who has not submitted '
            "and is on no roster."
            for student in [*self._lateness.extensions, *self._lateness.excused]
            if student not in self.people
        ]

    def grade(self, student: str) -> Grade:
        edits = self.decisions.standing(student)
        attempts = self.history(student)
        number = self._choose(student, attempts)
        return self._grade(student, attempts, number, edits)

    def as_if_counted(self, student: str, number: int) -> Grade:
        """Return what one attempt, numbered from 1, would earn without an override."""
        edits = [e for e in self.decisions.standing(student) if e.subject.topic != "override"]
        return self._grade(student, self.history(student), number, edits)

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
        """Return the student's own deadline. If it was moved past their extension, it counts."""
        terms = self._lateness.terms
        dues = [terms.deadline, *map(terms.extensions.get, self.people.enrolled(student).ids)]
        if terms.deadline:
            attempts = self.people.attempts.get(student, [])
            granted = filter(None, (each.sender.extended_to for each in attempts))
            dues += [each.astimezone(terms.deadline.tzinfo) for each in granted]
        return max(filter(None, dues), default=None)

    def counted(self, grade: Grade) -> Attempt | None:
        return self.history(grade.student)[grade.attempt - 1] if grade.attempt else None

    def flags(self, grade: Grade) -> list[str]:
        """Return those of the grade's reasons for review that a TA can simply clear."""
        attempt = self.counted(grade)
        return [flag for flag in _flags(attempt) if flag in grade.reasons] if attempt else []

    def _choose(self, student: str, attempts: list[Attempt]) -> int:
        rule = self._lateness.counts
        if len(attempts) < 2 or rule == "latest":
            return len(attempts)
        if rule == "first":
            return 1
        grades = [self.as_if_counted(student, n) for n in range(len(attempts), 0, -1)]
        if rule == "latest_on_time":
            return next((grade for grade in grades if not grade.late), grades[0]).attempt
        # The best is unknown while any attempt waits to be graded.
        for grade in grades:
            if grade.state not in ("graded", "unreadable"):
                return grade.attempt
        return max(grades, key=self._automatic_score).attempt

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
        state, problem = _state(attempt)
        items, reasons = self._items(attempt, edits) if attempt and state == "graded" else ([], [])
        score = round(sum([each.score for each in items]), 2) if state == "graded" else None
        flags = _flags(attempt) if attempt else []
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
        ids = enrolled.ids
        sender = attempt.sender if attempt else Sender(student)
        terms = self._lateness.terms
        late = lateness(terms, self.due(student), sender.submitted_at, score or 0.0)
        if late and override and override.waives_lateness:
            late = replace(late, penalty=0.0)
        if excused := not terms.excused.isdisjoint(ids):
            score, late, reasons = None, None, []
            items = [replace(each, pending=False) for each in items]
        if reasons:
            items = [_with_flag(each, reasons) for each in items]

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
            late=late,
            excused=excused,
            override=override.reason if override else None,
            comment=comment,
            line_comments=line_comments,
            reasons=reasons,
            isolation=attempt.isolation if attempt else None,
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
            if mark.group != attempt.group(outcome):
                reasons.append(f"{item.name}: the answer or its group changed since it was marked.")
            elif len(items[-1].rubric) < len(mark.rubric):
                reasons.append(f"{item.name}: marked with a rubric item that no longer exists.")
        return items, reasons


def _flags(attempt: Attempt) -> list[str]:
    """Return what the grader noticed, which a TA may clear."""
    flags = [*attempt.flags]
    if attempt.unreadable:
        flags.insert(0, attempt.unreadable)
    if attempt.brief and attempt.current:
        flags += attempt.brief.flags
        flags += [flag for outcome in attempt.brief.outcomes for flag in _named_flags(outcome)]
    return list(dict.fromkeys(flags))


def _named_flags(outcome: Outcome) -> list[str]:
    return [f"{outcome.name}: {flag}" for flag in outcome.flags]


def _with_flag(scored: ItemScore, reasons: list[str]) -> ItemScore:
    is_open = not scored.marked and any(flag in reasons for flag in _named_flags(scored.outcome))
    return replace(scored, flagged=True) if is_open else scored


def _state(attempt: Attempt | None) -> tuple[State, str]:
    if attempt is None:
        return "absent", "Nothing was submitted."
    if attempt.unreadable:
        return "unreadable", attempt.unreadable
    if attempt.brief is None:
        return "ungraded", "Not graded yet. Run `grader grade` again."
    if attempt.brief.fault:
        return "fault", attempt.brief.fault
    if not attempt.current:
        return "stale", "The assignment or the grader has changed. Run `grader grade` again."
    return "graded", ""
