"""The clock and the entropy that a student's code gets, so that no grade depends on the moment."""

import os
import random
import sys
import threading
import time
from collections.abc import Callable, Collection
from functools import cache, wraps
from types import CodeType

from grader.runner.loading.parsing import nodes_at
from grader.runner.loading.seeds import calls_in_seeds
from grader.values.seeding import random_bytes

_SOME_MOMENT_NS = 1_700_000_000 * 10**9
_PATIENCE = 0.5  # Seconds in all, for threads that may never end.
_CLOCKS = "time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns"


class StudentClock:
    """Sleeping takes no time, though the student's own code sees the clock move on by as much.

    A reading that goes straight into a seed is a repeatable draw, as if no seed had been given.
    """

    def __init__(self) -> None:
        self._student_files: Collection[str] = ()
        self._slept_ns = 0
        self._patience = _PATIENCE
        self._readers = {name: self._reader(getattr(time, name)) for name in _CLOCKS}

    def install(self, student_files: Collection[str]) -> None:
        self._student_files = student_files
        vars(time).update(self._readers, sleep=self._sleep)
        os.urandom = vars(random)["_urandom"] = random_bytes  # For `secrets` and `uuid4` too.

    def _sleep(self, seconds: float) -> None:
        self._slept_ns += int(seconds * 1e9)
        main = threading.main_thread()
        for each in threading.enumerate() if threading.current_thread() is main else ():
            # Code may sleep to let its own thread finish. A pool's threads never do.
            if each is not main and not (each.daemon or each.name.startswith("ThreadPool")):
                start = time.monotonic()
                each.join(min(seconds, self._patience))
                self._patience = max(0, self._patience - (time.monotonic() - start))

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
    nodes = nodes_at(code.co_filename, line or 0)
    calls = (call for node in nodes for call in calls_in_seeds(node))
    return any((call.end_lineno, call.end_col_offset) == (line, column) for call in calls)
