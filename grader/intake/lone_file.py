"""One file of an LMS's download that is graded by itself, with the files that came with it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.intake.entries import Entry, split_download
from grader.intake.files import SentFile
from grader.intake.level import Level
from grader.intake.listing import list_path, printable


def deliveries_with(file: Path, level: Level, ignore: Sequence[Path]) -> list[Entry]:
    """Return the delivery that a lone file is part of, if an LMS named it or its folder."""
    folder, source = file.absolute().parent, level.listing[0].source

    def among(listing: list[SentFile], prefix: str = "") -> list[Entry]:
        moved = [each.moved(prefix + each.path) for each in listing]
        download = split_download("", moved, level.recognisers)
        entries = [each for each in download.placed if each.sender.lms] if download else []
        own = next((e for e in entries if any(each.source == source for each in e.files)), None)
        if own and own.adds_to_earlier:  # It is only part of an attempt.
            return [] if prefix else [each for each in entries if each.name == own.name]
        return [_without_other_copies(own, source, level)] if own else []

    if alone := among(level.listing):
        beside = [list_path(each)[0] for each in sorted(folder.iterdir()) if each.is_file()]
        return among(beside) or alone
    prefix = f"{printable(folder.name)}/"
    return among(level.listing, prefix) and among(list_path(folder, ignore), prefix)


def _without_other_copies(entry: Entry, source: object, level: Level) -> Entry:
    """The instructor has said which copy to grade."""

    def defined(file: SentFile) -> set[str]:
        return set(level.course.defined(replace(entry, files=[file]), level.course.chosen))

    named = next(defined(each) for each in entry.files if each.source == source)
    kept = [each for each in entry.files if each.source == source or not named & defined(each)]
    return replace(entry, files=kept)
