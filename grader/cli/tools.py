"""The commands of an author: `init`, `new`, `release` and `verify`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import commands
from grader.cli.options import course_option, no_sandbox_option, use_one_blas_thread
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.author_tools.release.template import Template
    from grader.course.assignment import Assignment

assignments_argument = click.argument("names", metavar="[ASSIGNMENT]...", nargs=-1)

_MOST_NAMED = 5


@commands.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a course in DIR: a copy of the bundled one, with a new seed."""
    from grader.author_tools.init import init_course

    kept = init_course(folder)
    click.echo(f"Made a course in {folder}, with its own seed.")
    click.echo("The solutions to the bundled assignments are public: they ship with grader.")
    for name in kept:
        click.echo(f"Your {name} was left as it is.")
    if ".gitignore" in kept:
        click.echo("Add results/ to it, to keep grades out of the repository.")
    click.echo("Try it there:\n  grader grade examples/submissions --out example-results")


@commands.command()
@click.argument("name")
@click.option(
    "--from",
    "solution",
    required=True,
    type=click.Path(exists=True, path_type=Path),
    help="Your solution or master, as a module, a notebook or a folder. Parts of it are run.",
)
@course_option
@no_sandbox_option
def new(name: str, solution: Path, course_folder: Path | None, no_sandbox: bool) -> None:
    """Start an assignment from a solution, or import one.

    NAME is its name in the course. A master of nbgrader's or Otter's is imported ready to grade.
    """
    from grader.author_tools.scaffold.imported import holds_master, import_master
    from grader.author_tools.scaffold.new import new_assignment
    from grader.author_tools.scaffold.project import new_project
    from grader.course.config import find_course

    course = find_course(course_folder or Path())
    if holds_master(solution):
        lines = import_master(course, name, solution, sandbox=not no_sandbox)
    else:
        start = new_project if solution.is_dir() else new_assignment
        lines = list(start(course, name, solution).report())
    click.echo("\n".join(lines))


@commands.command()
@assignments_argument
@click.option("--check", is_flag=True, help="Write nothing, and fail if a template is stale.")
@course_option
def release(names: tuple[str, ...], check: bool, course_folder: Path | None) -> None:
    """Write the students' copy of each assignment.

    student_template/ gets the stubs, a notebook, the handout, the data and the public tests.
    """
    use_one_blas_thread()
    from grader.author_tools.release.folder import stale_files, write
    from grader.author_tools.release.template import make_template

    templates = {each: make_template(each) for each in _assignments(names, course_folder)}
    is_stale = False
    for assignment, template in templates.items():
        place = template.folder.relative_to(assignment.course.root)
        stale = stale_files(template)
        if not stale:
            click.echo(f"{place} is up to date.")
        elif check:
            is_stale = True
            click.echo(f"{place} is stale: {', '.join(stale)}")
        else:
            for copy in write(template, assignment.course.root / ".replaced"):
                click.echo(f"{copy.name} had been edited by hand. Your version is now {copy}.")
            click.echo(f"Wrote {place}.")
            for note in _notes_on(assignment, template):
                click.echo(f"  {note}")
    if is_stale:
        raise GraderError("Run `grader release` to bring the template up to date.")


def _with_data_counted(paths: list[str]) -> list[str]:
    """Name each file, but count those of which a folder has many of one kind. Code is named."""
    kinds: dict[str, list[str]] = {}
    for path in paths:
        folder = path.rpartition("/")[0].partition("/")[0]
        kinds.setdefault(f"{folder}/*{Path(path).suffix}".lstrip("/"), []).append(path)
    named = []
    for pattern, files in kinds.items():
        is_named = len(files) <= _MOST_NAMED or pattern.endswith((".py", ".ipynb"))
        named += files if is_named else [f"{pattern} ({len(files):,} files)"]
    return named


def _notes_on(assignment: Assignment, template: Template) -> Iterator[str]:
    if assignment.project and (provided := list(assignment.project.provided)):
        yield f"Students get these as they are: {', '.join(_with_data_counted(provided))}."
    if template.unchecked:
        yield f"The public tests cannot tell right from wrong in: {', '.join(template.unchecked)}."
        yield "  They need a case that is short enough to write out, and no private rule."
    for test, reason in template.withheld.items():
        yield f"The public test {test} is left out, since {reason}."
    if unasked := assignment.unasked_answers():
        yield f"No question gives points for: {'; '.join(unasked)}."


@commands.command()
@assignments_argument
@click.option(
    "--seeds",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="N",
    help="Try N seeds, starting with the course's own.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too, and try every mutant.")
@click.option("--all-mutants", is_flag=True, help="Try every mutant, however long that takes.")
@course_option
@no_sandbox_option
def verify(
    names: tuple[str, ...],
    seeds: int,
    strict: bool,
    all_mutants: bool,
    course_folder: Path | None,
    no_sandbox: bool,
) -> None:
    """Check that assignments are sound, and list bugs that they miss."""
    use_one_blas_thread()
    from grader.author_tools.verify.findings import report
    from grader.author_tools.verify.run import SECONDS_FOR_MUTANTS, verify_assignment

    failed, seconds = [], math.inf if strict or all_mutants else SECONDS_FOR_MUTANTS
    for assignment in _assignments(names, course_folder):
        verdict = verify_assignment(assignment, seeds, sandbox=not no_sandbox, seconds=seconds)
        click.echo("\n".join(report(verdict)))
        if any(strict or finding.check.is_error for finding in verdict.findings):
            failed.append(assignment.name)
    if failed:
        raise GraderError(f"Not ready for release: {', '.join(failed)}.")


def _assignments(names: tuple[str, ...], course_folder: Path | None) -> Iterator[Assignment]:
    from grader.course.assignment import load_assignment
    from grader.course.config import find_course

    course = find_course(course_folder or Path())
    if not (chosen := names or course.assignment_names()):
        raise GraderError(f"{course.root} has no assignment. Start one with `grader new`.")
    for name in chosen:
        yield load_assignment(course, name)
