"""Saving a student's wrong work in the course, as the example that a hint is for."""

import ast
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from importlib.util import decode_source
from itertools import chain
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
    folder = assignment / HINTS / f"{item}_{digest(group)[:8]}"
    module = folder.with_name(f"{folder.name}.py")
    main, others = _code_to_save(work, item)
    files = {folder / name: text for name, text in others.items()}
    if main:
        files = {folder / f"{assignment.name}.py" if others else module: main, **files}
    _delete(folder)
    _delete(module)
    heading = f"{_PREFACE.format(key)}# Hint for {item}: {' '.join(hint.split())}\n\n"
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, f"{heading}{text}\n".encode())
        heading = ""
    return module if module in files else folder


def delete_hints(assignment: Path, keys: Collection[str]) -> list[tuple[Path, str]]:
    """Delete the hints that were saved from these works. Return each one's place and its words."""
    deleted = []
    for place in works_in(assignment / HINTS):
        files = sorted(place.rglob("*.py")) if place.is_dir() else [place]
        code = b"\n\n".join(file.read_bytes() for file in files)
        if (work := _WORK.search(code)) and work[1].decode() in keys:
            deleted.append((place, hint_in(code.decode(errors="replace"))[1]))
            _delete(place)
    return deleted


def _delete(place: Path) -> None:
    if place.is_dir():
        shutil.rmtree(place)
    else:
        place.unlink(missing_ok=True)


def _code_to_save(work: Work, item: str) -> tuple[str, dict[str, str]]:
    """Return the graded file and the other modules, without what may name the student."""
    code = (cell.source for cell in work.cells if cell.kind == "code")
    main = [each for source in code for each in split(source, work.main)]
    modules = {
        name: split(decode_source(content), name)
        for name, content in work.files.items()
        if name.endswith(".py")
    }
    needed = _needed([*main, *chain.from_iterable(modules.values())], item)
    return _as_text(filter(needed.__contains__, main)), {
        # A project's provided code may need a constant that the student's own does not.
        name: _as_text(each for each in module if each in needed or not _holds_text(each))
        for name, module in modules.items()
    }


def _needed(statements: list[Statement], item: str) -> set[Statement]:
    """Leave out what no definition uses, such as the student's name and their written answers."""

    def sets(statement: Statement) -> set[str]:
        return statement.binds | statement.changes

    def uses(name: str) -> Iterator[str]:
        for each in (each for each in statements if name in sets(each)):
            yield from each.reads | each.attributes
            if imported := each.imported_as(name):
                yield imported.rpartition(".")[2]

    defined = {name for each in statements if each.defines_code() for name in each.binds}
    names = reachable([item, *defined], uses)
    # Calling a function that sets a global may be what gives the global its value.
    set_up = {name for s in statements if s.defines_code() and s.changes for name in s.binds}
    return {s for s in statements if s.is_import() or sets(s) & names or s.calls & set_up}


def _holds_text(statement: Statement) -> bool:
    nodes = ast.walk(statement.node) if statement.node else ()
    return any(isinstance(node, ast.Constant) and isinstance(node.value, str) for node in nodes)


def _as_text(statements: Iterable[Statement]) -> str:
    """Return the code without its comments, nor the strings that serve as comments."""
    module = ast.Module([s.node for s in statements if s.node and not s.is_string()], [])
    for node in ast.walk(module):
        for field in "body", "orelse", "finalbody":
            if (block := getattr(node, field, None)) and isinstance(block, list):
                setattr(node, field, [e for e in block if not _is_bare_string(e)] or [ast.Pass()])
    return ast.unparse(module)


def _is_bare_string(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
