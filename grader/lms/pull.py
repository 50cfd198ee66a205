"""Fetching an assignment's submissions into a folder that `grader grade` recognises."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.errors import GraderError
from grader.files import write_whole
from grader.intake.ids import student_id
from grader.intake.limits import MAX_NAME_BYTES, MAX_UNPACKED_BYTES, MB
from grader.lms.accounts import Skipped
from grader.lms.api import AssignmentApi, ListedAttempt
from grader.lms.http import MAX_LOST_IN_A_ROW, ReplyLost, RequestRefused
from grader.lms.manifest import MANIFEST, Manifest, ManifestEntry, read_manifest
from grader.records.submission import Sender


@dataclass
class PullSummary:
    new: int = 0
    known: int = 0
    left_out: list[Skipped] = field(default_factory=list)
    failed: list[Skipped] = field(default_factory=list)


def pull(
    api: AssignmentApi,
    folder: Path,
    deadline: datetime | None,
    progress: Callable[[list[ListedAttempt]], Iterable[ListedAttempt]] = iter,
) -> PullSummary:
    """Add the attempts that `folder` lacks. One enters the manifest only with all its files."""
    manifest = _manifest_of(folder, api)
    # Keep each student's id from the first pull, although the LMS may since have given another.
    senders = (each.sender for each in manifest.attempts.values())
    ids = {sender.lms["user"]: sender.student for sender in senders if "user" in sender.lms}
    listed = api.attempts(deadline)
    attempts = [each for each in listed if isinstance(each, ListedAttempt)]
    fetched, lost = PullSummary(left_out=[e for e in listed if isinstance(e, Skipped)]), 0
    folder.mkdir(parents=True, exist_ok=True)
    _save(manifest, folder)
    try:
        for attempt in progress(attempts):
            sender = attempt.sender
            sender = replace(sender, student=ids.get(sender.lms.get("user", ""), sender.student))
            assert sender.submitted_at
            name = f"{student_id(sender.student)} {sender.submitted_at.astimezone(UTC):%F %H%M%S}Z"
            if (known := manifest.attempts.get(name)) and (folder / name).is_dir():
                manifest.attempts[name] = replace(known, sender=sender)
                fetched.known += 1
                continue
            manifest.attempts.pop(name, None)
            try:
                manifest.attempts[name] = ManifestEntry(sender, _fetch(api, attempt, folder / name))
                fetched.new, lost = fetched.new + 1, 0
            except (RequestRefused, ReplyLost) as error:
                shutil.rmtree(folder / name)
                fetched.failed.append(Skipped(f"{sender.student} ({sender.name})", str(error)))
                if (lost := lost + isinstance(error, ReplyLost)) == MAX_LOST_IN_A_ROW:
                    raise
    finally:
        _update_lateness(manifest, [each.sender for each in attempts])
        _save(manifest, folder)
    return fetched


def _update_lateness(manifest: Manifest, listed: list[Sender]) -> None:
    """Apply today's extensions and settings to earlier attempts, which Moodle no longer lists."""

    def owner(sender: Sender) -> tuple[str | None, str | None]:
        return sender.lms.get("user"), sender.lms.get("group")

    newest = {owner(sender): sender for sender in listed}
    for name, entry in manifest.attempts.items():
        today = newest.get(owner(entry.sender), entry.sender)
        sender = replace(entry.sender, extended_to=today.extended_to, lms_deducts=today.lms_deducts)
        manifest.attempts[name] = replace(entry, sender=sender)


def _manifest_of(folder: Path, api: AssignmentApi) -> Manifest:
    if not (folder / MANIFEST).exists():
        if folder.exists() and any(folder.iterdir()):
            raise GraderError(f"{folder}: it holds other files. Name an empty folder with --to.")
        return Manifest(api.address, {})
    manifest = read_manifest((folder / MANIFEST).read_bytes(), folder)
    if manifest.source != api.address:
        raise GraderError(
            f"{folder}: it was pulled from {manifest.source}. Name another with --to."
        )
    return manifest


def _save(manifest: Manifest, folder: Path) -> None:
    write_whole(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


def _fetch(api: AssignmentApi, attempt: ListedAttempt, folder: Path) -> list[str]:
    """Write the attempt's files, and return why a person should look at it."""
    if folder.exists():
        shutil.rmtree(folder)  # An interrupted pull has left it.
    folder.mkdir()
    flags, room = [], MAX_UNPACKED_BYTES
    for file in sorted(attempt.files, key=lambda file: file.size):
        path = folder.joinpath(*(_safe(part) for part in file.path.split("/") if part))
        if file.size > room:
            flags.append(
                f"{file.path} was not fetched: past the limit of {MAX_UNPACKED_BYTES // MB} MB."
            )
        elif path.exists() or any(parent.is_file() for parent in path.parents):
            flags.append(f"{file.path} was not fetched: another file has that name.")
        else:
            try:
                content = api.download(file)
            except (RequestRefused, ReplyLost) as error:
                raise type(error)(f"{file.path}: {error}") from None
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            room -= file.size
    return flags


def _safe(name: str) -> str:
    name = (
        name.replace("\0", "_").encode(errors="replace")[-MAX_NAME_BYTES:].decode(errors="ignore")
    )
    return "_" if name in (".", "..") else name
