"""Canvas's gradebook CSV."""

import re
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from grader.lms.grade_file import GradeColumn, GradeFile, StudentRow
from grader.records.grade import Grade
from grader.tables import Row, heading_key

_ASSIGNMENT = re.compile(r"(?P<title>.*\S)\s*\((?P<id>\d+)\)", re.DOTALL)
_TAKEN_FOR_A_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)")
_NAMES = "Student", "LastName", "FirstName"
_NOT_ASSIGNED = "not assigned in Canvas, or still anonymous there (N/A)"


class CanvasGradeFile(GradeFile):
    lms = "canvas"
    id_headings: ClassVar = {"user": "ID", "sis": "SIS User ID", "login": "SIS Login ID"}
    other_headings = *_NAMES, "Integration ID", "Root Account", "Section"
    where_to_get = "Grades > Export > Export Entire Gradebook"
    takes_excusals = True
    has_late_policy = True

    def columns(self) -> list[GradeColumn]:
        maxima = self._points_row or Row(0, [], "")
        return [
            GradeColumn(title=m["title"], id=m["id"], heading=heading, index=i, maximum=maxima[i])
            for i, heading in enumerate(self.table.header.cells)
            if (m := _ASSIGNMENT.fullmatch(heading))
        ]

    def lines(self, grades: list[Grade]) -> list[StudentRow]:
        names = [self.table.column(heading) for heading in _NAMES]
        return [
            StudentRow(
                row=row,
                label=f"{', '.join(filter(None, (row[each] for each in names)))} ({first_id})",
                ids=[*self.ids(row), ("full name", " ".join(row[each] for each in names).strip())],
                entry=self.entry(row),
                closed=_NOT_ASSIGNED if row[self.column.index].upper() == "N/A" else "",
            )
            for row, first_id in self.identified_rows()
        ]

    def kept_columns(self) -> list[int]:
        return [*sorted(self.identity_columns()), self.column.index]

    def top_rows(self) -> list[tuple[Row, dict[int, str]]]:
        # The import drops a heading that sounds like a total, but it matches by the id alone.
        heading = _TAKEN_FOR_A_TOTAL.sub(r"\1-\2", self.column.heading)
        renamed = {self.column.index: heading} if heading != self.column.heading else {}
        rows = [(self.table.header, renamed)]
        return [*rows, (self._points_row, {})] if self._points_row else rows

    def steps(self, grades: Path, reports: Path | None) -> list[str]:
        return [
            f"In Canvas, open Grades > Import and upload {grades}",
            "Check the changes that it shows, and save. With manual posting, post the grades.",
            "Canvas takes no ZIP of HTML reports. To attach them, run `grader push canvas`.",
        ]

    @cached_property
    def _points_row(self) -> Row | None:
        """Find "Points Possible" as the row without an id, since its text may be translated."""
        rows = (row for row in self.table.rows[:3] if not any(v for _, v in self.ids(row)))
        name = self.table.column(*_NAMES)
        return next((row for row in rows if heading_key(row[name])), None)
