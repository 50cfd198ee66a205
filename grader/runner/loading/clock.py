"""The clock and the entropy that a student's code gets, so that no grade depends on the moment."""

import ast
import os
import random
import sys
import time
from collections.abc import Callable, Collection
from functools import cache, wraps
from types import CodeType

from grader.runner.loading.parsing import nodes_at
from grader.values.seeding import random_bytes

_SEED_NAMES = {"seed", "manual_seed", "random_state", "default_rng", "Random", "RandomState"}
_SOME_MOMENT_NS = 1_700_000_000 * 10**9
_CLOCKS = "time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns"


class StudentClock:
    """Sleeping takes no time, though the student's own code sees the clock move on by as much.

    A reading that goes straight into a seed is a repeatable draw, as if no seed had been given.
    """

    def __init__(self) -> None:
        self._student_files: Collection[str] = ()
        self._slept_ns = 0
        self._readers = {name: self._reader(getattr(time, name)) for name in _CLOCKS}

    def install(self, student_files: Collection[str]) -> None:
        self._student_files = student_files
        vars(time).update(self._readers, sleep=self._sleep)
        os.urandom = vars(random)["_urandom"] = random_bytes  # For `secrets` and `uuid4` too.

    def _sleep(self, seconds: float) -> None:
        self._slept_ns += int(seconds * 1e9)

    def _reader(self, real: Callable[[], float]) -> Callable[[], float]:
        is_in_ns = real.__name__.endswith("_ns")

        @wraps(real)
        def read(*instance: object) -> float:  # Unlike a built-in, it can become a method.
            caller = sys._getframe(1)
            if caller.f_code.co_filename not in self._student_files:
                return real()
            if _is_for_a_seed(caller.f_code, caller.f_lasti):
                start, offset = 0.0, _SOME_MOMENT_NS + int.from_bytes(random_bytes(7))
            else:
                start, offset = real(), self._slept_ns
            return int(start) + offset if is_in_ns else start + offset / 1e9

        return read


CLOCK = StudentClock()  # Made once in the fork server, and installed in each runner.


@cache
def _is_for_a_seed(code: CodeType, instruction: int) -> bool:
    _, line, _, column = list(code.co_positions())[instruction // 2]
    seeds = (seed for node in nodes_at(code.co_filename, line or 0) for seed in _seeds_in(node))
    calls = (node for seed in seeds for node in ast.walk(seed) if isinstance(node, ast.Call))
    return any((call.end_lineno, call.end_col_offset) == (line, column) for call in calls)


def _seeds_in(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Assign([target], value) if _name(target).lower() in _SEED_NAMES:
            return [value]
        case ast.Call(function, arguments, keywords):
            named = [keyword.value for keyword in keywords if keyword.arg in _SEED_NAMES]
            return named + (arguments if _name(function) in _SEED_NAMES else [])
    return []


def _name(node: ast.expr) -> str:
    return getattr(node, "id", getattr(node, "attr", ""))
