"""How much time each top-level statement gets, so that experiments never crowd out answers."""

import ast
import re
import time
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grader.runner.protocol import Load
from grader.runner.statements import Statement

_HURRIED_SECONDS = 0.25
_SLOW_SECONDS = 0.5


class Pacing:
    def __init__(self, request: Load) -> None:
        self._request = request
        self._asked_for = {*request.functions, *request.variables}
        # A statement that is skipped now took its time in an earlier runner.
        skipped = min(len(request.skip) * request.statement_seconds, request.load_seconds)
        self._started = time.thread_time() - skipped
        self._slow: list[Statement] = []

    def spent(self) -> float:
        return time.thread_time() - self._started

    def allows(self, statement: Statement) -> bool:
        is_picky = self._request.definitions_only or self.spent() > 2 * self._request.load_seconds
        return not is_picky or self._matters(statement) or self._sets_a_constant(statement)

    def seconds_for(self, statement: Statement) -> float:
        is_hurried = self.spent() > self._request.load_seconds and not self._matters(statement)
        return _HURRIED_SECONDS if is_hurried else self._request.statement_seconds

    def finished(self, statement: Statement, began: float) -> None:
        if self.spent() - began > _SLOW_SECONDS and not self._matters(statement):
            self._slow.append(statement)

    def slow_experiments(self, namespace: dict[str, Any]) -> Iterator[Statement]:
        """Yield the slow statements that touch no data which a function reads."""
        read = set(_global_names(namespace)) if self._slow else set()
        data = {name for name in read & namespace.keys() if _is_data(namespace[name])}
        for statement in self._slow:
            nodes = ast.walk(statement.node) if statement.node else ()
            if data.isdisjoint(node.id for node in nodes if isinstance(node, ast.Name)):
                yield statement

    def _matters(self, statement: Statement) -> bool:
        return (
            statement.is_definition()
            or statement.is_call_free_assignment()
            or not self._asked_for.isdisjoint(statement.bound_names())
        )

    def _sets_a_constant(self, statement: Statement) -> bool:
        """Such as `INFINITY = float("inf")`, which an indented line mentions."""
        names = "|".join(statement.bound_names())
        if not (names and isinstance(statement.node, ast.Assign | ast.AnnAssign)):
            return False
        mention = re.compile(rf"(?m)^[ \t].{{0,200}}\b({names})\b")
        return any(mention.search(source) for _, source in self._request.cells)


def _is_data(value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def _global_names(namespace: dict[str, Any]) -> Iterator[str]:
    classes = [value for value in namespace.values() if isinstance(value, type)]
    values = [*namespace.values(), *(member for each in classes for member in vars(each).values())]
    functions = (value for value in values if isinstance(value, FunctionType))
    waiting = [function.__code__ for function in functions if function.__globals__ is namespace]
    while waiting:
        code = waiting.pop()
        yield from code.co_names
        waiting += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
