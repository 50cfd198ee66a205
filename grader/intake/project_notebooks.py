"""Reads the notebooks that come with a student's project, for TAs. Nothing in them is run."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from grader.intake.files import SentFile
from grader.intake.limits import (
    MAX_CANDIDATES,
    MAX_KEPT_BYTES,
    MAX_NOTEBOOK_BYTES,
    MAX_UNPACKED_BYTES,
    Unreadable,
)
from grader.intake.names import listed, shown
from grader.intake.notebook import read_notebook
from grader.intake.project_modules import module_stem
from grader.intake.unpack import Unpacked
from grader.records.skeleton import Skeleton
from grader.records.submission import Cell
from grader.syntax import top_level_definitions

_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.(json|txt))?$", re.IGNORECASE)


def notebook_cells(
    unpacked: Unpacked, root: str, skeleton: Skeleton, problems: list[str]
) -> list[Cell]:
    """Return the cells of each different notebook. Those that are asked for come first."""
    asked = {module_stem(path) for path in skeleton.written_in if path.endswith(".ipynb")}

    def rank(file: SentFile) -> tuple[object, ...]:
        is_elsewhere = ".zip/" in file.path or not file.path.startswith(root)
        return module_stem(file.path) not in asked, file.age, is_elsewhere, file.path

    files = sorted((f for f in unpacked.files.values() if _NOTEBOOK_NAME.search(f.name)), key=rank)
    kept: list[Cell] = []
    seen, left_out = set(), []
    to_read, to_keep = MAX_UNPACKED_BYTES, MAX_KEPT_BYTES
    for number, file in enumerate(files):
        if number >= MAX_CANDIDATES or min(to_read, to_keep) < 0:
            left_out.append(file.path)
            continue
        to_read -= min(file.size(), MAX_NOTEBOOK_BYTES)
        try:
            cells = read_notebook(file.read(MAX_NOTEBOOK_BYTES))
        except Unreadable as error:
            if asked:
                problems.append(f"{shown(file.path)} {error}.")
            continue
        if (sources := tuple(cell.source for cell in cells)) not in seen:
            seen.add(sources)
            to_keep -= sum(len(cell.source) + sum(map(len, cell.images)) for cell in cells)
            kept += (replace(cell, notebook=shown(file.path.removeprefix(root))) for cell in cells)
    if left_out and asked:
        problems.append(f"There are too many notebooks to keep these: {listed(left_out)}.")
    return kept


def notebooks_defining(cells: list[Cell], modules: Iterable[str], skeleton: Skeleton) -> list[str]:
    """Return the notebooks that define something which belongs in one of these modules."""
    names = {path.rpartition(".")[2] for module in modules for path in skeleton.edited[module]}
    return list(
        dict.fromkeys(
            cell.notebook
            for cell in cells
            if cell.kind == "code" and not names.isdisjoint(top_level_definitions(cell.source))
        )
    )
