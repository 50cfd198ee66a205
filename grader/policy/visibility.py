"""What a student may see. Whatever reaches a student is made from one of these reports.

| Report       | Typed-in and concept questions   | Scored exercises              | TAs' marks |
|--------------|----------------------------------|-------------------------------|------------|
| provisional  | Only the student's own answer    | Only the public figure        | no         |
| marked       | Also its score                   | Only the public figure        | yes        |
| ... released | Also the right answer, explained | Also the private, and a score | yes        |

A student who can still resubmit gets the provisional one, or they could guess until right.
"""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.policy.attempt_state import STILL_TO_GRADE
from grader.policy.grades import GradeCalculator, calculator_for, in_order_of_deadline
from grader.policy.report import Report, SealedItem, staff_report
from grader.policy.views import FULL, GUESSABLE, ON_PRIVATE_DATA, PROVISIONAL, UNRELEASED, View
from grader.records.grade import Grade, ItemScore
from grader.records.outline import Item, Outline
from grader.records.result import Figures, Outcome
from grader.records.submission import Sender

_WAITING = "This work is waiting to be graded. You do not need to do anything."


def current_report(book: Gradebook, assignment: str, student: str) -> Report:
    """Return what a student who may resubmit sees: provisional until the answers are released."""
    return current_reports(book, assignment, student, [None])[0]


def current_reports(
    book: Gradebook, assignment: str, student: str, attempts: Iterable[int | None]
) -> list[Report]:
    """Return the `current_report` of each attempt: a number from 1, or None for the counted one."""
    with book.database.transaction(write=False):
        outline = book.outline(assignment)
        return _reports(book, outline, student, attempts, _current_view(outline))


def current_grades(book: Gradebook, assignment: str, students: Iterable[str]) -> dict[str, Grade]:
    """Return the grade of each known student's `current_report`, reading the class once."""
    with book.database.transaction(write=False):
        view = _current_view(book.outline(assignment))
        calculator = GradeCalculator(book, assignment, view=view)
    people = calculator.people
    known = {each: people.known_as(each) for each in students if each in people}
    return {each: _shown_grade(calculator.grade(known[each]), released=False) for each in known}


def provisional_report(book: Gradebook, assignment: str, student: str) -> Report:
    """Return a report in which nothing depends on whether a guessable answer is right.

    The grade is worked out without those items, since the total, a late penalty and the choice of
    the best attempt would each give them away.
    """
    with book.database.transaction(write=False):
        outline = replace(book.outline(assignment), answers_released=False)
        return _reports(book, outline, student, [None], PROVISIONAL)[0]


def marked_reports(book: Gradebook, outline: Outline) -> Callable[[Report], Report]:
    """Return a function from a staff report to what is sent once its student cannot resubmit."""
    if outline.answers_released or not any(i.kind in ON_PRIVATE_DATA for i in outline.items):
        return final_report
    grading = GradeCalculator(book, outline.name, view=UNRELEASED)
    return lambda full: _partly_sealed(book, outline, grading.grade(full.grade.student), UNRELEASED)


def slip_days_left(book: Gradebook, student: str) -> int | None:
    """Return what a student may know of their balance, or None if there is none to keep."""
    with book.database.transaction(write=False):
        spending = [each for each in in_order_of_deadline(book) if each.slip_days and each.deadline]
        if not spending:
            return None
        last = GradeCalculator(
            book, spending[-1].name, only=student, view=PROVISIONAL.for_slip_days()
        )
    balance = last.grade(last.people.known_as(student)).slip_days
    return balance.left if balance else None


def final_report(full: Report) -> Report:
    """Copy only what a student may read of a staff report, so that no page can leak the rest.

    It keeps every score. Until release, show it only through one of the functions above.
    """
    shown = _shown_grade(full.grade, released=full.answers_released)
    return Report(full.title, shown, full.answers_released, full.notes, load_output="")


def _shown_grade(grade: Grade, *, released: bool) -> Grade:
    return Grade(
        assignment=grade.assignment,
        sender=Sender(grade.student, grade.sender.name, grade.sender.submitted_at),
        state=grade.state,
        max_score=grade.max_score,
        score=grade.score,
        before_lateness=grade.before_lateness,
        items=[_shown_item(each, released=released) for each in grade.items],
        problem=_WAITING if grade.state in STILL_TO_GRADE else grade.problem,
        attempt=grade.attempt,
        attempts=grade.attempts,
        late=grade.late,
        within_grace=grade.within_grace,
        excused=grade.excused,
        override=None if grade.override is None else "",  # The reason was written for staff.
        comment=grade.comment,
        line_comments=grade.line_comments,
        isolation=grade.isolation,
        slip_days=grade.slip_days,
        team=grade.team,
    )


def _current_view(outline: Outline) -> View:
    return FULL if outline.answers_released else PROVISIONAL


def _reports(
    book: Gradebook, outline: Outline, student: str, attempts: Iterable[int | None], view: View
) -> list[Report]:
    calculator = calculator_for(book, outline.name, student, view=view)
    student = calculator.people.known_as(student)
    grades = (
        calculator.as_if_counted(student, n) if n else calculator.grade(student) for n in attempts
    )
    return [_partly_sealed(book, outline, grade, view) for grade in grades]


def _partly_sealed(book: Gradebook, outline: Outline, grade: Grade, view: View) -> Report:
    shown = final_report(staff_report(book, outline, grade))
    result = book.result(outline.name, grade.work or "") if grade.state == "graded" else None
    if result is None:
        return shown
    outcomes = {outcome.name: outcome for outcome in result.outcomes}
    sealed = [_sealed(i, outcomes[i.name]) for i in outline.items if i.kind in view.sealed]
    return replace(shown, sealed=sealed)


def _sealed(item: Item, full: Outcome) -> SealedItem:
    sealed = SealedItem(item.name, item.title, item.points, full.answer)
    if item.kind not in ON_PRIVATE_DATA:
        return sealed
    public = Outcome(item.name, "manual", message=full.message, figures=_public(full.figures))
    if not full.figures:  # The code failed, so its feedback can give no figure away.
        public = replace(public, hint=full.hint, counterexample=full.counterexample, code=full.code)
    return replace(sealed, curve=item.curve, outcome=public)


def _public(figures: Figures | None) -> Figures | None:
    return figures and Figures(figures.public, None)


def _shown_item(scored: ItemScore, *, released: bool) -> ItemScore:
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
        affects=full.affects,
        code=full.code,
        pointers=full.pointers,
        answer=full.answer,
        images=full.images,
        unloaded=full.unloaded,
        withheld=full.withheld if released else [],
        figures=full.figures if released else _public(full.figures),
    )
    right_answer = item.right_answer if released else None
    item = replace(item, fingerprint="", rubric=[], right_answer=right_answer)
    awaits_ta = scored.flagged and scored.verdict not in ("passed", "manual")
    return replace(scored, item=item, outcome=outcome, flagged=awaits_ta)
