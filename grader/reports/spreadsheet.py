"""`grades.csv`."""

import csv
import io

from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.reports.words import points, standing

COLUMNS = (
    *("student", "score", "max_score", "name", "status", "needs_review"),
    *("submitted_at", "late_penalty", "isolation"),
)


def grades_csv(outline: Outline, grades: list[Grade]) -> str:
    names = [item.name for item in outline.items]
    fixed = [*COLUMNS, *["team"] * bool(outline.teams)]
    fixed += ["slip_days_used", "slip_days_left"] * bool(outline.slip_days and outline.deadline)
    columns = [*fixed, *(f"{name} (exercise)" if name in fixed else name for name in names)]
    rows = [_row(outline, grade) + [""] * (len(names) - len(grade.items)) for grade in grades]
    return csv_text(columns, rows)


def csv_text(columns: list[str], rows: list[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()


def _row(outline: Outline, grade: Grade) -> list[object]:
    sent = grade.sender.submitted_at
    return [
        as_text(grade.student),
        "" if grade.score is None else points(grade.score),
        points(grade.max_score),
        as_text(grade.sender.name or ""),
        standing(grade),
        grade.needs_review,
        sent.isoformat() if sent else "",
        points(grade.late.penalty) if grade.late else "",
        grade.isolation,
        *([as_text(grade.team.name if grade.team else "")] if outline.teams else []),
        *([grade.slip_days.used, grade.slip_days.left] if grade.slip_days else []),
        *("" if each.unmarked else points(each.score) for each in grade.items),
    ]


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    cell = " ".join(cell.splitlines())
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
