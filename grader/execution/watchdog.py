"""Holding a runner to its limits from outside, where its code cannot interfere."""

from __future__ import annotations

import contextlib
import time
from typing import TYPE_CHECKING

from grader.course.config import Limits
from grader.execution.faults import Fault, RunnerLost
from grader.runner.failure import OVER_LIMIT, TIMEOUT, Failure
from grader.runner.protocol import Spawned
from grader.runner.sandbox.disk_use import DiskUse

if TYPE_CHECKING:
    import psutil

POLL_SECONDS = 0.05
MAX_THREADS = 64
MAX_NEW_FILES = 2_000
# A runner first gets to interrupt itself, which keeps the answers that it has so far.
_GRACE_SECONDS = 1.0
_BLOCKED_WEIGHT = 0.5
_STARVED_FACTOR = 100


class Watchdog:
    """Time is CPU time, with time spent blocked at half rate. Waiting for a core is free.

    Most requests end before the first poll, so they cost no measurement at all.
    """

    def __init__(self, runner: Spawned, limits: Limits) -> None:
        self._runner, self._limits = runner, limits
        self.helpers: list[int] = []  # Processes that work for this one, at its expense.
        self.given_bytes = self.given_files = 0
        self._disk = DiskUse(runner.pid, runner.scratch, limits.scratch_mb * 2**20)
        self._next_poll = time.monotonic() + POLL_SECONDS
        self._processes: dict[int, psutil.Process] = {}
        self._last_cpu: dict[int, float] = {}
        self._last_own_cpu: float | None = None
        self._first_memory: int | None = None
        self.spent = 0.0
        self.allow(limits.cpu_seconds)

    def allow(self, seconds: float) -> None:
        """Start the clock for the next piece of work."""
        self._limit = self.spent + seconds + _GRACE_SECONDS
        self._starved_at = time.monotonic() + _STARVED_FACTOR * (seconds + _GRACE_SECONDS)
        self.overlook_own_time()

    def overlook_own_time(self) -> None:
        """Charge the runner for nothing that the judge has done since the last poll."""
        self._last_own_cpu = None

    def check(self, *, waited: bool = False) -> None:
        """Raise if the runner is past a limit. `waited`: a poll's time passed in silence."""
        now = time.monotonic()
        if now < self._next_poll and not waited:
            return
        import psutil

        with contextlib.suppress(psutil.NoSuchProcess):  # The channel will say so.
            self._charge_time(waited)
            self._check_holdings()
        if self.spent > self._limit:
            raise RunnerLost(Failure(TIMEOUT))
        if now > self._starved_at:
            raise Fault("the machine was too busy to give the code its time")
        self._next_poll = time.monotonic() + POLL_SECONDS

    def _process(self, pid: int) -> psutil.Process:
        import psutil

        if pid not in self._processes:
            self._processes[pid] = psutil.Process(pid)
        return self._processes[pid]

    def _charge_time(self, waited: bool) -> None:
        used = 0.0
        for pid in self._runner.pid, *self.helpers:
            cpu = sum(self._process(pid).cpu_times()[:2])
            used += cpu - self._last_cpu.get(pid, cpu)
            self._last_cpu[pid] = cpu
        # The judge's own time counts when it goes on calls that the runner made.
        own = time.thread_time()
        self.spent += used + (0 if waited else own - (self._last_own_cpu or own))
        self._last_own_cpu = own
        if waited and not used and self._process(self._runner.pid).status() != "running":
            self.spent += POLL_SECONDS * _BLOCKED_WEIGHT

    def _check_holdings(self) -> None:
        process = self._process(self._runner.pid)
        if process.num_threads() > MAX_THREADS:
            raise RunnerLost(Failure(OVER_LIMIT, f"it started more than {MAX_THREADS} threads"))
        if self._runner.isolation == "none":  # Otherwise the kernel holds it to this.
            memory = process.memory_info().rss
            self._first_memory = self._first_memory or memory
            if memory - self._first_memory > self._limits.memory_mb * 2**20:
                raise RunnerLost(Failure("MemoryError"))
        try:
            self._check_files()
        except OSError:
            raise RunnerLost(Failure(OVER_LIMIT, "it made a folder that cannot be read")) from None

    def _check_files(self) -> None:
        room = self._limits.scratch_mb * 2**20 + self.given_bytes
        most_files = MAX_NEW_FILES + self.given_files + self._runner.provided_entries
        for count, size in enumerate(self._disk.file_sizes(), 1):
            room -= size
            if room < 0 or count > most_files:
                most = f"{self._limits.scratch_mb} MB or {MAX_NEW_FILES:,} files"
                raise RunnerLost(Failure(OVER_LIMIT, f"it wrote more than {most}"))
