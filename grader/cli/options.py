"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import click

from grader.errors import GraderError
from grader.files import GRADEBOOK_FILE

Command = TypeVar("Command", bound=Callable[..., None])
LOOPBACK = "127.0.0.1"


def use_one_blas_thread() -> None:
    """Compute as a runner does. Call this before NumPy is imported.

    More threads would slow the start, crowd the workers and upset the reference's timings.
    """
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # Another process could not import the reference.


def _results_folder() -> Path:
    """From another folder than the course's, a second gradebook would lack the TAs' marks."""
    named = click.get_current_context().params.get("course_folder")
    book = Path("results", GRADEBOOK_FILE)
    if isinstance(named, Path) and (named / book).is_file() and not book.is_file():
        return named / "results"
    for up, folder in enumerate([Path.cwd(), *Path.cwd().parents]):
        if (folder / "config.yaml").is_file() and (folder / "assignments").is_dir():
            return Path(*[".."] * up, "results")
    return Path("results")


assignment_option = click.option(
    "-a", "--assignment", required=True, metavar="ASSIGNMENT", help="Its name in the course."
)
course_option = click.option(
    "--course",
    "course_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    is_eager=True,  # The default of --out depends on it.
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
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many submissions to grade at once. [default: one for each core]",
)
host_option = click.option(
    "--host", default=LOOPBACK, show_default=True, help="The address to listen on."
)


def port_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--port",
        type=click.IntRange(0, 65_535),
        default=default,
        show_default=True,
        metavar="N",
        help="The port to listen on. 0 picks a free one.",
    )


def cluster_options(command: Command) -> Command:
    """Add `scheduler`, and the rest under the names of the fields of `Tls`."""
    pem = click.Path(exists=True, dir_okay=False, path_type=Path)
    unencrypted = "Allow an unencrypted connection to another machine."
    options = [
        click.option(
            "--scheduler",
            metavar="ADDRESS",
            callback=_needs_dask,
            help="Grade on this Dask cluster.",
        ),
        click.option(
            "--tls-ca-file", "ca_file", type=pem, help="The cluster's certificate authority."
        ),
        click.option("--tls-cert", "cert", type=pem, help="Our certificate for the cluster."),
        click.option("--tls-key", "key", type=pem, help="Its private key."),
        click.option("--no-tls", "required", is_flag=True, callback=_negated, help=unencrypted),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _negated(_context: object, _option: object, flag: bool) -> bool:
    return not flag


def _needs_dask(_context: object, _option: object, address: str | None) -> str | None:
    if address is not None and not find_spec("distributed"):
        raise GraderError("--scheduler needs Dask: `pip install distributed`.")
    return address


def web_address(_context: object, _option: object, url: str | None) -> str | None:
    """Check the value of `--url`, and return it with no final slash."""
    if url and not re.fullmatch(r"https?://[^/?#\s]+[^?#\s]*", url):
        raise click.BadParameter("write it like https://grader.example.edu")
    return url and url.rstrip("/")


def warn_if_exposed(host: str, advice: str) -> None:
    if host not in (LOOPBACK, "localhost", "::1"):
        click.echo(f"Warning: traffic to {host} is not encrypted. {advice}", err=True)
