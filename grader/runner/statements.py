"""Splitting source into top-level statements, so that a broken one costs only itself."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from grader.runner.magics import to_python

_MAX_ERRORS = 100
_ATTEMPTS = 20
_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_BINDING = re.compile(r"^(?:(?:async\s+)?def|class)\s+(\w+)|^(\w+)\s*(?::[^=\n]+)?=", re.MULTILINE)
_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


@dataclass(slots=True)
class Statement:
    file: str
    first_line: int
    last_line: int
    node: ast.stmt | None
    error: SyntaxError | None = None
    broken_text: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.first_line}"

    def bound_names(self) -> set[str]:
        """Return the names that it would define, as far as its text shows."""
        if self.node is None:
            return {a or b for a, b in _BINDING.findall(self.broken_text)}
        return set(_bound_names(self.node))

    def is_definition(self) -> bool:
        return isinstance(self.node, (*_SCOPES, ast.Import, ast.ImportFrom))

    def is_call_free_assignment(self) -> bool:
        return isinstance(self.node, ast.Assign | ast.AnnAssign) and (
            isinstance(self.node.value, ast.Lambda | ast.Dict)
            or not any(isinstance(node, ast.Call) for node in ast.walk(self.node))
        )

    def is_instant(self) -> bool:
        """Return whether running it runs none of the student's code."""
        match self.node:
            case ast.FunctionDef(decorator_list=[], args=args):
                defaults = [*args.defaults, *filter(None, args.kw_defaults)]
                return all(isinstance(default, ast.Constant) for default in defaults)
            case ast.Expr(ast.Constant()) | ast.Assign([ast.Name()], ast.Constant()) | None:
                return True
        return False

    def is_stub(self) -> bool:
        """Return whether it is as the template had it: nothing but a docstring and a blank."""
        return self.node is not None and _is_blank(self.node)


def split(source: str, file: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        parsed = _parse(source)
        if isinstance(parsed, SyntaxError):
            return list(_split_around_errors(to_python(source).split("\n"), file))
    return list(_statements(parsed, file))


def _parse(source: str, first_line: int = 1) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse("\n" * (first_line - 1) + source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "the code is nested too deeply")


def _statements(nodes: list[ast.stmt], file: str) -> Iterator[Statement]:
    for node in nodes:
        decorators = getattr(node, "decorator_list", None)
        first = decorators[0].lineno if decorators else node.lineno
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
    starts = [number for number, line in enumerate(lines) if _STARTS_A_STATEMENT.match(line)]
    done = 0
    for _ in range(_MAX_ERRORS):
        error = _parse("\n".join(lines[done:]), done + 1)
        if not isinstance(error, SyntaxError):
            yield from _statements(error, file)
            return
        # The broken statement starts where the longest stretch that parses ends.
        candidates = [start for start in starts if done < start < (error.lineno or len(lines))]
        for start in [*candidates[::-1][:_ATTEMPTS], *candidates[:1]]:
            before = _parse("\n".join(lines[done:start]), done + 1)
            if not isinstance(before, SyntaxError):
                yield from _statements(before, file)
                done = start
                break
        end = next((start for start in starts if start > done), len(lines))
        # A stray bracket or quote is noticed late: alone, the statement says where it is.
        alone = _parse("\n".join(lines[done:end]), done + 1)
        if isinstance(alone, SyntaxError):
            yield Statement(file, done + 1, end, None, alone, "\n".join(lines[done:end]))
        else:
            yield from _statements(alone, file)
        done = end
    error = SyntaxError(f"more than {_MAX_ERRORS} syntax errors, so the rest was not read")
    yield Statement(file, done + 1, done + 1, None, error)


def _bound_names(statement: ast.stmt) -> Iterator[str]:
    waiting: list[ast.AST] = [statement]  # Not by recursion: a long sum is a deep tree.
    while waiting:
        node = waiting.pop()
        if isinstance(node, _SCOPES):
            yield node.name
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id
        else:
            waiting += ast.iter_child_nodes(node)


def _is_blank(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            is_subclass = isinstance(node, ast.ClassDef) and node.bases
            return not is_subclass and all(map(_is_blank, body))
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False
