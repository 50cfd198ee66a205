"""The template as a notebook that needs no other file."""

import base64
import bz2
import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from markdown_it import MarkdownIt

from grader.author_tools.release import submit_cell
from grader.author_tools.release.ipynb import JsonCell, json_cell, notebook_file
from grader.author_tools.release.starter import StarterCode
from grader.author_tools.release.stubs import question_stub, question_text
from grader.author_tools.solution import asked_for
from grader.course.assignment import Assignment
from grader.course.questions import Plot, Question, Written
from grader.values.placeholder import PLACEHOLDER

MAX_PACKED_DATA = 500_000

_SET_UP = """\
# @title Run this cell first. It unpacks the data and the public checks. {{ display-mode: "form" }}
def _set_up(packed):
    import os

    if os.environ.get("GRADER"):
        return lambda *names: None
    import base64, bz2, importlib, json, pathlib

    for name, content in json.loads(bz2.decompress(base64.b64decode(packed))).items():
        path = pathlib.Path(name)
        if content is None and not path.exists():
            print("Put", name, "beside this notebook. In Colab, upload it.")
        elif name.startswith("{name}_checks/") or not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode("latin-1"))
    importlib.invalidate_caches()
    return importlib.import_module("{name}_checks.cases").CHECKS.public_check


public_check = _set_up("{packed}")"""

_HAND_IN = """\
## Before you hand in

Restart, run every cell, and read what this last one prints. Then hand in `{name}.ipynb`. \
In Colab, get it with File > Download."""

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

_code, _markdown = partial(json_cell, "code"), partial(json_cell, "markdown")


def notebook(
    assignment: Assignment, handout: str, starter: StarterCode, checks: Mapping[str, bytes]
) -> bytes:
    """Return the handout, with each stub and its check after the section that names it."""
    set_up = _SET_UP.format(name=assignment.name, packed=_packed(checks, assignment.data))
    opening = [_code(set_up, **submit_cell.FOLDED), _code(starter.opening)]
    waiting = {
        name: [_code(source) for source in (stub, f'public_check("{name}")') if source]
        for name, stub in starter.stubs.items()
    }

    cells = []
    for text, names in _sections(handout, set(waiting)):
        cells.append(_markdown(text))
        cells += [cell for name in names for cell in waiting.pop(name, ())]
    cells[1:1] = opening
    for exercise in asked_for(assignment):
        if exercise.name in waiting:
            cells.append(_markdown(f"### `{exercise.name}`\n\n{exercise.title}"))
            cells += waiting[exercise.name]
    cells += [cell for question in assignment.questions for cell in _question(question)]
    cells += [_markdown(_HAND_IN.format(name=assignment.name)), _code("public_check()")]
    cells += submit_cell.cells(assignment, f"{assignment.name}.ipynb")
    return notebook_file(cells, _METADATA)


def _sections(handout: str, known: set[str]) -> Iterator[tuple[str, list[str]]]:
    """Cut the handout at its headings. Yield each piece, with the exercises that it is about."""
    starts: dict[int, list[str]] = {0: []}
    open_level = 0  # The level of the exercise heading whose section we are in.
    for token, inline in pairwise(MarkdownIt().parse(handout)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])
            spans = (c.content for c in inline.children or () if c.type == "code_inline")
            words = (word for span in spans for word in re.findall(r"\w+", span.split("(")[0]))
            names = [word for word in words if word in known]
            if names or not 0 < open_level < level:
                starts[token.map[0]] = names
                open_level = level if names else 0
    lines = handout.split("\n")
    for start, end in pairwise([*starts, len(lines)]):
        if text := "\n".join(lines[start:end]).strip():
            yield text, starts[start]


def _question(question: Question) -> list[JsonCell]:
    prompt = _markdown(f"### {question.title}\n\n{question_text(question)}")
    if isinstance(question, Written):
        return [prompt, _markdown(f"### Your answer ({question.name})\n\n{PLACEHOLDER}")]
    stub = question_stub(question)
    return [prompt, _code(stub + "\n" * isinstance(question, Plot))]


def _packed(checks: Mapping[str, bytes], data: Mapping[str, bytes]) -> str:
    files: dict[str, str | None] = {name: text.decode("latin-1") for name, text in checks.items()}
    room = MAX_PACKED_DATA
    for name, content in sorted(data.items(), key=lambda pair: len(pair[1])):
        room -= len(content)
        files[name] = content.decode("latin-1") if room >= 0 else None
    # Unlike zlib, bzip2 gives the same bytes on every system.
    return base64.b64encode(bz2.compress(json.dumps(files).encode())).decode()
