"""Saving a student's wrong work in the course, as the example that a hint is for."""

import ast
import re
import shutil
from collections.abc import Collection
from importlib.util import decode_source
from pathlib import Path

from grader.course.course_files import HINTS, works_in
from grader.course.fingerprint import digest
from grader.feedback.taught_hints import hint_in
from grader.files import write_whole
from grader.reachability import reachable
from grader.records.submission import Work
from grader.runner.loading.parsing import split
from grader.runner.loading.statements import Statement

# Python takes an encoding from the first two lines, so the hint must come after them.
_PREFACE = """\
# A student's wrong solution. It only ever runs in the sandbox.
# Whoever is wrong in the same way gets the hint below. Edit it, or delete this file.
# `grader forget` deletes it with the work {}.

"""
_WORK = re.compile(rb"deletes it with the work (\w+)")


def save_hint(assignment: Path, item: str, group: str, work: Work, key: str, hint: str) -> Path:
    """Write the hint into the assignment's folder, in place of any that this group has.

    `key` is the work's id in the gradebook.
    """
    place = assignment / HINTS / f"{item}_{digest(group)[:8]}"
    files = {
        name: _as_text(split(decode_source(content), name))
        for name, content in work.files.items()
        if name.endswith(".py")
    }
    code = (cell.source for cell in work.cells if cell.kind == "code")
    if main := _needed([each for source in code for each in split(source, work.main)], item):
        files = {f"{assignment.name}.py": _as_text(main), **files}
    heading = f"{_PREFACE.format(key)}# Hint for {item}: {' '.join(hint.split())}\n\n"
    if len(files) == 1 and main:
        place = place.with_name(f"{place.name}.py")
    for name, text in files.items():
        path = place if place.suffix == ".py" else place / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, f"{heading}{text}\n".encode())
        heading = ""
    return place


def delete_hints(assignment: Path, keys: Collection[str]) -> list[tuple[Path, str]]:
    """Delete the hints that were saved from these works. Return each one's place and its words."""
    deleted = []
    for place in works_in(assignment / HINTS):
        files = sorted(place.rglob("*.py")) if place.is_dir() else [place]
        code = b"\n\n".join(file.read_bytes() for file in files)
        if (work := _WORK.search(code)) and work[1].decode() in keys:
            deleted.append((place, hint_in(code.decode(errors="replace"))[1]))
            shutil.rmtree(place) if place.is_dir() else place.unlink()
    return deleted


def _needed(statements: list[Statement], item: str) -> list[Statement]:
    """Leave out what no definition uses, such as the student's name and their written answers."""

    def sets(statement: Statement) -> set[str]:
        return statement.binds | statement.changes

    defined = {name for each in statements if each.defines_code() for name in each.binds}
    names = reachable(
        [item, *defined], lambda name: (n for s in statements if name in sets(s) for n in s.reads)
    )
    set_up = {name for s in statements if s.defines_code() and s.changes for name in s.binds}
    return [
        each for each in statements if each.is_import() or sets(each) & names or each.calls & set_up
    ]


def _as_text(statements: list[Statement]) -> str:
    """Return the code without its comments and docstrings, which may name its author."""
    module = ast.Module(
        [each.node for each in statements if each.node and not each.is_string()], []
    )
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(module)
