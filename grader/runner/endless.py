"""Proving that a running loop will never end, so that nobody waits for the time limit.

Now and then, the loops that are running are followed for a few turns. One is endless if it comes
back to its first line with everything that it acts on as it was on an earlier turn, or if its test
can never turn false and it has no other way out.
"""

import ast
import contextlib
import gc
import operator
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, Literal, NoReturn

from grader.runner.failure import EndlessLoop
from grader.runner.loop_drift import Drift
from grader.runner.loop_exits import (
    has_exit,
    is_drained,
    is_generator,
    may_catch,
    running_nodes,
    source_line,
)
from grader.runner.loop_state import Unknowable, check_is_pure, state_of, tallies, value_in
from grader.syntax import names_in_order

_EARLY_LOOKS = 4
_EARLY_LOOK_SECONDS = 0.025
_LATER_LOOK_SECONDS = 0.2
# One look takes about a millisecond, so slow code keeps its time.
_MOST_LINES = 1_000
_LINES_TO_A_GENERATOR = 30
_MOST_TURNS = 12
_MOST_BYTES = 500_000
_MOST_FRAMES = 4
_TALLY_TYPES = int, float, str, list, tuple, type(None)
_LIST_ITERATOR: type = type(iter([]))

_How = Literal["unchanged", "goes round", "moves away", "grows"]


class LoopWatch:
    def __init__(self, files: Collection[str], stop: Callable[[EndlessLoop], NoReturn]) -> None:
        self._files, self._stop = files, stop
        self._followed: dict[FrameType, list[_Loop]] = {}
        self._lines = self._looks = 0
        self._seen: set[ast.AST] = set()  # The loops that this look found running.
        self._seen_before: set[ast.AST] = set()
        signal.signal(signal.SIGVTALRM, self._look)

    def start(self) -> None:
        self._looks = 0
        self._seen.clear()
        signal.setitimer(signal.ITIMER_VIRTUAL, _EARLY_LOOK_SECONDS, _EARLY_LOOK_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if sys.gettrace() == self._follow:
            self._let_go()

    def _look(self, number: int, interrupted: FrameType | None) -> None:
        self._looks += 1
        if self._looks == _EARLY_LOOKS:
            signal.setitimer(signal.ITIMER_VIRTUAL, _LATER_LOOK_SECONDS, _LATER_LOOK_SECONDS)
        if sys.gettrace() == self._follow:  # The last look has seen too few lines to end by itself.
            self._let_go()
        # Another thread could change what a loop waits for.
        if sys.gettrace() or threading.active_count() > 1:
            return
        self._seen_before, self._seen, self._lines = self._seen, set(), 0
        try:
            stack = traceback.walk_stack(interrupted)
            own = [frame for frame, _ in stack if frame.f_code.co_filename in self._files]
            followed = {frame: self._loops_in(frame) for frame in own[:_MOST_FRAMES] + own[-1:]}
        except Exception:  # It would be raised in the student's code, which may well be right.
            return
        for frame, loops in followed.items():
            if proof := next(filter(None, (loop.if_empty(frame) for loop in loops)), None):
                self._stop(proof)
        self._followed = {frame: loops for frame, loops in followed.items() if loops}
        for frame in self._followed:
            frame.f_trace = self._follow
        sys.settrace(self._follow)

    def _loops_in(self, frame: FrameType) -> list["_Loop"]:
        nodes = [node for node in running_nodes(frame) if isinstance(node, ast.While | ast.For)]
        self._seen.update(nodes)
        old = self._seen_before if frame.f_trace is _followed_before else ()
        return [_Loop(node, self._files, node in old) for node in nodes]

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._lines += 1
        # The look may have fallen between two of a generator's items.
        is_new = frame not in self._followed and len(self._followed) <= 2 * _MOST_FRAMES
        if is_new and frame.f_code.co_filename in self._files and is_generator(frame):
            with contextlib.suppress(Exception):
                self._followed[frame] = self._loops_in(frame)
        loops = self._followed.get(frame, [])
        for loop in list(loops):
            try:
                proof = loop.step(frame, event)
            except Exception:  # Whatever stands in the way of a proof, the code just runs on.
                loops.remove(loop)
                continue
            if proof:
                self._let_go()
                self._stop(proof)
        if self._lines > (_MOST_LINES if any(self._followed.values()) else _LINES_TO_A_GENERATOR):
            self._let_go()
        return self._follow if frame in self._followed else None  # None leaves `f_trace` as it is.

    def _let_go(self) -> None:
        sys.settrace(None)
        for frame in self._followed:
            frame.f_trace = _followed_before
        self._followed = {}


def _followed_before(frame: FrameType, event: str, argument: Any) -> None:
    """It marks a frame for the next look. To keep the frame itself would keep its variables."""


class _Loop:
    def __init__(self, node: ast.While | ast.For, files: Collection[str], is_old: bool) -> None:
        self._node, self._files = node, files
        self._is_old = is_old  # It was running at the last look too.
        self._turns = 0
        self._states: list[tuple[int, bytes]] = []
        self._first_length: int | None = None

    def if_empty(self, frame: FrameType) -> EndlessLoop | None:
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
        if self._is_old and self._turns == 1:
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
            how = "grows" if grown else "moves away" if drift.moving else "unchanged"
            names = grown or sorted(drift.moving) or names
        if lists := [value_in(frame, name) for name in drift.lists]:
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
        """Return how many turns ago the state was as it is now, or 0."""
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
