"""The one place where a final grade is worked out."""

from datetime import UTC, datetime
from functools import cache, partial
from itertools import chain

from msgspec.structs import replace

from grader.errors import GraderError, did_you_mean
from grader.gradebook.attempts import Attempt
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Cleared, Edit, EditLog
from grader.policy import warnings
from grader.policy.attempt_state import STILL_TO_GRADE, flags_of, state_of, with_flag
from grader.policy.deadlines import Deadlines
from grader.policy.decisions import Decisions, OwnDecisions
from grader.policy.history import by_time, first_or_its_repair, latest_on_time
from grader.policy.lateness import lateness, time_past
from grader.policy.marks import score_items
from grader.policy.people import People
from grader.policy.views import FULL, View
from grader.records.grade import Grade, ItemScore
from grader.records.outline import Outline
from grader.records.submission import Sender

CHANGED_UNDER_OVERRIDE = "The work has changed since its score was overridden."


def class_grades(book: Gradebook, assignment: str) -> list[Grade]:
    """Return the grade of everyone who submitted or is on the roster, in order of id."""
    return GradeCalculator(book, assignment).grades()


def student_grade(book: Gradebook, assignment: str, student: str) -> Grade:
    calculator = calculator_for(book, assignment, student)
    return calculator.grade(calculator.people.known_as(student))


def calculator_for(
    book: Gradebook, assignment: str, student: str, *, view: View = FULL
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

    With `only`, it reads just that student and their team. It then cannot tell whether a regrade
    has split their group.
    """

    def __init__(
        self, book: Gradebook, assignment: str, *, only: str | None = None, view: View = FULL
    ) -> None:
        with book.database.transaction(write=False):
            self.outline = outline = book.outline(assignment)
            self.revision = book.revision(assignment)
            self.people = people = People(
                book.teams(assignment), book.attempts(assignment, only=only), only
            )
            self.decisions = Decisions(people.representative)
            if view.has_marks:
                self.decisions.take(_read_edits(book.edits(assignment), people, only))
                self.decisions.take_regrades(chain.from_iterable(people.attempts.values()))
            self._previous: GradeCalculator | None = None
            if earlier := _due_before(book, outline):
                listed = only and people.enrolled(only).student
                self._previous = GradeCalculator(
                    book, earlier, only=listed, view=view.for_slip_days()
                )
        self.students, self.max_score = people.students, outline.max_score
        days_left = cache(partial(_slip_days_left, outline, people, self._previous))
        self.deadlines = Deadlines(outline, people, days_left)
        self._items = [item for item in outline.items if item.kind not in view.sealed_in(outline)]
        self._histories: dict[str, tuple[list[Attempt], int]] = {}

    def grades(self) -> list[Grade]:
        return [self.grade(student) for student in self.students]

    def grade(self, student: str) -> Grade:
        attempts = self.history(student)
        number = self._choose(student, attempts)
        return self._grade(student, attempts, number, self.decisions.about(student))

    def as_if_counted(self, student: str, number: int) -> Grade:
        """Return what one attempt, numbered from 1, would earn without an override."""
        own = replace(self.decisions.about(student), override=None)
        return self._grade(student, self.history(student), number, own)

    def history(self, student: str) -> list[Attempt]:
        """Return the attempts in the order in which they are numbered."""
        return self._arranged(student)[0]

    def counted(self, grade: Grade) -> Attempt | None:
        return self.history(grade.student)[grade.attempt - 1] if grade.attempt else None

    def flags(self, grade: Grade) -> list[str]:
        """Return those of the grade's reasons for review that a TA can simply clear."""
        attempt = self.counted(grade)
        return [flag for flag in flags_of(attempt) if flag in grade.reasons] if attempt else []

    def warnings(self) -> list[str]:
        untimed = warnings.missing_times(self.outline.name, self.people, self.deadlines.rules)
        return [*untimed, *self.idle_settings()]

    def idle_settings(self) -> list[str]:
        """Name each setting or mark that has no effect, and so may be a mistake."""
        name, people = self.outline.name, self.people
        lines = [*warnings.stranded_items(self.outline, self.decisions)]
        if previous := self._previous:
            lines += warnings.unlinked_ids(name, people, previous.outline.name, previous.people)
        return [*lines, *warnings.idle_lateness(name, people, self.deadlines.rules)]

    def _arranged(self, student: str) -> tuple[list[Attempt], int]:
        """Return the history, and the index of the attempt that counts unless the best does."""
        attempts = self.people.attempts.get(student, [])
        if len(attempts) < 2:
            return attempts, len(attempts) - 1
        if student not in self._histories:
            deadlines = self.deadlines
            attempts = by_time(attempts, deadlines.terms)
            match deadlines.rules.counts:
                case "first":
                    self._histories[student] = first_or_its_repair(attempts)
                case "latest_on_time":
                    self._histories[student] = latest_on_time(
                        attempts,
                        partial(deadlines.is_late, student),
                        has_extra_time=deadlines.has_extra_time(student),
                    )
                case _:
                    self._histories[student] = attempts, len(attempts) - 1
        return self._histories[student]

    def _choose(self, student: str, attempts: list[Attempt]) -> int:
        """Return the number of the attempt that counts. Marking never moves the choice."""
        if len(attempts) < 2 or self.deadlines.rules.counts != "best":
            return self._arranged(student)[1] + 1
        newest_first = range(len(attempts), 0, -1)
        grades = [self._grade(student, attempts, n, OwnDecisions()) for n in newest_first]
        # The best is unknown while any attempt waits to be graded.
        waiting = (grade for grade in grades if grade.state in STILL_TO_GRADE)
        return (next(waiting, None) or max(grades, key=self._automatic_score)).attempt

    def _automatic_score(self, grade: Grade) -> float:
        """Return the score after lateness, but before any mark. Unreadable work ranks last."""
        if grade.state != "graded":
            return -1.0
        score = sum(each.outcome.credit * each.item.points for each in grade.items)
        due = grade.late.due if grade.late else None
        late = lateness(self.deadlines.terms, due, grade.sender.submitted_at, score)
        return round(score - (late.penalty if late else 0.0), 2)

    def _grade(
        self, student: str, attempts: list[Attempt], number: int, own: OwnDecisions
    ) -> Grade:
        attempt = attempts[number - 1] if attempts else None
        work, sender = (attempt.work, attempt.sender) if attempt else (None, Sender(student))
        state, problem = state_of(attempt)
        items: list[ItemScore] = []
        score, doubts = None, [problem] if state in STILL_TO_GRADE else []
        if attempt and state == "graded":
            items, doubts = score_items(self._items, attempt, self.decisions, own.marks)
            score = round(sum([each.score for each in items]), 2)
        if own.override:
            score = own.override.score
        doubts += self.deadlines.missed_settings(sender)
        reasons = self._reasons(attempt, doubts, own)

        terms, sent = self.deadlines.terms, sender.submitted_at
        due, slip_days = self.deadlines.spend(student, sent)
        late = lateness(terms, due, sent, score or 0.0)
        if late and own.override and own.override.waives_lateness:
            late = replace(late, penalty=0.0)
        if excused := self.deadlines.is_excused(student):
            score, late, reasons = None, None, []
            items = [replace(each, pending=False) for each in items]

        name = self.people.enrolled(student).name
        return Grade(
            assignment=self.outline.name,
            sender=replace(sender, name=name) if name else sender,
            state=state,
            max_score=self.max_score,
            score=round(score - late.penalty, 2) if score and late else score,
            before_lateness=score,
            items=[with_flag(each, reasons) for each in items] if reasons else items,
            problem=problem,
            work=work,
            attempt=number,
            attempts=len(attempts),
            due=due,
            late=late,
            within_grace=None if late or excused else time_past(terms, due, sent),
            excused=excused,
            override=own.override.reason if own.override else None,
            comment=own.comment,
            line_comments=[note.comment for note in own.line_notes if note.work == work],
            reasons=reasons,
            isolation=attempt.isolation if attempt else None,
            slip_days=slip_days,
            team=self.people.team(student),
        )

    def _reasons(self, attempt: Attempt | None, doubts: list[str], own: OwnDecisions) -> list[str]:
        """Say why a person should look. An override settles all about the work that it saw."""
        work = attempt.work if attempt else None
        flags = flags_of(attempt, self.outline.dropped) if attempt else []
        reasons = [flag for flag in flags if Cleared(flag, work or "") not in own.cleared] + doubts
        if override := own.override:
            reasons = [] if override.work == work else [CHANGED_UNDER_OVERRIDE, *reasons]
            if override.out_of != self.max_score:
                reasons.append(f"The score was overridden when it was out of {override.out_of:g}.")
        return reasons


def _slip_days_left(
    outline: Outline, people: People, previous: GradeCalculator | None, student: str
) -> int:
    if previous is None:
        return outline.slip_days
    earlier = previous.grade(previous.people.known_as(people.enrolled(student).student)).slip_days
    return earlier.left if earlier else 0


def _read_edits(log: EditLog, people: People, only: str | None) -> list[Edit]:
    if only is None:
        return log.since(0)
    theirs = people.representative(only)
    return log.reaching(lambda each: people.representative(each) == theirs)


def _due_before(book: Gradebook, outline: Outline) -> str | None:
    """Return the last assignment on which slip days are spent before this one."""
    if not (outline.slip_days and outline.deadline):
        return None
    names = [each.name for each in in_order_of_deadline(book) if each.slip_days]
    place = names.index(outline.name)
    return names[place - 1] if place else None
