"""An instructor's solution file, from which the parts that matter can be cut."""

import ast
import contextlib
import doctest
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeGuard

from grader.author_tools.scaffold.effects import changed_by, changed_by_call, is_main_block, used_by
from grader.errors import GraderError
from grader.intake.work import read_work
from grader.reachability import reachable
from grader.runner.notebooks.magics import to_python
from grader.syntax import (
    Definition,
    defined_by,
    first_line_of,
    gives_a_result,
    is_import,
    names_in,
)


@dataclass(frozen=True)
class SourceStatement:
    node: ast.stmt
    text: str  # With the comments above it.


@dataclass(frozen=True)
class SolutionFile:
    FILENAME: ClassVar[str] = "<solution>"

    statements: list[SourceStatement]

    def definitions(self) -> dict[str, Definition]:
        """Return the functions and classes. As in a notebook, the last of a name counts."""
        return {s.node.name: s.node for s in self.statements if isinstance(s.node, Definition)}

    def exercises(self) -> dict[str, Definition]:
        """Return the definitions that are neither private helpers nor demonstrations."""
        everything = self.definitions().items()
        return {k: node for k, node in everything if k[0] != "_" and not _is_demonstration(node)}

    def variables(self) -> list[str]:
        assignments = (s.node for s in self.statements if not isinstance(s.node, Definition))
        return list(dict.fromkeys(name for node in assignments for name in defined_by(node)))

    def needed_for(self, names: Iterable[str]) -> "SolutionFile":
        """Return just the statements that give these names their values: no experiments."""
        latest = self.definitions()
        current = [
            (each, changed_by(each.node) | changed_by_call(each.node, latest))
            for each in self.statements
            if not isinstance(each.node, Definition) or latest[each.node.name] is each.node
        ]

        def uses(name: str) -> set[str]:
            return {n for each, changed in current if name in changed for n in used_by(each.node)}

        needed = reachable([*names, "*"], uses)  # "*" is set by `import *` and `__future__`.
        return SolutionFile([statement for statement, changed in current if changed & needed])

    def run(self) -> dict[str, Any]:
        scope: dict[str, Any] = {"__name__": __name__}
        exec(compile(self.source(), self.FILENAME, "exec", dont_inherit=True), scope)
        return scope

    def with_named_imports(self) -> "SolutionFile":
        """Return it with each `import *` cut down to the names that are used, if any are."""
        used = names_in(*(each.node for each in self.statements)) - self.definitions().keys()
        statements = []
        for statement in self.statements:
            match statement.node:
                case ast.ImportFrom(module, [ast.alias("*")]):
                    offered, _ = SolutionFile([statement]).run_each()
                    if names := ", ".join(sorted(used & offered.keys() - {"__name__"})):
                        statements += _statements(f"from {module} import {names}")
                case _:
                    statements.append(statement)
        return SolutionFile(statements)

    def run_each(self) -> tuple[dict[str, Any], dict[SourceStatement, BaseException]]:
        """Run every statement, whether or not earlier ones raise. Return what each raised, too."""
        scope: dict[str, Any] = {"__name__": __name__}
        futures = [s for s in self.statements if getattr(s.node, "module", "") == "__future__"]
        raised: dict[SourceStatement, BaseException] = {}
        for statement in self.statements:
            source = SolutionFile([*futures, statement]).source()
            try:
                exec(compile(source, self.FILENAME, "exec", dont_inherit=True), scope)
            except (Exception, SystemExit) as error:
                raised[statement] = error
        return scope, raised

    def with_examples(self) -> "SolutionFile":
        """Return the program followed by its demonstrations: `main`, tests and doctests."""
        added = []
        for node in (statement.node for statement in self.statements):
            if is_main_block(node) or _is_demonstration(node):
                added += [SourceStatement(each, ast.unparse(each)) for each in node.body]
            elif isinstance(node, Definition):
                with contextlib.suppress(SyntaxError, ValueError):
                    lines = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
                    added += _statements("".join(line.source for line in lines))
        return SolutionFile(self.statements + added)

    def examples_of(self, module: str) -> "SolutionFile":
        """Return just the demonstrations, as a program that imports the rest as `module`."""
        examples = self.with_examples().statements[len(self.statements) :]
        return SolutionFile(_statements(f"from {module} import *") + examples)

    def calls(self) -> Iterator[tuple[int, ast.Call]]:
        """Yield the calls made outside definitions, each with the index of its statement."""
        for index, statement in enumerate(self.statements):
            if not isinstance(statement.node, Definition):
                nodes = ast.walk(statement.node)
                yield from ((index, node) for node in nodes if isinstance(node, ast.Call))

    def source(self) -> str:
        text, previous = "", None
        for statement in self.statements:
            node = statement.node
            is_apart = isinstance(node, Definition) or isinstance(previous, Definition)
            ends_imports = is_import(previous) and not is_import(node)
            text += "\n" * (2 if is_apart else ends_imports) + statement.text + "\n"
            previous = node
        return text.lstrip("\n")


def read_program(path: Path) -> SolutionFile:
    work = read_work(path, path.stem, list)
    if work.unreadable:
        raise GraderError(work.unreadable)
    statements = []
    for number, cell in enumerate(work.cells, 1):
        if cell.kind == "code":
            try:
                statements += _statements(
                    to_python(cell.source) if work.is_notebook else cell.source
                )
            except SyntaxError as error:
                where = f"cell {number}, " * work.is_notebook + f"line {error.lineno}"
                raise GraderError(f"{path}, {where}: {error.msg}.") from None
    return SolutionFile(statements)


def _statements(source: str) -> list[SourceStatement]:
    lines = source.split("\n")
    statements = []
    end = 0
    body = ast.parse(source).body
    for node in body:
        start = first_line_of(node) - 1
        shares_a_line = sum(n.lineno == node.lineno for n in body) > 1
        while start > end and lines[start - 1].startswith("#"):
            start -= 1
        end = node.end_lineno or node.lineno
        text = ast.unparse(node) if shares_a_line else "\n".join(lines[start:end])
        statements.append(SourceStatement(node, text))
    return statements


def _is_demonstration(node: ast.stmt) -> TypeGuard[ast.FunctionDef]:
    if not isinstance(node, ast.FunctionDef):
        return False
    if node.args.args and gives_a_result(node):  # As `test_error(w, b)` does.
        return node.name == "main"
    is_self_test = not node.args.args and re.search(r"_tests?\d*$", node.name)
    return node.name.partition("_")[0] in ("main", "test", "tests") or bool(is_self_test)
