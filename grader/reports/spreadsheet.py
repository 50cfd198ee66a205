"""`grades.csv`."""

from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.reports.words import points, standing

COLUMNS = (
    *("student", "score", "max_score", "name", "status", "needs_review"),
    *("submitted_at", "late_penalty", "isolation"),
)


def grades_csv(outline: Outline, grades: list[Grade]) -> str:
    import pandas as pd

    names = [item.name for item in outline.items]
    columns = [*COLUMNS, *(f"{name} (exercise)" if name in COLUMNS else name for name in names)]
    rows = [_row(grade) + [""] * (len(names) - len(grade.items)) for grade in grades]
    return pd.DataFrame(rows, columns=columns, dtype=object).to_csv(index=False)


def _row(grade: Grade) -> list[object]:
    sent = grade.sender.submitted_at
    return [
        _as_text(grade.student),
        "" if grade.score is None else points(grade.score),
        points(grade.max_score),
        _as_text(grade.sender.name or ""),
        standing(grade),
        grade.needs_review,
        sent.isoformat() if sent else "",
        points(grade.late.penalty) if grade.late else "",
        grade.isolation,
        *("" if each.unmarked else points(each.score) for each in grade.items),
    ]


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    cell = " ".join(cell.splitlines())
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
