"""Reading a runner's CPU time from outside, where its code cannot set the clock."""

import sys
import time

from grader.execution.session import Session

# The kernel brings a process's time up to date when it stops running, just after it has called.
_SETTLING_SECONDS = 0.001


class Stopwatch:
    """The runner calls it before and after each call that is timed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._readings: list[float] = []

    def __call__(self) -> None:
        time.sleep(_SETTLING_SECONDS)
        self._readings.append(_cpu_seconds(self._session.connection.runner.pid))

    @property
    def seconds(self) -> float | None:
        """The time of all the calls, or None unless each one started and ended."""
        starts, ends = self._readings[::2], self._readings[1::2]
        return sum(ends) - sum(starts) if starts and len(starts) == len(ends) else None


def _cpu_seconds(pid: int) -> float:
    if sys.platform == "linux":
        return time.clock_gettime(~pid << 3 | 2)  # The id that `clock_getcpuclockid` gives.
    import psutil

    return float(sum(psutil.Process(pid).cpu_times()[:2]))
