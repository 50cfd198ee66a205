"""Which of a file's top-level statements one of its names may depend on, as far as text shows."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from grader.reachability import reachable
from grader.records.submission import Work
from grader.runner.loading.parsing import split
from grader.runner.loading.statements import Statement

_SET_ANY_NAME = {"exec", "globals", "locals", "vars", "setattr", "__dict__", "__globals__"}
_HIDE_NAMES = _SET_ANY_NAME | {"eval", "getattr", "get_ipython", "__import__"}
# Any statement may have written a file, or have been the result of an earlier cell.
_READS_OUTSIDE = re.compile(r"open|load|(\b|_|im)read|file|txt|memmap|connect|^(_+\d*|Out)$")
_UNCHANGING = ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.unaryop, ast.operator, ast.Load


class NeededCode:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._cells = {
            statement: number
            for number, cell in enumerate(work.cells)
            if cell.kind == "code"
            for statement in split(cell.source, "")
        }
        self._binding: defaultdict[str, list[Statement]] = defaultdict(list)
        self._mentioning: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in self._cells:
            for name in statement.binds:
                self._binding[name].append(statement)
            for name in _mentions(statement):
                self._mentioning[name].append(statement)
        imported = {name for each in self._cells if each.is_import() for name in each.binds}
        self._active = {each for each in self._cells if not _only_defines(each.node)}
        # Any statement that reaches one of these may change what it holds.
        self._stateful = {name for each in self._active for name in each.binds}
        for statement in self._cells:
            self._stateful |= statement.changes - statement.binds - imported
        # Imports, and settings such as `np.seterr(all="raise")`, bear on everything.
        self._common = [
            each
            for each in self._cells
            if each.is_import()
            or (not each.binds and set() < each.changes <= imported >= each.reads)
        ]
        self.names = cache(self._names)

    def may_use(self, name: str, others: Iterable[str]) -> bool:
        """Return whether this name may depend on any of the others. Credit rests on a no."""
        if not self._binding[name] or any(map(self._mentioning.get, _SET_ANY_NAME)):
            return True
        names = self.names(name)
        return not names.isdisjoint(others) or any(map(_READS_OUTSIDE.search, names - {name}))

    def work_for(self, name: str) -> Work | None:
        """Return the work with the other statements blank, or None if there are none to spare."""
        kept = {*self._common, *(s for each in self.names(name) for s in self._behind(each))}
        if len(kept) == len(self._cells):
            return None
        lines: defaultdict[int, set[int]] = defaultdict(set)
        for statement in kept:
            lines[self._cells[statement]].update(
                range(statement.first_line, statement.last_line + 1)
            )
        cells = [
            replace(cell, source=_only(cell.source, lines[number])) if cell.kind == "code" else cell
            for number, cell in enumerate(self._work.cells)
        ]
        return replace(self._work, cells=cells)

    def _names(self, name: str) -> set[str]:
        """Return the names that this one needs, defined or not."""
        found = reachable([name], lambda each: set().union(*map(_mentions, self._behind(each))))
        return found if found.isdisjoint(_HIDE_NAMES) else {*self._binding, *self._mentioning}

    def _behind(self, name: str) -> list[Statement]:
        """Return the statements that bind the name, or may change what it holds."""
        if name not in self._stateful:
            return self._binding[name]
        users = reachable([name], lambda n: (b for s in self._mentioning[n] for b in s.binds))
        touching = (statement for user in users for statement in self._mentioning[user])
        return [*self._binding[name], *self._active.intersection(touching)]


def _mentions(statement: Statement) -> set[str]:
    """Attributes count, since `total` can also be reached as `module.total`."""
    return statement.reads | statement.changes | statement.attributes


def _only_defines(node: ast.AST | None) -> bool:
    """Return whether it runs none of the student's code, and makes nothing that can change."""
    match node:
        case ast.FunctionDef(decorator_list=[], args=ast.arguments() as arguments):
            return all(map(_is_constant, filter(None, arguments.defaults + arguments.kw_defaults)))
        case ast.ClassDef(decorator_list=[], keywords=[], body=members):
            return all(isinstance(each, ast.FunctionDef) or _is_constant(each) for each in members)
        case ast.Assign([ast.Name()], value):
            return _is_constant(value)
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_constant(node: ast.AST) -> bool:
    return all(isinstance(each, (*_UNCHANGING, ast.Expr, ast.Pass)) for each in ast.walk(node))


def _only(source: str, kept: set[int]) -> str:
    """Keep each line at its number, since feedback quotes that."""
    lines = source.split("\n")[: max(kept, default=0)]
    return "".join(f"{line * (number in kept)}\n" for number, line in enumerate(lines, 1))
