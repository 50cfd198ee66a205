"""Canvas's submissions.zip, which is flat: `<name>[_LATE]_<user id>_<attachment id>_<file>`."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from grader.intake.recogniser import Delivery, Download, Recognised
from grader.lms.layout import strays
from grader.records.submission import Sender

MAX_CODE_BYTES = 64_000_000
_FILE = r"_(?:(?P<attachment>[1-9]\d*)_(?P<upload>[^/]+)|(?P<entry>(?:text|link)\.html))$"
_ANONYMOUS = re.compile(r"(?P<late>LATE_|late_)?anon_(?P<id>[A-Za-z0-9]{5})" + _FILE)
_NAMED = re.compile(r"_(?P<id>[1-9]\d*)" + _FILE, re.ASCII)
_SLUG = re.compile(r"([^A-Z/ ]*?)(?P<late>_LATE|_late)?")
_YEAR_OR_DATE = re.compile(r"20[2-4]\d(?:[01]\d[0-3]\d)?")
_YEAR_AND_MONTH = re.compile(r"20[2-4]\d_(?:[1-9]|1[0-2])")
_CLASH_NUMBER = re.compile(r"-[1-9]\d?(?=\.\w+$)")


class Reading(NamedTuple):
    """One way to read a member's name. Underscores in a group's or a file's name allow several."""

    slug: str | None  # None under anonymous marking.
    id: str
    attachment: str  # Empty for a text or a link.
    file: str
    is_late: bool

    @property
    def digits(self) -> int:
        return min(len(self.id), len(self.attachment or self.id))


def recognise(download: Download) -> Recognised | None:
    readings = {member: found for member in download.members if (found := _readings(member))}
    unplaced = strays(download.members, readings, "Canvas")
    if unplaced is None:
        return None
    # The 1 in "team_1_4106_90040" is no id, unless this site has ids as short as that.
    digits = min([3, *(found[0].digits for found in readings.values() if len(found) == 1)])
    students: dict[str, dict[str, Reading]] = defaultdict(dict)
    for member, found in readings.items():
        best = next((reading for reading in found if reading.digits >= digits), found[0])
        students[best.id if best.slug is not None else f"anon_{best.id}"][member] = best
    if not _could_be_ids(list(students.values())):
        return None

    deliveries = []
    for student, files in students.items():
        member, first = next(iter(files.items()))
        lms = {"lms": "canvas", "anonymous" if first.slug is None else "user": first.id}
        if first.attachment:
            lms["attachment"] = first.attachment
        if others := [reading for reading in readings[member] if reading != first]:
            lms["other user"] = others[0].id
        sender = Sender(student, first.slug or None, lms=lms, marked_late=first.is_late)
        names = {member: reading.file for member, reading in files.items()}
        deliveries.append(Delivery(sender, restore_names(download, names)))
    return Recognised(deliveries, unplaced)


def _readings(member: str) -> list[Reading]:
    def reading(slug: str | None, late: str | None, match: re.Match[str]) -> Reading:
        file = match["upload"] or match["entry"]
        return Reading(slug, match["id"], match["attachment"] or "", file, bool(late))

    if anonymous := _ANONYMOUS.match(member):
        return [reading(None, anonymous["late"], anonymous)]
    return [
        reading(slug[1], slug["late"], match)
        for underscore in re.finditer("_", member)
        if (match := _NAMED.match(member, underscore.start()))
        and (slug := _SLUG.fullmatch(member, 0, underscore.start()))
    ]


def _could_be_ids(students: list[dict[str, Reading]]) -> bool:
    """Rule out the numbers that people put in names: course codes, years, dates, versions."""
    if any(len({reading.slug for reading in files.values()}) > 1 for files in students):
        return False
    readings = [reading for files in students for reading in files.values()]
    uploads = [each.attachment for each in readings if each.attachment]
    if uploads and all(map(_YEAR_OR_DATE.fullmatch, uploads)):
        return False
    if all(_YEAR_AND_MONTH.fullmatch(f"{each.id}_{each.attachment}") for each in readings):
        return False
    short = Counter(attachment for attachment in uploads if len(attachment) < 4)
    return max(short.values(), default=0) < 2


def restore_names(download: Download, names: dict[str, str]) -> dict[str, str]:
    """Undo the "-1" that Canvas adds to a file sent again, unless the student meant it."""
    plain = {member: _CLASH_NUMBER.sub("", name) for member, name in names.items()}
    uses = Counter(plain.values())
    code = [member for member, name in names.items() if name.endswith((".py", ".ipynb"))]

    def is_meant(member: str) -> bool:
        if plain[member] == names[member] or uses[plain[member]] > 1:
            return True
        opened = (download.read(each, MAX_CODE_BYTES) or b"" for each in code)
        return member not in code and any(names[member].encode() in source for source in opened)

    return {member: names[member] if is_meant(member) else plain[member] for member in names}
