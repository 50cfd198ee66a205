"""Printing lines and lists that may hold text from students, or from an LMS."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from grader.lms.accounts import Skipped
    from grader.lms.matching import Matches

_SHORT_REASON = 80  # Characters. One that fits beside a name is simply repeated.


def say(text: str) -> None:
    from grader.reports.terminal import printable

    click.echo(printable(text))


def say_list(title: str, lines: list[str]) -> None:
    _section(f"{title} ({len(lines)})", lines)


def say_notes(notes: list[str]) -> None:
    _section("Note", notes)


def say_steps(steps: list[str]) -> None:
    _section("Next", [f"{number}. {step}" for number, step in enumerate(steps, 1)])


def say_skipped(title: str, skipped: "list[Skipped]") -> None:
    """List the students, and give a long reason that several share only once."""
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.why].append(each.who)
    lines = []
    for why, names in by_reason.items():
        if len(names) > 1 and len(why) > _SHORT_REASON:
            lines += [f"For each of these: {why}", *(f"  {name}" for name in names)]
        else:
            lines += [f"{name}: {why}" for name in names]
    _section(f"{title} ({len(skipped)})", lines)


def say_unmatched(matches: "Matches[Any]", lms: str) -> None:
    say_skipped(f"Graded here, but not matched in {lms.title()}", matches.only_ours)
    theirs = [account.label for account in matches.only_theirs]
    say_list(f"In {lms.title()}, but not graded here, so left as they are", theirs)


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        click.echo(f"\n{heading}:")
    for line in lines:
        say(f"  {line}")
