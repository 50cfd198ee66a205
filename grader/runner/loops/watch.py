"""Interrupting the student's code now and then, to follow the loops that are running."""

import ast
import contextlib
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, NoReturn

from grader.runner.failure import EndlessLoop
from grader.runner.loops.exits import (
    is_generator,
    running_nodes,
)
from grader.runner.loops.proofs import FollowedLoop

_EARLY_LOOKS = 4
_EARLY_LOOK_SECONDS = 0.025
_LATER_LOOK_SECONDS = 0.2
# One look takes about a millisecond, so slow code keeps its time.
_MOST_LINES = 1_000
_LINES_TO_A_GENERATOR = 30
_MOST_FRAMES = 4


class LoopWatch:
    def __init__(self, files: Collection[str], stop: Callable[[EndlessLoop], NoReturn]) -> None:
        self._files, self._stop = files, stop
        self._followed: dict[FrameType, list[FollowedLoop]] = {}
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
            if proof := next(filter(None, (loop.proof_if_empty(frame) for loop in loops)), None):
                self._stop(proof)
        self._followed = {frame: loops for frame, loops in followed.items() if loops}
        for frame in self._followed:
            frame.f_trace = self._follow
        sys.settrace(self._follow)

    def _loops_in(self, frame: FrameType) -> list[FollowedLoop]:
        nodes = [node for node in running_nodes(frame) if isinstance(node, ast.While | ast.For)]
        self._seen.update(nodes)
        old = self._seen_before if frame.f_trace is _followed_before else ()
        return [FollowedLoop(node, self._files, node in old) for node in nodes]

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
    """As `f_trace`, it marks a frame. A list of such frames would keep their variables alive."""
