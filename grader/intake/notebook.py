"""Reads the cells of a notebook."""

import base64
import binascii
import json
import re
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct

from grader.intake.limits import (
    MAX_CELLS,
    MAX_OUTPUT_BYTES,
    MAX_OUTPUT_CHARACTERS,
    MAX_SOURCE_BYTES,
    MB,
    Unreadable,
)
from grader.records.notebook_marks import IGNORED_TAG, LABEL_KEY
from grader.records.submission import Cell

_MAX_JSON_VALUES = 2_000_000  # For `json`, whose objects can take 30 times the size of their text.
_OUTPUT_LEFT_OUT = "[The saved output is too long to show.]"
_IMAGE_SIGNATURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8"}
_NO_LIST = Raw(b"[]")


class _SavedCell(Struct):
    cell_type: str
    source: Raw = _NO_LIST
    outputs: Raw = _NO_LIST
    metadata: Raw = _NO_LIST


class _NbgraderMarks(Struct):
    grade_id: str = ""


class _Metadata(Struct, rename={"label": LABEL_KEY}):
    nbgrader: _NbgraderMarks | None = None
    label: str = ""
    tags: list[str] = []


class _Notebook(Struct):
    """The parts of format 4 that grading needs. Ids and kernels are never looked at."""

    cells: list[_SavedCell]
    nbformat: int | str | None = None


class _Output(Struct):
    text: str | list[str] = ""
    data: dict[str, Any] = {}
    ename: str = ""
    evalue: str = ""


def read_notebook(data: bytes) -> list[Cell]:
    """Return the cells of a notebook of any version, or raise Unreadable."""
    if data.count(b'"cell_type"') > MAX_CELLS:
        raise Unreadable(f"has more than the limit of {MAX_CELLS:,} cells")
    try:
        saved = _saved_cells(data)
        if sum(len(cell.source) for cell in saved) > MAX_SOURCE_BYTES:
            raise Unreadable(f"has more than the limit of {MAX_SOURCE_BYTES // MB} MB in its cells")
        sources = [msgspec.json.decode(cell.source, type=str | list[str] | None) for cell in saved]
    except json.JSONDecodeError as error:
        raise Unreadable(_damage(error)) from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Unreadable("is JSON, but not laid out as a notebook") from None

    cells = []
    room = MAX_OUTPUT_BYTES
    # From the end, where the plots that are asked for usually are.
    for cell, source in zip(reversed(saved), reversed(sources), strict=True):
        size = len(cell.outputs) - len(_NO_LIST)
        if size <= room:
            room -= size
            output, images = _read_outputs(cell.outputs)
        else:
            output, images = _OUTPUT_LEFT_OUT, []
        text = _joined(source).replace("\r\n", "\n").replace("\r", "\n")
        # Raw cells stay, as text, so that cell numbers match what the student sees.
        kind: Any = "code" if cell.cell_type == "code" else "markdown"
        cells.append(Cell(kind, text, output, images, *_marks(cell.metadata)))
    return cells[::-1]


def _marks(saved: Raw) -> tuple[str, list[str]]:
    """Return a cell's label and tags. Without them it is still found, by its neighbours."""
    try:
        metadata = msgspec.json.decode(saved, type=_Metadata)
    except (ValueError, RecursionError):
        return "", []
    label = metadata.label or (metadata.nbgrader.grade_id if metadata.nbgrader else "")
    return label[:200], [IGNORED_TAG] if IGNORED_TAG in metadata.tags else []


def _saved_cells(data: bytes) -> list[_SavedCell]:
    with suppress(msgspec.DecodeError, UnicodeError):
        notebook = msgspec.json.decode(data, type=_Notebook)
        if notebook.nbformat != 1:
            return notebook.cells
    # An old format, or JSON that only Python accepts (NaN, a byte-order mark), or damage.
    if sum(map(data.count, (b",", b"[", b"{"))) > _MAX_JSON_VALUES:
        raise Unreadable("is cut off or irregular, and too large to repair")
    document = json.loads(
        data.decode(json.detect_encoding(data), errors="replace"),
        strict=False,
        parse_constant=lambda _: None,
    )
    is_old = "worksheets" in document or document.get("nbformat") == 1
    cells = _upgraded_cells(document) if is_old else document["cells"]
    cells = [{"cell_type": "code" if "outputs" in cell else "raw", **cell} for cell in cells]
    regular = json.dumps(cells[:MAX_CELLS], ensure_ascii=False).encode(errors="replace")
    return msgspec.json.decode(regular, type=list[_SavedCell])


def _upgraded_cells(document: dict[str, Any]) -> list[dict[str, Any]]:
    import nbformat.v4.convert

    # Cell by cell, since `nbformat.convert` validates, and needs metadata that may be lost.
    library: Any = nbformat
    notebook = library.from_dict({"metadata": {}, **document})
    if "worksheets" not in notebook:
        notebook = library.v2.upgrade(notebook)
    cells = [cell for sheet in notebook.worksheets for cell in sheet.cells]
    for cell in cells:
        cell.setdefault("outputs", [])
    library.v3.nbjson.rejoin_lines(notebook)
    return [library.v4.convert.upgrade_cell(cell) for cell in cells]


def _damage(error: json.JSONDecodeError) -> str:
    if re.search(r"^<{7} ", error.doc, re.MULTILINE):
        return "holds the markers of an unresolved Git merge"
    if error.msg.startswith("Unterminated") or len(error.doc.rstrip()) - error.pos < 8:
        return "is cut off: the file ends before the notebook does"
    return f"is damaged at line {error.lineno}: it is not valid JSON"


def _read_outputs(saved: Raw) -> tuple[str, list[bytes]]:
    """Return the start of a cell's saved text, with its images."""
    try:
        outputs = msgspec.json.decode(saved, type=list[_Output])
    except (ValueError, RecursionError):
        return "", []  # Saved output earns no marks, so damage to it costs none.
    texts, images = [], []
    for output in outputs:
        if image := _image(output):
            images.append(image)
        elif output.ename:
            texts.append(f"{output.ename}: {output.evalue}\n")
        else:
            texts.append(_joined(output.text) or f"{_joined(output.data.get('text/plain'))}\n")
    return "".join(texts)[:MAX_OUTPUT_CHARACTERS].replace("\r\n", "\n"), images


def _image(output: _Output) -> bytes | None:
    for kind, signature in _IMAGE_SIGNATURES.items():
        if kind in output.data:
            with suppress(binascii.Error):
                image = base64.b64decode(_joined(output.data[kind]).encode())
                return image if image.startswith(signature) else None
    return None


def _joined(text: object) -> str:
    if isinstance(text, list):
        return "".join(line for line in text if isinstance(line, str))
    return text if isinstance(text, str) else ""
