"""How much time each top-level statement gets, so that experiments never crowd out answers."""

import ast
import builtins
import time

from grader.runner.loading.statements import Statement
from grader.runner.protocol import Load

_HURRIED_SECONDS = 0.25


class TimeBudget:
    """Past `load_seconds` experiments are hurried, and past twice that they are not started."""

    def __init__(self, request: Load) -> None:
        self._request = request
        self._asked_for = {*request.functions, *request.variables}
        # A statement that is skipped now took its time in an earlier runner.
        skipped = min(len(request.skip) * request.statement_seconds, request.load_seconds)
        self._started = time.thread_time() - skipped

    def allows(self, statement: Statement) -> bool:
        is_spent = self._request.definitions_only or self._spent() > 2 * self._request.load_seconds
        return not is_spent or self._is_needed(statement) or self._sets_a_constant(statement)

    def seconds_for(self, statement: Statement) -> float:
        is_hurried = self._spent() > self._request.load_seconds and not self._is_needed(statement)
        return _HURRIED_SECONDS if is_hurried else self._request.statement_seconds

    def _spent(self) -> float:
        return time.thread_time() - self._started

    def _is_needed(self, statement: Statement) -> bool:
        return (
            statement.is_definition()
            or statement.is_call_free_assignment()
            or not self._asked_for.isdisjoint(statement.binds)
        )

    def _sets_a_constant(self, statement: Statement) -> bool:
        """Such as `INFINITY = float("inf")`: an assignment that calls only built-in functions."""
        is_assignment = isinstance(statement.node, ast.Assign | ast.AnnAssign)
        return is_assignment and statement.reads <= vars(builtins).keys()
