"""Making the system's entropy, and a seed that is read from the clock, the same on every run."""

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


def fix_entropy(student_files: Collection[str]) -> None:
    """`secrets`, `SystemRandom` and `uuid4` all draw on `urandom`."""
    os.urandom = vars(random)["_urandom"] = random_bytes

    def clock(real: Callable[[], float], from_ns: Callable[[int], float]) -> Callable[[], float]:
        @wraps(real)
        def read(*instance: object) -> float:  # Unlike a built-in, it can become a method.
            caller = sys._getframe(1)
            code = caller.f_code
            if code.co_filename in student_files and _is_for_a_seed(code, caller.f_lasti):
                return from_ns(_SOME_MOMENT_NS + int.from_bytes(random_bytes(7)))
            return real()

        return read

    vars(time).update(time=clock(time.time, lambda ns: ns / 1e9), time_ns=clock(time.time_ns, int))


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
