"""`grader rename`."""

import shutil
from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option
from grader.errors import GraderError


@commands.command()
@click.argument("old")
@click.argument("new")
@out_option
def rename(old: str, new: str, out: Path) -> None:
    """Carry attempts and TAs' marks over to an assignment that you have renamed."""
    from grader.gradebook.book import Gradebook
    from grader.gradebook.rename import rename as move
    from grader.policy.afresh import refresh, stored_course
    from grader.reports.publish import publish

    with Gradebook(out) as book:
        if not (course := stored_course(book)):
            raise GraderError(f"{book.course_root()}: the course has moved. Run this inside it.")
        course.folder(new)  # Refuses a name that the course lacks.
        if old in course.assignment_names():
            raise GraderError(f'{course.root}: it still has "{old}". Rename its folder first.')
        with book.database.transaction():
            move(book, old, new)
            refresh(book, new)
        for folder in "reports", "staff":
            shutil.rmtree(out / old / folder, ignore_errors=True)
        for file in "grades.csv", "index.html":
            (out / old / file).unlink(missing_ok=True)
        publish(book, new)
        advice = " Run `grader grade` to bring the scores up to date." * bool(book.ungraded(new))
    click.echo(f'The attempts and marks of "{old}" now belong to "{new}".{advice}')
