"""`grader totals`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option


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
    from grader.policy.course_copy import open_afresh
    from grader.reports.course_sheet import course_csv

    with open_afresh(out) as book:
        content = course_csv(book).encode()
    if to:
        write_whole(to, content)
        click.echo(f"Wrote {to}.")
    else:
        click.echo(content, nl=False)
