"""Works out what the given path holds: one student, a class, or several assignments.

Each folder or ZIP is taken by the first of these rules that fits:

1. It is an LMS's download, or one student's folder in one.
2. It is one student's: it has a file named after the assignment, or a helper, and one copy of it.
   Or it has the package of a project.
3. It has a folder for each assignment.
4. It is a class, with an entry for each student. An entry that holds a class is looked into.

`docs/submissions.md` gives the same rules for instructors.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from grader.errors import GraderError
from grader.intake.assignments import Assignments
from grader.intake.entries import Entry, split_download
from grader.intake.level import Level
from grader.intake.limits import Budget, Unreadable, UnsafeSubmission
from grader.intake.listing import list_path, list_zip, printable
from grader.intake.lone_file import deliveries_with
from grader.intake.names import folded, is_numbered, listed, mentions, shown, stem_of
from grader.intake.recogniser import Recogniser, Unplaced
from grader.records.submission import Sender

_SURELY_A_CLASS = 5  # Copies of the assignment under unrelated names.
_PERHAPS_A_CLASS = 3
_FOR_SOME_STUDENTS = re.compile(
    r"(?i)(late|resubmi\w+|regrade|extension|makeup)s?(.?submissions|.?work)?"
)
_NUMBERS_PEOPLE = re.compile(r"(?i)(group|team|student|pair)[\W_]?\d+")
_SEVERAL_COPIES = (
    "It holds several copies of the assignment, and one was graded. "
    "If they are different students', grade that folder by itself, "
    "with names that nobody else in the class has."
)
_PERHAPS_A_SECTION = (
    "It lies among folders of students, and was taken as one student's. If it is such a folder "
    "too, add a roster, or grade it by itself, and `forget` this id."
)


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


class Survey:
    """Builds the layout of one path."""

    def __init__(
        self,
        course: Assignments,
        recognisers: Sequence[Recogniser],
        enrolled: Callable[[], set[str]],
    ) -> None:
        self._course, self._enrolled = course, cache(enrolled)
        self._recognisers = recognisers
        self._layout = Layout()

    def of(self, path: Path, ignore: Sequence[Path]) -> Layout:
        listing = list_path(path, ignore)
        *above, name = _names_down_to(path)
        around = self._course.called(above[-1])
        level = Level((name,), "", listing, around, False, self._course, self._recognisers)
        from_download = deliveries_with(path, level, ignore) if path.is_file() else []
        if path.is_file() and listing[0].suffix != ".zip":
            self._add_file(level, above, from_download)
            return self._layout
        if path.is_file():
            try:
                listing = list_zip(listing[0], Budget(whole_class=True))
            except Unreadable as error:
                raise GraderError(f"{path} {error}.") from None
            except UnsafeSubmission as refusal:
                raise GraderError(f"{path}: {refusal}") from None
            level = replace(level, trail=(stem_of(name),), listing=listing, is_zipped=True)
        level = replace(level, assignment=self._course.called(level.name) or around)
        if from_download and not _is_class(level):
            self._add(level, [replace(each, origin="") for each in from_download], [])
        elif deliveries := _deliveries_in(level, above[-1]):
            self._add(level, deliveries, [])
        else:
            self._visit(level)
        return self._layout

    def _add_file(self, level: Level, above: Sequence[str], from_download: list[Entry]) -> None:
        if from_download:
            entries = [replace(each, origin=level.name) for each in from_download]
            around = level.assignment or self._course.called(above[-2])
            self._layout.batches.append(Batch("", around, entries))
            self._layout.notices.append(
                f"The student's id is \"{shown(entries[0].name)}\", as in the LMS's download."
            )
            return
        student, assignment = stem_of(level.name), level.assignment
        if not assignment and (assignment := self._course.called(above[-2])):
            # In knn/ada/hw1.py the folder names the student. In knn/late/ada.py the file does.
            if _is_title(student, self._course):
                student = above[-1]
            else:
                self._say_id(student)
        elif self._course.called(student):
            self._say_id(student)
        entry = Entry(Sender(student), level.name, level.listing)
        self._layout.batches.append(Batch("", assignment, [entry]))

    def _say_id(self, student: str) -> None:
        self._layout.notices.append(
            f'The student\'s id is "{student}", after the file. Rename it to set another.'
        )

    def _visit(self, level: Level) -> None:
        if level.download:
            self._add(level, level.download.placed, level.download.unplaced)
        elif _is_one_student(level):
            self._add_one_student(level)
        elif assignments := _assignment_folders(level):
            others = [e.origin for e in level.entries.placed if e.origin not in assignments]
            unplaced = [Unplaced(each, "It is not named after an assignment.") for each in others]
            self._add(level, [], level.entries.unplaced + unplaced)
            for inner in assignments.values():
                if (
                    self._course.chosen in (None, inner.assignment)
                    or level.assignment == inner.assignment
                ):
                    self._visit(inner)
        else:
            self._add_class(level)

    def _add(self, level: Level, entries: list[Entry], unplaced: Sequence[Unplaced]) -> None:
        self._layout.batches.append(Batch(level.place, level.assignment, entries))
        self._layout.unplaced += (Unplaced(level.place + u.entry, u.reason) for u in unplaced)

    def _add_one_student(self, level: Level) -> None:
        inward = level.trail[::-1]
        student = next((name for name in inward if not _is_title(name, self._course)), None)
        student = student or next((n for n in inward if not self._course.called(n)), inward[0])
        self._add(level, [Entry(Sender(student), "", level.listing)], [])
        place = shown(f"{level.trail[0]}/{level.place}".rstrip("/"))
        self._layout.notices.append(
            f'{place} was taken as one student\'s work: "{shown(student)}".'
        )

    def _add_class(self, level: Level) -> None:
        candidates = level.with_code or level.entries.placed
        groups = _wrapper(level, candidates) or _sections(level, candidates)
        students, doubtful = [], []
        for entry in level.entries.placed:
            # Entered one at a time, since a class may have more ZIPs than can be open together.
            inner = None if entry.origin in groups else level.enter(entry)
            if inner and (_is_surely_a_class(inner) or self._holds_students(inner)):
                groups[entry.origin] = inner
            elif inner and inner.has_copies(_PERHAPS_A_CLASS) and not inner.has_answers():
                entry.flags.append(_SEVERAL_COPIES)
            elif inner and _may_hold_classmates(level, inner):
                doubtful.append(entry.origin + inner.loose_code[0].origin)
            if entry.origin not in groups:
                students.append(entry)
        for entry in students if len(groups) > len(students) else ():
            if self._may_be_a_section(level.enter(entry)):
                entry.flags.append(_PERHAPS_A_SECTION)
        self._add(level, students, level.entries.unplaced)
        if groups and len(candidates) > 1:
            self._layout.notices.append(f"Taken as folders of students: {listed(groups)}.")
        if students and (groups or level.main_entries() or not level.has_copies(2)):
            self._layout.notices.append(
                f"Taken as one student each: {listed(entry.origin for entry in students)}. "
                "One student's files belong in a folder named after that student."
            )
        if doubtful:
            self._layout.notices.append(
                f"Named after their folders: {listed(doubtful)}. "
                "A file that is named after its student belongs beside the others."
            )
        for inner in groups.values():
            self._visit(inner)

    def _may_be_a_section(self, level: Level | None) -> bool:
        """Without a roster, "online/zed/" cannot be told from "zed/final/"."""
        return bool(
            level and not (level.name.casefold() in self._enrolled() or level.has_answers())
        )

    def _holds_students(self, level: Level) -> bool:
        """Say whether the ids lie inside it, as in late/dee/, or as the roster shows."""
        names = [entry.name.casefold() for entry in level.with_code]
        if not names or any(_is_title(name, self._course) for name in names):
            return False
        if _FOR_SOME_STUDENTS.fullmatch(level.name):
            return all(map(level.is_answered, level.with_code))
        return level.name.casefold() not in self._enrolled() and self._enrolled() >= set(names)


def _names_down_to(path: Path) -> list[str]:
    """Return the names of two folders or more around the path, and then its own."""
    # A link is known by its own name, but `.` and `..` have none.
    parts = (
        path.resolve().parts
        if path.name in ("", "..")
        else (*path.parent.resolve().parts, path.name)
    )
    return list(map(printable, ("", "", *parts)))


def _deliveries_in(level: Level, parent: str) -> list[Entry]:
    """Return what one folder of a download holds, with the id that the whole download gives it."""
    if level.is_zipped or level.has_copies(_SURELY_A_CLASS) or _is_class(level):
        return []
    listing = [file.moved(f"{level.name}/{file.path}") for file in level.listing]
    download = split_download(parent, listing, level.recognisers)
    entries = download.placed if download else []
    for entry in entries:
        # Such an upload is only part of an attempt, and such a folder may be a student's own.
        if entry.adds_to_earlier or (entry.folder and not level.course.called(entry.folder)):
            return []
    return [replace(entry, origin=entry.folder) for entry in entries]


def _is_title(name: str, course: Assignments) -> bool:
    """Say whether a lone file or folder is named for the work, like "hw1", and not its author."""
    return bool(course.called(name)) or is_numbered(name)


def _is_one_student(level: Level) -> bool:
    if _is_one_project(level):
        return True
    if not level.loose_code and any(level.course.called(e.name) for e in level.with_code):
        return False  # Its folders are named after assignments, which rule 3 deals with.
    if level.has_copies(2) or level.has_renamed_copies():
        return False
    if level.main_entries() or level.has_helper() or level.has_masters_name():
        return True
    if level.has_parts() and not _holds_class(level, 2):
        return True
    if not level.loose_code or len({entry.name for entry in level.with_code}) > 1:
        return False
    # One file alone is the work of whoever its ZIP or folder is named after, as in knn/ada/.
    if level.is_zipped:
        return is_numbered(level.loose_code[0].name)
    return bool(level.assignment and not level.place and not level.course.called(level.name))


def _is_one_project(level: Level) -> bool:
    packages = [entry for entry in level.with_code if not entry.is_loose]
    if any(map(level.is_answered, level.project_modules(packages))):
        # It may come with a backup, or with the ZIP that was handed in.
        return not level.has_copies(_SURELY_A_CLASS)
    if not level.is_zipped or level.place or len(level.with_code) != 1:
        return False
    inner = None if _is_title(level.name, level.course) else level.enter(level.with_code[0])
    return bool(inner and any(inner.project_modules(inner.with_code)) and not _is_class(inner))


def _holds_class(level: Level, students: int) -> bool:
    """Say whether a level holds so many students, directly or below wrappers and assignments."""
    if level.has_copies(students):
        return True
    is_wrapper = len(level.with_code) == 1
    below = (e for e in level.with_code if is_wrapper or level.course.called(e.name))
    return any(inner and _holds_class(inner, students) for inner in map(level.enter, below))


def _assignment_folders(level: Level) -> dict[str, Level]:
    """Return the folder or ZIP of each assignment, by origin, if the level consists of such."""
    course, named = level.course, {}
    for entry in level.entries.placed:
        assignment = course.called(entry.name) or course.mentioned(entry.name)
        # "knn-ada" is a student, but "knn-submissions" is not.
        if (
            assignment
            and (inner := level.enter(entry))
            and (course.called(entry.name) or _is_class(inner))
        ):
            named[entry.origin] = replace(inner, assignment=assignment)
    found = {inner.assignment for inner in named.values()}
    others = [entry for entry in level.with_code if entry.origin not in named]
    if not named or (not others and len(found) == len(named)):
        return named
    # A student whose initials are an assignment's name does not turn a class into this.
    if others and (level.assignment or course.chosen not in (None, *found)):
        return {}
    return named if any(map(_is_class, named.values())) else {}


def _is_class(level: Level) -> bool:
    return bool(level.download) or (_holds_class(level, 2) and not level.has_answers())


def _is_surely_a_class(level: Level) -> bool:
    """Say whether it holds many copies, or only sections of which one does."""
    unnumbered = [each for each in level.with_code if not _is_numbered_try(each.name)]
    if level.has_copies(_SURELY_A_CLASS, unnumbered):
        return not level.has_answers()
    if len(level.with_code) < 2 or any(entry.is_loose for entry in level.with_code):
        return False
    return any(map(_is_surely_a_class, _sections(level, level.with_code).values()))


def _is_numbered_try(name: str) -> bool:
    return is_numbered(name) and not _NUMBERS_PEOPLE.fullmatch(name)


def _may_hold_classmates(level: Level, inner: Level) -> bool:
    """Say whether a folder among students' files may hold more of those, as late/dee.py does."""
    if 2 * len(level.loose_code) <= len(level.with_code) or inner.is_zipped != level.is_zipped:
        return False
    names = [entry.name for entry in inner.loose_code if inner.is_answered(entry)]
    is_own = any(_is_title(name, level.course) or mentions(name, inner.name) for name in names)
    return bool(names) and not is_own


def _wrapper(level: Level, entries: Sequence[Entry]) -> dict[str, Level]:
    """Return the only entry, by origin, unless it is a class of one."""
    if len(entries) != 1 or not (inner := level.enter(entries[0])):
        return {}
    is_named_for_work = level.is_zipped and not level.place and is_numbered(inner.name)
    if is_named_for_work or folded(inner.name) == folded(level.name) or inner.download:
        return {entries[0].origin: inner}
    is_class = _holds_class(inner, _SURELY_A_CLASS) if entries[0].is_loose else _is_class(inner)
    return {entries[0].origin: inner} if is_class else {}


def _sections(level: Level, entries: Sequence[Entry]) -> dict[str, Level]:
    """Return all the entries, by origin, if each is a class, as "tuesday/" and "thursday/" are."""
    sections = {}
    for entry in entries:
        if not (inner := level.enter(entry)) or not _is_class(inner):
            return {}
        sections[entry.origin] = inner
    # Students' own folders mostly repeat the same names, such as old/ and new/, or the starter's.
    names = [{entry.name for entry in inner.with_code} for inner in sections.values()]
    shared = set.intersection(*names) if names else set()
    return sections if len(names) > 1 and 2 * len(shared) <= min(map(len, names)) else {}
