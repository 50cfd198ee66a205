"""Gradescope's export: `submission_<id>/` folders, described in `submission_metadata.yml`."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

import msgspec
import yaml

from grader.errors import GraderError
from grader.intake.recogniser import Delivery, Download, Recognised, Unplaced
from grader.lms.layout import by_folder
from grader.records.names import is_placeholder
from grader.records.submission import Sender

METADATA = "submission_metadata.yml"
EXTENSION = "grader_extended_to"  # In the `extra_data` of the results that our autograder wrote.
MAX_METADATA_BYTES = 500_000_000
MAX_DEPTH = 100


class _Submitter(msgspec.Struct, rename=lambda key: f":{key}"):
    name: str = ""
    email: str = ""
    sid: str = ""


class _Inactive(msgspec.Struct, rename=lambda key: f":{key}"):
    created_at: str = ""


class _Entry(msgspec.Struct, rename=lambda key: f":{key}"):
    submitters: list[_Submitter] = []
    created_at: str = ""
    history: list[_Inactive] = []
    extended_to: str = ""  # Ours. It takes the place of the results.


def recognise(download: Download) -> Recognised | None:
    if METADATA not in download.members:
        return None
    entries = _read_metadata(download)
    folders = by_folder(download.members)
    del folders[METADATA]

    holders = defaultdict(set)
    for person in (person for entry in entries.values() for person in entry.submitters):
        holders[person.sid].add(person.email.casefold() or person.name)
    exported_after = _newest_time(entries.values())

    deliveries, unplaced = [], []
    for folder in sorted({*folders, *entries}):
        entry = entries.get(folder, _Entry())
        people = [person for person in entry.submitters if person.sid or person.email]
        if not people:
            unplaced.append(Unplaced(folder, f"{METADATA} names no submitter for it"))
        for person in people:
            # Students type their own SID, while the email is their account.
            is_blank, is_shared = is_placeholder(person.sid), len(holders[person.sid]) > 1
            sid = "" if is_blank or is_shared else person.sid
            student = sid or person.email or f"{person.sid} {person.name}"
            doubt = f"Another student also has the SID {person.sid}, so it was not used."
            lms = {"lms": "gradescope", "sis": sid, "email": person.email}
            lms["submitters"] = " ".join(sorted(each.email for each in people))
            if len(people) > 1:
                lms["group"] = folder
            sent, extended_to = _time(entry.created_at), _time(entry.extended_to)
            sender = Sender(student, person.name, sent, lms, extended_to, active_at=exported_after)
            flags = [doubt] if is_shared and not is_blank else []
            deliveries.append(Delivery(sender, folders[folder], flags))
    return Recognised(deliveries, unplaced)


def _newest_time(entries: Collection[_Entry]) -> datetime | None:
    """Return when the last submission was sent, if the export lists those that are not active."""
    if not (inactive := [each.created_at for entry in entries for each in entry.history]):
        return None
    times = map(_time, [*inactive, *(entry.created_at for entry in entries)])
    return max((time for time in times if time and time.tzinfo), default=None)


def _read_metadata(download: Download) -> dict[str, _Entry]:
    content = download.read(METADATA, MAX_METADATA_BYTES)
    try:
        if content is None:
            raise ValueError(f"damaged, or over the limit of {MAX_METADATA_BYTES // 10**6} MB")
        return msgspec.convert(_without_results(content), dict[str, _Entry])
    except (ValueError, yaml.YAMLError) as error:
        cause = str(error).partition("\n")[0]
        raise GraderError(
            f"{download.name}/{METADATA}: {cause}. Export the submissions from Gradescope again."
        ) from None


def _without_results(content: bytes) -> object:
    """Load the YAML as text, lists and mappings, a submission at a time.

    Nearly all of the file is old results, which would take gigabytes as one tree.
    """
    anchors: dict[str | None, object] = {}
    events = yaml.parse(content, Loader=yaml.CSafeLoader)

    def build(event: yaml.Event, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise ValueError(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(event, yaml.AliasEvent):
            return anchors.get(event.anchor)
        value: object = getattr(event, "value", "")
        if isinstance(event, yaml.CollectionStartEvent):
            parts = []
            while not isinstance(part := next(events), yaml.CollectionEndEvent):
                parts.append(build(part, depth + 1))
            value = _mapping(parts) if isinstance(event, yaml.MappingStartEvent) else parts
        anchors[getattr(event, "anchor", None)] = value
        return value

    return next((build(event, 0) for event in events if isinstance(event, yaml.NodeEvent)), {})


def _mapping(keys_and_values: list[object]) -> dict[str, object]:
    pairs = zip(keys_and_values[::2], keys_and_values[1::2], strict=False)
    mapping = {key: value for key, value in pairs if isinstance(key, str) and value}
    match mapping.pop(":results", None):
        case {"extra_data": dict(extra)} if EXTENSION in extra:
            mapping[":extended_to"] = extra[EXTENSION]
    return mapping


def _time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d)", "", text))
    return None
