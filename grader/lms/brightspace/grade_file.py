"""Brightspace's exported grades."""

import re
from pathlib import Path
from typing import ClassVar

from grader.lms.accounts import NAME_ORDERS
from grader.lms.grade_file import GradeColumn, GradeFile, StudentRow
from grader.records.grade import Grade
from grader.records.names import name_key

_COLUMN = re.compile(r"(?P<title>.*) Points Grade\s*(?P<about><.*>)?", re.IGNORECASE | re.DOTALL)
_MAXIMUM = re.compile(r"Max ?Points:\s*(\d+(?:[.,]\d+)*)", re.IGNORECASE)


class BrightspaceGradeFile(GradeFile):
    lms = "brightspace"
    id_headings: ClassVar = {"login": "Username", "sis": "OrgDefinedId", "email": "Email"}
    other_headings = "Last Name", "First Name", "End-of-Line Indicator"
    where_to_get = "Grades > Enter Grades > Export, with Points grade, Last Name and First Name"
    takes_reports = True

    def columns(self) -> list[GradeColumn]:
        return [
            GradeColumn(title=m["title"], heading=heading, index=i, maximum=_maximum(heading))
            for i, heading in enumerate(self.table.header.cells)
            if (m := _COLUMN.fullmatch(heading))
        ]

    def lines(self, grades: list[Grade]) -> list[StudentRow]:
        lines = []
        for row, first_id in self.identified_rows():
            ids, name = self.ids(row), self.name(row)
            login = dict(ids).get("login", "")
            turned = " ".join(row[index] or "" for index in reversed(self.name_columns))
            for order, each in zip(NAME_ORDERS, (name, turned), strict=True) if name else ():
                ids += [(order, name_key(f"{before} {each}")) for before in ("", login)]
            ids += [] if name else [("first word", login)]
            label = f"{name} ({first_id})" if name else first_id
            lines.append(StudentRow(row=row, label=label, ids=ids, entry=self.entry(row)))
        return lines

    def kept_columns(self) -> list[int]:
        return sorted({*self.identity_columns(), self.column.index})

    def report_path(self, line: StudentRow, grade: Grade) -> str | None:
        lms = grade.sender.lms
        return f"{lms['folder']}/feedback.html" if lms.get("lms") == self.lms else None

    def steps(self, grades: Path, reports: Path | None) -> list[str]:
        steps = [
            f"In Brightspace, open Grades > Enter Grades > Import and choose {grades} "
            "(students see imported grades at once)"
        ]
        if reports:
            steps.append(
                f'On the assignment\'s submissions, choose "Add Feedback Files": {reports}'
            )
        return steps

    def advice(self) -> str:
        if self.table.column("Last Name") is not None:
            return ""
        return (
            "A Brightspace download shares only names with its grades, and this file has none. "
            f"Export it again from {self.where_to_get}."
        )


def _maximum(heading: str) -> str:
    return match[1] if (match := _MAXIMUM.search(heading)) else ""
