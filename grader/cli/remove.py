"""`grader remove`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option


@commands.command()
@click.argument("assignment")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@out_option
def remove(assignment: str, yes: bool, out: Path) -> None:
    """Erase an assignment's attempts, marks and reports from the results."""
    from grader.gradebook.book import Gradebook
    from grader.gradebook.rename import remove as erase
    from grader.reports.publish import publish, unpublish
    from grader.reports.words import counted

    with Gradebook(out) as book:
        students = counted(len(book.attempts(assignment)), "student")
        if not yes:
            click.confirm(f"Erase the work and marks of {students} in {assignment}?", abort=True)
        erase(book, assignment)
        unpublish(book, assignment)
        for name in book.assignments():  # Slip days may have come back.
            publish(book, name)
    click.echo(f'Removed "{assignment}", with the work of {students}.')
