"""`grader grade`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import commands
from grader.cli.options import (
    cluster_options,
    course_option,
    jobs_option,
    no_sandbox_option,
    out_option,
    use_one_blas_thread,
)
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.pipeline.class_run import ClassRun
    from grader.pipeline.workers import Workers


@commands.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-a",
    "--assignment",
    help="Its name in the course. [default: by the folder's name, or by what the code defines]",
)
@course_option
@out_option
@jobs_option
@click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON document.")
@no_sandbox_option
@cluster_options
def grade(
    path: Path | None,
    assignment: str | None,
    course_folder: Path | None,
    out: Path,
    jobs: int | None,
    as_json: bool,
    no_sandbox: bool,
    scheduler: str | None,
    **tls_options: Any,
) -> None:
    """Grade a class, an LMS download, or one notebook or module.

    PATH is a folder or ZIP with an entry for each student, or with such a folder for each
    assignment. Only what has changed since the last run is graded again. Without PATH, the
    work that is already stored is brought up to date.
    """
    use_one_blas_thread()
    from grader.course.config import find_course
    from grader.execution.head_start import head_start

    paths = [path] if path else []
    course = find_course(course_folder) if course_folder else find_course(Path.cwd(), *paths)
    if scheduler is None:
        click.get_current_context().with_resource(head_start(course, assignment))

    from grader.intake.collect import Collection
    from grader.pipeline.run import find_submissions, grade_class, stored_assignments
    from grader.pipeline.workers import LocalWorkers, Setting, assignment_at, usable_cores

    # Our modules and the course stay for good. A collection would spend 40 ms looking at them.
    gc.freeze()
    collection = find_submissions(path, course, assignment, out) if path else Collection.empty()
    names = collection.assignments if path else stored_assignments(course, assignment, out)
    gc.freeze()

    def start_workers() -> "Workers":
        if scheduler is None:
            hidden = tuple(each.resolve() for each in (*paths, out))
            setting = Setting(course.root, hidden, not no_sandbox)
            return LocalWorkers(setting, jobs or usable_cores())
        from grader.pipeline.cluster import ClusterWorkers, Tls

        tls = Tls(**tls_options)
        assignments = [assignment_at(course.root, name) for name in names]
        return ClusterWorkers(scheduler, tls, course, assignments, sandbox=not no_sandbox)

    try:
        runs = grade_class(collection, names, course, out, start_workers, sandbox=not no_sandbox)
    except KeyboardInterrupt:
        click.echo("\nStopped. What was graded is kept: run it again to finish.", err=True)
        raise click.exceptions.Exit(130) from None

    from grader.pipeline.summary import faults, summary
    from grader.reports.terminal import printable

    lines = [line for run in runs for line in summary(run, out)]
    lines += collection.notices
    lines += [f"Not graded: {each.entry}: {each.reason}" for each in collection.unplaced]
    click.echo("\n".join(map(printable, lines)), err=as_json)
    if as_json:
        click.echo(_as_json(runs, out))
    if problems := faults(runs):
        raise GraderError(printable(problems))


def _as_json(runs: list["ClassRun"], out: Path) -> str:
    from grader.gradebook.book import Gradebook
    from grader.policy.report import staff_report
    from grader.reports.document import json_document

    by_name = {run.outline.name: run for run in runs}
    asked_for = (
        g
        for run in runs
        for g in run.grades
        if g.student in run.students or (g.work and not run.students)
    )
    with Gradebook(out) as book:
        # A grade holds its outcomes in brief, without their lines and repairs.
        whole = (staff_report(book, by_name[g.assignment].outline, g).grade for g in asked_for)
        return json_document(whole, lambda g: by_name[g.assignment].is_cached(g))
