"""Putting solution markers into an instructor's own files."""

import ast
import itertools
import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from grader.blanks import is_blank
from grader.course.notebooks.saved import SavedCell, read_saved
from grader.course.starters.prompts import prompted_code, prompted_foreign_code, prompted_prose
from grader.course.starters.regions import MARKER, MarkedText
from grader.runner.notebooks.magics import to_python
from grader.syntax import (
    AnyDefinition,
    definitions_in,
    first_line_of,
    indent_of,
    last_name,
    lines_of,
)

_BEGIN, _END = "# BEGIN SOLUTION", "# END SOLUTION"


def mark_prompted(marked: MarkedText) -> str:
    """Return the code with markers around each answer to a prompt such as `YOUR CODE HERE`."""
    lines = marked.text.split("\n")
    for answer in reversed(prompted_code(to_python(marked.text), any_to_do=True)):
        if not marked.holds_solution(answer.start, answer.stop - 1):
            own = lines[answer.start - 1 : answer.stop - 1]
            code = next(line for line in own if line.strip() and line.strip()[0] != "#")
            indent = indent_of(code)
            lines[answer.start - 1 : answer.stop - 1] = [indent + _BEGIN, *own, indent + _END]
    return "\n".join(lines)


def mark_foreign(marked: MarkedText, comment: str) -> str:
    """As `mark_prompted`, in a language whose comments start so."""
    lines = marked.text.split("\n")
    for answer in reversed(list(prompted_foreign_code(marked.text, comment))):
        if not marked.holds_solution(answer.start, answer.stop - 1):
            start = indent_of(lines[answer.start - 2]) + comment
            lines.insert(answer.stop - 1, f"{start} END SOLUTION")
            lines.insert(answer.start - 1, f"{start} BEGIN SOLUTION")
    return "\n".join(lines)


def helpers_of_answers(marked: MarkedText) -> dict[str, AnyDefinition]:
    """Return the unmarked definitions that only the regions use, directly or through each other."""
    tree = ast.parse(marked.text)
    uses = defaultdict(set)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute):
            uses[last_name(node)].add(node.lineno)
    unmarked = {
        path: node
        for path, node in definitions_in(tree.body)
        if not marked.holds_solution(node.lineno, node.end_lineno or 0)
    }
    of_answers = {line for lines in uses.values() for line in lines if marked.is_solution(line)}
    helpers: dict[str, AnyDefinition] = {}
    for _ in unmarked:  # Each round finds the helpers of those that are known.
        for path, node in unmarked.items():
            callers = uses[node.name].difference(lines_of(node))
            if callers and callers <= of_answers:
                helpers[path] = node
                of_answers.update(lines_of(node))
    return helpers


def mark_functions(text: str, only: Container[str] | None = None) -> str:
    """Mark the body of each function and method, or of those with these paths."""
    lines = text.split("\n")
    for path, node in reversed(list(definitions_in(ast.parse(text).body))):
        if isinstance(node, ast.ClassDef) or is_blank(node) or not (only is None or path in only):
            continue
        code = node.body[1:] if ast.get_docstring(node) else node.body
        first = (code or node.body)[0]
        start, end = first_line_of(first) - 1, node.end_lineno or 0
        indent = lines[start].encode()[: first.col_offset].decode()
        if indent.strip():  # The body is on the line of the `def`, so it gets one of its own.
            header, indent = indent, " " * (node.col_offset + 4)
            lines[start : start + 1] = [header.rstrip(), indent + lines[start].removeprefix(header)]
            start, end = start + 1, end + 1
        while lines[start - 1].lstrip().startswith("#"):  # A comment may tell the solution.
            start -= 1
        lines[start:end] = [indent + _BEGIN, *lines[start:end], indent + _END]
    return "\n".join(lines)


def mark_notebook(path: Path, taken: set[str]) -> list[dict[str, Any]]:
    """Mark and name each answer in the file. Return an entry of `questions.yaml` for each."""
    cells = read_saved(path).cells
    document = json.loads(path.read_text("utf-8-sig"))
    stem = re.sub(r"\W+", "_", path.stem).upper()
    names = (name for n in itertools.count(1) if (name := f"Q_{stem}_{n}") not in taken)
    questions = []
    for number, cell in enumerate(cells):
        marked = MarkedText(cell.place, _with_answers_marked(cell))
        if marked.regions:
            name = next(iter(marked.region_names()), None) or next(names)
            source = marked.text if marked.region_names() else _named(marked.text, name)
            document["cells"][number]["source"] = source.splitlines(keepends=True)
            if name not in taken:
                questions.append(_question(name, path.name, marked, cells[: number + 1]))
            taken.add(name)
    if questions:
        path.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8")
    return questions


def _with_answers_marked(cell: SavedCell) -> str:
    if cell.kind == "code":
        return mark_prompted(MarkedText(cell.place, cell.source))
    if MARKER.search(cell.source) or not (parts := prompted_prose(cell.source)):
        return cell.source
    return f"{parts[0]}\n\n<!-- BEGIN SOLUTION -->\n{parts[1]}\n<!-- END SOLUTION -->"


def _named(text: str, name: str) -> str:
    return MARKER.sub(lambda marker: f"{marker[0]} {name}", text, count=1)


def _question(name: str, file: str, marked: MarkedText, up_to: list[SavedCell]) -> dict[str, Any]:
    is_code = up_to[-1].kind == "code"
    prompt = marked.without_regions("").strip()
    if not is_code and len(prompt) < 60 and len(up_to) > 1:  # It is asked in the cell above.
        prompt = MarkedText(up_to[-2].place, _with_answers_marked(up_to[-2])).without_regions("")
    lines = list(_sentences(prompt, is_code=is_code))
    title = f"{file}: {' '.join(lines) or 'your answer'}"
    return {
        "name": name,
        "kind": "written",
        "title": textwrap.shorten(title, 80, placeholder=" …"),
        "prompt": f"The code in cell {len(up_to)} of {file}." if is_code else prompt,
        "points": 2,
        "rubric": [
            {"id": "right", "text": "Right", "points": 2},
            {"id": "half", "text": "Half right", "points": 1},
        ],
    }


def _sentences(prompt: str, *, is_code: bool) -> Iterator[str]:
    lines = (line for line in prompt.splitlines() if not is_code or line.lstrip().startswith("#"))
    words = (re.sub(r"[#*]|TODO:?", "", line).strip() for line in lines)
    return (each for each in words if len(each.split()) > 1 and "YOUR" not in each)
