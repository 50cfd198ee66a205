"""Blackboard's Grade Center download, as .csv or as its tab-separated ".xls"."""

import re
from itertools import takewhile
from pathlib import Path
from typing import ClassVar

from grader.lms.grade_file import GradeColumn, GradeFile, StudentRow
from grader.records.grade import Grade
from grader.reports.words import points
from grader.tables import heading_key

# Without the number after the bar, an upload would make a new column.
_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<about>[^\[\]]*)\])?\s*\|(?P<id>\d+)", re.DOTALL)
_MAXIMUM = re.compile(r":\s*(\d+(?:[.,]\d+)*)")  # A calculated column says "up to 20" instead.
_OUR_COMMENT = re.compile(r"Autograder: [^\n]*\(automatic\)")


class BlackboardGradeFile(GradeFile):
    lms = "blackboard"
    id_headings: ClassVar = {"login": "Username", "sis": "Student ID"}
    other_headings = "Last Name", "First Name"
    where_to_get = "Grade Center > Work Offline > Download"

    def columns(self) -> list[GradeColumn]:
        return [
            GradeColumn(title=m["title"], id=m["id"], heading=heading, index=i, maximum=maximum[1])
            for i, heading in enumerate(self.table.header.cells)
            if (m := _COLUMN.fullmatch(heading)) and (maximum := _MAXIMUM.search(m["about"] or ""))
        ]

    def lines(self, grades: list[Grade]) -> list[StudentRow]:
        return [
            StudentRow(
                row=row,
                label=f"{self.name(row)} ({first_id})".strip(),
                ids=[*self.ids(row), ("full name", self.name(row))],
                entry=self.entry(row),
            )
            for row, first_id in self.identified_rows()
        ]

    def kept_columns(self) -> list[int]:
        identity = {*self._until_a_grade(0), *self.id_columns.values()}
        return sorted({*identity, self.column.index, *self._until_a_grade(self.column.index + 1)})

    def cells(self, line: StudentRow, grade: Grade, entry: str) -> dict[int, str]:
        cells = super().cells(line, grade, entry)
        text, form = self._beside("Feedback to Learner"), self._beside("Feedback Format")
        if text and form and (not line.row[text] or _OUR_COMMENT.fullmatch(line.row[text])):
            cells |= {text: _comment(grade), form: "SMART_TEXT"}
        return cells

    def steps(self, grades: Path, reports: Path | None) -> list[str]:
        steps = [
            f"In Blackboard, open Grade Center > Work Offline > Upload and choose {grades}",
            "Blackboard takes no ZIP of feedback files, so the HTML reports are not included.",
        ]
        if not self._beside("Feedback to Learner"):
            steps.append(
                "To send the points of each exercise as a comment, download just this column with "
                '"Include Comments for this Column" ticked, and export again.'
            )
        return steps

    def _until_a_grade(self, start: int) -> list[int]:
        headings = self.table.header.cells
        return list(
            takewhile(lambda i: not _COLUMN.fullmatch(headings[i]), range(start, len(headings)))
        )

    def _beside(self, heading: str) -> int | None:
        after = self._until_a_grade(self.column.index + 1)
        key = heading_key(heading)
        return next((i for i in after if heading_key(self.table.header[i]) == key), None)


def _comment(grade: Grade) -> str:
    parts = [f"{points(grade.score or 0)} of {points(grade.max_score)}"]
    if grade.override is None:
        lost = (each for each in grade.items if each.score < each.item.points)
        parts += [f"{e.item.name} {points(e.score)} of {points(e.item.points)}" for e in lost]
    if grade.late and grade.late.penalty:
        parts.append(f"{points(grade.late.penalty)} off for lateness")
    return f"Autograder: {'; '.join(parts)} (automatic)"
