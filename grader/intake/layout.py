"""Works out what the given path holds: one student, a class, or several assignments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError
from grader.intake.entries import Entries, Entry, split_by_name, split_download
from grader.intake.evidence import imported_words
from grader.intake.files import File
from grader.intake.inference import Assignments
from grader.intake.limits import Budget, Refused, Unreadable
from grader.intake.listing import list_path, list_zip, printable
from grader.intake.names import (
    CODE_SUFFIXES,
    folded,
    is_personal,
    listed,
    mentions,
    original_stem,
    shown,
    stem_of,
)
from grader.intake.program import read_program
from grader.intake.recogniser import Recogniser, Unplaced
from grader.records.submission import Sender

_MAX_WRAPPERS = 4
_MAX_OWN_FILES = 20  # A folder with more personally named entries than this is a class.


@dataclass
class Batch:
    """Entries that lie together."""

    place: str  # From the given path, for messages.
    assignment: str | None  # As a folder's name says.
    entries: list[Entry]


@dataclass
class Layout:
    batches: list[Batch] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Level:
    """A folder or ZIP on the way down from the given path."""

    trail: tuple[str, ...]  # Its name, after those of the ones around it.
    place: str
    listing: list[File]
    assignment: str | None
    is_zipped: bool


class Survey:
    """Builds the layout of one path, reading as few files as it can."""

    def __init__(
        self, course: Assignments, chosen: str | None, recognisers: Sequence[Recogniser]
    ) -> None:
        self._course = course
        self._chosen = chosen
        self._recognisers = recognisers
        self._layout = Layout()

    def of(self, path: Path, ignore: Sequence[Path]) -> Layout:
        listing = list_path(path, ignore)
        *above, name = map(printable, ("", "", *path.parent.resolve().parts, path.name))
        if name in ("", ".."):
            *above, name = map(printable, ("", "", *path.resolve().parts))
        around = self._course.called(above[-1])
        if not path.is_file():
            self._visit(_Level((name,), "", listing, self._course.called(name) or around, False))
        elif listing[0].suffix != ".zip":
            self._add_file(listing[0], around, above)
        else:
            try:
                listing = list_zip(listing[0], Budget(whole_class=True))
            except Unreadable as error:
                raise GraderError(f"{path} {error}.") from None
            except Refused as refusal:
                raise GraderError(f"{path}: {refusal}") from None
            name = stem_of(name)
            self._visit(_Level((name,), "", listing, self._course.called(name) or around, True))
        return self._layout

    def _add_file(self, file: File, assignment: str | None, above: Sequence[str]) -> None:
        student = stem_of(file.name)
        if not assignment and (assignment := self._course.called(above[-2])):
            student = above[-1] if not self._is_personal(student) else student  # knn/ada/hw.py
        elif self._course.called(student):
            self._layout.notices.append(
                f'The student\'s id is "{student}", after the file. Rename it to set another.'
            )
        entry = Entry(Sender(student), file.name, [file])
        self._layout.batches.append(Batch("", assignment, [entry]))

    def _visit(self, level: _Level) -> None:
        if download := split_download(level.trail[-1], level.listing, self._recognisers):
            self._add(level, download)
            return
        entries = split_by_name(level.listing)
        if self._is_one_student(entries):
            self._add_one_student(level)
        elif inner := self._assignment_levels(level, entries) or self._wrapped(level, entries):
            self._leave(level, entries.unplaced)
            for each in inner:
                if self._chosen in (None, each.assignment) or each.assignment == level.assignment:
                    self._visit(each)
        else:
            self._add(level, entries)
            doubtful = [e.origin for e in entries.placed if not self._is_personal(e.sender.student)]
            if doubtful:
                self._layout.notices.append(
                    f"Taken as students, in spite of the names: {listed(doubtful)}. "
                    "One student's files belong in a folder named after that student."
                )

    def _add(self, level: _Level, entries: Entries) -> None:
        self._layout.batches.append(Batch(level.place, level.assignment, entries.placed))
        self._leave(level, entries.unplaced)

    def _leave(self, level: _Level, unplaced: Sequence[Unplaced]) -> None:
        self._layout.unplaced += (Unplaced(level.place + u.entry, u.reason) for u in unplaced)

    def _add_one_student(self, level: _Level) -> None:
        inward = level.trail[::-1]
        student = next(filter(self._is_personal, inward), None) or next(
            (name for name in inward if not self._course.called(name)), inward[0]
        )
        entry = Entry(Sender(student), level.place or level.trail[0], level.listing)
        self._layout.batches.append(Batch("", level.assignment, [entry]))
        self._layout.notices.append(
            f'{shown(entry.origin)} was taken as the work of one student, "{shown(student)}".'
        )

    def _is_personal(self, name: str) -> bool:
        return is_personal(name, self._course.names)

    def _is_one_student(self, entries: Entries) -> bool:
        """Say whether the entries are the parts of one submission, as knn.py and utils.py are."""
        personal = [entry for entry in entries.placed if self._is_personal(entry.sender.student)]
        if len(personal) == len(entries.placed) or len(personal) > _MAX_OWN_FILES:
            return False
        code = [e for e in entries.placed if e.is_loose and e.files[0].suffix in CODE_SUFFIXES]
        is_anchored = any(
            mentions(entry.origin, assignment) and entry not in personal
            for entry in code
            for assignment in self._course.names
        )
        # One student's file may import a classmate's; that must not make the class one student.
        helpers = [
            other
            for entry in code[: 2 * _MAX_OWN_FILES]
            for words in [_imported_by(entry)]
            for other in entries.placed
            if original_stem(other.origin.rstrip("/")) in words
            and other is not entry
            and not (entry in personal and other in personal)
        ]
        if not is_anchored and not helpers:
            return False
        rivals = [e for e in personal if e not in helpers and self._course.fitting(e)]
        return len(rivals) <= (0 if is_anchored else 1)

    def _assignment_levels(self, level: _Level, entries: Entries) -> list[_Level]:
        """Return the folders of each assignment, if that is what the level consists of."""
        named = [entry for entry in entries.placed if self._course.called(entry.sender.student)]
        inner = {e.origin: each for e in named if (each := self._enter(level, e))}
        others = [entry for entry in entries.placed if entry.origin not in inner]
        # A student whose initials are an assignment's name does not turn a class into this.
        within = [split_by_name(each.listing).placed for each in inner.values()]
        students = sum(self._is_personal(e.sender.student) for placed in within for e in placed)
        if not inner or (others and not students) or students + len(inner) < len(others):
            return []
        reason = "It is not named after an assignment."
        entries.unplaced += (Unplaced(entry.origin, reason) for entry in others)
        return list(inner.values())

    def _wrapped(self, level: _Level, entries: Entries) -> list[_Level]:
        """Return the only entry, if it is a wrapper around the class and not a class of one."""
        if len(entries.placed) != 1 or not (inner := self._enter(level, entries.placed[0])):
            return []
        name = inner.trail[-1]
        if split_download(name, inner.listing, self._recognisers):
            return [inner]
        within = split_by_name(inner.listing)
        is_plain = not self._is_personal(name) or folded(name) == folded(level.trail[-1])
        if self._is_one_student(within):
            return [inner] if is_plain and not entries.unplaced else []
        if any(
            self._course.called(e.sender.student) and self._holds_students(inner, e)
            for e in within.placed
        ):
            return [inner]
        students = sum(self._is_personal(entry.sender.student) for entry in within.placed)
        enough = 1 if is_plain else 2 if level.is_zipped else 5
        return [inner] if students >= enough else []

    def _holds_students(self, level: _Level, entry: Entry) -> bool:
        inner = self._enter(level, entry)
        within = split_by_name(inner.listing if inner else [])
        return bool(within.placed) and not self._is_one_student(within)

    def _enter(self, level: _Level, entry: Entry) -> _Level | None:
        """Return the level inside an entry that is a folder or a ZIP that opens."""
        listing, is_zip = entry.files, entry.is_loose
        if len(level.trail) > _MAX_WRAPPERS or (is_zip and listing[0].suffix != ".zip"):
            return None
        if is_zip:
            try:
                listing = list_zip(listing[0], Budget())
            except (Unreadable, Refused):
                return None
        name = entry.sender.student
        return _Level(
            (*level.trail, name),
            f"{level.place}{entry.origin.rstrip('/')}/",
            listing,
            self._course.called(name) or level.assignment,
            level.is_zipped or is_zip,
        )


def _imported_by(entry: Entry) -> set[str]:
    try:
        return imported_words(read_program(entry.files[0]).code)
    except Unreadable:
        return set()
