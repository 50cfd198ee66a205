"""Grading work whose marks are known beforehand: right solutions, the blank template."""

import contextlib
import importlib
import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.author_tools.release.template import Template, make_template
from grader.author_tools.verify.findings import Check, Finding
from grader.course.assignment import Assignment
from grader.course.course_files import works_in
from grader.course.loading.importing import instructors_code
from grader.errors import GraderError
from grader.files import write_files
from grader.intake.notebook import read_notebook
from grader.intake.work import read_work, work_from_source
from grader.pipeline.full_marks import falls_short, why_failed
from grader.pipeline.stages import Grader
from grader.records.result import Result
from grader.records.skeleton import ANSWERS_FILE
from grader.records.submission import Cell, Work


def right_solutions(assignment: Assignment) -> list[Path]:
    return works_in(assignment.folder / "solutions")


def check_reference(grader: Grader) -> Iterator[Finding]:
    names = [*grader.assignment.names(), *_code_items(grader.assignment)]
    reference = grader.executor.reference
    yield from _lost_points(grader, reference, names, Check.REFERENCE, "The reference")


def check_solutions(grader: Grader) -> Iterator[Finding]:
    assignment = grader.assignment
    for path in right_solutions(assignment):
        work = read_work(path, assignment.name, assignment.sought, assignment.skeleton)
        who = f"solutions/{path.name}"
        if work.unreadable:
            yield Finding(Check.SOLUTIONS, f"{who}: {work.unreadable}")
        else:
            yield from _lost_points(grader, work, _code_items(assignment), Check.SOLUTIONS, who)


def check_notebooks(assignment: Assignment) -> Iterator[Finding]:
    if places := assignment.unasked_answers():
        yield Finding(
            Check.NOTEBOOKS,
            f"No question gives points for: {'; '.join(places)}.",
            "Add a written question to questions.yaml, and name it: `# BEGIN SOLUTION Q_NAME`.",
        )


def check_template(grader: Grader) -> Iterator[Finding]:
    assignment = grader.assignment
    try:
        template = make_template(assignment)
    except GraderError as error:
        yield Finding(Check.TEMPLATE, str(error))
        return
    for name, work in _blank_works(assignment, template).items():
        result = _graded(grader, work)
        for outcome in result.outcomes:
            if outcome.credit or (outcome.answer and outcome.status == "manual"):
                yield Finding(Check.TEMPLATE, f"The blank {name} is credited for {outcome.name}.")
        for note in result.notes:
            yield Finding(Check.TEMPLATE, f"The blank {name} does not load cleanly: {note}")
    yield from _check_public_tests(assignment, template)


def _blank_works(assignment: Assignment, template: Template) -> dict[str, Work]:
    if not assignment.project:
        names = f"{assignment.name}.py", f"{assignment.name}.ipynb"
        return {name: work_from_source(name, template.files[name].decode()) for name in names}
    answers = template.files.get(ANSWERS_FILE, b"") if assignment.questions else b""
    files = assignment.project.notebooks
    notebooks = [replace(c, notebook=f) for f in files for c in read_notebook(template.files[f])]
    # Its modules are not sent, so the runner takes them as they are released.
    cells = [Cell("code", answers.decode())]
    return {"project": Work(ANSWERS_FILE if answers else "", cells, notebooks=notebooks)}


def _check_public_tests(assignment: Assignment, template: Template) -> Iterator[Finding]:
    solutions = [] if assignment.project else right_solutions(assignment)
    modules = [path for path in solutions if path.suffix == ".py"]
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_files(Path(scratch), template.files)
        sys.path.insert(0, scratch)  # This is a worker, so it need not be undone.
        home = assignment.home
        with instructors_code("The public tests could not be run"), home.importing(home.modules):
            checks = importlib.import_module(f"{assignment.name}_checks.cases").CHECKS
            works = {f"solutions/{path.name}": runpy.run_path(str(path)) for path in modules}
            works["The reference"] = vars(home.main) if home.main else {}
            failures = [(who, checks.failure(n, works[who])) for who in works for n in checks.cases]
    for who, failure in failures:
        if failure:
            first, _, rest = failure.partition("\n")
            yield Finding(Check.PUBLIC_TESTS, f"{who}: {first}", rest)


def _code_items(assignment: Assignment) -> list[str]:
    return [each.name for each in assignment.exercises] + [test.name for test in assignment.tests]


def _graded(grader: Grader, work: Work) -> Result:
    result = grader.grade(work)
    if result.fault:
        raise GraderError(result.fault)
    return result


def _lost_points(
    grader: Grader, work: Work, names: list[str], check: Check, who: str
) -> Iterator[Finding]:
    for outcome in _graded(grader, work).outcomes:
        if outcome.name in names and falls_short(grader.assignment, outcome):
            yield Finding(check, f"{who} loses points on {outcome.name}.", why_failed(outcome))
