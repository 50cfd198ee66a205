"""Proving that a running loop will never end, so that nobody waits for the time limit.

Now and then, the loops that are running are followed for a few turns. One is endless if it comes
back to its first line with everything that it acts on as it was on an earlier turn.
"""

import ast
import gc
import linecache
import operator
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Iterator
from types import FrameType
from typing import Any, Literal, NoReturn

from grader.runner.loading.parsing import line_of, nodes_at
from grader.runner.loop_state import Unknowable, check_is_pure, state_of, tallies, value_in
from grader.runner.protocol import EndlessLoop, sendable
from grader.syntax import names_in, names_in_order

_FIRST_LOOK_SECONDS = 0.02
_LOOK_EVERY_SECONDS = 0.2
# One look takes about a millisecond, so slow code keeps its time.
_MOST_LINES = 1_000
_MOST_TURNS = 12
_MOST_BYTES = 500_000
_MOST_FRAMES = 4
_TALLY_TYPES = int, float, str, list, tuple, type(None)
_LIST_ITERATOR: type = type(iter([]))


class LoopWatch:
    def __init__(self, files: Collection[str], stop: Callable[[EndlessLoop], NoReturn]) -> None:
        self._files, self._stop = files, stop
        self._followed: dict[FrameType, list[_Loop]] = {}
        self._lines = 0
        signal.signal(signal.SIGVTALRM, self._look)

    def start(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, _FIRST_LOOK_SECONDS, _LOOK_EVERY_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def _look(self, number: int, interrupted: FrameType | None) -> None:
        if self._followed:  # The last look has seen too few lines to end by itself.
            self._let_go()
        # Another thread could change what a loop waits for.
        if sys.gettrace() or threading.active_count() > 1:
            return
        try:
            stack = traceback.walk_stack(interrupted)
            own = [frame for frame, _ in stack if frame.f_code.co_filename in self._files]
            frames = own[:_MOST_FRAMES] + own[-1:]
            followed = {frame: list(_loops_running_in(frame)) for frame in frames}
        except Exception:  # It would be raised in the student's code, which may well be right.
            return
        for frame, loops in followed.items():
            if proof := next(filter(None, (loop.if_empty(frame) for loop in loops)), None):
                self._stop(proof)
        if any(followed.values()):
            self._followed, self._lines = followed, 0
            for frame in followed:
                frame.f_trace = self._follow
            sys.settrace(self._follow)

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._lines += 1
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
        if self._lines > _MOST_LINES or not any(self._followed.values()):
            self._let_go()
        return self._follow if self._followed else None

    def _let_go(self) -> None:
        sys.settrace(None)
        for frame in self._followed:
            frame.f_trace = None
        self._followed = {}


class _Loop:
    def __init__(self, node: ast.While | ast.For) -> None:
        self._node = node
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
        if event == "return" or not node.lineno <= frame.f_lineno <= (node.end_lineno or 0):
            raise Unknowable
        if event != "line" or frame.f_lineno != node.lineno:
            return None
        if isinstance(node, ast.While):
            return self._turn_of_while(frame, node)
        return self._turn_of_for(frame, node)

    def _turn_of_while(self, frame: FrameType, node: ast.While) -> EndlessLoop | None:
        parts: list[ast.AST] = [node.test, *node.body]
        idle, tested = tallies(parts), _variables(frame, [node.test])
        if (counter := _moves_away(node)) and isinstance(value_in(frame, counter[0]), int | float):
            name, bound = counter
            if name in (idle_too := tallies([bound, *node.body])):
                turns = self._turns_since_same(frame, parts, idle_too)
                return self._proof(frame, "moves away", [name]) if turns else None
        if turns := self._turns_since_same(frame, parts, idle):
            names = tested or [name for name in _variables(frame, parts) if name not in idle]
            return self._proof(frame, "unchanged" if turns == 1 else "goes round", names)
        return None

    def _turn_of_for(self, frame: FrameType, node: ast.For) -> EndlessLoop | None:
        """Only a list that grows as it is walked makes a `for` endless."""
        assert isinstance(node.iter, ast.Name)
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

    def _proof(
        self,
        frame: FrameType,
        how: Literal["unchanged", "goes round", "moves away", "grows"],
        names: list[str],
    ) -> EndlessLoop:
        file, line = frame.f_code.co_filename, self._node.lineno
        return EndlessLoop(file, line, sendable(linecache.getline(file, line).strip()), how, names)


def _loops_running_in(frame: FrameType) -> Iterator[_Loop]:
    # The jump back to the top of a loop may belong to no line.
    for node in nodes_at(frame.f_code.co_filename, line_of(frame.f_code, frame.f_lasti)):
        match node:
            # A loop around this function's `def` runs in another frame.
            case ast.While() | ast.For(iter=ast.Name()) if (
                node.lineno >= frame.f_code.co_firstlineno
            ):
                yield _Loop(node)


def _moves_away(loop: ast.While) -> tuple[str, ast.expr] | None:
    """Return the counter and its bound, for such as `while i < n` where `i` only goes down."""
    match loop.test:
        case ast.Compare(ast.Name(name), [ast.Lt() | ast.LtE()], [bound]):
            away: type[ast.operator] = ast.Sub
        case ast.Compare(ast.Name(name), [ast.Gt() | ast.GtE()], [bound]):
            away = ast.Add
        case _:
            return None
    nodes = list(ast.walk(loop))
    stores = {n for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    for node in nodes:
        match node:
            case ast.AugAssign(ast.Name() as target, step, ast.Constant(int() | float())):
                stores -= {target} if isinstance(step, away) else set()
            case ast.Assign(
                [ast.Name() as target],
                ast.BinOp(ast.Name(old), step, ast.Constant(int() | float())),
            ) if old == name:
                stores -= {target} if isinstance(step, away) else set()
    is_set_otherwise = any(store.id == name for store in stores)
    is_set = name in names_in(*loop.body)
    return (name, bound) if is_set and not is_set_otherwise else None


def _variables(frame: FrameType, parts: list[ast.AST]) -> list[str]:
    values = {name: value_in(frame, name) for name in names_in_order(*parts)}
    return [n for n, v in values.items() if not callable(v) and not isinstance(v, type(sys))]
