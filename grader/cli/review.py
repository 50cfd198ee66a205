"""`grader review`."""

import getpass
from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import host_option, out_option, port_option, warn_if_exposed, web_address


@commands.command()
@out_option
@port_option(8765)
@host_option
@click.option(
    "--url",
    callback=web_address,
    help="The https:// address of a proxy in front, for links and cookies.",
)
@click.option("--name", help="Your name in the log. [default: your user name]")
@click.option("--invite", metavar="NAME", help="Print a personal link for a TA, and exit.")
@click.option("--revoke", metavar="NAME", help="End a TA's link and their sign-in, and exit.")
def review(
    out: Path,
    port: int,
    host: str,
    url: str | None,
    name: str | None,
    invite: str | None,
    revoke: str | None,
) -> None:
    """Mark written answers and settle flagged work in a browser."""
    from grader.gradebook import reviewers
    from grader.gradebook.book import Gradebook
    from grader.web.review.run import run_review
    from grader.web.review.site import Site, sign_in_link
    from grader.web.server import local_address

    def announce(site: Site) -> None:
        click.echo(f"Sign in: {sign_in_link(site.address, site.owner_token)}")
        click.echo("That link is yours alone; make others on the Team page. Ctrl-C stops.")
        if site.course.problem:
            click.echo(
                f"Warning: grades follow the last good course. {site.course.problem}", err=True
            )
        warn_if_exposed(host, "Prefer SSH.")

    if invite is None and revoke is None:
        owner = (name or "").strip() or _user_name()
        run_review(out, host=host, port=port, url=url, owner=owner, ready=announce)
        return
    with Gradebook(out) as book:
        if revoke is not None:
            reviewers.revoke(book, revoke)
            click.echo(f"{revoke} is signed out, and their link no longer works.")
        if invite is not None:
            token = reviewers.invite(book, invite)
            click.echo(sign_in_link(url or local_address(host, port), token))


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name. Python 3.13 raises OSError.
        return "Instructor"
