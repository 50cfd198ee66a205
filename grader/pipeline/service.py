"""Working through the portal's queue, for as long as the portal runs."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from pathlib import Path

from grader.course.loading.reads import has_same_data
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.database import DamagedRecord
from grader.gradebook.queue import LEASE_SECONDS, JobQueue, QueuedJob
from grader.gradebook.regrouping import follow_groups
from grader.pipeline.reading import CourseReading
from grader.pipeline.workers import Task, Workers
from grader.records.outline import Outline
from grader.records.result import Result

_RETRY_AFTER = 1, 10, 60  # Seconds. After that a fault waits for a restart, or a change of course.
_RESTART_SECONDS = 15  # After workers could not be started, or could not grade.
_STOP_SECONDS = 5
_log = logging.getLogger(__name__)


class GradingService(threading.Thread):
    """Workers end with the thread that started them, so this one starts them all."""

    def __init__(
        self, out: Path, start_workers: Callable[[list[str]], Workers], *, sandbox: bool
    ) -> None:
        super().__init__(daemon=True)
        self.problems: dict[str, str] = {}  # Why work waits: by assignment, or under "" for all.
        self.last_busy = 0.0  # By `time.monotonic`.
        self._out, self._start_workers, self._sandbox = out, start_workers, sandbox
        self._woken, self._stopping = threading.Event(), threading.Event()
        self._reading: CourseReading | None = None  # None while the course is being read.
        self._swept: CourseReading | None = None
        self._stored: list[str] = []  # The gradebook's assignments at that sweep.
        self._workers: Workers | None = None
        self._versions: dict[str, object] = {}  # Of what the workers have loaded.
        self._checks: dict[str, list[Future[Result]]] = {}
        self._proven: set[str] = set()  # The assignments whose reference earned full marks.
        self._check_after: dict[str, float] = {}
        self._running: dict[Future[Result], QueuedJob] = {}
        self._regrading: set[str] = set()
        self._renewed = 0.0

    def wake(self, *_: object) -> None:
        self._woken.set()

    def follow(self, reading: CourseReading | None) -> None:
        self._reading = reading
        self.wake()

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        if self.is_alive():
            self.join(_STOP_SECONDS)  # It may be waiting for a cluster to get a worker.

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                with Gradebook(self._out) as book:
                    self._serve(book)
            except Exception as error:  # Whatever it was, the work is safe and staff must know.
                self._report("", str(error) if isinstance(error, GraderError) else repr(error))
                self._stopping.wait(_RESTART_SECONDS)

    def _serve(self, book: Gradebook) -> None:
        # A result that a power cut loses is worked out again, so it need not wait for the disk.
        book.database.run("PRAGMA synchronous = NORMAL")
        queue = JobQueue(book)
        try:
            while not self._stopping.is_set():
                self._woken.clear()
                self._renew_leases(queue)
                if (reading := self._reading) is not None:
                    self._adopt(queue, reading, book.assignments())
                    self._prove(queue, reading)
                    self._collect(book, queue)
                    self._hand_out(book, queue)
                    self._finish_regrades(book, queue)
                self._woken.wait(1)
        finally:
            self._dismiss_workers(queue)

    def _renew_leases(self, queue: JobQueue) -> None:
        if time.monotonic() > self._renewed + LEASE_SECONDS / 5:
            self._renewed = time.monotonic()
            queue.renew(self._running.values())

    def _adopt(self, queue: JobQueue, reading: CourseReading, stored: list[str]) -> None:
        """Have the workers grade the course as it was last read, or as work was renamed since."""
        if reading is self._swept and stored == self._stored:
            return
        # A worker loads an assignment once, perhaps while its files were half edited.
        if reading.versions != self._versions or self.problems or self._checks:
            self._dismiss_workers(queue)
            self._workers = self._start_workers([*reading.versions]) if reading.versions else None
            self._versions, self.problems = reading.versions, {}
        for name in reading.versions:
            queue.add_outdated(name, sandbox=self._sandbox)
        self._swept, self._regrading = reading, set(reading.versions)
        self._stored = stored

    def _finish_regrades(self, book: Gradebook, queue: JobQueue) -> None:
        """Only when all the work is regraded is it known which groups have stayed whole."""
        for name in [each for each in self._regrading if not queue.holds(each)]:
            follow_groups(book, name)
            self._regrading.remove(name)

    def _dismiss_workers(self, queue: JobQueue) -> None:
        workers, jobs = self._workers, list(self._running.values())
        self._workers, self._swept, self._versions, self._running = None, None, {}, {}
        self._checks, self._proven, self._check_after = {}, set(), {}
        if workers:
            workers.close(abandon=True)
        for job in jobs:
            queue.put_back(job)

    def _prove(self, queue: JobQueue, reading: CourseReading) -> None:
        """Grade each reference first. That also warms the workers up."""
        for name in self._versions.keys() - self._proven:
            if name in reading.dormant and name not in self._checks and not queue.holds(name):
                continue
            if name not in self._checks and time.monotonic() > self._check_after.get(name, 0):
                assert self._workers
                count = 1 if name in self.problems else self._workers.capacity
                tasks = [Task(name, with_reference=True)] * count
                self._checks[name] = list(map(self._submit, tasks))
            elif name in self._checks and all(check.done() for check in self._checks[name]):
                if error := next(filter(None, map(Future.exception, self._checks.pop(name))), None):
                    self._report(name, str(error))
                    self._check_after[name] = time.monotonic() + _RESTART_SECONDS
                else:
                    self._proven.add(name)
                    self.problems.pop(name, None)

    def _hand_out(self, book: Gradebook, queue: JobQueue) -> None:
        while self._workers and len(self._running) < self._workers.capacity:
            if not (job := queue.lease(self._proven)):
                break
            try:
                task = self._task_for(book, job)
            except GraderError as error:  # Its student was forgotten, or its work cannot be read.
                _log.warning("Warning: %s", error)
                self._settle(book, queue, job, None)
                continue
            if task:
                self._running[self._submit(task)] = job
            else:
                queue.finish(job)
        if self._running:
            self.last_busy = time.monotonic()

    def _task_for(self, book: Gradebook, job: QueuedJob) -> Task | None:
        """Return what is still to be done. A classmate may have sent the same work."""
        outline, standing = book.outline(job.assignment), None
        with suppress(DamagedRecord):
            standing = book.result(job.assignment, job.work)
        if standing and not has_same_data(standing.fingerprints, book.course_root()):
            standing = None
        if not (standing and self._holds(standing, outline)):
            return Task(job.assignment, book.work(job.work), credit_only=job.stage == "credit")
        if standing.feedback != outline.feedback:
            return Task(job.assignment, book.work(job.work), standing)
        return None

    def _collect(self, book: Gradebook, queue: JobQueue) -> None:
        for future in [each for each in self._running if each.done()]:
            job = self._running[future]
            try:
                result: Result | None = future.result()
            except BrokenExecutor:
                result = None
            with book.database.transaction():
                self._settle(book, queue, job, result)
            del self._running[future]

    def _settle(
        self, book: Gradebook, queue: JobQueue, job: QueuedJob, result: Result | None
    ) -> None:
        if job.assignment not in book.assignments():  # It was renamed, and the job with it.
            queue.put_back(job)
            return
        outline = book.outline(job.assignment)
        if result and self._holds(result, outline):
            book.save_results(job.assignment, [(job.work, result)])
            is_explained = result.feedback == outline.feedback
            if is_explained or job.stage == "credit":
                queue.finish(job, then=None if is_explained else "feedback")
                return
        if job.failures < len(_RETRY_AFTER):
            queue.put_back(job, wait=_RETRY_AFTER[job.failures], failed=True)
            return
        if job.work in book.ungraded(job.assignment, sandbox=self._sandbox):
            fault = (result and result.fault) or "no worker could grade it"
            book.save_results(job.assignment, [(job.work, Result([], {}, "none", fault=fault))])
            _log.warning("Warning: work on %s is left for staff, after a fault.", job.assignment)
        queue.finish(job)

    def _holds(self, result: Result, outline: Outline) -> bool:
        """Say whether the result's credit is what the assignment would give today."""
        return (
            not result.fault
            and result.grading_version == outline.grading_version
            and outline.fingerprints().items() <= result.fingerprints.items()
            and not (self._sandbox and result.isolation == "none")
        )

    def _submit(self, task: Task) -> Future[Result]:
        assert self._workers
        future = self._workers.submit(task)
        future.add_done_callback(self.wake)
        return future

    def _report(self, assignment: str, problem: str) -> None:
        if self.problems.get(assignment) != problem:
            _log.warning("Warning: work is taken, but waits to be graded. %s", problem)
        self.problems[assignment] = problem
