"""Options that several commands share."""

from pathlib import Path

import click


def _results_folder() -> Path:
    """From a subfolder of the course, a second gradebook would lack the TAs' marks."""
    for up, folder in enumerate([Path.cwd(), *Path.cwd().parents]):
        if (folder / "config.yaml").is_file() and (folder / "assignments").is_dir():
            return Path(*[".."] * up, "results")
    return Path("results")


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
    default=_results_folder,
    metavar="DIR",
    help="The folder of the gradebook and the reports. [default: the course's results/]",
)
no_sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run students' code with no isolation. Every result records this.",
)
