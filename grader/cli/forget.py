"""`grader forget`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import commands
from grader.cli.options import out_option
from grader.cli.printing import say
from grader.errors import GraderError, did_you_mean

if TYPE_CHECKING:
    from grader.gradebook.book import Gradebook


@commands.command()
@click.argument("student")
@click.option(
    "-a",
    "--assignment",
    "assignments",
    multiple=True,
    help="Erase only in this one; may be repeated. [default: in all, and from the roster]",
)
@click.option("--yes", is_flag=True, help="Do not ask first. It asks only in a terminal.")
@out_option
def forget(student: str, assignments: tuple[str, ...], yes: bool, out: Path) -> None:
    """Erase a student's work, results, marks and reports."""
    from grader.gradebook import forget as erasing
    from grader.gradebook.book import Gradebook
    from grader.policy.teammates import keeping_teammates_on_time
    from grader.reports.publish import publish
    from grader.reports.words import counted

    with Gradebook(out) as book:
        known, ids = erasing.known_students(book), erasing.stored_ids(book, student)
        if not assignments:
            erasing.refuse_namesakes(book, ids, book.assignments())
        whom = " or ".join(sorted(ids)) + (f" in {', '.join(assignments)}" if assignments else "")
        if ids and not yes and sys.stdin.isatty():
            click.confirm(f"Erase all that {out} holds on {whom}, for good?", abort=True)
        with book.database.transaction():  # If a hint cannot be deleted, its link must stay.
            works = erasing.works_by_assignment(book)
            with keeping_teammates_on_time(book, ids):
                removed = erasing.forget(book, ids, assignments)
            _delete_hints(book, works, erasing.works_by_assignment(book))
        # Even for a student who is gone, so that running it again ends an interrupted job.
        book.database.scrub()
        for assignment in book.assignments():
            publish(book, assignment)
    if not ids:
        raise GraderError(f'{out}: no student "{student}". {did_you_mean(student, known)}')
    click.echo(
        f"Forgot {whom}, with {counted(removed, 'attempt')}. Remove them yourself from the "
        "submissions, the roster, any extension or excusal, and files that you exported."
    )


def _delete_hints(book: "Gradebook", before: dict[str, set[str]], now: dict[str, set[str]]) -> None:
    from grader.feedback.saving_hints import delete_hints
    from grader.policy.course_copy import stored_course

    if not (course := stored_course(book)):
        click.echo("The course was not found, so look in its hints/ for their code yourself.")
        return
    for name in sorted(before.keys() & course.assignment_names()):
        for place, hint in delete_hints(course.folder(name), before[name] - now[name]):
            say(f"Deleted {place}, which held their code. Its hint was: {hint}")
