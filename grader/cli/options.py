"""Options that several commands share."""

from pathlib import Path

import click

course_option = click.option(
    "--course",
    "course_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The course. [default: the nearest folder upward with a config.yaml]",
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    metavar="DIR",
    help="The folder of the gradebook and the reports.",
)
no_sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run students' code with no isolation. Every result records this.",
)
