"""Undoing `sum = 0` in an experiment, where a function further up calls `sum`."""

import ast
import builtins
from typing import Any

from grader.runner.history import History
from grader.runner.statements import Statement


class ReusedNames:
    """Such a notebook works from top to bottom, but its functions no longer do at the end."""

    def __init__(self, namespace: dict[str, Any], history: History) -> None:
        self._namespace, self._history = namespace, history
        self._callables: dict[str, Any] = {}
        self._reused: dict[str, Statement] = {}
        self._definitions: list[ast.stmt] = []

    def look(self, statement: Statement, names: set[str]) -> None:
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            self._definitions.append(statement.node)
        for name in names & self._namespace.keys():
            if callable(value := self._namespace[name]):
                self._callables[name] = value
                self._reused.pop(name, None)
            elif name in self._callables or callable(getattr(builtins, name, None)):
                self._reused[name] = statement

    def restore(self) -> None:
        if not self._reused:
            return
        nodes = (node for definition in self._definitions for node in ast.walk(definition))
        called = {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)}
        for name, statement in self._reused.items():
            if name in called:
                self._namespace[name] = self._callables.get(name) or getattr(builtins, name)
                self._history.note(
                    f"At {statement.place}, `{name}` is reused for a value, though your functions "
                    "call it. They were graded with the function."
                )
