"""Reading a source notebook of nbgrader's, whose cells say in their metadata what they are."""

import ast
import re
from typing import Any

from grader.course.notebooks.master import (
    CellTest,
    MasterCell,
    MasterNotebook,
    MasterQuestion,
    Role,
)
from grader.course.notebooks.saved import SavedCell, SavedNotebook, without_regions
from grader.records.notebook_marks import AUTOTEST

_CODE_BLANK = "# YOUR CODE HERE\nraise NotImplementedError()"
_TEXT_BLANK = "YOUR ANSWER HERE"
_AUTOTEST = re.compile(r"(?m)^([ \t]*)#+ *(?:HASHED +)?AUTOTEST +(.*)$")
_HASHED_AUTOTEST = re.compile(r"(?m)^([ \t]*)#+ *HASHED +AUTOTEST +.*$")  # It is hidden.


def recognises(notebook: SavedNotebook) -> bool:
    return any(_marks(cell).get(key) for cell in notebook.cells for key in ("grade", "task"))


def read(notebook: SavedNotebook) -> MasterNotebook:
    cells: list[MasterCell] = []
    questions: list[MasterQuestion] = []
    prompt = ""
    for saved in notebook.cells:
        marks, cell = _marks(saved), _cell(saved)
        cells.append(cell)
        if cell.kind == "markdown" and (cell.role != "answer" or marks.get("task")):
            prompt = cell.starter or ""
        if cell.tests:
            questions.append(MasterQuestion(cell.label, "code", _points(saved), prompt, True))
        elif cell.question:
            kind: Any = "plot" if saved.draws() else "written"
            questions.append(MasterQuestion(cell.label, kind, _points(saved), prompt))
    return MasterNotebook(
        notebook.path.name, "nbgrader", cells, questions, notebook.metadata, tests_share_names=True
    )


def _cell(saved: SavedCell) -> MasterCell:
    marks, is_code = _marks(saved), saved.kind == "code"
    label = str(marks.get("grade_id") or "")
    is_graded = bool(marks.get("grade") or marks.get("task"))
    if is_graded and not label:
        raise saved.error("it is graded, but has no grade_id")
    if "checksum" in marks and marks.get("solution") and _is_blank(saved.source):
        raise saved.error("this is the students' copy. Give the notebook in nbgrader's source/")

    blank = _CODE_BLANK if is_code else _TEXT_BLANK
    public = without_regions(saved, saved.source, "HIDDEN TESTS")
    public = without_regions(saved, public, "MARK SCHEME")
    starter = without_regions(saved, public, "SOLUTION", blank)
    is_test = is_graded and is_code and not (marks.get("solution") or marks.get("task"))
    if is_test:
        source = _with_autotests(saved, saved.source)
        visible = _with_autotests(saved, _HASHED_AUTOTEST.sub(r"\1pass", starter))
        test = CellTest(label, source, visible, _points(saved), gives_points=True)
        return MasterCell("code", "tests", source, starter, label, label, [test], saved.kept)

    role: Role = "locked" if marks.get("locked") else "given"
    if marks.get("solution") or starter != public:
        role, starter = "answer", blank if starter == public else starter
    # nbgrader refuses hidden tests outside a test cell. Here they are left out of every run.
    source = public if is_code else saved.source
    question = label if is_graded else ""
    return MasterCell(saved.kind, role, source, starter, label, question, [], saved.kept)


def _with_autotests(cell: SavedCell, source: str) -> str:
    """Make a call of each expression that nbgrader writes tests for."""

    def calls(line: re.Match[str]) -> str:
        try:
            parts = ast.parse(line[2].strip()).body
        except SyntaxError:
            raise cell.error(f"`{line[2]}`, after AUTOTEST, is not Python") from None
        texts = (ast.unparse(part) for part in parts)
        return "\n".join(f"{line[1]}{AUTOTEST}({text})" for text in texts)

    return _AUTOTEST.sub(calls, source)


def _is_blank(source: str) -> bool:
    return "BEGIN SOLUTION" not in source and _CODE_BLANK in re.sub(r"\n\s+", "\n", source)


def _marks(cell: SavedCell) -> dict[str, Any]:
    marks = cell.metadata.get("nbgrader")
    return marks if isinstance(marks, dict) else {}


def _points(cell: SavedCell) -> float:
    try:
        points = float(_marks(cell).get("points") or 0)
    except (TypeError, ValueError):
        points = -1
    if not 0 <= points <= 10**6:
        raise cell.error("its points are not a number from 0 up")
    return points
