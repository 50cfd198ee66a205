"""Collecting what a TA marks from a student's copies of a project's notebooks."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.notebooks.master import MasterQuestion
from grader.course.questions import Plot, Written
from grader.intake.names import listed
from grader.judge.additions import added_files, not_found, own_group
from grader.judge.notebooks.manual_questions import answer_cells, collect_answer
from grader.judge.notebooks.placing import StudentCopy, copies_among
from grader.judge.written import collect_written
from grader.records.result import Outcome
from grader.records.submission import Work


def collect_from_notebooks(assignment: Assignment, work: Work) -> dict[str, Outcome]:
    """Return an outcome for each question that is answered in a notebook."""
    if not (asked := assignment.notebook_questions):
        return {}
    assert assignment.project
    copies = copies_among(work.notebooks, list(assignment.project.notebooks.values()))
    strays = [place for found in copies.values() for c in found for place in _stray_cells(c)]
    outcomes = {}
    for question in assignment.questions:
        if isinstance(question, Written | Plot) and (home := asked.get(question.name)):
            outcome = _from_copies(question, copies[home], work)
            if not (outcome.answer or outcome.images):
                outcome = _elsewhere(question, assignment, work, strays)
            outcomes[question.name] = outcome
    return outcomes


def _from_copies(question: Written | Plot, copies: list[StudentCopy], work: Work) -> Outcome:
    asked = MasterQuestion(question.name, "written", question.points)
    alike = (copy for copy in copies if copy.places or copy.is_named_right)
    found = {copy.file: collect_answer(asked, copy, work, {}) for copy in alike}
    answered = {file: each for file, each in found.items() if each.answer or each.images}
    if not answered:
        return Outcome(question.name, "manual")
    best = next(iter(answered.values()))
    if rivals := [file for file, each in answered.items() if each.answer != best.answer]:
        message = f"There is another answer in {listed(rivals)}."
        return replace(best, message=message, behaviour=own_group(work))
    return best


def _elsewhere(
    question: Written | Plot, assignment: Assignment, work: Work, strays: list[str]
) -> Outcome:
    """Look where any other question is answered. It is blank only if there is nowhere to look."""
    if isinstance(question, Plot):
        return not_found(question.name, "plot", work, [*strays, *added_files(assignment, work)])
    outcome = collect_written(question.name, assignment, replace(work, notebooks=[]), None)
    is_settled = outcome.answer or not strays
    return outcome if is_settled else not_found(question.name, "answer", work, strays)


def _stray_cells(copy: StudentCopy) -> Iterator[str]:
    """Yield the places of what the student wrote outside every answer."""
    names = {cell.question for cell in copy.master.cells if cell.role == "answer"} - {""}
    is_alike = copy.places or copy.is_named_right
    taken = {at for name in names for at in answer_cells(copy, name) if is_alike}
    for at, cell in enumerate(copy.cells):
        if at not in taken and not copy.is_given(cell):
            yield copy.place(at + 1)
