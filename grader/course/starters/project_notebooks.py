"""A project's notebooks with solution markers, whose regions a TA marks."""

from pathlib import Path

from grader.course.notebooks.master import MasterCell, MasterNotebook
from grader.course.notebooks.saved import SavedCell, read_saved
from grader.course.starters.regions import PROMPT, MarkedText

_PROSE_PROMPT = "YOUR ANSWER HERE"


def read_marked_notebook(file: str, path: Path) -> MasterNotebook:
    """Students' copies are found as nbgrader's are: by the labels of cells, or their neighbours."""
    saved = read_saved(path)
    cells: list[MasterCell] = []
    for cell in saved.cells:
        cells.append(_cell(cell, cells))
    return MasterNotebook(file, "nbgrader", cells, [], saved.metadata, tests_share_names=False)


def _cell(saved: SavedCell, earlier: list[MasterCell]) -> MasterCell:
    marked = MarkedText(saved.place, saved.source)
    if not marked.regions:
        return MasterCell(saved.kind, "given", saved.source, saved.source, saved=saved.kept)
    question, *others = marked.region_names() or [""]
    if others:
        raise saved.error(f"it answers both {question} and {others[0]}. Give each a cell")
    number = 1 + sum(each.role == "answer" and each.question == question for each in earlier)
    starter = marked.without_regions(PROMPT if saved.kind == "code" else _PROSE_PROMPT)
    label = f"{question or 'answer'}-{number}"
    return MasterCell(saved.kind, "answer", saved.source, starter, label, question, [], saved.kept)
