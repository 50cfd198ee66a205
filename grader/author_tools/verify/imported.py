"""Checking an assignment that has a master, and listing the bugs that its tests miss."""

from collections.abc import Iterator

from msgspec.structs import replace
from tqdm import tqdm

from grader.author_tools.release.imported import released_notebooks
from grader.author_tools.verify.determinism import check_determinism
from grader.author_tools.verify.findings import Check, Finding, Verdict
from grader.author_tools.verify.mutants import Mutant, Tried, changed_lines, in_turns
from grader.author_tools.verify.survivors import account_for, read_explanations
from grader.author_tools.verify.ties import check_ties
from grader.author_tools.verify.wrong_answers import check_constants, check_mistakes
from grader.course.assignment import Assignment
from grader.course.notebooks.master import Master, MasterNotebook
from grader.course.notebooks.names import statements_in, without_magics
from grader.feedback.edits.mutants import mutants
from grader.intake.notebook import read_notebook
from grader.judge.notebooks.notebook_judge import NotebookJudge
from grader.pipeline.full_marks import falls_short, why_failed
from grader.pipeline.stages import Grader
from grader.records.submission import Work

# A mutant that takes this much longer than the master is taken to loop for ever.
_TIME_FACTOR = 5
_TIME_MARGIN = 0.5
_CHECKS = Check.REFERENCE, Check.BLANK_COPY, Check.MUTANTS
_FOR_ADDED_EXERCISES = {
    Check.MISTAKES: check_mistakes,
    Check.CONSTANTS: check_constants,
    Check.DETERMINISM: check_determinism,
    Check.TIES: check_ties,
}


def verify_master(
    assignment: Assignment, master: Master, seconds: float, *, sandbox: bool
) -> Verdict:
    more = _FOR_ADDED_EXERCISES if assignment.exercises else {}
    verdict = Verdict(assignment.name, seeds=1, checks=[*_CHECKS, *more])
    with Grader(assignment, sandbox=sandbox) as grader:
        judge = grader.judge.notebooks
        assert judge
        findings = [*_check_master(grader, judge), *_check_blank(grader, master)]
        findings += [finding for check in more.values() for finding in check(grader)]
        for finding in findings:
            verdict.add(finding)
        made = {m: (each, at) for each in judge.rehearsals for at, m in _mutants(each, master)}
        progress = tqdm(in_turns(list(made)), assignment.name, leave=False, disable=None)
        tried = Tried()
        for mutant in tried.in_time(progress, seconds):
            if _survives(grader, judge, mutant, *made[mutant]):
                tried.survivors.append(mutant)
    account_for(list(made), [(0, tried)], read_explanations(assignment), verdict)
    return verdict


def _check_master(grader: Grader, judge: NotebookJudge) -> Iterator[Finding]:
    for rehearsal in judge.rehearsals.values():
        for test, happened in rehearsal.failed.items():
            yield Finding(Check.REFERENCE, f"The master fails a test of {test.question}.", happened)
    for outcome in grader.grade(grader.executor.reference).outcomes:
        if falls_short(grader.assignment, outcome):
            text = f"The master loses points on {outcome.name}."
            yield Finding(Check.REFERENCE, text, why_failed(outcome))


def _check_blank(grader: Grader, master: Master) -> Iterator[Finding]:
    files = released_notebooks(grader.assignment, master)
    cells = [
        replace(cell, notebook=notebook.file)
        for notebook in master.notebooks
        for cell in read_notebook(files[notebook.file])
    ]
    points = {question.name: question.points for question in master.questions}
    for outcome in grader.grade(Work(master.notebooks[0].file, cells)).outcomes:
        if earned := outcome.credit * points.get(outcome.name, 1):
            text = f"A blank notebook earns {earned:.3g} for {outcome.name}."
            yield Finding(Check.BLANK_COPY, text)


def _mutants(notebook: MasterNotebook, master: Master) -> Iterator[tuple[int, Mutant]]:
    """Yield changes to the lines that students write, each with its cell in the reference."""
    start = sum(len(each.cells) for each in master.notebooks[: master.notebooks.index(notebook)])
    for index, cell in enumerate(notebook.cells):
        tested = [each.question for each in notebook.cells[index:] if each.tests]
        if cell.role != "answer" or cell.kind != "code" or cell.question or not tested:
            continue
        given = {line.strip() for line in (cell.starter or "").splitlines()}
        python = without_magics(cell.source)
        for _, source in mutants(python) if statements_in(python) else ():
            offset, before, after = changed_lines(python, source)
            if not given.issuperset(line.strip() for line in before):
                file = f"{notebook.file}, cell {index + 1}"
                yield start + index, Mutant(file, source, tested[0], (), offset + 1, before, after)


def _survives(
    grader: Grader, judge: NotebookJudge, mutant: Mutant, notebook: MasterNotebook, at: int
) -> bool:
    reference = grader.executor.reference
    cells = list(reference.cells)
    cells[at] = replace(cells[at], source=mutant.source)
    work = replace(reference, cells=cells)
    with grader.executor.runners(work) as runners:
        enough = _TIME_MARGIN + _TIME_FACTOR * judge.rehearsals[notebook].seconds
        runners.limits = replace(
            runners.limits, cpu_seconds=min(enough, runners.limits.cpu_seconds)
        )
        if not judge.passes(runners, notebook):
            return False
    exercises = [each.name for each in grader.assignment.exercises]
    return not exercises or grader.passes(work, exercises)
