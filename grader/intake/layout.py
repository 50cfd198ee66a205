"""Works out what the given path holds: one student, a class, or several assignments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError
from grader.intake.entries import Entries, Entry, split_by_name, split_download
from grader.intake.files import File
from grader.intake.inference import Assignments
from grader.intake.limits import Budget, Refused, Unreadable
from grader.intake.listing import list_path, list_zip, printable
from grader.intake.names import folded, listed, shown, stem_of
from grader.intake.one_student import is_one_student, likely_students
from grader.intake.recogniser import Recogniser, Unplaced
from grader.records.submission import Sender

_MAX_WRAPPERS = 4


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

    def __init__(self, course: Assignments, recognisers: Sequence[Recogniser]) -> None:
        self._course = course
        self._chosen = course.chosen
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
            if not self._course.is_personal(student):
                student = above[-1]  # As in knn/ada/hw1.py.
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
        if inner := self._assignment_levels(level, entries) or self._wrapped(level, entries):
            self._leave(level, entries.unplaced)
            for each in inner:
                if self._chosen in (None, each.assignment) or each.assignment == level.assignment:
                    self._visit(each)
        elif self._is_one_student(level, entries):
            self._add_one_student(level)
        else:
            self._add(level, entries)
            doubtful = [
                e.origin for e in entries.placed if not self._course.is_personal(e.sender.student)
            ]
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
        student = next(filter(self._course.is_personal, inward), None) or next(
            (name for name in inward if not self._course.called(name)), inward[0]
        )
        entry = Entry(Sender(student), "", level.listing)
        self._layout.batches.append(Batch(level.place, level.assignment, [entry]))
        place = shown(f"{level.trail[0]}/{level.place}".rstrip("/"))
        self._layout.notices.append(
            f'{place} was taken as one student\'s work: "{shown(student)}".'
        )

    def _is_one_student(self, level: _Level, entries: Entries) -> bool:
        lies_in_assignment = bool(level.assignment) and not self._course.called(level.trail[-1])
        expected = level.is_zipped or lies_in_assignment
        return is_one_student(entries.placed, self._course, expected=expected)

    def _assignment_levels(self, level: _Level, entries: Entries) -> list[_Level]:
        """Return the folders of each assignment, if that is what the level consists of."""
        named = [entry for entry in entries.placed if self._course.called(entry.sender.student)]
        inner = {e.origin: each for e in named if (each := self._enter(level, e))}
        others = [entry for entry in entries.placed if entry.origin not in inner]
        if not inner:
            return []
        # A student whose initials are an assignment's name does not turn a class into this.
        if others:
            found = {each.assignment for each in inner.values()}
            is_known = level.assignment or self._chosen not in (None, *found)
            students = sum(map(self._count_students, inner.values()))
            if is_known or not students or students + len(inner) < len(others):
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
        is_plain = not self._course.is_personal(name) or folded(name) == folded(level.trail[-1])
        if is_plain:
            holds_class = level.is_zipped or self._count_students(inner) > 0
        elif entries.placed[0].is_loose:
            return []
        else:  # A folder that is named like a student is one, unless it clearly holds a class.
            holds_class = self._count_students(inner) >= (2 if level.is_zipped else 5)
        return [inner] if holds_class or self._holds_assignments(inner) else []

    def _holds_assignments(self, level: _Level) -> bool:
        return any(
            map(self._count_students, self._assignment_levels(level, split_by_name(level.listing)))
        )

    def _count_students(self, level: _Level) -> int:
        """Return how many entries look like students: none, in one student's folder."""
        download = split_download(level.trail[-1], level.listing, self._recognisers)
        entries = download or split_by_name(level.listing)
        if not download and self._is_one_student(level, entries):
            return 0
        return len(likely_students(entries.placed, self._course))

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
