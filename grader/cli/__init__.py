"""The `grader` command. Each module here holds commands, and imports its work only when run."""

import pkgutil
import sys
from importlib import import_module

import click

from grader.errors import GraderError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="grader")
def commands() -> None:
    """Grade machine-learning coursework in a sandbox, with feedback that teaches."""


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        commands(prog_name="grader")
    except (GraderError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
