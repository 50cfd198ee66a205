"""`grader lti`: connecting the portal to a course in an LMS."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import commands
from grader.cli.options import out_option, web_address
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.gradebook.lti import LtiRecords
    from grader.records.lti import LtiCourse

LINK_LASTS = timedelta(days=7)


@commands.group()
def lti() -> None:
    """Connect the portal to an LMS, for signing in and grades."""


@lti.command()
@click.option("--url", required=True, callback=web_address, help="The portal's address.")
@out_option
def register(url: str, out: Path) -> None:
    """Print what the LMS's administrator needs to add the portal."""
    from grader.lms.lti.addresses import extended, secure_origin
    from grader.lms.lti.vocabulary import KEYS_PATH, LAUNCH_PATH, LOGIN_PATH, REGISTER_PATH

    secure_origin(url)
    with _records(out) as records:
        link = extended(url, REGISTER_PATH, key=records.invite(LINK_LASTS))
    click.echo(
        f"Give this link to the LMS's administrator. It works once, for {LINK_LASTS.days} days.\n\n"
        f"  {link}\n\n"
        "To register by hand instead, they enter these, and you then run `grader lti add`.\n\n"
        f"  Tool, redirection and deep linking URL  {url}{LAUNCH_PATH}\n"
        f"  Login URL                               {url}{LOGIN_PATH}\n"
        f"  Public keyset URL                       {url}{KEYS_PATH}\n"
        "  Custom parameter                        username=$User.username\n"
        "  To allow                                names, emails, the roster, and grades"
    )


@lti.command()
@click.option("--issuer", required=True, help="Moodle calls it the platform ID.")
@click.option("--client-id", required=True, help="What the LMS calls the portal.")
@click.option("--login-url", required=True, help="The LMS's authentication request URL.")
@click.option("--token-url", required=True, help="The LMS's access token URL.")
@click.option("--keys-url", required=True, help="The LMS's public keyset URL.")
@click.option("--audience", default="", help="For access tokens, if the LMS names one.")
@out_option
def add(out: Path, **details: str) -> None:
    """Enter an LMS's details, after registering by hand."""
    from grader.lms.lti.registration import checked
    from grader.records.lti import Platform

    platform = checked(Platform(**{name: text.strip() for name, text in details.items()}))
    with _records(out) as records:
        records.save_platform(platform)
    click.echo(f"Added {platform.issuer}. Now open the tool in your course, as its teacher.")


@lti.command()
@click.argument("code")
@out_option
def connect(code: str, out: Path) -> None:
    """Let in a course's students and teachers. Its teacher sees CODE on first opening the tool."""
    with _records(out) as records:
        course = _course(records, code)
        records.connect(code)
    click.echo(f"Connected {_described(course)}. Its teachers are now staff on the portal.")


@lti.command()
@click.argument("code")
@out_option
def disconnect(code: str, out: Path) -> None:
    """Sign out a course's people, and stop sending it grades. All work and marks stay."""
    with _records(out) as records:
        course = _course(records, code)
        records.disconnect(code)
    click.echo(f"Disconnected {_described(course)}.")


@lti.command()
@out_option
def status(out: Path) -> None:
    """List each registered LMS, with its courses."""
    with _records(out) as records:
        platforms, courses = records.platforms(), records.courses()
        connected = records.courses(connected=True)
    for platform in platforms:
        click.echo(f"Registered with {platform.issuer}, as {platform.client_id}.")
    for code, course in courses.items():
        state = "connected" if code in connected else "not connected"
        click.echo(f"{code}  {_described(course)}: {state}")
    if not platforms:
        click.echo("No LMS is registered. Begin with `grader lti register`.")


@contextmanager
def _records(out: Path) -> Iterator["LtiRecords"]:
    from grader.files import GRADEBOOK_FILE
    from grader.gradebook.book import Gradebook
    from grader.gradebook.lti import LtiRecords

    if not (out / GRADEBOOK_FILE).is_file():
        raise GraderError(f"{out}: no gradebook here. Run `grader serve` first, or give its --out.")
    with Gradebook(out) as book:
        yield LtiRecords(book)


def _course(records: "LtiRecords", code: str) -> "LtiCourse":
    if not (course := records.courses().get(code)):
        raise GraderError(f'No course has the code "{code}". `grader lti status` lists them.')
    return course


def _described(course: "LtiCourse") -> str:
    # Any teacher at the school may have written the title, so its control characters are escaped.
    return f"{course.title!r} (course {course.context!r} at {course.origin})"
