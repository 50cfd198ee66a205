"""Giving functions back the names that a later experiment took from them.

A notebook that sets `sum = 0`, or imports scikit-learn's `mode` to compare with its own, works from
top to bottom. Its functions no longer do at the end, which is when they are graded.
"""

import builtins
from collections.abc import Callable
from typing import Any

from grader.runner.loading.history import History
from grader.runner.loading.statements import Statement
from grader.runner.protocol import Restored


class ReusedNames:
    def __init__(
        self, namespace: dict[str, Any], history: History, is_banned: Callable[[Any], bool]
    ) -> None:
        self._namespace, self._history, self._is_banned = namespace, history, is_banned
        self._own: dict[str, Any] = {}
        self._reused: dict[str, Statement] = {}
        self._definitions: list[Statement] = []

    def record(self, statement: Statement, names: set[str]) -> None:
        """Take note of the names that the statement has just bound."""
        if statement.defines_code():
            self._definitions.append(statement)
        for name in names & self._namespace.keys():
            value, before = self._namespace[name], self._own.get(name, vars(builtins).get(name))
            was_a_function = callable(before) and not callable(value)
            if was_a_function or (before is not None and self._is_banned(value)):
                self._reused.setdefault(name, statement)
            else:
                self._own[name] = None if self._is_banned(value) else value
                self._reused.pop(name, None)

    def restore(self) -> None:
        for name, statement in self._reused.items():
            if self._is_needed_back(name):
                self._namespace[name] = self._own.get(name, vars(builtins).get(name))
                self._history.note(Restored(statement.place, name))

    def _is_needed_back(self, name: str) -> bool:
        """A name that any function uses as data keeps its last value, as in Python."""
        value = self._namespace.get(name, ...)
        users = [each for each in self._definitions if name in each.reads]
        # None may switch a callback off, and running code may have set another function since.
        is_data = value is not None and not callable(value)
        is_only_called = is_data and all(name in each.calls for each in users)
        return bool(users) and (is_only_called or self._is_banned(value))
