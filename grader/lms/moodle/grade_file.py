"""Moodle's offline grading worksheet.

Its headings are translated, so the columns that matter are also known by their place.
"""

import re
from pathlib import Path
from typing import ClassVar

from grader.errors import GraderError
from grader.lms.grade_file import GradeColumn, GradeFile, StudentRow, number
from grader.lms.moodle.download import (
    as_in_download,
    download_ids,
    is_someone_else,
    names_in_download,
)
from grader.lms.moodle.wording import DEFAULT_GROUP, NOT_SUBMITTED, UNKNOWN_SENDER
from grader.lms.moodle.worksheet_dates import DATE, timing_in_row
from grader.lms.penalty_check import LmsTiming
from grader.records.grade import Grade
from grader.records.names import ClassNames
from grader.records.outline import Outline
from grader.records.submission import Sender
from grader.tables import Row

_IDENTIFIER = re.compile(r"[^\W\d_]\D*(\d+)")
_DRAFT = re.compile(r"(draft|entwurf|brouillon|borrador|bozza|concept|rascunho) \(", re.IGNORECASE)
_REOPENED = re.compile(
    r"(reopened|erneut geöffnet|rouvert|reabierto|riaperto|heropend|reaberto)( - |$)", re.IGNORECASE
)
_DATE_OR_DASH = re.compile(r"-|(?=.*\d{4})(?=.*\d[:.h]\d\d).{10,60}")


class MoodleGradeFile(GradeFile):
    lms = "moodle"
    id_headings: ClassVar = {"email": "Email address", "login": "Username", "sis": "ID number"}
    other_headings = "Identifier", "Full name", "Status", "Grade", "Maximum Grade"
    where_to_get = "the assignment's submissions > Download grading worksheet"
    takes_reports = True
    caps_scores = True

    def has_ids(self) -> bool:
        return bool(self._students())

    def columns(self) -> list[GradeColumn]:
        """The grade stands just before its maximum, which is the same number in every row."""
        headings, rows = self.table.header.cells, [row for row, _ in self._students()]
        grade, maximum = self.table.column("Grade"), self.table.column("Maximum Grade")
        if not rows:
            return []
        places = (
            [(grade, maximum)]
            if grade is not None
            else [
                (index - 1, index)
                for index in range(2, len(headings) + 1)
                if number(rows[0][index]) and len({row[index] for row in rows}) == 1
            ]
        )
        return [
            GradeColumn(title=headings[i], heading=headings[i], index=i, maximum=rows[0][maximum])
            for i, maximum in places
        ]

    def choose(
        self, columns: list[GradeColumn], wanted: str | None, outline: Outline
    ) -> GradeColumn:
        only = len(columns) == 1 and not wanted
        return columns[0] if only else super().choose(columns, wanted, outline)

    def lines(self, grades: list[Grade]) -> list[StudentRow]:
        teams = {grade.sender.lms.get("team") for grade in grades}
        before_grade = range(2, self.column.index)
        group = self.table.column("Group") or self._column_naming(teams, before_grade)
        name = self.table.column("Full name") or self._column_naming(teams, range(1, 2))
        if not group:
            self._refuse_numbers_of_groups(grades, name)
        bystanders = self._ungrouped_bystanders(grades, group) if group else set()
        return [
            StudentRow(
                row=row,
                label=f"{row[name]} ({identifier[0]})" if row[name] else identifier[0],
                ids=[
                    *self.ids(row),
                    ("identifier", identifier[0]),
                    *download_ids(identifier[1], row[name], row[group] if group else None),
                ],
                entry=self.entry(row),
                group=row[group],
                closed=UNKNOWN_SENDER if row.line in bystanders else self._closed(row),
            )
            for row, identifier in self._students()
        ]

    def kept_columns(self) -> list[int]:
        """Leave out the comments, which come after the last date.

        The worksheet has them as plain text, so uploading them would strip formatting and images.
        """
        everything, rows = range(len(self.table.header.cells)), [r for r, _ in self._students()]
        dates = [i for i in everything if all(_DATE_OR_DASH.fullmatch(row[i]) for row in rows)]
        last = self.table.column("Last modified (grade)") or max(dates, default=everything[-1])
        return [i for i in everything if i <= max(last, self.column.index + 1)]

    def cells(self, line: StudentRow, grade: Grade, entry: str) -> dict[int, str]:
        return {self.column.index: entry}  # An English site reads "12,5" as 12.

    def timing(self, line: StudentRow, ours: Sender) -> LmsTiming:
        row, column = line.row, self.table.column
        before, after = row.cells[: self.column.index], row.cells[self.column.index :]
        if column("Grade") is not None:
            status, due = row[column("Status")], row[column("Due date")]
            return timing_in_row(status, due, row[column("Last modified (submission)")], ours)
        # A translated sheet has its cells in the same order, but its dates cannot be read.
        status = next((each for each in before if " - " in each and each != line.group), "")
        due = next((each for each in before if each != status and DATE.fullmatch(each)), "")
        return timing_in_row(status, due, next(filter(_DATE_OR_DASH.fullmatch, after), ""), ours)

    def report_path(self, line: StudentRow, grade: Grade) -> str | None:
        # Only the download says whether this Moodle knows a group by its own number or a member's.
        source = grade.sender.lms if line.group else dict(line.ids)
        if "number" not in source:
            return None
        return f"feedback_{source['number']}_assignsubmission_file_/feedback.html"

    def steps(self, grades: Path, reports: Path | None) -> list[str]:
        steps = [
            f'On the assignment\'s submissions page, choose "Upload grading worksheet": {grades}',
            'If Moodle finds no changes, repeat that with "Allow updating records that have been '
            'modified more recently" ticked.',
        ]
        if reports and self.table.column("Status") == 1:  # Blind marking removes the names.
            steps.append(
                "Reveal the students' identities before you go on. Until then Moodle hides their "
                "grades, but would show them the reports."
            )
        if reports:
            steps.append(
                f'Only then choose "Upload multiple feedback files in a zip": {reports} '
                '(it needs the feedback type "Feedback files")'
            )
        return steps

    def _students(self) -> list[tuple[Row, re.Match[str]]]:
        index = self.table.column("Identifier") or 0
        return [(row, m) for row in self.table.rows if (m := _IDENTIFIER.fullmatch(row[index]))]

    def _column_naming(self, names: set[str | None], among: range) -> int | None:
        """Return the first of these columns that holds any of the download's names."""

        def spellings(index: int) -> set[str]:
            return {id_ for row in self.table.rows for _, id_ in download_ids("", "", row[index])}

        return next((index for index in among if names & spellings(index)), None)

    def _ungrouped_bystanders(self, grades: list[Grade], group: int) -> set[int]:
        """Return the line numbers of students in no group who may not have sent its work."""
        sent = next((g.sender.lms for g in grades if g.sender.lms.get("group") == "0"), {})
        names = sent.get("team"), DEFAULT_GROUP
        rows = [row for row, _ in self._students() if row[group] in names]
        # Only a pull learns who pressed Submit.
        email = sent.get("email") or None
        return {row.line for row in rows if email not in row.cells} if rows[1:] else set()

    def _closed(self, row: Row) -> str:
        if any(map(_DRAFT.match, row.cells[: self.column.index])):
            return NOT_SUBMITTED["draft"]
        if any(map(_REOPENED.match, row.cells[: self.column.index])):
            return NOT_SUBMITTED["reopened"]
        locked = row[self.table.column("Grade can be changed")].lower() == "no"
        return "the grade is locked or overridden in Moodle's gradebook" if locked else ""

    def _refuse_numbers_of_groups(self, grades: list[Grade], name: int | None) -> None:
        """Group 1 of another assignment would otherwise pass for participant 1 of this one."""
        names = {identifier[1]: row[name] for row, identifier in self._students()}
        ours = names_in_download(grade.sender for grade in grades)
        pairs = [(ours[each], as_in_download(names[each])) for each in ours if names.get(each)]
        listed = ClassNames(names.values())
        if pairs and all(is_someone_else(*pair, listed) for pair in pairs):
            raise GraderError(
                f'{self.table.path}: it lists "{pairs[0][1]}" under the number that the download '
                f'gives to "{pairs[0][0]}", and no other name agrees either. '
                "Use the worksheet of the assignment that you graded."
            )
