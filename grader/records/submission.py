"""What intake makes of a student's files."""

from datetime import datetime
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# Raise this when intake makes another `Work` of the same files. See `gradebook/rereading.py`.
INTAKE_VERSION = 2


class Cell(Struct, frozen=True, omit_defaults=True):
    """A notebook cell. Line ends are `\\n`."""

    kind: Literal["code", "markdown"]
    source: str
    output: str = ""  # The start of the text that the notebook had saved.
    images: list[bytes] = []  # Saved PNG or JPEG output, within a limit.
    label: str = ""  # The id that nbgrader, or our release of a master, gave it.
    tags: list[str] = []  # Only those that grading reads.
    notebook: str = ""  # Its file, where the work is several notebooks.


class Work(Struct, frozen=True, omit_defaults=True):
    """All that grading sees of a submission: equal work earns an equal result."""

    main: str = ""  # The name of the graded file. A project has one only for its questions.
    cells: list[Cell] = []  # Its content. A module is one code cell.
    # Modules, text, data and documents, by POSIX path from `main`. Unreadable work may have some.
    files: dict[str, bytes] = {}
    notes: list[str] = []  # For the student: what was skipped or chosen, and why.
    flags: list[str] = []  # For staff: why a person should look.
    unreadable: str | None = None  # The cause, where there is nothing to grade.
    # In a project, the `essence` of each provided module that was sent back. These never run.
    sent_back: dict[str, str] = {}
    notebooks: list[Cell] = []  # Those of a project. TAs read them, and they never run.

    @property
    def is_notebook(self) -> bool:
        return self.main.lower().endswith(".ipynb")

    def place_of(self, cell: int) -> str:
        """Return the name that tracebacks and reports give a cell, which is numbered from 1."""
        return f"cell {cell}" if self.is_notebook else self.main

    def placed_cells(self) -> dict[str, Cell]:
        """Return every cell, by its place."""
        cells = {self.place_of(number): cell for number, cell in enumerate(self.cells, 1)}
        for file, own in groupby(self.notebooks, lambda cell: cell.notebook):
            cells |= {f"{file}, cell {number}": cell for number, cell in enumerate(own, 1)}
        return cells

    def placed_code(self) -> list[tuple[str, str]]:
        """Return every piece of Python in the work, after its place."""
        cells = enumerate(self.cells, 1)
        modules = ((name, content) for name, content in self.files.items() if name.endswith(".py"))
        return [
            *((self.place_of(n), cell.source) for n, cell in cells if cell.kind == "code"),
            *((name, content.decode(errors="replace")) for name, content in modules),
        ]

    def code(self) -> list[str]:
        return [source for _, source in self.placed_code()]


class Sender(Struct, frozen=True, omit_defaults=True):
    """Who sent an attempt and when, as far as the files or the LMS say."""

    student: str  # The id. It is safe as a file name.
    name: str | None = None
    submitted_at: datetime | None = None  # Naive where the LMS gave no time zone.
    lms: dict[str, str] = {}  # What an LMS adapter needs to send the grade back.
    extended_to: datetime | None = None  # The due date that the LMS gives this student alone.
    marked_late: bool = False  # A download without times says that it is late.
    lms_deducts: bool | None = None  # Whether the LMS has a late penalty on, if a pull found out.
    active_at: datetime | None = None  # Until then at least, it was the one chosen in Gradescope.

    @property
    def name_in_moodle(self) -> str | None:
        """Moodle numbers each assignment anew, so only this tells who it is, unless it is blind."""
        is_named = self.lms.get("lms") == "moodle" and self.name != f"Participant {self.student}"
        return self.name if is_named else None

    @property
    def account_ids(self) -> list[str]:
        """What the institution knows the sender by, as far as the LMS said."""
        return list(filter(None, map(self.lms.get, ("login", "sis", "email"))))

    def completed_from(self, other: "Sender") -> "Sender":
        """Return a copy in which a missing name, time or LMS is that of the student's `other`."""
        timed = self if self.submitted_at else other
        listed = self if self.lms else other
        return replace(
            self,
            name=self.name or other.name,
            submitted_at=timed.submitted_at,
            extended_to=timed.extended_to,
            lms_deducts=timed.lms_deducts,
            active_at=max(filter(None, [self.active_at, other.active_at]), default=None),
            lms=listed.lms,
            marked_late=listed.marked_late,
        )


class Submission(Struct, frozen=True):
    """One attempt at one assignment."""

    assignment: str
    sender: Sender
    origin: str  # The absolute path of the entry that it came from, which may lead into a ZIP.
    work: Work
    sent_files: str = ""  # A digest of the files, which no change to the course can move.
