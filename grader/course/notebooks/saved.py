"""A master as Jupyter saved it, and the marked regions of its cells."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from grader.errors import GraderError
from grader.syntax import indent_of

_DRAWS = re.compile(r"\bplt\.|\.plot\b|\bsns\.|\.(hist|scatter|barh?|imshow)\(")


@dataclass(frozen=True)
class SavedCell:
    place: str  # For errors.
    kind: str
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def kept(self) -> dict[str, Any]:
        return {"metadata": self.metadata, "attachments": self.attachments}

    def printed(self) -> str:
        """Return the text that the cell printed and displayed when it was last run."""
        shown = (each for each in self.outputs if each.get("name") != "stderr")
        return "".join(
            "".join(each.get("text") or each.get("data", {}).get("text/plain", ""))
            for each in shown
        )

    def draws(self) -> bool:
        kinds = (kind for each in self.outputs for kind in each.get("data", ()))
        has_image = any(kind.startswith("image/") for kind in kinds)
        return self.kind == "code" and (has_image or bool(_DRAWS.search(self.source)))

    def error(self, cause: str) -> GraderError:
        return GraderError(f"{self.place}: {cause}.")


@dataclass(frozen=True)
class SavedNotebook:
    path: Path
    cells: list[SavedCell]
    metadata: dict[str, Any]


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}
    outputs: list[dict[str, Any]] = []
    attachments: dict[str, Any] | None = None


class _Document(msgspec.Struct):
    cells: list[_Cell]
    metadata: dict[str, Any] = {}


def read_saved(path: Path) -> SavedNotebook:
    try:
        document = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Document)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise GraderError(
            f"{path}: not a notebook of format 4 ({error}). Open it in Jupyter and save it."
        ) from None
    cells = [
        SavedCell(
            f"{path}, cell {number}",
            cell.cell_type,
            "".join(cell.source).replace("\r\n", "\n"),
            cell.metadata,
            cell.outputs,
            cell.attachments or {},
        )
        for number, cell in enumerate(document.cells, 1)
    ]
    return SavedNotebook(path, cells, document.metadata)


def without_regions(cell: SavedCell, text: str, name: str, blank: str = "") -> str:
    """Put `blank` in place of each region from a line with BEGIN `name` to one with END `name`.

    Case and spacing are free after a `#` or `=`, since a marker that is missed is a leak.
    """
    words = name.replace(" ", r"[ _]+")
    marker = re.compile(rf"(?:(BEGIN|END) {name}|(?i:[#=] *(begin|end)[ _]+{words}))\b")
    kept, is_inside = [], False
    for line in text.split("\n"):
        if not (found := marker.search(line)):
            kept += [] if is_inside else [line]
            continue
        begins = (found[1] or found[2]).upper() == "BEGIN"
        if begins == is_inside:
            raise cell.error(f"its BEGIN {name} and END {name} lines do not pair up")
        is_inside = begins
        if begins and "NO PROMPT" not in line:
            kept += [indent_of(line) + each for each in blank.splitlines()]
    if is_inside:
        raise cell.error(f"BEGIN {name} has no END {name}")
    return "\n".join(kept)
