"""Splitting source into top-level statements, so that a syntax error costs only its own."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import cache
from types import CodeType

from grader.runner.loading.seeds import replace_now_in_seeds
from grader.runner.loading.statements import Statement
from grader.runner.notebooks.magics import to_python
from grader.splitting import parsed, pieces
from grader.syntax import first_line_of


def split(source: str, file: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        nodes = parsed(source)
        if isinstance(nodes, SyntaxError):
            source = to_python(source)
            nodes = parsed(source)
        if isinstance(nodes, SyntaxError):
            statements = list(_split_around_errors(source.split("\n"), file))
        else:
            statements = list(_statements(nodes, file))
    for statement in statements if ".now(" in source else ():
        if statement.node:
            replace_now_in_seeds(statement.node)
    return statements


def line_of(code: CodeType, instruction: int) -> int:
    """The jump back to the top of a loop may have no line: take that of the code before it."""
    lines = [line for start, _, line in code.co_lines() if line and start <= instruction]
    return lines[-1] if lines else code.co_firstlineno


def nodes_at(file: str, line: int) -> list[ast.stmt | ast.expr]:
    """Return the statements and expressions that span a line of a loaded file, outermost first."""
    statements = _split_once("".join(linecache.getlines(file)), file)
    return [
        node
        for statement in statements
        if statement.node and statement.first_line <= line <= statement.last_line
        for node in ast.walk(statement.node)
        if isinstance(node, ast.stmt | ast.expr) and node.lineno <= line <= (node.end_lineno or 0)
    ]


_split_once = cache(split)


def _statements(nodes: list[ast.stmt], file: str) -> Iterator[Statement]:
    for node in nodes:
        first = first_line_of(node)
        for part in _one_import_each(node):
            yield Statement(file, first, node.end_lineno or first, part)


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import) and len(node.names) > 1:
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom) and len(node.names) > 1:
        parts = (ast.ImportFrom(node.module, [name], node.level) for name in node.names)
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _split_around_errors(lines: list[str], file: str) -> Iterator[Statement]:
    for start, end, nodes in pieces(lines):
        if isinstance(nodes, SyntaxError):
            yield Statement(file, start + 1, end, None, nodes, "\n".join(lines[start:end]))
        else:
            yield from _statements(nodes, file)
