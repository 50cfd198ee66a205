"""Blackboard's assignment download: `<title>_<username>_attempt_<time>_<file>`, with receipts."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from grader.intake.recogniser import Delivery, Download, Recognised
from grader.lms.layout import strays
from grader.records.submission import Sender

MAX_RECEIPT_BYTES = 1_000_000
_MEMBER = re.compile(
    r"(?P<owner>[^/]+?_[^/]+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>[^/]+))"
)
# A receipt's labels are translated, so its lines are known by their place.
_HEAD = re.compile(
    r"[^:\n]*: *(?P<name>.*?) *\((?P<username>[^()\n]+)\) *\n.*\n[^:\n]*:(?P<date>.*)"
)
_FILE = re.compile(r"^\t[^:\n]*: (?P<original>.+)\n\t[^:\n]*: (?P<stored>.+)$", re.MULTILINE)
# Hours from UTC. Abbreviations with rival meanings, such as CST and IST, are left out.
_ZONES = {
    **{"UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "AEST": 10, "AEDT": 11},
    **{"EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
}


def recognise(download: Download) -> Recognised | None:
    matches = {member: match for member in download.members if (match := _MEMBER.fullmatch(member))}
    unplaced = strays(download.members, matches, "Blackboard")
    if unplaced is None:
        return None
    attempts: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for member, match in matches.items():
        files = attempts[match["owner"], match["stamp"]]  # A receipt alone is an attempt too.
        if match["file"]:
            files[member] = match["file"]
    receipts = {attempt: _receipt(download, *attempt) for attempt in attempts}
    heads = {attempt: _HEAD.match(receipt) for attempt, receipt in receipts.items()}
    titles = {
        owner.removesuffix(head["username"])
        for (owner, _), head in heads.items()
        if head and owner.endswith(f"_{head['username']}")
    }

    deliveries = []
    for (owner, stamp), files in attempts.items():
        # Titles and usernames both hold underscores: only a receipt shows where one ends.
        title = max(filter(owner.startswith, titles), key=len, default=None)
        username = owner.removeprefix(title) if title else owner.rpartition("_")[2]
        flags = [] if title else [f'No receipt came with it, so "{username}" is a guess.']
        head = heads[owner, stamp]
        sent = _time(head["date"] if head else "", stamp)
        lms = {"lms": "blackboard", "login": username}
        sender = Sender(username, head["name"] if head else None, sent, lms)
        deliveries.append(Delivery(sender, _own_names(files, receipts[owner, stamp]), flags))
    return Recognised(deliveries, unplaced)


def _receipt(download: Download, owner: str, stamp: str) -> str:
    content = download.read(f"{owner}_attempt_{stamp}.txt", MAX_RECEIPT_BYTES) or b""
    return content.decode(errors="replace").replace("\r\n", "\n")


def _own_names(files: dict[str, str], receipt: str) -> dict[str, str]:
    # The real list comes last, after any that the student typed in a comment.
    originals = {
        m["stored"]: re.split(r"[\\/]", m["original"])[-1] for m in _FILE.finditer(receipt)
    }
    names = {member: originals.get(member) or name for member, name in files.items()}
    return names if len(set(names.values())) == len(names) else files


def _time(written: str, stamp: str) -> datetime | None:
    """Prefer the receipt's time, which names its zone, to that in the file names."""
    from dateutil import parser  # Slow to import, and every run imports this module.

    clock, _, zone = written.replace(" o'clock", "").strip().rpartition(" ")
    with suppress(ValueError, OverflowError):
        if zone in _ZONES and re.search("[A-Za-z]{3}", clock):  # Digits alone may be day-first.
            time = parser.parse(clock, ignoretz=True)
            return time.replace(tzinfo=timezone(timedelta(hours=_ZONES[zone])))
    with suppress(ValueError):
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
    return None
