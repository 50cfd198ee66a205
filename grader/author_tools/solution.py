"""How the parts of a reference serve what students are asked for."""

import ast
import importlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.metrics.scored import Scored
from grader.course.suite import parse_suite_file
from grader.reachability import reachable
from grader.syntax import defined_by, definitions_in, parse, words_in
from grader.values.tiny import default_for_typed


def asked_for(assignment: Assignment) -> list[Exercise | TypedIn]:
    """Return the exercises, then one with no cases for each name that only plain tests use."""
    asked: dict[str, Exercise | TypedIn] = {}
    for each in assignment.exercises:
        if not isinstance(each, Scored):
            asked[each.name] = each
        elif each.reference:
            blank = Exercise(each.reference, each.title, 0, None, [], qualifier=each.qualifier)
            asked.setdefault(each.function, blank)
    extra: list[Exercise | TypedIn] = []
    # With markers, the reference's own text says what is left to write.
    for name in () if assignment.marked else _tested_names(assignment):
        if name not in assignment.names():
            module = f"reference.{assignment.name}"
            value = getattr(importlib.import_module(module), name)
            if callable(value):
                extra.append(Exercise(value, f"Write `{name}`.", 0, None, groups=[]))
            else:
                tolerance = default_for_typed(value)
                extra.append(TypedIn(name, f"Work out `{name}`.", 0, value, tolerance, module))
    return [*asked.values(), *extra]


class Solution:
    """The top-level statements of a reference, by the names that they bind."""

    def __init__(self, assignment: Assignment) -> None:
        home = assignment.reference_file.parent
        self.files: list[Path] = [path for path in assignment.sources if path.is_relative_to(home)]
        self._statements: defaultdict[str, list[ast.stmt]] = defaultdict(list)
        self.marked = {Path(each.place): each for each in assignment.marked.values()}
        self._given: set[ast.AST] = set()
        self._trees: dict[Path, ast.Module] = {}
        for file in self.files:
            self._trees[file] = tree = parse(file.read_bytes()) or ast.Module([], [])
            nodes = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
            self._given.update(node for node in nodes if not self.is_solution(file, node.lineno))
            for statement in tree.body:
                for name in defined_by(statement):
                    self._statements[name].append(statement)
        code = [each.name for each in assignment.exercises if isinstance(each, Exercise)]
        tested = self.names_used_by(_tested_names(assignment))
        self._needs = {name: self.names_used_by([assignment.addresses[name].top]) for name in code}
        self._needs |= {test.name: tested for test in assignment.tests}
        scored = (assignment.addresses[e.function].top for e in assignment.scored() if e.function)
        # The names that only a metric depends on.
        self.only_scored = self.names_used_by(scored).difference(*self._needs.values())

    def graded_through(self, name: str) -> list[str]:
        """Return the code exercises and the tests whose results may depend on this name."""
        items = [item for item, needed in self._needs.items() if name in needed]
        # Whatever is marked is the student's to write, even if it is only reached as an input.
        return items or (list(self._needs) if self.marked else [])

    def is_solution(self, file: Path, line: int) -> bool:
        """Where there are markers, whatever is outside them is given to students."""
        return not self.marked or (file in self.marked and self.marked[file].is_solution(line))

    def is_given(self, statement: ast.AST) -> bool:
        return statement in self._given

    def functions(self) -> Iterator[ast.FunctionDef]:
        """Yield each function or method that is part of what students have to write."""
        for name, statements in self._statements.items():
            for statement in statements if self.graded_through(name) else ():
                yield from (n for n in ast.walk(statement) if isinstance(n, ast.FunctionDef))

    def functions_in(self, file: Path) -> dict[str, ast.FunctionDef]:
        """Return the functions and methods of one module that hold part of a solution."""
        return {
            path: node
            for path, node in definitions_in(self._trees[file].body)
            if isinstance(node, ast.FunctionDef) and self._holds_solution(node)
        }

    def needs_students_code(self, path: str) -> bool:
        """Say whether a definition or variable, or anything that it mentions, has a marked line."""
        definitions = [pair for tree in self._trees.values() for pair in definitions_in(tree.body)]
        own: list[ast.stmt] = [node for at, node in definitions if at == path]
        own = own or self._statements.get(path, [])
        used = self.names_used_by(words_in(*own))
        nodes = [*own, *(node for _, node in definitions if node.name in used)]
        nodes += (statement for name in used for statement in self._statements.get(name, ()))
        return any(map(self._holds_solution, nodes))

    def _holds_solution(self, node: ast.AST) -> bool:
        return any(isinstance(n, ast.stmt) and not self.is_given(n) for n in ast.walk(node))

    def names_used_by(self, names: Iterable[str]) -> set[str]:
        return reachable(names, lambda name: words_in(*self._statements.get(name, ())))


def _tested_names(assignment: Assignment) -> list[str]:
    files = {test.file for test in assignment.tests}
    files |= set(assignment.folder.glob("conftest.py")) if files else set()
    words = set()
    for file in files:
        tree = parse_suite_file(file)
        words |= words_in(tree)
        words |= {n.name for n in ast.walk(tree) if isinstance(n, ast.alias)}
    return [name for name in assignment.reference_names if name in words]
