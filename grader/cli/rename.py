"""`grader rename`."""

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
@click.option("--merge", is_flag=True, help="Join OLD to other work that NEW already has.")
@out_option
def rename(old: str, new: str, assignment: str | None, merge: bool, out: Path) -> None:
    """Carry marks over to a renamed assignment, exercise or question."""
    if assignment:
        _rename_item(assignment, old, new, out)
    else:
        _rename_assignment(old, new, out, merge=merge)


def _rename_item(assignment: str, old: str, new: str, out: Path) -> None:
    from grader.gradebook.rename import rename_item
    from grader.policy.course_copy import open_afresh
    from grader.reports.publish import publish

    with open_afresh(out, assignment) as book:
        rename_item(book, assignment, old, new)
        publish(book, assignment)
        advice = _GRADE_AGAIN * bool(book.ungraded(assignment))
    click.echo(f'The marks on "{old}" in {assignment} now belong to "{new}".{advice}')


def _rename_assignment(old: str, new: str, out: Path, *, merge: bool) -> None:
    from grader.gradebook.book import Gradebook
    from grader.gradebook.rename import rename as move
    from grader.policy.course_copy import refresh, stored_course
    from grader.reports.publish import publish, unpublish

    with Gradebook(out) as book:
        if not (course := stored_course(book)):
            raise GraderError(f"{book.course_root()}: the course has moved. Run this inside it.")
        course.folder(new)  # Refuses a name that the course lacks.
        # When assignments are renumbered, the old name may be another's by now.
        is_taken = new in book.assignments() and bool(book.attempts(new))
        if old == new or (is_taken and old in course.assignment_names()):
            raise GraderError(
                f'{course.root}: it still has "{old}", and "{new}" has work of its own. Rename '
                "the folders first, and carry the last assignment over first."
            )
        with book.database.transaction():
            move(book, old, new, merge=merge)
            refresh(book, new)
        unpublish(book, old)
        publish(book, new)
        advice = _GRADE_AGAIN * bool(book.ungraded(new))
    click.echo(f'The attempts and marks of "{old}" now belong to "{new}".{advice}')
