"""How the parts of a reference serve what students are asked for."""

import ast
import importlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.authoring import THREE_DECIMALS, Exercise, TypedIn
from grader.tools.syntax import defined_by, names_in


def asked_for(assignment: Assignment) -> list[Exercise | TypedIn]:
    """Return the exercises, then one with no cases for each name that only plain tests use."""
    extra: list[Exercise | TypedIn] = []
    for name in _tested_names(assignment):
        if name not in assignment.names():
            module = f"reference.{assignment.name}"
            value = getattr(importlib.import_module(module), name)
            if callable(value):
                extra.append(Exercise(value, f"Write `{name}`.", 0, None, groups=[]))
            else:
                extra.append(TypedIn(name, f"Work out `{name}`.", 0, value, THREE_DECIMALS, module))
    return [*assignment.exercises, *extra]


class Solution:
    """The top-level statements of a reference, by the names that they bind."""

    def __init__(self, assignment: Assignment) -> None:
        home = assignment.reference_file.parent
        self.files: list[Path] = [path for path in assignment.sources if path.is_relative_to(home)]
        self._statements: defaultdict[str, list[ast.stmt]] = defaultdict(list)
        for file in self.files:
            for statement in ast.parse(file.read_bytes()).body:
                for name in defined_by(statement):
                    self._statements[name].append(statement)
        code = [each.name for each in assignment.exercises if isinstance(each, Exercise)]
        tested = self._reachable(_tested_names(assignment))
        self._needs = {name: self._reachable([name]) for name in code}
        self._needs |= {test.name: tested for test in assignment.tests}

    def graded_through(self, name: str) -> list[str]:
        """Return the code exercises and the tests whose results may depend on this name."""
        return [item for item, needed in self._needs.items() if name in needed]

    def functions(self) -> Iterator[ast.FunctionDef]:
        """Yield each function or method that is part of what students have to write."""
        for name, statements in self._statements.items():
            for statement in statements if self.graded_through(name) else ():
                yield from (n for n in ast.walk(statement) if isinstance(n, ast.FunctionDef))

    def _reachable(self, names: Iterable[str]) -> set[str]:
        seen, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                statements = self._statements.get(name, ())
                waiting += names_in(*statements) | _attributes_in(statements)
        return seen


def _attributes_in(statements: Iterable[ast.stmt]) -> set[str]:
    """A function of another module of the reference is reached as an attribute."""
    return {n.attr for each in statements for n in ast.walk(each) if isinstance(n, ast.Attribute)}


def _tested_names(assignment: Assignment) -> list[str]:
    files = {test.file for test in assignment.tests}
    files |= set(assignment.folder.glob("conftest.py")) if files else set()
    words = set()
    for file in files:
        tree = ast.parse(file.read_bytes())
        words |= names_in(tree) | _attributes_in(tree.body)
        words |= {n.name for n in ast.walk(tree) if isinstance(n, ast.alias)}
    return [name for name in assignment.reference_names if name in words]
