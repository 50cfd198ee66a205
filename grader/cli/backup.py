"""`grader backup` and `grader restore`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import out_option


@commands.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@out_option
def backup(file: Path, out: Path) -> None:
    """Copy the gradebook, with every upload and mark, to a new FILE.

    The portal may be running.
    """
    from grader.gradebook.backup import back_up
    from grader.gradebook.book import Gradebook

    with Gradebook(out) as book:
        back_up(book, file)
    click.echo(f"Wrote {file}. It holds students' work and grades, so keep it private.")


@commands.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@out_option
def restore(file: Path, out: Path) -> None:
    """Restore a backup, into a folder that has no gradebook."""
    from grader.gradebook import backup as copies
    from grader.gradebook.tokens import ENDED_FILE

    copies.restore(file, out)
    click.echo(f"Restored {out / 'gradebook.db'}. `grader serve` grades whatever was waiting.")
    if not (out / ENDED_FILE).exists():
        click.echo("If you have revoked or renewed a link since the backup, do that again.")
