"""Graders in worker processes on this machine."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing.util import Finalize
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Protocol

from grader.course.assignment import Assignment, load_assignment
from grader.course.config import find_course
from grader.errors import GraderError
from grader.records.result import Result
from grader.records.submission import Work

if TYPE_CHECKING:
    from grader.pipeline.kept_cases import Cases, KeptCases
    from grader.pipeline.stages import Grader

_TASKS_WORTH_A_WORKER = 2


@dataclass(frozen=True)
class Task:
    """With no work, it only proves that the assignment can be graded here."""

    assignment: str
    work: Work | None = None
    standing: Result | None = None  # The work's result, where only its feedback is wanted anew.
    with_reference: bool = False  # Without work: also prove that the reference earns full marks.
    credit_only: bool = False  # Leave the feedback to a later task.


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks can run at once."""

    def make_room(self, tasks: int) -> None:
        """Get ready for this many tasks. None may be running."""

    def submit(self, task: Task) -> Future[Result]: ...

    def dismiss(self) -> None:
        """Say that no more tasks will come, so that workers can end while other work goes on."""

    def close(self, *, abandon: bool) -> None:
        """Stop. With `abandon`, do not wait for the tasks that are running."""


@dataclass(frozen=True)
class Setting:
    course: Path
    hidden: tuple[Path, ...]
    sandbox: bool
    fork_servers: int = 1  # The most that a worker keeps for one assignment.


@cache
def assignment_at(course: Path, name: str) -> Assignment:
    """Load an assignment once. A forked worker inherits it, so sees no later edit to its files."""
    return load_assignment(find_course(course), name)


def names_asked_for(assignment: Assignment) -> list[str]:
    """Return the names by which intake knows work on the assignment."""
    return ([] if assignment.exercises else assignment.reference_names) + assignment.sought()


class LocalWorkers:
    def __init__(self, setting: Setting, most: int, start_method: str = "fork") -> None:
        if start_method not in multiprocessing.get_all_start_methods():
            raise GraderError("Grading needs Linux. Use WSL2, or a container from the Dockerfile.")
        self.capacity = 1
        self._setting, self._most, self._start_method = setting, most, start_method
        self._pool = self._new_pool()
        self._ending: Thread | None = None

    def make_room(self, tasks: int) -> None:
        # A new worker must first draw the cases, which takes longer than a few submissions do.
        if (wanted := min(self._most, tasks // _TASKS_WORTH_A_WORKER)) > self.capacity:
            self._pool.shutdown()
            self.capacity = wanted
            self._pool = self._new_pool()

    def submit(self, task: Task) -> Future[Result]:
        try:
            return self._pool.submit(_perform, self._setting, task)
        except RuntimeError:  # A worker was killed, which breaks the whole pool.
            self._pool = self._new_pool()
            return self._pool.submit(_perform, self._setting, task)

    def dismiss(self) -> None:
        # Unlike `shutdown(wait=False)`, this lets `close` wait for them.
        self._ending = Thread(target=self._pool.shutdown)
        self._ending.start()

    def close(self, *, abandon: bool) -> None:
        if self._ending:
            self._ending.join()
        if abandon:
            # Each fork server sees its worker hang up, and ends its runner.
            for process in list((self._pool._processes or {}).values()):
                process.kill()
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context(self._start_method)
        return ProcessPoolExecutor(self.capacity, context, start_worker, (os.getpid(),))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    os.dup2(2, 1)  # Whatever the instructor's code prints must not end up in `--json`.
    if sys.platform == "linux":
        from grader.runner.sandbox.libc import die_with_parent

        die_with_parent(parent)


_graders: dict[tuple[Setting, str], "Grader"] = {}  # This worker's, by assignment.


def _new_grader(setting: Setting, first: Task) -> "Grader":
    from grader.pipeline.stages import Grader  # Only a worker needs the judge.

    stack = contextlib.ExitStack()
    Finalize(None, stack.close, exitpriority=0)
    assignment = assignment_at(setting.course, first.assignment)
    grader = Grader(
        assignment,
        setting.hidden,
        sandbox=setting.sandbox,
        reference_first=first.with_reference,
        use_kept_cases=True,
    )
    stack.enter_context(grader)
    grader.executor.most_servers = setting.fork_servers
    gc.freeze()  # The cases stay for good, so no collection need look at them.
    cases = grader.judge.scored_cases()
    if first.with_reference and grader.kept_cases.can_keep(cases):
        # A copy of this process keeps them while grading goes on. It is waited for at exit.
        keep = partial(_keep, grader.kept_cases, cases, os.getpid())
        multiprocessing.get_context("fork").Process(target=keep).start()
    return grader


def _keep(kept: "KeptCases", cases: "Cases", worker: int) -> None:
    start_worker(worker)
    kept.keep(cases)


def _perform(setting: Setting, task: Task) -> Result:
    if (key := (setting, task.assignment)) not in _graders:
        _graders[key] = _new_grader(setting, task)
    grader = _graders[key]
    if task.work is None:
        return grader.check(reference=task.with_reference)
    if task.standing:
        return grader.explain(task.work, task.standing)
    return grader.grade(task.work, credit_only=task.credit_only)
