"""What `grader export` needs to know of one LMS's gradebook file."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from grader.errors import GraderError
from grader.lms.accounts import EXCUSED, Account, Id
from grader.lms.choosing import GradedActivity, choose
from grader.lms.penalty_check import LmsTiming
from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.records.submission import Sender
from grader.reports.words import points
from grader.tables import Row, plain_id, read_table

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?(?:[Ee][-+]?\d\d?)?")
_THOUSANDS = re.compile(r"(?<=\d)[.,\s'](?=\d{3}[.,]\d+$)")
_EXCUSAL = re.compile(r"ex|excused|exempt(ed)?", re.IGNORECASE)
_OTHER_GRADE = re.compile(r"[A-F][-+]?|.*\d.*")  # Such as B+ or 85%, but not "Needs Grading".


@dataclass(frozen=True, kw_only=True)
class GradeColumn(GradedActivity):
    index: int
    maximum: str  # As it is written.


@dataclass(frozen=True, eq=False, kw_only=True)
class StudentRow(Account):
    row: Row


class GradeFile(ABC):
    """A gradebook file that an instructor exported, with one column chosen for our scores."""

    lms: str
    id_headings: ClassVar[dict[str, str]]  # By kind of id.
    other_headings: ClassVar[tuple[str, ...]]  # They help to find the header.
    where_to_get: str
    takes_reports = False
    takes_excusals = False
    caps_scores = False
    has_late_policy = False  # The LMS has a late penalty of its own, which may be on.

    def __init__(self, path: Path, wanted: str | None, outline: Outline) -> None:
        self.table = read_table(path, [*self.id_headings.values(), *self.other_headings])
        found = {kind: self.table.column(heading) for kind, heading in self.id_headings.items()}
        self.id_columns = {kind: index for kind, index in found.items() if index is not None}
        self.name_columns = self.table.column("First Name"), self.table.column("Last Name")
        columns = self.columns()
        if not columns or not self.has_ids():
            raise GraderError(
                f"{path}: not a {self.lms.title()} gradebook with a column for points. "
                f"Download it from {self.where_to_get}."
            )
        self.column = self.choose(columns, wanted, outline)
        self.maximum = number(self.column.maximum) or 0.0
        if self.maximum <= 0 or re.fullmatch(r"[1-9]\d{0,2}[.,]000", self.column.maximum):
            raise GraderError(
                f'{path}: "{self.column.heading}" has no clear maximum to scale the scores to '
                f'(found "{self.column.maximum}"). Give it points in {self.lms.title()}, download '
                f"it again from {self.where_to_get}, and use that file as it is."
            )

    @abstractmethod
    def columns(self) -> list[GradeColumn]:
        """Return the columns that hold an assignment's grades."""

    @abstractmethod
    def lines(self, grades: list[Grade]) -> list[StudentRow]:
        """Return the students. Our `grades` may help to tell what a translated column holds."""

    @abstractmethod
    def kept_columns(self) -> list[int]:
        """Return the columns to upload. Another assignment's would undo changes made since."""

    @abstractmethod
    def steps(self, grades: Path, reports: Path | None) -> list[str]:
        """Say where to upload what."""

    def has_ids(self) -> bool:
        return bool(self.id_columns)

    def choose(
        self, columns: list[GradeColumn], wanted: str | None, outline: Outline
    ) -> GradeColumn:
        return choose(
            columns, wanted, outline.name, outline.title, where=self.table.path, option="--column"
        )

    def top_rows(self) -> list[tuple[Row, dict[int, str]]]:
        return [(self.table.header, {})]

    def cells(self, line: StudentRow, grade: Grade, entry: str) -> dict[int, str]:
        """Return the cells to change, with a decimal comma if the maximum is written with one."""
        comma = "," in self.column.maximum[-3:]
        return {self.column.index: entry.replace(".", ",") if comma else entry}

    def timing(self, line: StudentRow, ours: Sender) -> LmsTiming:
        """Return what the file shows of a student's lateness. Most show nothing."""
        # Where the LMS's dates move no grade, those in assignment.yaml are the only ones.
        return LmsTiming() if self.has_late_policy else LmsTiming(knows_due=True, deducts=False)

    def report_path(self, line: StudentRow, grade: Grade) -> str | None:
        """Return the report's path in the feedback ZIP, where the LMS accepts one."""
        return None

    def advice(self) -> str:
        """Explain what in this file may have left students unmatched, if anything."""
        return ""

    def identified_rows(self) -> Iterator[tuple[Row, str]]:
        """Yield each row that has an id, with the first of them."""
        for row in self.table.rows:
            if first := next((value for _, value in self.ids(row) if value), None):
                yield row, first

    def name(self, row: Row) -> str:
        return " ".join(filter(None, (row[index] for index in self.name_columns)))

    def identity_columns(self) -> set[int]:
        others = map(self.table.column, self.other_headings)
        return {*self.id_columns.values(), *(index for index in others if index is not None)}

    def ids(self, row: Row) -> list[Id]:
        return [(kind, plain_id(row[index])) for kind, index in self.id_columns.items()]

    def entry(self, row: Row) -> str:
        cell = row[self.column.index]
        if (score := number(cell)) is not None:
            return points(score)
        if _EXCUSAL.fullmatch(cell):
            return EXCUSED
        return cell if _OTHER_GRADE.fullmatch(cell) else ""


def number(cell: str) -> float | None:
    text = _THOUSANDS.sub("", unicodedata.normalize("NFKC", cell)).replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None
