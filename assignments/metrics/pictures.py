"""Pictures for counterexamples."""

from html import escape
from typing import Any

from reference.metrics import confusion_counts, confusion_matrix, k_fold

from .exercises import counts, folds, matrix

Grid = list[list[Any]]

CELL_WIDTH, CELL_HEIGHT = 62, 28
LEFT, TOP = 84, 62  # Room for the headings of a matrix.
MOST_LABELS, MOST_INDICES = 6, 16
INK, LINE, PLAIN, WRONG, TEST = "#1b1f24", "#9aa4af", "#f3f5f7", "#fbd5d0", "#9cc7ee"


@counts.picture
def two_tables_of_counts(answer: Any, expected: Any, *inputs: Any) -> str | None:
    """Your counts above the expected ones, as confusion matrices. Cells that differ are bold."""
    if not _is_grid([answer]) or len(answer) != 4:
        return None
    yours, right = ([[tp, fn], [fp, tn]] for tp, fp, fn, tn in (answer, confusion_counts(*inputs)))
    return _two_matrices(yours, right, ["positive", "negative"])


@matrix.picture
def two_confusion_matrices(
    answer: Any, expected: Any, y_true: list[Any], y_pred: list[Any], labels: list[Any]
) -> str | None:
    """Your confusion matrix above the expected one. Cells that differ are bold."""
    if not _is_grid(answer):
        return None
    return _two_matrices(answer, confusion_matrix(y_true, y_pred, labels), labels)


@folds.picture
def two_sets_of_folds(answer: Any, expected: Any, n: int, k: int) -> str | None:
    """Your folds above the expected ones: a row for each pair, and a column for each index."""
    if n > MOST_INDICES or not isinstance(answer, list) or len(answer) > MOST_INDICES:
        return None
    if not all(isinstance(pair, list) and [*map(type, pair)] == [list, list] for pair in answer):
        return None
    below = (len(answer) + 2) * CELL_HEIGHT
    body = _folds("Yours", answer, n, 0) + _folds("Expected", k_fold(n, k), n, below)
    return _svg(max(n * 44 + 20, 120), below + (k + 2) * CELL_HEIGHT, body)


def _is_grid(rows: Any) -> bool:
    """Say whether this is a small table of numbers that a cell has room for."""
    return (
        isinstance(rows, list)
        and 0 < len(rows) <= MOST_LABELS
        and all(isinstance(row, list) and len(row) <= MOST_LABELS for row in rows)
        and all(isinstance(cell, int | float) and abs(cell) < 1e6 for row in rows for cell in row)
    )


def _two_matrices(yours: Grid, right: Grid, labels: list[Any]) -> str:
    # Headings would mislabel a matrix of another shape.
    fits = [*map(len, yours)] == [*map(len, right)]
    # One above the other, so that a phone need not shrink them.
    below = TOP + CELL_HEIGHT * len(yours) + 16
    body = _matrix("Yours", yours, right if fits else yours, labels if fits else [], 0)
    body += _matrix("Expected", right, right, labels, below)
    width = LEFT + CELL_WIDTH * max(len(row) for row in yours + right) + 10
    return _svg(width, below + TOP + CELL_HEIGHT * len(right) + 10, body)


def _matrix(title: str, cells: Grid, right: Grid, labels: list[Any], y: int) -> str:
    middle = LEFT + CELL_WIDTH * len(cells[0]) // 2
    parts = [_text(middle, y + 16, title, bold=True)]
    if labels:
        parts += [_text(middle, y + 36, "predicted"), _text(LEFT // 2, y + TOP - 8, "true")]
    for place, label in enumerate(labels):
        parts.append(_text(LEFT + CELL_WIDTH * place + CELL_WIDTH // 2, y + TOP - 8, label))
        parts.append(_text(LEFT // 2, y + TOP + CELL_HEIGHT * place + 19, label))
    for i, row in enumerate(cells):
        for j, cell in enumerate(row):
            differs = cell != right[i][j]
            corner = LEFT + CELL_WIDTH * j, y + TOP + CELL_HEIGHT * i
            fill = WRONG if differs else PLAIN
            parts.append(_cell(*corner, CELL_WIDTH, f"{cell:.4g}", fill, bold=differs))
    return "".join(parts)


def _folds(title: str, pairs: list[Any], n: int, y: int) -> str:
    roles = [("none", WRONG), ("train", PLAIN), ("test", TEST), ("both", WRONG)]
    parts = [_text(44, y + 18, title, bold=True)]
    for index in range(n):
        x = 10 + 44 * index
        parts.append(_text(x + 22, y + 38, index))
        for row, (train, test) in enumerate(pairs):
            role = roles[(index in train) + 2 * (index in test)]
            parts.append(_cell(x, y + 44 + CELL_HEIGHT * row, 44, *role))
    return "".join(parts)


def _cell(x: int, y: int, width: int, text: str, fill: str, *, bold: bool = False) -> str:
    box = f'x="{x}" y="{y}" width="{width}" height="{CELL_HEIGHT}" fill="{fill}" stroke="{LINE}"'
    return f"<rect {box}/>" + _text(x + width // 2, y + 19, text, bold=bold)


def _text(x: int, y: int, content: object, *, bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x}" y="{y}"{weight}>{escape(str(content))}</text>'


def _svg(width: int, height: int, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" '
        f'text-anchor="middle" fill="{INK}"><rect width="100%" height="100%" fill="white"/>'
        f"{body}</svg>"
    )
