"""The `grader` command. Each module here holds commands, and imports its work only when run."""

import atexit
import gc
import pkgutil
import sys
import warnings
from importlib import import_module

import click

from grader.errors import GraderError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="grader")
def commands() -> None:
    """Grade machine-learning coursework in a sandbox, with feedback that teaches.

    Make a course with `init`, and an assignment with `new`, `verify` and `release`. Then take work
    with `serve` or `grade`, and mark it with `review`.
    """


def main() -> None:
    # Imports make many objects and no garbage. Collecting rarely saves a tenth of the start-up.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # No collection at exit either.
    # The course's code is imported in this process, and may parse the command line as it loads.
    arguments, sys.argv[1:] = sys.argv[1:], []
    # That code and the students' is parsed many times, and each time would warn again.
    warnings.simplefilter("ignore", SyntaxWarning)
    # `grade` has to start fast, and needs no other command.
    is_grading = arguments[:1] == ["grade"]
    for name in ["grade"] if is_grading else [each.name for each in pkgutil.iter_modules(__path__)]:
        import_module(f"{__name__}.{name}")
    try:
        commands(arguments, prog_name="grader")
    except (GraderError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
