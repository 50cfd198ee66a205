"""`grader similar`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option
from grader.cli.printing import say


@commands.command()
@click.option("-a", "--assignment", help="Compare only this one. [default: each in turn]")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    metavar="N",
    help="How many pairs to list.",
)
@click.option("--code", is_flag=True, help="Print each pair's matching code side by side.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document instead.")
@out_option
def similar(assignment: str | None, top: int, code: bool, as_json: bool, out: Path) -> None:
    """Rank pairs of students whose work is alike. Changes no grade."""
    from grader.gradebook.book import Gradebook
    from grader.similarity.listing import pairs_json, pairs_text
    from grader.similarity.pairs import similar_pairs

    with Gradebook(out) as book:
        names = [assignment] if assignment else book.assignments()
        found = {name: similar_pairs(book, name) for name in names}
    for similarity in found.values():
        for notice in similarity.notices:
            click.echo(f"Note: {notice}", err=True)
    if as_json:
        click.echo(pairs_json(found, top))
    else:
        say(pairs_text(found, top, with_code=code))
