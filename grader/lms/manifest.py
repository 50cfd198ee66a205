"""The folder that `grader pull` writes: one folder an attempt, listed in a manifest."""

import msgspec
from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.recogniser import Delivery, Download, Recognised, Unplaced
from grader.lms.canvas.download import restore_names
from grader.lms.layout import by_folder
from grader.records.submission import Sender

MANIFEST = "grader-pull.json"
SOURCE = "pulled from"  # In `Sender.lms`.
MAX_MANIFEST_BYTES = 100_000_000


class ManifestEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    sender: Sender
    flags: list[str] = []


class Manifest(msgspec.Struct, frozen=True):
    source: str  # The assignment's address in the LMS.
    attempts: dict[str, ManifestEntry]  # By folder.


def read_manifest(content: bytes | None, folder: object) -> Manifest:
    try:
        return msgspec.json.decode(content or b"", type=Manifest)
    except msgspec.DecodeError:
        raise GraderError(f"{folder}/{MANIFEST}: damaged. Pull into a new folder.") from None


def recognise(download: Download) -> Recognised | None:
    if MANIFEST not in download.members:
        return None
    manifest = read_manifest(download.read(MANIFEST, MAX_MANIFEST_BYTES), download.name)
    folders = by_folder(download.members)
    for folder, attempt in manifest.attempts.items():
        if attempt.sender.lms.get("lms") == "canvas":
            folders[folder] = restore_names(download, folders[folder])
    others = sorted(folders.keys() - manifest.attempts.keys() - {MANIFEST})
    return Recognised(
        [
            Delivery(_from(manifest.source, attempt.sender), folders[folder], attempt.flags)
            for folder, attempt in manifest.attempts.items()
        ],
        [Unplaced(entry, f"not in {MANIFEST}. Run `grader pull` again") for entry in others],
    )


def _from(source: str, sender: Sender) -> Sender:
    return replace(sender, lms=sender.lms | {SOURCE: source})
