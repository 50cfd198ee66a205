"""nbgrader's `submitted/` folder: `STUDENT/ASSIGNMENT/`, with the time in `timestamp.txt`."""

from collections import defaultdict
from datetime import datetime

from grader.intake.recogniser import Delivery, Download, Recognised, Unplaced
from grader.records.moments import read_zone
from grader.records.submission import Sender

_TIMESTAMP = "timestamp.txt"


def recognise(download: Download) -> Recognised | None:
    parts = {member: member.split("/", 2) for member in download.members}
    inside = {member: each for member, each in parts.items() if len(each) == 3}
    is_stamped = any(rest == _TIMESTAMP for _, _, rest in inside.values())
    if not is_stamped and not (download.name == "submitted" and len(inside) == len(parts) > 0):
        return None
    folders: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for member, (student, assignment, rest) in inside.items():
        folders[student, assignment][member] = rest
    deliveries = []
    for (student, assignment), files in folders.items():
        stamp = f"{student}/{assignment}/{_TIMESTAMP}"
        text = (download.read(stamp, 200) or b"").decode("utf-8-sig", errors="replace").strip()
        time = _moment(text)
        flags = (
            [f"Its {_TIMESTAMP} cannot be read, so it has no time."] if text and not time else []
        )
        files.pop(stamp, None)
        deliveries.append(Delivery(Sender(student, None, time), files, flags, folder=assignment))
    stray = [Unplaced(each, "It is in no assignment's folder.") for each in parts.keys() - inside]
    return Recognised(deliveries, sorted(stray, key=lambda each: each.entry))


def _moment(text: str) -> datetime | None:
    """Such as `2015-02-02 14:58:23.948203 UTC`. nbgrader takes one without a zone for UTC."""
    words = text.split()
    try:
        moment = datetime.fromisoformat(" ".join(words[:2]))
        return moment.replace(tzinfo=moment.tzinfo or read_zone("".join(words[2:]) or "UTC"))
    except ValueError:
        return None
