"""Finding the questions in an Otter master, in its present format or in the older Markdown one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from grader.course.notebooks.saved import SavedCell, SavedNotebook

_BOUNDARY = re.compile(r"(?i)\s*#\s*(begin|end)\s+(question|prompt|solution|tests)\b")
_SETTINGS = re.compile(r"(?i)\s*#\s*assignment\s+config\b")
_FENCED = re.compile(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$")
_OLD_BLOCK = re.compile(
    r"(?ms)^[ \t]*```\s*BEGIN (QUESTION|ASSIGNMENT)[ \t]*\n(.*?)^[ \t]*```[ \t]*$"
)
_OLD_TEST = re.compile(r"(?i)\s*(#+\s*(hidden\s*)?test\s*#*\s*$|\S{0,7} *# *BEGIN TEST CONFIG)")
_OLD_ANSWER = re.compile(r"(?im)^\s*(<strong>|\*\*)solution:?(</strong>|\*\*)")
_IGNORED = re.compile(r"(?i)\s*#+\s*ignore\s*#*[ \t]*(\n|$)")


@dataclass
class QuestionBlock:
    start: SavedCell
    settings: dict[str, Any]
    # Each with the part that it is in: "question", "prompt", "solution" or "tests".
    cells: list[tuple[str, SavedCell]] = field(default_factory=list)


@dataclass
class Blocks:
    settings: dict[str, Any] = field(default_factory=dict)
    parts: list[SavedCell | QuestionBlock] = field(default_factory=list)


def has_questions(notebook: SavedNotebook) -> bool:
    return _is_old(notebook) or any(_boundary(cell) for cell in _cells(notebook))


def blocks_of(notebook: SavedNotebook) -> Blocks:
    return (_old_blocks if _is_old(notebook) else _blocks)(list(_cells(notebook)))


def settings_in(cell: SavedCell, text: str | bytes) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise cell.error(f"its settings are not YAML ({str(error).splitlines()[0]})") from None
    if not isinstance(settings, dict):
        raise cell.error("its settings are not lines of `key: value`")
    return settings


def _is_old(notebook: SavedNotebook) -> bool:
    return any(c.kind == "markdown" and _OLD_BLOCK.search(c.source) for c in notebook.cells)


def _cells(notebook: SavedNotebook) -> Iterator[SavedCell]:
    """Where an editor has no raw cells, they are written as fenced blocks in Markdown."""
    for cell in notebook.cells:
        if _IGNORED.match(cell.source):
            continue
        pieces = _FENCED.split(cell.source) if cell.kind == "markdown" else [cell.source]
        for number, text in enumerate(pieces):
            if text.strip() or len(pieces) == 1:
                yield replace(cell, kind="raw" if number % 2 else cell.kind, source=text)


def _boundary(cell: SavedCell) -> tuple[str, str] | None:
    found = _BOUNDARY.match(cell.source) if cell.kind == "raw" else None
    return (found[1].lower(), found[2].lower()) if found else None


def _blocks(cells: list[SavedCell]) -> Blocks:
    blocks, inside = Blocks(), list[str]()
    question = None
    for cell in cells:
        match _boundary(cell):
            case "begin", "question" if not inside:
                question = QuestionBlock(cell, settings_in(cell, cell.source))
                blocks.parts.append(question)
                inside.append("question")
            case "begin", part if inside == ["question"] != [part]:
                inside.append(part)
            case "end", part if inside[-1:] == [part]:
                inside.pop()
            case word, part:
                where = f"before END {inside[-1].upper()}" if inside else "outside a question"
                raise cell.error(f"{word.upper()} {part.upper()} comes {where}")
            case _ if cell.kind == "raw" and _SETTINGS.match(cell.source):
                blocks.settings |= settings_in(cell, cell.source)
            case _ if cell.kind != "raw" and _is_mistyped(cell):
                raise cell.error(f"`{cell.source.splitlines()[0]}` must be in a raw cell")
            case _ if question and inside:
                question.cells.append((inside[-1], cell))
            case _:
                blocks.parts.append(cell)
    if question and inside:
        raise question.start.error(f"this question has no END {inside[-1].upper()}")
    return blocks


def _is_mistyped(cell: SavedCell) -> bool:
    """Taken for an ordinary cell, a boundary would release what it encloses."""
    found = _BOUNDARY.match(cell.source)
    is_alone = len(cell.source.strip().splitlines()) == 1
    return found is not None and found[0].isupper() and (is_alone or "QUESTION" in found[0])


def _old_blocks(cells: list[SavedCell]) -> Blocks:
    """A question is its Markdown cell, a solution (after a prompt, if manual) and then tests."""
    blocks = Blocks()
    question = None
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        found = _OLD_BLOCK.search(cell.source) if cell.kind == "markdown" else None
        parts: list[str] = [part for part, _ in question.cells] if question else []
        if found and found[1] == "ASSIGNMENT":
            blocks.settings |= settings_in(cell, found[2])
        elif found:
            question = QuestionBlock(cell, settings_in(cell, found[2]))
            text = cell.source.replace(found[0], "").strip()
            question.cells.append(("question", replace(cell, source=text)))
            blocks.parts.append(question)
        elif question and _is_old_test(cell):
            question.cells.append(("tests", cell))
        elif _is_old_test(cell) and re.search(r"(?i)hidden", cell.source):
            raise cell.error("this hidden test follows no question")
        elif question and parts[-1] in ("question", "prompt"):
            is_prompt = (
                question.settings.get("manual")
                and not _is_old_solution(cell)
                and following is not None
                and _is_old_solution(following)
            )
            question.cells.append(("prompt" if is_prompt else "solution", cell))
        elif question and (
            (_is_old_solution(cell) and cell.kind == "markdown")
            or (following and _is_old_test(following))
        ):
            question.cells.append(("solution" if _is_old_solution(cell) else "question", cell))
        else:
            question = None
            answer = _OLD_ANSWER.search(cell.source) if cell.kind == "markdown" else None
            blocks.parts.append(replace(cell, source=cell.source[: answer and answer.start()]))
    return blocks


def _is_old_test(cell: SavedCell) -> bool:
    return cell.kind == "code" and bool(_OLD_TEST.match(cell.source.lstrip().partition("\n")[0]))


def _is_old_solution(cell: SavedCell) -> bool:
    if cell.kind == "code":
        return "SOLUTION" in cell.source
    return bool(_OLD_ANSWER.search(cell.source))
