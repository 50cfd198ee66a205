"""Choosing, for each name that the assignment asks for, the definition to grade."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

from grader.runner.history import History, excerpt
from grader.runner.protocol import Definition, Failure, Load, sendable
from grader.runner.statements import Statement

_UNSET = object()


class Wanted:
    """The last definition counts, as in Python, unless it plainly was not meant as the answer."""

    def __init__(
        self,
        request: Load,
        namespace: dict[str, Any],
        history: History,
        is_banned: Callable[[Any], bool],
    ) -> None:
        self._functions, self._variables = set(request.functions), set(request.variables)
        self._namespace, self._history, self._is_banned = namespace, history, is_banned
        self._seen = {name: namespace.get(name, _UNSET) for name in self.names()}
        self._chosen: dict[str, tuple[Any, Statement]] = {}
        self._passed_over: dict[str, Statement] = {}
        self._banned_use: dict[str, str] = {}

    def names(self) -> list[str]:
        return sorted(self._functions | self._variables)

    def lacks(self, name: str) -> bool:
        """Return whether the name is asked for, and has at most the template's blank so far."""
        return name in self._seen and (name not in self._chosen or self._chosen[name][1].is_stub())

    def look(self, statement: Statement, banned_use: str) -> None:
        """Take note of the names that the statement has just changed."""
        for name, seen in self._seen.items():
            value = self._namespace.get(name, _UNSET)
            if value is seen:
                continue
            self._seen[name] = value
            earlier = self._chosen.get(name)
            if earlier and not earlier[1].is_stub():
                if self._is_accident(name, value, statement):
                    self._passed_over[name] = statement
                    continue
                self._passed_over[name] = earlier[1]
            if value is not _UNSET:
                self._chosen[name] = value, statement
                self._banned_use[name] = banned_use

    def settle(self, substitutes: Mapping[str, Any]) -> None:
        """Put the chosen definitions in place, for the code that calls them by name."""
        for name, (value, statement) in self._chosen.items():
            self._namespace[name] = value
            if (other := self._passed_over.get(name)) and other.place != statement.place:
                self._history.note(
                    f"`{name}` is also set at {other.place}; "
                    f"the one at {statement.place} was graded."
                )
        self._namespace.update(substitutes)

    def definition(self, name: str, encode: Callable[[Any], bytes | Failure]) -> Definition:
        attempts = self._history.definitions(name)
        if name not in self._chosen:
            known = [key for key in self._namespace if isinstance(key, str)]
            problem = self._history.why_missing(name, known, self._seen)
            return Definition(
                False, code=excerpt(attempts[-1]) if attempts else None, problem=problem
            )
        value, statement = self._chosen[name]
        lost = self._history.lost(name)
        if statement.is_stub() and lost:
            return Definition(False, code=excerpt(attempts[-1]), problem=lost)
        if name in self._functions and not callable(value) and not statement.is_stub():
            kind = sendable(type(value).__name__)
            cause = f"`{name}` should be a function, but at {statement.place} it is a `{kind}`."
            problem = lost or Failure("TypeError", cause=cause)
            return Definition(False, code=excerpt(statement), problem=problem)
        if isinstance(statement.node, ast.ImportFrom):  # Show it where it is written.
            written = [each for each in attempts if not isinstance(each.node, ast.ImportFrom)]
            statement = written[-1] if written else statement
        found = Definition(True, code=excerpt(statement), is_stub=statement.is_stub())
        if name in self._variables:
            found.is_literal = statement.is_instant()
            encoded = encode(value)
            if isinstance(encoded, Failure):
                found.problem = encoded
            else:
                found.value, found.banned = encoded, self._banned_use[name]
        return found

    def _is_accident(self, name: str, value: Any, statement: Statement) -> bool:
        """Such as `accuracy = accuracy(a, b)`, a left-over stub, or an import to compare with."""
        if value is _UNSET or statement.is_stub():
            return True
        return name in self._functions and (not callable(value) or self._is_banned(value))
