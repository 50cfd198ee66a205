"""Reading a student's file of predictions, matched by id."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from grader.course.metrics.scored import Predictions
from grader.errors import GraderError
from grader.intake.names import copy_number, folded, listed, original_stem, shown, stem_of
from grader.tables import Row, Table, cell_key, heading_key, parse_table

_INDEX = re.compile(r"(Unnamed: \d+(\.\d+)?)?")  # The heading of an index that pandas wrote.
# What printing an element leaves around it, as in `tensor(1)`, `np.int64(1)` or `[1]`.
_PRINTED = re.compile(r"(?:(?:tensor|array|np\.\w+)\(|\[)\[*'?([^][(),']+)'?[)\]]+")


class BadPredictions(Exception):
    """The message is for the student. It tells nothing of the labels."""


def find_files(wanted: Predictions, files: Mapping[str, bytes], *, any_name: bool) -> list[str]:
    """Return the path of the file, or of its latest copy.

    Failing that, `any_name` allows a lone CSV, or else each that holds such predictions.
    """
    tables = [path for path in files if path.lower().endswith(".csv")]
    stem = folded(stem_of(wanted.name))

    def is_named(path: str) -> bool:
        name = path.rpartition("/")[2]
        return stem in (folded(stem_of(name)), folded(original_stem(name)))

    if named := list(filter(is_named, tables)):
        return [max(named, key=lambda path: (-path.count("/"), copy_number(path)))]
    if not any_name:
        return []
    if len(tables) == 1:  # Even one that does not fit, so that the student learns why.
        return tables
    return sorted(path for path in tables if _fits(wanted, path, files[path]))


def _fits(wanted: Predictions, path: str, content: bytes) -> bool:
    try:
        read_predictions(wanted, path, content)
    except BadPredictions:
        return False
    return True


def read_predictions(wanted: Predictions, path: str, content: bytes) -> "np.ndarray[Any, Any]":
    name = shown(path)
    try:
        table = parse_table(Path(name), content, [wanted.id_column, *wanted.headings])
    except GraderError as error:
        raise BadPredictions(str(error)) from None
    table = _with_headings(wanted, table)
    id_column, *columns = _columns(wanted, table)
    rows = _in_order(wanted, table, id_column)
    labels = None if wanted.labels is None else {cell_key(str(v)): v for v in wanted.labels}
    if labels is None:
        _check_commas(table, columns)
    values = np.array([[_value(table, row, at, labels) for at in columns] for row in rows])
    return values[:, 0] if isinstance(wanted.columns, str) else values


def _with_headings(wanted: Predictions, table: Table) -> Table:
    """Find the ids by their values, in a file that gives them another heading or has none."""
    if table.column(wanted.id_column) is not None:
        return table
    ids, header = sorted(cell_key(str(each)) for each in wanted.ids), table.header
    others = [table.column(heading) for heading in wanted.headings]
    for rows in table.rows, [header, *table.rows]:
        places = (at for at in range(len(header.cells)) if at not in others)
        found = [at for at in places if sorted(cell_key(row[at]) for row in rows) == ids]
        if len(found) != 1:
            continue
        cells = list(header.cells) if rows is table.rows else ["column"] * len(header.cells)
        cells[found[0]] = wanted.id_column
        return replace(table, header=replace(header, cells=cells), rows=rows)
    return table


def _columns(wanted: Predictions, table: Table) -> list[int]:
    headings = [wanted.id_column, *wanted.headings]
    found = [table.column(heading) for heading in headings]
    keys = Counter(map(heading_key, table.header.cells))
    if twice := [heading for heading in headings if keys[heading_key(heading)] > 1]:
        raise BadPredictions(f"{table.path} has more than one column named {listed(twice)}.")
    named = (at for at, cell in enumerate(table.header.cells) if not _INDEX.fullmatch(cell))
    others = [at for at in named if at != found[0]]
    if found[1:] == [None] and found[0] is not None and len(others) == 1:
        found[1] = others[0]  # Whatever it is called, there is no other that could be meant.
    if lacking := [heading for heading, at in zip(headings, found, strict=True) if at is None]:
        raise BadPredictions(
            f"{table.path} has no column named {listed(lacking)}. "
            f"Its first line should be `{','.join(headings)}`."
        )
    return [at for at in found if at is not None]


def _in_order(wanted: Predictions, table: Table, id_column: int) -> list[Row]:
    ids = {cell_key(str(each)): str(each) for each in wanted.ids}
    rows: dict[str, Row] = {}
    repeated, unknown = [], []
    for row in table.rows:
        key = cell_key(row[id_column])
        if key not in ids:
            unknown.append(f"{row[id_column] or 'a blank'} (line {row.line})")
        elif rows.setdefault(key, row) is not row:
            repeated.append(ids[key])
    problems = {
        "These ids have no row": [each for key, each in ids.items() if key not in rows],
        "These ids have more than one row": list(dict.fromkeys(repeated)),
        "These ids were not asked for": unknown,
    }
    if found := [f"{problem}: {listed(each)}." for problem, each in problems.items() if each]:
        raise BadPredictions(" ".join([f"{table.path} needs one row for each id.", *found]))
    return [rows[key] for key in ids]


def _check_commas(table: Table, columns: list[int]) -> None:
    """Refuse 1,234, unless another cell such as 0,5 shows that commas mark decimals."""
    cells = [(row.line, row[at]) for row in table.rows for at in columns if "," in row[at]]
    if cells and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for _, cell in cells):
        line, cell = cells[0]
        raise BadPredictions(
            f'{table.path}, line {line}: the comma in "{cell}" could mark decimals or thousands. '
            "Write numbers with a decimal point, and no other mark."
        )


def _value(table: Table, row: Row, column: int, labels: Mapping[str, Any] | None) -> Any:
    cell, place = row[column], f"{table.path}, line {row.line}"
    if any(row.cells[len(table.header.cells) :]):
        raise BadPredictions(f"{place}: it has more cells than the first line has headings.")
    if (printed := _PRINTED.fullmatch(cell)) and cell_key(cell) not in (labels or ()):
        cell = printed[1]
    if labels is not None:
        if (key := cell_key(cell)) not in labels:
            known = listed(map(str, labels.values()))
            raise BadPredictions(f'{place}: "{shown(cell)}" is not one of the labels: {known}.')
        return labels[key]
    try:
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadPredictions(f'{place}: "{shown(cell)}" is not a finite number.')
    return number
