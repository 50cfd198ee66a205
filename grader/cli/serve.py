"""`grader serve`, and the `links` that people sign in to it with."""

import csv
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import commands
from grader.cli.options import (
    LOOPBACK,
    cluster_options,
    course_option,
    host_option,
    jobs_option,
    no_sandbox_option,
    out_option,
    port_option,
    use_one_blas_thread,
    warn_if_exposed,
    web_address,
)
from grader.errors import GraderError, did_you_mean

if TYPE_CHECKING:
    from grader.pipeline.workers import Workers
    from grader.web.portal.site import Portal


@commands.command()
@course_option
@out_option
@port_option(8000)
@host_option
@click.option("--url", callback=web_address, help="The https:// address of the proxy in front.")
@jobs_option
@no_sandbox_option
@cluster_options
def serve(
    course_folder: Path | None,
    out: Path,
    port: int,
    host: str,
    url: str | None,
    jobs: int | None,
    no_sandbox: bool,
    scheduler: str | None,
    **tls_options: Any,
) -> None:
    """Run the portal, where students submit and staff review.

    It offers each assignment that has `portal: true`, and follows changes to the course.
    """
    use_one_blas_thread()
    from grader.course.assignment import load_assignment
    from grader.course.config import course_root, find_course
    from grader.gradebook.book import Gradebook
    from grader.gradebook.offers import offers
    from grader.pipeline.workers import LocalWorkers, Setting, usable_cores
    from grader.web.portal.run import run_portal

    root, out = course_root(course_folder or Path.cwd()), out.resolve()
    if scheduler:
        from grader.pipeline.cluster import ClusterWorkers, Tls, require_privacy

        tls = Tls(**tls_options)
        require_privacy(scheduler, tls)

    def start_workers(names: list[str]) -> "Workers":
        if scheduler:
            course = find_course(root)
            loaded = [load_assignment(course, name) for name in names]
            return ClusterWorkers(scheduler, tls, course, loaded, sandbox=not no_sandbox)
        # Spawned, so that they hold none of the server's sockets, locks or uploads.
        setting = Setting(root, (out,), not no_sandbox, fork_servers=3)
        workers = LocalWorkers(setting, jobs or usable_cores(), "spawn")
        workers.make_room(sys.maxsize)
        return workers

    def announce(portal: "Portal") -> None:
        with Gradebook(out) as book:
            offered = ", ".join(offers(book)) or "nothing yet. Add `portal: true` to an assignment"
        click.echo(f"Serving at {portal.address}\nOn the portal: {offered}.")
        click.echo("`grader links` makes the links that people sign in with. Ctrl-C stops.")
        warn_if_exposed(host, "Let only your HTTPS proxy reach it.")

    run_portal(
        root,
        out,
        start_workers,
        host=host,
        port=port,
        url=url,
        sandbox=not no_sandbox,
        ready=announce,
    )


@commands.command()
@click.option(
    "--url",
    callback=web_address,
    default=f"http://{LOOPBACK}:8000",
    show_default=True,
    help="The portal's address.",
)
@click.option("--instructor", metavar="NAME", help="Print a new link for an instructor instead.")
@click.option("--ta", metavar="NAME", help="Print a new link for a TA instead.")
@click.option("--renew", metavar="STUDENT", help="End one student's link, and print their new one.")
@course_option
@out_option
def links(
    url: str,
    instructor: str | None,
    ta: str | None,
    renew: str | None,
    course_folder: Path | None,
    out: Path,
) -> None:
    """Print each student's personal link to the portal, as CSV.

    A student's link is the same each time, and works while they are on the roster.
    """
    from grader.course.config import find_course
    from grader.gradebook import reviewers
    from grader.gradebook.book import Gradebook
    from grader.gradebook.links import link_tokens, revoke_link
    from grader.policy.course_copy import remember_course
    from grader.policy.people import by_id
    from grader.reports.spreadsheet import as_text
    from grader.web.review.site import sign_in_link

    if sum(each is not None for each in (instructor, ta, renew)) > 1:
        raise click.UsageError("Give only one of --instructor, --ta and --renew.")
    course = find_course(course_folder or Path.cwd())
    with Gradebook(out, create=True) as book:
        remember_course(book, course)
        if (name := ta if instructor is None else instructor) is not None:
            click.echo(sign_in_link(url, reviewers.invite(book, name, is_instructor=ta is None)))
            return
        if not (students := book.roster()):
            raise GraderError(
                f"{course.root / 'config.yaml'}: the course has no students. List them in a CSV "
                'file with a column of ids, and add a line like "roster: roster.csv".'
            )
        if renew is not None:
            if not (row := by_id(students).get(renew.casefold())):
                advice = did_you_mean(renew, [each.student for each in students])
                raise GraderError(f'The roster has no student "{renew}". {advice}')
            revoke_link(book, row)
            students = [row]
        tokens = link_tokens(book, students)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["student", "link"])
    table.writerows([as_text(each), sign_in_link(url, token)] for each, token in tokens.items())
