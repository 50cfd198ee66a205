"""`grader totals`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option
from grader.errors import GraderError


@commands.command()
@click.option(
    "--to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file. [default: print it]",
)
@out_option
def totals(to: Path | None, out: Path) -> None:
    """Give each student's scores and course total, as CSV."""
    from grader.files import write_whole
    from grader.policy.course_copy import open_afresh, stored_course
    from grader.policy.grades import GradeCalculator
    from grader.reports.course_sheet import course_csv
    from grader.reports.terminal import printable

    if to and to.is_file() and to.stat().st_size and b"not_final" not in _first_line(to):
        raise GraderError(f"{to} exists, and is not a file of totals. Give another name.")
    with open_afresh(out) as book:
        names, course = book.assignments(), stored_course(book)
        content = course_csv(
            book, {*names} - {*course.assignment_names()} if course else ()
        ).encode()
        for name in names:
            for warning in GradeCalculator(book, name).warnings():
                click.echo(printable(f"Warning: {warning}"), err=True)
    if to:
        write_whole(to, content)
        click.echo(f"Wrote {to}.")
    else:
        click.echo(content, nl=False)


def _first_line(file: Path) -> bytes:
    with file.open("rb") as content:
        return content.readline()
