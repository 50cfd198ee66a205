"""CSV files as people, Excel or an LMS save them, which can be written back as they came."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

from grader.errors import GraderError

MAX_BYTES = 20_000_000
MAX_TITLE_ROWS = 30
DELIMITERS = ",;\t|"
# A few accents cannot tell the Latin code pages apart, so only the commonest is on offer.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def heading_key(heading: str) -> str:
    """Return a heading without what typing changes: letter case, spaces, punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def plain_id(cell: str) -> str:
    """Return an id without Brightspace's "#", or what a spreadsheet adds to a number."""
    return re.sub(r"^[#']", "", re.sub(r"^(\d+)[.,]00?$", r"\1", cell))


def is_rounded_id(cell: str) -> bool:
    """Say whether a spreadsheet has made a long id into something like 1.23457E+11."""
    return bool(re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", cell, re.IGNORECASE))


def without_zeros(cell: str) -> str:
    """Return an id as a spreadsheet saves it: a number loses its leading zeros."""
    return re.sub(r"^0+(?=[1-9]\d*$)", "", cell)


def cell_key(cell: str) -> str:
    """Return what the spellings of one value share: 7, 007, 7.0 and 7e0, or cat and Cat."""
    cell = cell.strip().removeprefix("'").casefold()
    if re.fullmatch(r"[+-]?\d{1,30}([.,]0{1,2}|\.\d{0,30})?(e[+-]?\d\d?)?", cell):
        return str(Fraction(cell.replace(",", ".")))
    return {"true": "1", "false": "0"}.get(cell, cell)


@dataclass(frozen=True)
class Row:
    line: int  # Where it starts, for messages.
    cells: list[str]  # Without surrounding spaces.
    text: str  # As in the file, with its line end.

    def __getitem__(self, column: int | None) -> str:
        """Return a cell, which is empty if the row is short or the column is absent."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    header: Row
    rows: list[Row]  # Those below the header that hold anything.
    delimiter: str
    encoding: str
    bom: str

    def column(self, *headings: str) -> int | None:
        """Return the position of the first of `headings` that the table has."""
        keys = [heading_key(cell) for cell in self.header.cells]
        return next((keys.index(key) for key in map(heading_key, headings) if key in keys), None)

    def write(self, rows: Iterable[tuple[Row, Mapping[int, str]]], columns: list[int]) -> bytes:
        """Return a file of these columns of these rows, each with its changes by column.

        Every other cell keeps its bytes, quotes included.
        """
        rest = rf"[^{re.escape(self.delimiter)}\r\n]*"
        cell = re.compile(rf'{re.escape(self.delimiter)}((?: *"(?:[^"]|"")*+")?{rest})')
        line_end = self.header.text[len(self.header.text.rstrip("\r\n")) :] or "\n"
        headings = cell.findall(self.delimiter + self.header.text)
        always_quote = all(heading.startswith('"') for heading in headings)
        lines = []
        for row, changes in rows:
            cells = dict(enumerate(cell.findall(self.delimiter + row.text)))
            cells |= {column: self._quote(text, always_quote) for column, text in changes.items()}
            lines.append(self.delimiter.join(cells.get(c, "") for c in columns) + line_end)
        return (self.bom + "".join(lines)).encode(self.encoding, errors="xmlcharrefreplace")

    def _quote(self, text: str, always: bool) -> str:
        needed = always or any(mark in text for mark in f'{self.delimiter}"\r\n')
        return '"' + text.replace('"', '""') + '"' if needed else text


def read_table(path: Path, headings: Collection[str]) -> Table:
    """Read `path`. Its header is the row near the top with most of `headings`, else the fullest."""
    if path.stat().st_size > MAX_BYTES:
        raise GraderError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB.")
    return parse_table(path, path.read_bytes(), headings)


def parse_table(path: Path, content: bytes, headings: Collection[str]) -> Table:
    """As `read_table`, for a file that is in memory. `path` names it in messages."""
    from charset_normalizer import from_bytes  # Slow to import, and many runs read no table.

    if content.startswith(WORKBOOK_SIGNATURES):
        raise GraderError(f'{path}: a workbook or a ZIP, not text. Save it as "CSV UTF-8".')
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10)
    # Text is not valid UTF-8 by chance, though a table of numbers may look tidier as cp1252.
    match = next((m for m in matches if m.encoding == "utf_8" and 0 not in content), matches.best())
    if match is None:
        raise GraderError(f'{path}: not readable as text. Save it as "CSV UTF-8".')
    text = str(match).removeprefix("\ufeff")
    keys = {heading_key(heading) for heading in headings}

    def likeness(row: Row) -> tuple[int, int]:
        return len(keys & set(map(heading_key, row.cells))), sum(map(bool, row.cells))

    candidates = [
        (row, delimiter)
        for delimiter in DELIMITERS
        for row in _top_rows(path, text, delimiter)
        if not row.text.lower().startswith(("sep=", '"sep='))
    ]
    if not candidates:
        raise GraderError(f"{path}: the file is empty, or its first quotation mark is not closed.")
    header, delimiter = max(candidates, key=lambda candidate: likeness(candidate[0]))
    rows = [row for row in _rows(path, text, delimiter) if row.line > header.line]
    encoding = match.encoding
    if encoding == "utf_16":  # That codec would write this machine's byte order, not the file's.
        encoding += "_be" if content.startswith(b"\xfe") else "_le"
    return Table(path, header, rows, delimiter, encoding, "\ufeff" if match.bom else "")


def _top_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    try:
        yield from islice(_rows(path, text, delimiter), MAX_TITLE_ROWS)
    except GraderError:
        return  # Under the wrong delimiter, quotes need not pair up.


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    # Only an open quote can swallow the empty line at the end.
    lines = [*io.StringIO(text, newline=""), "\n"]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if cells and reader.line_num == len(lines):
                raise csv.Error("a quotation mark is never closed")
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(start + 1, stripped, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise GraderError(f"{path}, line {start + 1}: {error}.") from None
