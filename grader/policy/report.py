"""Everything that can be said about one student's grade."""

from msgspec import Struct
from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.records.grade import Grade, ItemScore
from grader.records.outline import Outline
from grader.records.result import Outcome


class SealedItem(Struct, frozen=True):
    """An item whose score the student may not know yet."""

    name: str
    title: str
    points: float
    answer: str | None  # The student's own.
    # For a scored exercise, its curve and what may be known. The status and credit are blanks.
    curve: list[tuple[float, float]] = []
    outcome: Outcome | None = None


class Report(Struct, frozen=True):
    """A grade whose outcomes are given in full. `visibility` makes a student's copy."""

    title: str
    grade: Grade
    answers_released: bool
    notes: list[str]
    load_output: str
    sealed: list[SealedItem] = []  # These are not among the grade's items.

    @property
    def is_so_far(self) -> bool:
        """Say whether the total has more to come. An overridden one has not."""
        return self.grade.override is None and bool(self.grade.pending or self.sealed)


def staff_report(book: Gradebook, outline: Outline, grade: Grade) -> Report:
    notes, load_output = [], ""
    if grade.work and grade.state == "graded" and (result := book.result(outline.name, grade.work)):
        outcomes = {outcome.name: outcome for outcome in result.outcomes}
        items = [_in_full(each, outcomes[each.item.name]) for each in grade.items]
        grade, notes, load_output = replace(grade, items=items), result.notes, result.load_output
    if grade.work:
        notes = list(dict.fromkeys([*book.work(grade.work).notes, *notes]))
    return Report(outline.title, grade, outline.answers_released, notes, load_output)


def _in_full(scored: ItemScore, outcome: Outcome) -> ItemScore:
    if outcome.status == "manual" and scored.marked and not outcome.blank:
        # The message says where to look for the answer, and the TA has looked.
        outcome = replace(outcome, message="")
    return replace(scored, outcome=outcome)
