"""A student's work as a page shows it: code, notebook cells, and the files beside them."""

import zipfile
import zlib
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar
from xml.etree import ElementTree

from flask import g

from grader.records.grade import Grade
from grader.records.submission import Cell, Work
from grader.web.request_book import book
from grader.web.review.names import masked

T = TypeVar("T")

LONGEST_SHOWN = 150_000  # Characters on one page. The rest is a download away.
LONGEST_PREVIEW = 20_000  # Characters of one other file.
MOST_PREVIEWS = 20
LARGEST_DOCX_TEXT = 5_000_000  # Bytes of XML, once unpacked.

_CELL_SUFFIXES = ".py", ".md"
_TEXT_SUFFIXES = ".txt", ".tex", ".rst", ".rtf", ".htm", ".html"
# A file of these types cannot act as a page of the site. SVG and HTML must never be added.
_SAFE_TYPES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"%PDF-": "application/pdf"}


class Piece(NamedTuple):
    """A cell, a module or a Markdown file."""

    number: int
    place: str
    cell: Cell  # Without the student's name, if names are hidden. It may be cut short.
    is_cut: bool


class OtherFile(NamedTuple):
    place: str
    title: str
    media_type: str  # Empty where a browser cannot safely show it.
    preview: str


class ShownWork:
    def __init__(self, grade: Grade) -> None:
        self.grade = grade
        self.work = book().work(grade.work) if grade.work else Work()

    def mask(self, value: T) -> T:
        return masked(value, self.grade, self.work.main)

    def cells(self) -> dict[str, Cell]:
        """Return each piece in full, by its place."""
        work = self.work
        cells = work.placed_cells()
        for name, content in work.files.items():
            if name.endswith(_CELL_SUFFIXES):
                source = content.decode(errors="replace")
                cells[name] = Cell("code" if name.endswith(".py") else "markdown", source)
        # A project's notebooks are long, so they come after the code that is graded.
        graded = {place: c for place, c in cells.items() if not (work.notebooks and c.notebook)}
        return graded | cells

    def pieces(self) -> list[Piece]:
        pieces, left = [], LONGEST_SHOWN
        for number, (place, cell) in enumerate(self.cells().items(), 1):
            start = Cell(cell.kind, cell.source[: max(left, 0)], cell.output, cell.images)
            pieces.append(Piece(number, place, self.mask(start), start.source != cell.source))
            left -= len(cell.source)
        return pieces

    def other_files(self) -> list[OtherFile]:
        others, previews = [], 0
        for place, content in self.work.files.items():
            preview = _text_of(place, content) if previews < MOST_PREVIEWS else ""
            previews += bool(preview)
            if len(preview) > LONGEST_PREVIEW:
                preview = f"{preview[:LONGEST_PREVIEW]}\n… Download the file to read the rest."
            others.append(
                OtherFile(place, self.title_of(place), safe_type(content), self.mask(preview))
            )
        return others

    def title_of(self, place: str) -> str:
        """Return a file's name. While names are hidden, a number stands for it."""
        if g.hide_names and place in self.work.files:
            return f"File {list(self.work.files).index(place) + 1}{PurePosixPath(place).suffix}"
        return self.mask(place)


def safe_type(content: bytes) -> str:
    """Return the media type under which a browser may show the file, going by its content."""
    return next((kind for start, kind in _SAFE_TYPES.items() if content.startswith(start)), "")


def _text_of(name: str, content: bytes) -> str:
    if name.lower().endswith(".docx"):
        return _docx_text(content)
    return content.decode("utf-8-sig", "replace") if name.lower().endswith(_TEXT_SUFFIXES) else ""


def _docx_text(content: bytes) -> str:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            entry = archive.getinfo("word/document.xml")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return ""  # Word writes no other kind, and others unpack without a bound.
            document = ElementTree.fromstring(archive.open(entry).read(LARGEST_DOCX_TEXT))
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        RuntimeError,
        SyntaxError,
        ValueError,
    ):
        return ""  # It is damaged or too long, and can still be downloaded.
    breaks = {"p": "\n", "br": "\n", "tab": "\t"}
    parts = ((element.tag.rpartition("}")[2], element.text or "") for element in document.iter())
    return "".join(text if tag == "t" else breaks.get(tag, "") for tag, text in parts).strip()
