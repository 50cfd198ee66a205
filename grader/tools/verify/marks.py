"""Grading work whose marks are known beforehand: right solutions, the blank template."""

import contextlib
import importlib
import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import Assignment, instructors_code
from grader.course.questions import Plot, Written, right_answer
from grader.errors import GraderError
from grader.intake.work import read_work, work_from_source
from grader.judge.judge import Judge
from grader.records.result import Outcome, Result
from grader.records.submission import Cell, Work
from grader.tools.release.folder import write
from grader.tools.release.template import Template, make_template
from grader.tools.verify.findings import Check, Finding


def right_solutions(assignment: Assignment) -> list[Path]:
    entries = (assignment.folder / "solutions").glob("[!._]*")
    return sorted(path for path in entries if path.is_dir() or path.suffix in (".py", ".ipynb"))


def check_reference(judge: Judge) -> Iterator[Finding]:
    concepts = [q for q in judge.assignment.questions if not isinstance(q, Written | Plot)]
    answers = "\n".join(f"{question.name} = {right_answer(question)!r}" for question in concepts)
    reference = judge.exam.reference
    work = replace(reference, cells=[Cell("code", f"{reference.cells[0].source}\n{answers}")])
    names = [*_code_items(judge.assignment), *(question.name for question in concepts)]
    yield from _lost_points(judge, work, names, Check.REFERENCE, "The reference")


def check_solutions(judge: Judge) -> Iterator[Finding]:
    assignment = judge.assignment
    for path in right_solutions(assignment):
        work = read_work(path, assignment.name, assignment.names)
        who = f"solutions/{path.name}"
        if work.unreadable:
            yield Finding(Check.SOLUTIONS, f"{who}: {work.unreadable}")
        else:
            yield from _lost_points(judge, work, _code_items(assignment), Check.SOLUTIONS, who)


def check_template(judge: Judge) -> Iterator[Finding]:
    assignment = judge.assignment
    try:
        template = make_template(assignment)
    except GraderError as error:
        yield Finding(Check.TEMPLATE, str(error))
        return
    for name in f"{assignment.name}.py", f"{assignment.name}.ipynb":
        result = _graded(judge, work_from_source(name, template.files[name].decode()))
        for outcome in result.outcomes:
            if outcome.credit or (outcome.answer and outcome.status == "manual"):
                yield Finding(Check.TEMPLATE, f"The blank {name} is credited for {outcome.name}.")
        for note in result.notes:
            yield Finding(Check.TEMPLATE, f"The blank {name} does not load cleanly: {note}")
    yield from _check_public_tests(assignment, template)


def _check_public_tests(assignment: Assignment, template: Template) -> Iterator[Finding]:
    modules = [path for path in right_solutions(assignment) if path.suffix == ".py"]
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write(Template(Path(scratch), template.files, []), Path(scratch))
        sys.path.insert(0, scratch)  # This is a worker, so it need not be undone.
        with instructors_code("The public tests could not be run"):
            checks = importlib.import_module(f"{assignment.name}_checks.cases").CHECKS
            works = {f"solutions/{path.name}": runpy.run_path(str(path)) for path in modules}
            works["The reference"] = vars(importlib.import_module(f"reference.{assignment.name}"))
            failures = [(who, checks.failure(n, works[who])) for who in works for n in checks.cases]
    for who, failure in failures:
        if failure:
            first, _, rest = failure.partition("\n")
            yield Finding(Check.PUBLIC_TESTS, f"{who}: {first}", rest)


def _code_items(assignment: Assignment) -> list[str]:
    return [each.name for each in assignment.exercises] + [test.name for test in assignment.tests]


def _graded(judge: Judge, work: Work) -> Result:
    result = judge.grade(work)
    if result.fault:
        raise GraderError(result.fault)
    return result


def _lost_points(
    judge: Judge, work: Work, names: list[str], check: Check, who: str
) -> Iterator[Finding]:
    for outcome in _graded(judge, work).outcomes:
        if outcome.name in names and outcome.credit < 1:
            yield Finding(check, f"{who} loses points on {outcome.name}.", _why(outcome))


def _why(outcome: Outcome) -> str:
    hidden = outcome.staff.failures.values() if outcome.staff else ()
    failed = outcome.counterexample or next(iter(hidden), None)
    if failed is None:
        return outcome.message
    return f"{failed.call[:1000]}\n{failed.difference or failed.got}"
