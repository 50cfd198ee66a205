"""What a master says, whichever tool it was written for."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

MASTER_FOLDER = "master"

# "locked" is given too, but is run as the master has it, whatever a student made of it.
Role = Literal["given", "locked", "answer", "tests"]


@dataclass(frozen=True, eq=False)
class CellTest:
    question: str
    source: str
    visible: str  # The part of the source that students have.
    points: float
    output: str | None = None  # What it must print and display, where that is compared.
    gives_points: bool = False  # If it ends in a number, it earns that many points.
    message: str = ""  # The author's words for a student who fails it.

    @property
    def is_empty(self) -> bool:
        return not re.search(r"(?m)^\s*[^#\s]", self.source)

    @property
    def has_hidden_part(self) -> bool:
        return self.source.split() != self.visible.split()


@dataclass(frozen=True, eq=False)
class MasterCell:
    kind: str  # "code", "markdown" or "raw".
    role: Role
    source: str  # Solved.
    starter: str | None  # As students get it, or None if they do not.
    label: str = ""  # An id that a student's copy of the cell has too.
    question: str = ""  # The one that it answers or tests.
    tests: list[CellTest] = field(default_factory=list)
    saved: dict[str, Any] = field(default_factory=dict)  # Its metadata and attachments.


@dataclass(frozen=True)
class MasterQuestion:
    name: str
    kind: Literal["code", "written", "plot"]  # Code is tested, and a TA marks the others.
    points: float
    prompt: str = ""
    all_or_nothing: bool = False

    @property
    def title(self) -> str:
        """The first line of the prompt that has words in it."""
        lines = (re.sub(r"<[^>]*>|\*\*|^[#\s]+", "", line) for line in self.prompt.splitlines())
        first = next((line for line in lines if re.search(r"\w", line)), "")
        return textwrap.shorten(first, 80, placeholder=" …")


@dataclass(frozen=True, eq=False)
class MasterNotebook:
    file: str
    tool: Literal["nbgrader", "Otter"]
    cells: list[MasterCell]
    questions: list[MasterQuestion]
    metadata: dict[str, Any]
    tests_share_names: bool  # What a test assigns or deletes stays so for the rest of the notebook.
    before_each_cell: str = ""  # Python, such as a seeding.
    # Patterns of files. With None, students get every file that is not private.
    public_files: list[str] | None = None
    private_files: list[str] = field(default_factory=list)
    students_files: list[str] = field(default_factory=list)
    left_behind: list[str] = field(default_factory=list)  # Sentences on what does not carry over.
    settings_file: Path | None = None  # Students never get it.

    @property
    def tests(self) -> list[CellTest]:
        return [test for cell in self.cells for test in cell.tests]

    def answers_before(self, question: str) -> list[int]:
        """Return the answer cells in the nearest run of them above a question's tests."""
        found: list[int] = []
        end = next(
            n for n, cell in enumerate(self.cells) if cell.tests and cell.question == question
        )
        for index in reversed(range(end)):
            cell = self.cells[index]
            if cell.role == "tests" and found:
                break
            if cell.role == "answer" and cell.kind == "code" and not cell.question:
                found.insert(0, index)
        return found

    def code(self) -> list[MasterCell]:
        """Return the code cells that are not tests."""
        return [cell for cell in self.cells if cell.kind == "code" and cell.role != "tests"]


@dataclass(frozen=True, eq=False)
class Master:
    folder: Path
    notebooks: list[MasterNotebook]
    files: dict[str, Path]  # What students get beside the notebooks, by POSIX path.
    private_files: dict[str, Path]  # What is there only while they are graded.
    solved_files: dict[str, Path]  # The master's own copy of what each student makes.

    @property
    def questions(self) -> list[MasterQuestion]:
        return [question for notebook in self.notebooks for question in notebook.questions]

    @property
    def tests(self) -> list[CellTest]:
        return [test for notebook in self.notebooks for test in notebook.tests]
