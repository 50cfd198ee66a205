"""Brightspace's download: `<user id>-<assignment id> - <name> - <time>/<file>`, or flat."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import lru_cache

from grader.intake.recogniser import Delivery, Download, Recognised
from grader.lms.layout import strays
from grader.records.moments import read_moment
from grader.records.submission import Sender

_NO_DASH = r"(?:(?! - )[^/]){0,30}?"
_MEMBER = re.compile(
    r"(?P<folder>(?P<user>\d+)-\d+ - (?P<name>[^/]+?) - "
    rf"(?P<day>{_NO_DASH}\d{{4}}{_NO_DASH}),?\s"
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)\s?(?:(?P<half>[AaPp])\.?\s?[Mm]\.?)?)"
    r"(?:/| - )(?P<path>.+)"
)


def recognise(download: Download) -> Recognised | None:
    members = [member for member in download.members if member != "index.html"]
    matches = [match for member in members if (match := _MEMBER.fullmatch(member))]
    unplaced = strays(members, [match[0] for match in matches], "Brightspace")
    if unplaced is None:
        return None
    students: dict[str, dict[str, list[re.Match[str]]]] = defaultdict(lambda: defaultdict(list))
    for match in matches:
        students[match["user"]][match["folder"]].append(match)

    deliveries = []
    for folders in students.values():
        for folder, files in folders.items():
            sender = _sender(files[0])
            doubt = f'The date in "{folder}" is unclear, and so is which attempt is last.'
            flags = [doubt] if len(folders) > 1 and not sender.submitted_at else []
            paths = {file[0]: file["path"] for file in files}
            deliveries.append(Delivery(sender, paths, flags, adds_to_earlier=True))
    return Recognised(deliveries, unplaced)


def _sender(match: re.Match[str]) -> Sender:
    name = match["name"]
    lms = {"lms": "brightspace", "folder": match["folder"]}
    first, *rest = name.split(" ")
    if len(rest) > 1:  # Some sites put the username before the name.
        lms["first word"] = first
    return Sender(match["user"], name, _time(match), lms)


def _time(match: re.Match[str]) -> datetime | None:
    hour = int(match["hour"])
    if half := match["half"]:
        hour = hour % 12 + (12 if half in "Pp" else 0)
    try:
        return _midnight(match["day"]).replace(hour=hour, minute=int(match["minute"]))
    except ValueError:
        return None


@lru_cache
def _midnight(day: str) -> datetime:
    return read_moment(f"{day} 00:00", UTC).replace(tzinfo=None)
