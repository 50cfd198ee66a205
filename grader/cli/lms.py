"""Commands that exchange work and grades with an LMS."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from grader.cli import commands
from grader.cli.options import assignment_option, course_option, out_option
from grader.cli.printing import say, say_list, say_notes, say_skipped, say_steps, say_unmatched

if TYPE_CHECKING:
    from grader.course.config import Course, LmsSettings

T = TypeVar("T")

unreviewed_option = click.option(
    "--unreviewed",
    is_flag=True,
    help="Send the scores as they stand, although marks, reviews or a release are pending.",
)


def api_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--lms-assignment",
            metavar="NAME",
            help="Its name in the LMS, or the number in its address. [default: named like ours]",
        ),
        click.option(
            "--lms-course",
            type=int,
            metavar="N",
            help="The number in the course's address. [default: from config.yaml]",
        ),
        click.option("--url", metavar="URL", help="The LMS's address. [default: from config.yaml]"),
        assignment_option,
        click.argument("lms", type=click.Choice(["canvas", "moodle"], case_sensitive=False)),
    ):
        command = option(command)
    return command


@commands.command()
@click.argument(
    "lms",
    type=click.Choice(["canvas", "moodle", "blackboard", "brightspace"], case_sensitive=False),
)
@assignment_option
@click.option(
    "--gradebook",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The gradebook or grading worksheet, as the LMS exported it.",
)
@click.option(
    "--to",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write the files to upload.",
)
@click.option("--column", metavar="NAME", help="The column to fill. [default: named like ours]")
@out_option
@unreviewed_option
def export(
    lms: str,
    assignment: str,
    gradebook: Path,
    to: Path,
    column: str | None,
    out: Path,
    unreviewed: bool,
) -> None:
    """Fill in an LMS's gradebook file, for you to upload."""
    from grader.lms.export import export
    from grader.lms.export_formats import GRADE_FILES
    from grader.policy.course_copy import open_afresh
    from grader.reports.words import counted, points

    with open_afresh(out, assignment) as book:
        file = GRADE_FILES[lms](gradebook, column, book.outline(assignment))
        done = export(book, assignment, file, to, unreviewed=unreviewed)
    grades = counted(len(done.entries), "grade")
    say(f'Filled in {grades} under "{file.column.heading}", out of {points(file.maximum)}.')
    say_list(
        "Replaces a different grade",
        [
            f"{line.label}: {line.entry} -> {entry}"
            for line, entry in done.entries.items()
            if line.entry not in ("", entry)
        ],
    )
    say_skipped("Left as they are", done.skipped)
    say_skipped("Held back, and not in the file", done.held)
    say_unmatched(done.matches, lms)
    say_notes(done.notes)
    say_steps(done.steps)
    sys.exit(1 if done.held else 0)


@commands.command()
@api_options
@click.option(
    "--to",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to put the submissions. [default: submissions/ASSIGNMENT]",
)
@course_option
def pull(
    lms: str, assignment: str, to: Path | None, course_folder: Path | None, **where: Any
) -> None:
    """Fetch submissions from Canvas or Moodle, with their times.

    The token is read from CANVAS_TOKEN or MOODLE_TOKEN.
    """
    import shlex

    from grader.course.config import find_course
    from grader.lms.connect import connected
    from grader.lms.pull import pull
    from grader.reports.words import counted

    course = find_course(course_folder or Path())
    ours = course.settings(assignment)
    title, deadline = ours.title, ours.lateness.terms.deadline if ours.lateness else None
    folder = to or Path("submissions", assignment)
    with connected(lms, _settings(course, assignment, **where), assignment, title) as api:
        say(f'Pulling "{api.title}" from {api.address}')
        fetched = pull(api, folder, deadline, _progress)
    say(f"Fetched {counted(fetched.new, 'attempt')}; {fetched.known} were there already.")
    say_skipped("Left out", fetched.left_out)
    say_skipped("Not fetched (pull again)", fetched.failed)
    if fetched.new or fetched.known:
        say(f"Next: grader grade {shlex.quote(str(folder))} -a {assignment}")
    sys.exit(1 if fetched.failed or fetched.left_out else 0)


@commands.command()
@api_options
@out_option
@unreviewed_option
@click.option(
    "--overwrite",
    multiple=True,
    metavar="STUDENT",
    help="Replace the grade that someone entered for this student. May be repeated.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before posting.")
def push(
    lms: str,
    assignment: str,
    out: Path,
    unreviewed: bool,
    overwrite: tuple[str, ...],
    dry_run: bool,
    yes: bool,
    **where: Any,
) -> None:
    """Post grades to Canvas or Moodle, with the reports attached.

    The token is read from CANVAS_TOKEN or MOODLE_TOKEN. It is safe to run this again.
    """
    from grader.lms.connect import connected
    from grader.lms.push import only_push, push
    from grader.lms.push_plan import plan_push
    from grader.policy.course_copy import open_afresh, stored_course
    from grader.reports.words import counted, points

    with open_afresh(out, assignment) as book, only_push(book):
        settings = _settings(stored_course(book), assignment, **where)
        with connected(lms, settings, assignment, book.outline(assignment).title) as api:
            plan = plan_push(
                book,
                assignment,
                api,
                unreviewed=unreviewed,
                is_named=assignment in settings.assignments,
                overwrite=overwrite,
                progress=_progress,
            )
            say(f'"{api.title}", out of {points(api.maximum)}, at {api.address}')
            say_list("To post", [change.describe() for change in plan.changes])
            say_skipped("Left as they are", plan.skipped)
            say_skipped("Held back", plan.held)
            say_unmatched(plan.matches, lms)
            say_notes(plan.notes)
            say(f"\n{len(plan.changes)} to post, {len(plan.settled)} up to date.")
            if dry_run:
                return
            if plan.changes and not yes:
                click.confirm(f"Post to {lms.title()}?", abort=True)
            pushed = push(book, api, plan, _progress)
    say(f"Posted {counted(pushed.confirmed, 'grade')}, and read each back.")
    say_skipped("Not posted", pushed.failed)
    sys.exit(1 if pushed.failed or plan.held else 0)


def _settings(
    course: "Course | None",
    assignment: str,
    url: str | None,
    lms_course: int | None,
    lms_assignment: str | None,
) -> "LmsSettings":
    from grader.course.config import LmsSettings

    saved = course.config.lms if course else LmsSettings()
    named = {assignment: lms_assignment} if lms_assignment else saved.assignments
    return LmsSettings(url or saved.url, lms_course or saved.course, named)


def _progress(steps: list[T]) -> Iterable[T]:
    from tqdm import tqdm

    return tqdm(steps, disable=None, leave=False, unit="student")
