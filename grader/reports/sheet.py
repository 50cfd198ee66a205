"""What one student's report says, in the order that it says it."""

from msgspec import Struct
from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.policy.grades import STILL_TO_GRADE
from grader.records.grade import Grade, ItemScore
from grader.records.outline import Outline
from grader.records.result import Outcome
from grader.records.submission import Sender

GUESSABLE = "typed", "concept"  # The kinds of item whose feedback can give the answer away.
_WAITING = "This work is waiting to be graded. You do not need to do anything."


class Sheet(Struct, frozen=True):
    """A grade whose outcomes are given in full."""

    title: str
    grade: Grade
    answers_released: bool
    notes: list[str]
    load_output: str

    @property
    def to_fix(self) -> list[ItemScore]:
        """The items that lost points: first those that others rest on, last the unattempted."""
        lost = [each for each in self.grade.items if _needs_fixing(each)]
        return sorted(
            lost, key=lambda each: (not self.resting_on(each.item.name), each.status == "missing")
        )

    @property
    def blank(self) -> list[ItemScore]:
        """The items to fix about which there is only a line to say."""
        missing = (each for each in self.grade.items if each.status == "missing")
        return [e for e in missing if not (e.marked or e.outcome.code or e.outcome.withheld)]

    @property
    def by_hand(self) -> list[ItemScore]:
        """The other items that a person marked, or will mark."""
        kept = (each for each in self.grade.items if not _needs_fixing(each))
        return [each for each in kept if each.marked or each.status == "manual"]

    @property
    def passed(self) -> list[ItemScore]:
        return [each for each in self.grade.items if each.status == "passed" and not each.marked]

    def resting_on(self, name: str) -> list[str]:
        """Return the exercises that were graded as if `name` were right."""
        return [each.item.name for each in self.grade.items if name in each.outcome.forgiven]


def staff_sheet(book: Gradebook, outline: Outline, grade: Grade) -> Sheet:
    notes, load_output = [], ""
    if grade.work and grade.state == "graded" and (result := book.result(outline.name, grade.work)):
        outcomes = {outcome.name: outcome for outcome in result.outcomes}
        items = [_in_full(each, outcomes[each.item.name]) for each in grade.items]
        grade, notes, load_output = replace(grade, items=items), result.notes, result.load_output
    if grade.work:
        notes = list(dict.fromkeys([*book.work(grade.work).notes, *notes]))
    return Sheet(outline.title, grade, outline.answers_released, notes, load_output)


def student_sheet(sheet: Sheet) -> Sheet:
    """Copy only what a student may read, so that no template can leak the rest."""
    grade = sheet.grade
    shown = Grade(
        assignment=grade.assignment,
        sender=Sender(grade.student, grade.sender.name, grade.sender.submitted_at),
        state=grade.state,
        max_score=grade.max_score,
        score=grade.score,
        before_lateness=grade.before_lateness,
        items=[_for_student(each, sheet.answers_released) for each in grade.items],
        problem=_WAITING if grade.state in STILL_TO_GRADE else grade.problem,
        attempt=grade.attempt,
        attempts=grade.attempts,
        late=grade.late,
        excused=grade.excused,
        override=None if grade.override is None else "",  # The reason was written for staff.
        comment=grade.comment,
        line_comments=grade.line_comments,
        isolation=grade.isolation,
    )
    return Sheet(sheet.title, shown, sheet.answers_released, sheet.notes, load_output="")


def _in_full(scored: ItemScore, outcome: Outcome) -> ItemScore:
    if outcome.status == "manual" and outcome.message and not scored.pending:
        outcome = replace(outcome, message="")  # It promised a TA, who has now been.
    return replace(scored, outcome=outcome)


def _for_student(scored: ItemScore, released: bool) -> ItemScore:
    item, full = scored.item, scored.outcome
    tells_answer = item.kind in GUESSABLE and not released
    outcome = Outcome(
        name=full.name,
        status=full.status,
        credit=full.credit,
        message=full.message,
        hint=full.hint,
        groups=full.groups,
        counterexample=None if tells_answer else full.counterexample,
        forgiven=full.forgiven,
        code=full.code,
        answer=full.answer,
        images=full.images,
        withheld=full.withheld if released else [],
    )
    right_answer = item.right_answer if released else None
    item = replace(item, fingerprint="", rubric=[], right_answer=right_answer)
    return replace(scored, item=item, outcome=outcome)


def _needs_fixing(scored: ItemScore) -> bool:
    if scored.marked and scored.score >= round(scored.item.points, 2):
        return False
    return scored.status not in ("passed", "manual")
