"""Commands that exchange work and grades with an LMS."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from grader.cli import commands
from grader.cli.options import course_option, out_option

if TYPE_CHECKING:
    from grader.course.config import Course, LmsSettings
    from grader.lms.accounts import Skipped
    from grader.lms.matching import Matches

T = TypeVar("T")
_SHORT_REASON = 80  # Characters. One that fits beside a name is simply repeated.

assignment_option = click.option(
    "-a", "--assignment", required=True, metavar="ASSIGNMENT", help="Its name in the course."
)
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
    _say(f'Filled in {grades} under "{file.column.heading}", out of {points(file.maximum)}.')
    _section(
        "Replaces a different grade",
        [
            f"{line.label}: {line.entry} -> {entry}"
            for line, entry in done.entries.items()
            if line.entry not in ("", entry)
        ],
    )
    _skipped("Left as they are", done.skipped)
    _skipped("Held back, and not in the file", done.held)
    _unmatched(done.matches, lms)
    _section("Note", done.notes, count=False)
    _steps(done.steps)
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

    from grader.course.config import AssignmentSettings, find_course
    from grader.lms.connect import connected
    from grader.lms.pull import pull
    from grader.reports.words import counted
    from grader.yamlfile import read_yaml

    course = find_course(course_folder or Path())
    ours = read_yaml(course.folder(assignment) / "assignment.yaml", AssignmentSettings)
    title, deadline = ours.title, ours.lateness.terms.deadline if ours.lateness else None
    folder = to or Path("submissions", assignment)
    with connected(lms, _settings(course, assignment, **where), assignment, title) as api:
        _say(f'Pulling "{api.title}" from {api.address}')
        fetched = pull(api, folder, deadline, _progress)
    _say(f"Fetched {counted(fetched.new, 'attempt')}; {fetched.known} were there already.")
    _skipped("Left out", fetched.left_out)
    _skipped("Not fetched (pull again)", fetched.failed)
    if fetched.new or fetched.known:
        _say(f"Next: grader grade {shlex.quote(str(folder))} -a {assignment}")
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
                overwrite=overwrite,
                progress=_progress,
            )
            _say(f'"{api.title}", out of {points(api.maximum)}, at {api.address}')
            _section("To post", [change.describe() for change in plan.changes])
            _skipped("Left as they are", plan.skipped)
            _skipped("Held back", plan.held)
            _unmatched(plan.matches, lms)
            _section("Note", plan.notes, count=False)
            _say(f"\n{len(plan.changes)} to post, {len(plan.settled)} up to date.")
            if dry_run:
                return
            if plan.changes and not yes:
                click.confirm(f"Post to {lms.title()}?", abort=True)
            pushed = push(book, api, plan, _progress)
    _say(f"Posted {counted(pushed.confirmed, 'grade')}, and read each back.")
    _skipped("Not posted", pushed.failed)
    sys.exit(1 if pushed.failed or plan.held else 0)


@commands.command()
@click.argument(
    "service", type=click.Choice(["gradescope"], case_sensitive=False), expose_value=False
)
@assignment_option
@click.option(
    "--to",
    type=click.Path(path_type=Path),
    default="autograder.zip",
    show_default=True,
    help="The ZIP to write, or a folder for it.",
)
@course_option
def bundle(assignment: str, to: Path, course_folder: Path | None) -> None:
    """Build the autograder ZIP for Gradescope."""
    from grader.author_tools.gradescope.bundle import MAX_MEMORY_MB, write_bundle
    from grader.course.assignment import load_assignment
    from grader.course.config import find_course
    from grader.course.outline import outline_of
    from grader.policy.marks import BY_HAND
    from grader.reports.words import counted, points

    loaded = load_assignment(find_course(course_folder or Path()), assignment)
    path = to if to.suffix.lower() == ".zip" else to / "autograder.zip"
    write_bundle(loaded, path)
    items = outline_of(loaded).items
    automatic = sum(item.points for item in items if item.kind not in BY_HAND)
    _say(f"Wrote {path}. It holds the solution: keep it from students.")
    if loaded.course.config.limits.memory_mb > MAX_MEMORY_MB:
        _say(f"A student's code gets {MAX_MEMORY_MB} MB there, to fit Gradescope's 768 MB.")
    steps = [
        f"Create a Programming Assignment with {points(automatic)} autograder points.",
        *(
            f"Add a manually graded question for {item.name}, of {counted(item.points, 'point')}."
            for item in items
            if item.kind in BY_HAND and item.points
        ),
        "Under Configure Autograder, choose Ubuntu 22.04 and upload the ZIP.",
        "Choose Test Autograder and submit a solution, to see that the sandbox can start there.",
    ]
    _steps(steps)


def _steps(steps: list[str]) -> None:
    _section("Next", [f"{n}. {step}" for n, step in enumerate(steps, 1)], count=False)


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


def _unmatched(matches: "Matches[Any]", lms: str) -> None:
    _skipped(f"Graded here, but not matched in {lms.title()}", matches.only_ours)
    theirs = [account.label for account in matches.only_theirs]
    _section(f"In {lms.title()}, but not graded here, so left as they are", theirs)


def _skipped(title: str, skipped: "list[Skipped]") -> None:
    """List the students, and give a reason that several share only once."""
    by_reason: dict[str, list[str]] = {}
    for each in skipped:
        by_reason.setdefault(each.why, []).append(each.who)
    if skipped:
        click.echo(f"\n{title} ({len(skipped)}):")
    for why, names in by_reason.items():
        if len(names) > 1 and len(why) > _SHORT_REASON:
            lines = [f"For each of these: {why}", *(f"  {name}" for name in names)]
        else:
            lines = [f"{name}: {why}" for name in names]
        for line in lines:
            _say(f"  {line}")


def _section(title: str, lines: list[str], *, count: bool = True) -> None:
    if lines:
        click.echo(f"\n{title} ({len(lines)}):" if count else f"\n{title}:")
    for line in lines:
        _say(f"  {line}")


def _say(line: str) -> None:
    from grader.reports.terminal import printable

    click.echo(printable(line))
