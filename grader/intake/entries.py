"""Splits the files of a class into one entry for each attempt."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from grader.intake.files import SentFile, by_first_part
from grader.intake.limits import Unreadable
from grader.intake.listing import tidy_path
from grader.intake.names import CODE_SUFFIXES, DISGUISES, FOREIGN_FORMATS, shown, stem_of
from grader.intake.program import read_program
from grader.intake.recogniser import Delivery, Download, Recogniser, Unplaced
from grader.records.submission import Sender

# Documents that an instructor keeps among the submissions.
_FOR_THE_CLASS = ("handout", "readme", "roster")


@dataclass(slots=True)
class Entry:
    """One attempt whose files have not been read yet."""

    sender: Sender  # The id is as it was written.
    origin: str  # The file or folder that it came from. A folder's name ends in "/".
    files: list[SentFile]
    flags: list[str] = field(default_factory=list)
    is_delivery: bool = False  # From an LMS, where one student may have several.
    adds_to_earlier: bool = False
    folder: str = ""  # As for a `Delivery`.

    @property
    def name(self) -> str:
        return self.sender.student

    @property
    def holds_code(self) -> bool:
        return any(file.suffix in (*CODE_SUFFIXES, ".zip") for file in self.files)

    @property
    def is_loose(self) -> bool:
        return not self.origin.endswith("/")


@dataclass
class Entries:
    placed: list[Entry] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)


def split_by_name(listing: Sequence[SentFile], takes_tables: Callable[[], bool]) -> Entries:
    """Take each file or folder at the top as the work of the student that it is named after."""
    loose, folders = by_first_part(listing)
    entries = Entries(
        [Entry(Sender(name), f"{name}/", files) for name, files in folders.items()],
        _escapes(loose),
    )
    extras = []
    for file in filter(lambda file: file.name, loose):
        if file.suffix in (*CODE_SUFFIXES, ".zip"):
            entries.placed.append(Entry(Sender(stem_of(file.name)), file.name, [file]))
        else:
            extras.append(file)

    # "ada.pdf" goes with "ada.py", and is ada's whole submission only if there is nothing else.
    by_student = {entry.sender.student: entry for entry in entries.placed}
    for file in sorted(extras, key=lambda file: not _could_be_work(file)):
        student = stem_of(file.name)
        if student in by_student:
            by_student[student].files.append(file)
        elif not (_could_be_work(file) or (_is_table(file) and takes_tables())):
            entries.unplaced.append(Unplaced(file.name, "It is not a student's work."))
        else:
            by_student[student] = Entry(Sender(student), file.name, [file])
            entries.placed.append(by_student[student])
    return entries


def split_download(
    name: str, listing: Sequence[SentFile], recognisers: Sequence[Recogniser]
) -> Entries | None:
    """Return the deliveries of an LMS download, or None if this is no such download."""
    members = {file.path: file for file in listing if file.name}

    def read(member: str, max_bytes: int) -> bytes | None:
        try:
            return members[member].read(max_bytes)
        except (KeyError, Unreadable):
            return None

    download = Download(name, sorted(members), read)
    for recognise in recognisers:
        if recognised := recognise(download):
            placed = [_entry_of(delivery, members) for delivery in recognised.deliveries]
            return Entries(placed, [*recognised.unplaced, *_escapes(listing)])
    return None


def _entry_of(delivery: Delivery, members: dict[str, SentFile]) -> Entry:
    files = []
    for member, path in delivery.files.items():
        # The path may come from a student, by way of a receipt.
        file = members[member].moved(tidy_path(path.replace("\\", "/")))
        files.append(file if file.name else file.moved(members[member].name))
    origin = min(delivery.files, default=delivery.sender.student).partition("/")[0]
    return Entry(
        delivery.sender,
        f"{origin}/{delivery.folder}" if delivery.folder else origin,
        files,
        list(delivery.flags),
        is_delivery=True,
        adds_to_earlier=delivery.adds_to_earlier,
        folder=delivery.folder,
    )


def _escapes(listing: Sequence[SentFile]) -> list[Unplaced]:
    return [
        Unplaced(shown(f.escape), "Its path climbs out of the ZIP.") for f in listing if f.escape
    ]


def _is_table(file: SentFile) -> bool:
    return file.suffix == ".csv" and stem_of(file.name).lower() not in _FOR_THE_CLASS


def _could_be_work(file: SentFile) -> bool:
    """Say whether a file that is not named as code is a document, or code under another name."""
    if file.suffix in FOREIGN_FORMATS:
        return stem_of(file.name).lower() not in _FOR_THE_CLASS
    if file.suffix in DISGUISES:
        with suppress(Unreadable):
            return bool(read_program(file))
    return False
