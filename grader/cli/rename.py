"""`grader rename`."""

import shutil
from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option
from grader.errors import GraderError

_GRADE_AGAIN = " Run `grader grade` to bring the scores up to date."


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("-a", "--assignment", help="OLD and NEW name an exercise or question of this one.")
@out_option
def rename(old: str, new: str, assignment: str | None, out: Path) -> None:
    """Carry marks over to a renamed assignment, exercise or question."""
    if assignment:
        _rename_item(assignment, old, new, out)
    else:
        _rename_assignment(old, new, out)


def _rename_item(assignment: str, old: str, new: str, out: Path) -> None:
    from grader.gradebook.rename import rename_item
    from grader.policy.course_copy import open_afresh
    from grader.reports.publish import publish

    with open_afresh(out, assignment) as book:
        rename_item(book, assignment, old, new)
        publish(book, assignment)
        advice = _GRADE_AGAIN * bool(book.ungraded(assignment))
    click.echo(f'The marks on "{old}" in {assignment} now belong to "{new}".{advice}')


def _rename_assignment(old: str, new: str, out: Path) -> None:
    from grader.gradebook.book import Gradebook
    from grader.gradebook.rename import rename as move
    from grader.policy.course_copy import refresh, stored_course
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
        advice = _GRADE_AGAIN * bool(book.ungraded(new))
    click.echo(f'The attempts and marks of "{old}" now belong to "{new}".{advice}')
