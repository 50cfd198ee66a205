"""Giving functions back the names that a later experiment took from them.

A notebook that sets `sum = 0`, or imports scikit-learn's `mode` to compare with its own, works from
top to bottom. Its functions no longer do at the end, which is when they are graded.
"""

import ast
import builtins
from collections.abc import Callable
from typing import Any

from grader.runner.history import History
from grader.runner.statements import Statement


class ReusedNames:
    def __init__(
        self, namespace: dict[str, Any], history: History, is_banned: Callable[[Any], bool]
    ) -> None:
        self._namespace, self._history, self._is_banned = namespace, history, is_banned
        self._own: dict[str, Any] = {}
        self._reused: dict[str, Statement] = {}
        self._definitions: list[ast.stmt] = []

    def look(self, statement: Statement, names: set[str]) -> None:
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            self._definitions.append(statement.node)
        for name in list(self._namespace) if "*" in names else names & self._namespace.keys():
            value, before = self._namespace[name], self._own.get(name, vars(builtins).get(name))
            was_a_function = callable(before) and not callable(value)
            if was_a_function or (before is not None and self._is_banned(value)):
                self._reused.setdefault(name, statement)
            else:
                self._own[name] = None if self._is_banned(value) else value
                self._reused.pop(name, None)

    def restore(self) -> None:
        if not self._reused:
            return
        nodes = [node for definition in self._definitions for node in ast.walk(definition)]
        called = {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)}
        read = {node.id for node in nodes if isinstance(node, ast.Name)}
        for name, statement in self._reused.items():
            if name in (read if self._is_banned(self._namespace.get(name)) else called):
                self._namespace[name] = self._own.get(name, vars(builtins).get(name))
                self._history.note(
                    f"At {statement.place}, `{name}` is reused for something else. Your functions "
                    "were graded with what it was before."
                )
