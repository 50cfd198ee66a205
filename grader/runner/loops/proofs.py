"""Following one running loop for a few turns, to prove that it is endless."""

import ast
import contextlib
import gc
import operator
import sys
from collections.abc import Collection
from types import FrameType
from typing import Literal

from grader.runner.failure import EndlessLoop
from grader.runner.loops.drift import Drift
from grader.runner.loops.exits import (
    has_exit,
    is_drained,
    is_generator,
    may_catch,
    source_line,
)
from grader.runner.loops.state import Unknowable, check_is_pure, state_of, tallies, value_in
from grader.syntax import names_in_order

_MOST_TURNS = 12
_MOST_BYTES = 500_000
_TALLY_TYPES = int, float, str, list, tuple, type(None)
_LIST_ITERATOR: type = type(iter([]))

_How = Literal["unchanged", "goes round", "moves away", "grows"]


class FollowedLoop:
    def __init__(
        self, node: ast.While | ast.For, files: Collection[str], was_running: bool
    ) -> None:
        self._node, self._files = node, files
        self._was_running = was_running  # At the last look too.
        self._turns = 0
        self._states: list[tuple[int, bytes]] = []
        self._first_length: int | None = None

    def proof_if_empty(self, frame: FrameType) -> EndlessLoop | None:
        """Python reports no lines for `while True: pass`, so it cannot be followed."""
        match self._node:
            case ast.While(ast.Constant(value), [ast.Pass()]) if value:
                return self._proof(frame, "unchanged", [])
        return None

    def step(self, frame: FrameType, event: str) -> EndlessLoop | None:
        """Return the proof once there is one. Raise if there will be none."""
        node = self._node
        if event == "return" and not (is_generator(frame) and is_drained(frame)):
            raise Unknowable
        if not node.lineno <= frame.f_lineno <= (node.end_lineno or 0):
            raise Unknowable
        if event != "line" or frame.f_lineno != node.lineno:
            return None
        self._turns += 1
        if self._was_running and self._turns == 1:
            with contextlib.suppress(Unknowable):
                if proof := self._with_no_way_out(frame):
                    return proof
        if isinstance(node, ast.While):
            return self._turn_of_while(frame, node)
        return self._turn_of_for(frame, node)

    def _with_no_way_out(self, frame: FrameType) -> EndlessLoop | None:
        """Whatever else the loop does, only an error that nothing catches could end it."""
        node = self._node
        if has_exit(node) or may_catch(frame, self._files):
            return None
        if is_generator(frame) and not is_drained(frame):
            return None
        drift = Drift(frame, node)
        how: _How
        if isinstance(node, ast.For):
            how, names = "grows", [_walked(frame, node)]
            if drift.length(names[0]).least < 1:
                return None
        else:
            names = _variables(frame, [node.test])
            if not (names and drift.stays_true(node.test)) or drift.is_an_index():
                return None
            grown = sorted(drift.moving & drift.lists)
            if grown:
                how, names = "grows", grown
            elif drift.moving:
                how, names = "moves away", sorted(drift.moving)
            else:
                how = "unchanged"
        if lists := [value_in(frame, name) for name in drift.lists]:
            # This raises if the loop can reach one of the lists by another name.
            others = (name for name in names_in_order(node) if name not in drift.lists)
            state_of([value_in(frame, name) for name in others], apart_from=lists)
        return self._proof(frame, how, names)

    def _turn_of_while(self, frame: FrameType, node: ast.While) -> EndlessLoop | None:
        parts: list[ast.AST] = [node.test, *node.body]
        idle, tested = tallies(parts), _variables(frame, [node.test])
        if counters := _moving_away(frame, node):
            bounds = [ast.Name(name) for name in tested if name not in counters]
            if counters <= (idle_too := tallies([*bounds, *node.body])):
                turns = self._turns_since_same(frame, parts, idle_too)
                return self._proof(frame, "moves away", sorted(counters)) if turns else None
        if turns := self._turns_since_same(frame, parts, idle):
            names = tested or [name for name in _variables(frame, parts) if name not in idle]
            return self._proof(frame, "unchanged" if turns == 1 else "goes round", names)
        return None

    def _turn_of_for(self, frame: FrameType, node: ast.For) -> EndlessLoop | None:
        """Only a list that grows as it is walked makes a `for` endless."""
        if not isinstance(node.iter, ast.Name):
            if self._turns > _MOST_TURNS:
                raise Unknowable
            return None  # It may lead into a generator.
        items = value_in(frame, node.iter.id)
        if type(items) is not list or len(items) == self._first_length:
            raise Unknowable
        if self._first_length is None:
            self._first_length = len(items)
            return None
        (iterator,) = (each for each in gc.get_referrers(items) if type(each) is _LIST_ITERATOR)
        parts: list[ast.AST] = [node.target, *node.body]
        aliases = [name for name in _variables(frame, parts) if value_in(frame, name) is items]
        ahead = items[len(items) - operator.length_hint(iterator) :][:_MOST_BYTES]
        if self._turns_since_same(frame, parts, tallies(parts, aliases), ahead):
            return self._proof(frame, "grows", [node.iter.id])
        return None

    def _turns_since_same(
        self, frame: FrameType, parts: list[ast.AST], idle: set[str], more: object = None
    ) -> int:
        """Return how many turns ago the state was as it is now, or 0.

        The state is `more` and the value of each name in the `parts`, but for the `idle` ones.
        """
        if not self._states:
            check_is_pure(self._node)
        left_out = [value_in(frame, name) for name in idle]
        if not all(isinstance(value, _TALLY_TYPES) for value in left_out):
            idle, left_out = set(), []
        values = [value_in(frame, name) for name in names_in_order(*parts) if name not in idle]
        state = frame.f_lasti, state_of([values, more], left_out)
        if state in self._states:
            return len(self._states) - self._states.index(state)
        self._states.append(state)
        if len(self._states) > _MOST_TURNS or len(self._states) * len(state[1]) > _MOST_BYTES:
            raise Unknowable
        return 0

    def _proof(self, frame: FrameType, how: _How, names: list[str]) -> EndlessLoop:
        file, line = frame.f_code.co_filename, self._node.lineno
        return EndlessLoop(file, line, source_line(file, line), how, names)


def _walked(frame: FrameType, loop: ast.For) -> str:
    """Return the name of the sequence that the loop goes through, one item a turn."""
    match loop.iter:
        case ast.Name(name):
            return name
        case ast.Call(ast.Name(function), [ast.Name(name)]):
            if value_in(frame, function) is enumerate:
                return name
    raise Unknowable


def _moving_away(frame: FrameType, loop: ast.While) -> set[str]:
    """Return the counters, for such as `while i < n` where `i` only goes down."""
    drift = Drift(frame, loop)
    with contextlib.suppress(Unknowable):
        if drift.stays_true(loop.test) and drift.moving.isdisjoint(drift.lists):
            return drift.moving
    return set()


def _variables(frame: FrameType, parts: list[ast.AST]) -> list[str]:
    values = {name: value_in(frame, name) for name in names_in_order(*parts)}
    return [n for n, v in values.items() if not callable(v) and not isinstance(v, type(sys))]
