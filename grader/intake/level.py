"""A folder or ZIP on the way down from the given path, with the facts that layout rules use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.intake.assignments import Assignments
from grader.intake.entries import Entries, Entry, split_by_name, split_download
from grader.intake.files import SentFile
from grader.intake.limits import Budget, Unreadable, UnsafeSubmission
from grader.intake.listing import list_zip
from grader.intake.names import CODE_SUFFIXES, mentions, original_stem
from grader.intake.program import read_program
from grader.intake.recogniser import Recogniser
from grader.intake.scanning import imported_names
from grader.intake.unpack import Unpacked
from grader.intake.work import read_programs

_MAX_DEPTH = 5
_CODE_FOLDERS = {"notebook", "notebooks", "src", "source", "code", "scripts", "lib", "tests"}


@dataclass(frozen=True)
class Level:
    trail: tuple[str, ...]  # Its name, after those of the levels around it.
    place: str  # Its path from the given one, for messages.
    listing: list[SentFile]
    assignment: str | None  # As its name says, or that of a folder around it.
    is_zipped: bool
    course: Assignments
    recognisers: Sequence[Recogniser]
    _definitions: dict[str, dict[str, bool]] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.trail[-1]

    @cached_property
    def download(self) -> Entries | None:
        return split_download(self.name, self.listing, self.recognisers)

    @cached_property
    def entries(self) -> Entries:
        return split_by_name(self.listing, lambda: self.course.takes_tables(self.assignment))

    @cached_property
    def with_code(self) -> list[Entry]:
        return [entry for entry in self.entries.placed if entry.holds_code]

    @cached_property
    def loose_code(self) -> list[Entry]:
        return [e for e in self.with_code if e.is_loose and e.files[0].suffix in CODE_SUFFIXES]

    def enter(self, entry: Entry) -> "Level | None":
        """Return the level inside an entry that is a folder, or a ZIP that opens."""
        listing, is_zip = entry.files, entry.is_loose
        if len(self.trail) >= _MAX_DEPTH or (is_zip and listing[0].suffix != ".zip"):
            return None
        if is_zip:
            try:
                listing = list_zip(listing[0], Budget())
            except (Unreadable, UnsafeSubmission):
                return None
        return replace(
            self,
            trail=(*self.trail, entry.name),
            place=f"{self.place}{entry.origin.rstrip('/')}/",
            listing=listing,
            assignment=self.course.called(entry.name) or self.assignment,
            is_zipped=self.is_zipped or is_zip,
        )

    def has_copies(self, wanted: int, among: Sequence[Entry] | None = None) -> bool:
        """Say whether so many entries define the same exercise, as classmates' work would.

        The untouched template does not count. An entry named after another, as "hw (2).py" and
        "hw_old.py" are after "hw.py", is a version of it. So are all named after the assignment.
        """
        entries = self.with_code if among is None else among
        if len(entries) < wanted:
            return False
        counted: list[str] = []
        copies: Counter[str] = Counter()
        for entry in sorted(entries, key=lambda entry: len(entry.name)):
            title = self.course.called(entry.name) if entry.is_loose else None
            if any(mentions(entry.name, name) for name in counted):
                continue
            defined = self._defined(entry)
            if any(defined.values()) if title else defined:
                counted.append(title or entry.name)
                copies.update(defined.keys())
                if max(copies.values()) >= wanted:
                    return True
        return False

    def main_entries(self) -> list[Entry]:
        """Return those that a project has students edit, or that are named after an assignment."""
        named = (e for e in self.loose_code if self.course.called(original_stem(e.origin)))
        return [*self.project_modules(self.with_code), *named]

    def has_answers(self) -> bool:
        """Say whether one of the `main_entries` has been worked on."""
        return any(map(self.is_answered, self.main_entries()))

    def is_answered(self, entry: Entry) -> bool:
        return any(self._defined(entry).values())

    def has_masters_name(self) -> bool:
        """Say whether a notebook at the top has the name of an imported assignment's master."""
        sent = {original_stem(entry.origin) for entry in self.loose_code}
        return not sent.isdisjoint(map(original_stem, self._masters))

    def has_renamed_copies(self) -> bool:
        """Say whether three or more copies of a master were renamed, as to `lab-s1.ipynb`."""
        if not self._masters or self.has_masters_name():
            return False
        answered = filter(self.is_answered, self.loose_code)
        return len({original_stem(entry.origin) for entry in answered}) > 2

    @cached_property
    def _masters(self) -> list[str]:
        if sum(entry.files[0].suffix == ".ipynb" for entry in self.loose_code) < 2:
            return []  # This spares loading the assignments.
        known = self.course.chosen or self.assignment
        asked = (self.course.names[name]() for name in ([known] if known else self.course.names))
        return [name for names in asked for name in names if name.endswith(".ipynb")]

    def project_modules(self, among: Sequence[Entry]) -> Iterator[Entry]:
        """Yield those that hold a module which students edit, at its path or the end of it."""
        known = self.assignment or self.course.chosen
        projects = [p for name, p in self.course.projects.items() if known in (None, name)]
        edited = [f"/{path}" for project in projects for path in project.edited]
        for entry in among if edited else ():
            prefix = "/" if entry.is_loose else f"/{entry.origin}"
            paths = (prefix + file.path for file in entry.files if file.suffix == ".py")
            if any(each.endswith(path) for path in paths for each in edited):
                yield entry

    def has_helper(self) -> bool:
        """Say whether an entry is a package, or a helper that a file beside it imports."""
        if any(file.path == "__init__.py" for entry in self.with_code for file in entry.files):
            return True
        by_stem = {original_stem(entry.origin.rstrip("/")): entry for entry in self.with_code}
        for importer in self.loose_code:
            with suppress(Unreadable):
                program = read_program(importer.files[0])
                for name in imported_names(program.code) & by_stem.keys() - {importer.name}:
                    # A module that only imports another's answers may be copying a classmate.
                    is_copying = not self._defined(importer) and self._defined(by_stem[name])
                    if program.is_notebook or not is_copying:
                        return True
        return False

    def has_parts(self) -> bool:
        """Say whether its folders are the parts of one work, as "notebooks/" and "config/" are."""
        if self.with_code and all(e.origin[:-1].lower() in _CODE_FOLDERS for e in self.with_code):
            return True
        if len(self.with_code) != 1:
            return False
        others = [e for e in self.entries.placed if not (e.holds_code or e.is_loose)]
        paths = [entry.origin + file.path for entry in others for file in entry.files if file.name]
        files = {file.path: file for file in self.with_code[0].files if file.name and paths}
        codes = [program.code for program in read_programs(Unpacked(files))]
        return any(path in code for code in codes for path in paths)

    def _defined(self, entry: Entry) -> dict[str, bool]:
        if entry.origin not in self._definitions:
            known = self.assignment or self.course.chosen or self.course.named_by_files(entry)
            self._definitions[entry.origin] = self.course.defined(entry, known)
        return self._definitions[entry.origin]
