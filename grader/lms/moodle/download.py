"""Moodle's "Download all submissions": `<name>_<number>_assignsubmission_file/<file>`.

The number is the participant's, or in a group assignment the group's. The ZIP does not say which.
"""

import html
import re
from collections.abc import Iterable

from grader.intake.recogniser import Delivery, Download, Recognised
from grader.lms.accounts import Id
from grader.lms.layout import strays
from grader.records.names import ClassNames, latin_words
from grader.records.submission import Sender

_MEMBER = re.compile(
    r"(?P<folder>[^/]+?)_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_?/|_)(?P<path>.+)"
)
_NUMBERED = re.compile(r"(?P<name>.*)_(?P<number>\d+)")


def recognise(download: Download) -> Recognised | None:
    matches = {member: match for member in download.members if (match := _MEMBER.fullmatch(member))}
    unplaced = strays(download.members, matches, "Moodle")
    if unplaced is None:
        return None
    folders: dict[str, dict[str, str]] = {}
    for member, match in matches.items():
        files = folders.setdefault(match["folder"], {})
        if match["plugin"] == "file":  # The online text is there even when it is empty.
            files[member] = match["path"]
    deliveries = [Delivery(_sender(folder), files) for folder, files in folders.items()]
    return Recognised(deliveries, unplaced)


def as_in_download(name: str) -> str:
    """Return a student's or a group's name as Moodle spells it in a file name."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " ")).split())


def download_ids(participant: str, name: str, group: str | None) -> list[Id]:
    """Return the ids under which a download holds this student's work."""
    if group is None:
        return [("number", participant), ("full name", as_in_download(name))]
    # Moodle escapes a group's name as HTML before it drops characters: "R&D" becomes "Ramp;D".
    plain = html.unescape(group)
    ids = []
    for spelling in plain, html.escape(plain, quote=False):
        per_member = f"{as_in_download(f'{spelling}-{name}')}_{participant}"  # Up to Moodle 4.0.
        ids += [("team", as_in_download(spelling)), ("folder", per_member)]
    return ids


def names_in_download(senders: Iterable[Sender]) -> dict[str, str]:
    """Return the name that came with each number. Blind marking gives all the same word."""
    named = {s.lms["number"]: s.lms["team"] for s in senders if {"number", "team"} <= s.lms.keys()}
    was_blind = len(named) > 1 and len(set(named.values())) == 1
    return {} if was_blind else {n: name for n, name in named.items() if name != "Participant"}


def is_someone_else(ours: str, theirs: str, names: ClassNames) -> bool:
    """Compare a name in the download with Moodle's, where Excel spares only Latin letters."""
    has_lost_letters = latin_words(ours) and not latin_words(theirs)
    return bool(has_lost_letters) or names.contradicts(ours, theirs)


def _sender(folder: str) -> Sender:
    if not (match := _NUMBERED.fullmatch(folder)):
        # Those in no group share one submission, under the translated words "Default group".
        return Sender(folder, folder, lms={"lms": "moodle", "group": "0", "team": folder})
    name, number = match["name"], match["number"]
    lms = {"lms": "moodle", "number": number, "team": as_in_download(name), "folder": folder}
    return Sender(number, f"{name} {number}" if name == "Participant" else name, lms=lms)
