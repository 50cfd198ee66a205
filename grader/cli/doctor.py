"""`grader doctor`."""

import contextlib
import tempfile
from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import course_option
from grader.errors import GraderError


@commands.command()
@course_option
@click.option("--no-sandbox", is_flag=True, help="See what is lost by grading with --no-sandbox.")
def doctor(course_folder: Path | None, no_sandbox: bool) -> None:
    """Prove which protections hold on this machine."""
    from grader.course.config import NoCourse, find_course
    from grader.execution.doctor import examine

    failed = 0
    with contextlib.ExitStack() as stack:
        try:
            course = find_course(course_folder or Path.cwd())
        except NoCourse:
            if course_folder:
                raise
            click.echo("There is no course here, so an empty one stands in.")
            empty = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            (empty / "config.yaml").write_text("seed: 0\nlibraries: [numpy]\n")
            course = find_course(empty)
        for finding in examine(course, sandbox=not no_sandbox):
            verdict = click.style("ok  ", "green") if finding.holds else click.style("FAIL", "red")
            detail = click.style(f" ({finding.detail})", dim=True) if finding.detail else ""
            click.echo(f"{verdict} {finding.promise}{detail}")
            failed += not finding.holds
    if failed:
        raise GraderError(f"{failed} of these do not hold. See docs/security.md.")
    click.echo("Every protection holds.")
