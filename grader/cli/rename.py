"""`grader rename`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import commands
from grader.cli.options import out_option
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.course.config import Course
    from grader.gradebook.book import Gradebook

_GRADE_AGAIN = " Run `grader grade` to bring the scores up to date."


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("-a", "--assignment", help="OLD and NEW name an exercise or question of this one.")
@click.option("--merge", is_flag=True, help="Join OLD to other work that NEW already has.")
@click.option("--swap", is_flag=True, help="Also give the work of NEW to OLD.")
@out_option
def rename(old: str, new: str, assignment: str | None, merge: bool, swap: bool, out: Path) -> None:
    """Carry marks over to a renamed assignment, exercise or question."""
    if swap and (merge or assignment):
        raise click.UsageError("--swap goes with neither --merge nor -a.")
    if assignment:
        _rename_item(assignment, old, new, out)
    else:
        _rename_assignment(old, new, out, merge=merge, swap=swap)


def _rename_item(assignment: str, old: str, new: str, out: Path) -> None:
    from grader.gradebook.rename import rename_item
    from grader.policy.course_copy import open_afresh
    from grader.reports.publish import publish

    with open_afresh(out, assignment) as book:
        rename_item(book, assignment, old, new)
        publish(book, assignment)
        advice = _GRADE_AGAIN * bool(book.ungraded(assignment))
    click.echo(f'The marks on "{old}" in {assignment} now belong to "{new}".{advice}')


def _rename_assignment(old: str, new: str, out: Path, *, merge: bool, swap: bool) -> None:
    from grader.gradebook import rename as moving
    from grader.gradebook.book import Gradebook
    from grader.policy.course_copy import refresh, stored_course
    from grader.reports.publish import publish, unpublish

    with Gradebook(out) as book:
        if not (course := stored_course(book)):
            raise GraderError(f"{book.course_root()}: the course has moved. Run this inside it.")
        course.folder(new)  # Refuses a name that the course lacks.
        if swap or old in course.assignment_names():
            _check_reused_name(book, course, old, new, swap=swap)
        with book.database.transaction():
            if swap:
                moving.swap(book, old, new)
                refresh(book, old)
            else:
                moving.rename(book, old, new, merge=merge)
            refresh(book, new)
        (publish if swap else unpublish)(book, old)
        publish(book, new)
        advice = _GRADE_AGAIN * bool(book.ungraded(new))
    also = ", and the other way round" * swap
    click.echo(f'The attempts and marks of "{old}" now belong to "{new}"{also}.{advice}')


def _check_reused_name(
    book: "Gradebook", course: "Course", old: str, new: str, *, swap: bool
) -> None:
    """The course still has the old name, which is right only if it is another's by now."""
    from grader.course.assignment import load_assignment
    from grader.course.outline import outline_of
    from grader.gradebook.rename import has_stayed

    outlines = (outline_of(load_assignment(course, name)) for name in (old, new))
    if old == new or has_stayed(book, *outlines):
        raise GraderError(
            f'{course.root}: "{old}" still has the exercises that its work was graded on. Rename '
            "the folders first."
        )
    if not swap and new in book.assignments() and book.attempts(new):
        raise GraderError(
            f'{course.root}: it still has "{old}", and "{new}" has work of its own. Carry that '
            "over first or, if the two have traded names, add --swap."
        )
