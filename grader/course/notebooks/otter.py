"""Reading a master of Otter's: its solutions, its tests and their points."""

import ast
import re
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.course.notebooks.master import (
    CellTest,
    MasterCell,
    MasterNotebook,
    MasterQuestion,
    Role,
)
from grader.course.notebooks.otter_blocks import (
    QuestionBlock,
    blocks_of,
    settings_in,
)
from grader.course.notebooks.saved import SavedCell, SavedNotebook, without_regions

_TEXT_BLANK = "_Type your answer here, replacing this text._"
_DROPPED_LINE = re.compile(
    r"(?m)^.*# ?(SOLUTION NO PROMPT\b.*|(BEGIN|END) PROMPT|SEED)[ \t]*(\n|\Z)"
)
_IGNORED_LINE = re.compile(r"(?m)^.*# IGNORE[ \t]*(\n|\Z)")
_SOLVED_LINE = re.compile(r"(?m)^([ \t]*)(.*)# ?SOLUTION\b.*$")
_TARGET = re.compile(r"""[\w.]([\w.]|, *|(?>\[[^=]*\]))* *=(?!=)""")
_TEST_SETTINGS = re.compile(
    r"(?is)\A[^\n]*# *BEGIN TEST CONFIG[^\n]*\n(.*?)^[^\n]*# *END TEST CONFIG[^\n]*\n?",
    re.MULTILINE,
)
_TEST_HEADING = re.compile(r"(?i)\A\s*#(.*\bhidden\b.*|[# ]*test[# ]*)(\n|\Z)")
_SEEDING = "__import__('numpy').random.seed({0}); __import__('random').seed({0})"
_NOT_CARRIED = {
    "plugins": "Otter's plugins are not run.",
    "points_possible": "`points_possible` is not applied: each question keeps its own points.",
    "points": "`points`, under `generate`, is not applied: each question keeps its own points.",
    "score_threshold": "`score_threshold` is not applied: the score is the sum of the points.",
    "grade_from_log": "`grade_from_log` is not applied: the notebook itself is run.",
}


def read(notebook: SavedNotebook) -> MasterNotebook:
    blocks = blocks_of(notebook)
    file = _settings_file(notebook, blocks.settings.get("config_file"))
    settings = blocks.settings
    if file:
        settings = settings_in(notebook.cells[0], file.read_bytes()) | settings
    generate, seed = _mapping(settings.get("generate")), _mapping(settings.get("seed"))
    are_functions = _mapping(settings.get("tests")).get("ok_format") is False
    left_behind = [why for key, why in _NOT_CARRIED.items() if (settings | generate).get(key)]
    cells: list[MasterCell] = []
    questions: list[MasterQuestion] = []
    for part in blocks.parts:
        if isinstance(part, SavedCell):
            cells.append(_cell(part))
            continue
        own_cells, own_questions = _question(part, are_functions)
        cells += own_cells
        questions += own_questions
        if not own_questions:
            left_behind.append(f"{part.settings['name']} is not graded: it has no tests.")
    if variable := seed.get("variable"):
        cells = [
            _with_student_seed(cell, str(variable), seed.get("student_value")) for cell in cells
        ]
    return MasterNotebook(
        notebook.path.name,
        "Otter",
        cells,
        questions,
        notebook.metadata,
        tests_share_names=False,
        before_each_cell=_seeding(settings, generate, seed),
        public_files=_patterns(settings.get("files")),
        private_files=_patterns(settings.get("autograder_files")),
        students_files=_patterns(settings.get("student_files")),
        left_behind=left_behind,
        settings_file=file,
    )


def _settings_file(notebook: SavedNotebook, name: object) -> Path | None:
    """A course may share one among its masters. An import then puts a copy beside the master."""
    if not name:
        return None
    for path in notebook.path.parent / str(name), notebook.path.with_name(Path(str(name)).name):
        if path.is_file():
            return path
    raise notebook.cells[0].error(f"its config_file, {name}, is not there")


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _patterns(value: object) -> list[str]:
    """One pattern may be given by itself."""
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each]


def _seeding(settings: dict[str, Any], generate: dict[str, Any], seed: dict[str, Any]) -> str:
    values = seed.get("autograder_value"), generate.get("seed"), settings.get("seed")
    value = next((each for each in values if isinstance(each, int)), None)
    if value is None:
        return ""
    variable = seed.get("variable") or generate.get("seed_variable")
    return f"{variable} = {value}" if variable else _SEEDING.format(value)


def _with_student_seed(cell: MasterCell, variable: str, value: object) -> MasterCell:
    assignment = re.compile(rf"(?m)^([ \t]*{re.escape(variable)} *=)(?!=).*$")
    return replace(cell, starter=cell.starter and assignment.sub(rf"\1 {value}", cell.starter))


def _cell(saved: SavedCell, label: str = "", question: str = "") -> MasterCell:
    """With a label it is an answer. So is any other code with a solution in it."""
    source = _IGNORED_LINE.sub("", without_regions(saved, saved.source, "IGNORE"))
    starter = source
    if saved.kind == "code":
        starter = _DROPPED_LINE.sub("", without_regions(saved, source, "SOLUTION", "..."))
        starter = _SOLVED_LINE.sub(_blank_line, starter)
    is_answer = label or (saved.kind == "code" and "SOLUTION" in source)
    role: Role = "answer" if is_answer else "given"
    return MasterCell(saved.kind, role, source, starter, label, question, [], saved.kept)


def _blank_line(line: re.Match[str]) -> str:
    target = _TARGET.match(line[2][:200])
    return f"{line[1]}{target[0]} ..." if target else f"{line[1]}..."


def _question(
    block: QuestionBlock, are_functions: bool
) -> tuple[list[MasterCell], list[MasterQuestion]]:
    if block.settings.get("name") is None:
        raise block.start.error("this question has no name")
    name, is_manual = str(block.settings["name"]), bool(block.settings.get("manual"))
    tests = _tests(block, name, are_functions)
    marked = f"{name}_manual" if tests else name
    needs_blank = is_manual and not any(part == "prompt" for part, _ in block.cells)
    cells: list[MasterCell] = []
    for number, (part, saved) in enumerate(block.cells):
        if part == "tests":
            continue
        is_answer = part != "question"
        label = f"{name}-{number}" if is_answer else ""
        cell = _cell(saved, label, marked if is_answer and is_manual else "")
        is_included = "otter_include" in (saved.metadata.get("tags") or ())
        if part == "solution" and saved.kind != "code" and not is_included:
            cell = replace(cell, starter=_TEXT_BLANK if needs_blank else None)
            needs_blank = False
        cells.append(cell)

    prompt = "\n\n".join(c.source for c in cells if c.role == "given" and c.kind == "markdown")
    questions = []
    if tests:
        cells.append(MasterCell("code", "tests", "", f'grader.check("{name}")', name, name, tests))
        is_whole = bool(block.settings.get("all_or_nothing"))
        points = round(sum(test.points for test in tests), 9)
        questions.append(MasterQuestion(name, "code", points, prompt, is_whole))
    if is_manual:
        if not any(cell.question == marked for cell in cells):
            cells.append(MasterCell("markdown", "answer", "", _TEXT_BLANK, f"{name}-0", marked))
        draws = any(part == "solution" and saved.draws() for part, saved in block.cells)
        points = 0 if tests else _number(block.start, block.settings.get("points") or 0)
        questions.append(MasterQuestion(marked, "plot" if draws else "written", points, prompt))
    return cells, questions


def _tests(block: QuestionBlock, name: str, are_functions: bool) -> list[CellTest]:
    cells = [
        c for part, c in block.cells if part == "tests" and c.kind == "code" and c.source.strip()
    ]
    parsed = [_test(cell, name, are_functions) for cell in cells]
    shares = _shares(block, [points for _, points in parsed]) if parsed else []
    return [replace(test, points=share) for (test, _), share in zip(parsed, shares, strict=True)]


def _test(cell: SavedCell, name: str, is_function: bool) -> tuple[CellTest, float | None]:
    source, settings = cell.source.strip("\n"), {}
    if heading := _TEST_HEADING.match(source):
        source, settings = source[heading.end() :], {"hidden": "hidden" in heading[0].lower()}
    if found := _TEST_SETTINGS.match(source):
        source, settings = source[found.end() :], settings | settings_in(cell, found[1])
    if is_function:
        source = _called(cell, source)
    test = CellTest(
        name,
        source,
        visible="" if settings.get("hidden") else source,
        points=0,
        output=None if is_function else cell.printed(),
        message=str(settings.get("failure_message") or ""),
    )
    points = settings.get("points")
    return test, None if points is None else _number(cell, points)


def _called(cell: SavedCell, source: str) -> str:
    """Otter calls the function with the student's variables that its parameters name."""
    try:
        function = next(n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef))
    except (SyntaxError, StopIteration):
        raise cell.error("with `ok_format: false`, a test cell must define a function") from None
    lines = source.split("\n")[function.lineno - 1 : function.end_lineno]
    given = ("globals()" if each.arg == "env" else each.arg for each in function.args.args)
    return textwrap.dedent("\n".join(lines)) + f"\n\n{function.name}({', '.join(given)})"


def _shares(block: QuestionBlock, own: list[float | None]) -> list[float]:
    """Tests without points of their own share what is left of the question's."""
    total = block.settings.get("points")
    if isinstance(total, dict):
        total = _number(block.start, total.get("each", 1)) * len(own)
    if isinstance(total, list):
        if len(total) != len(own):
            raise block.start.error(f"it lists {len(total)} points for {len(own)} tests")
        own, total = [None if p is None else _number(block.start, p) for p in total], None
    given = sum(points or 0 for points in own)
    left = (0 if given else 1) if total is None else _number(block.start, total) - given
    if left < -1e-9:
        raise block.start.error("its tests have more points than the question")
    return [max(left, 0) / own.count(None) if points is None else points for points in own]


def _number(cell: SavedCell, points: object) -> float:
    if not isinstance(points, int | float) or not 0 <= points <= 10**6:
        raise cell.error(f"{points!r} is not a number of points")
    return float(points)
