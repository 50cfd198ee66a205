"""Keeping the workers busy with the gradebook's ungraded work, and saving what comes back."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from queue import Empty, SimpleQueue
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.regrouping import follow_groups
from grader.pipeline.workers import Task, Workers
from grader.records.result import Result

_AHEAD = 4  # Tasks in hand for each worker: enough to hide our own pauses, few enough for memory.
_SAVE_SECONDS = 0.5
_SLOW_SECONDS = 0.1  # Right work is mostly graded sooner.
_TRIES = 3


class Job(NamedTuple):
    assignment: str
    work: str  # Its id.
    feedback_only: bool


def dispatch(
    book: Gradebook,
    workers: Workers,
    jobs: list[Job],
    on_result: Callable[[Job, Result], None],
    meanwhile: Callable[[], object],
) -> None:
    """Grade every job. Whatever is finished is saved, even if this is interrupted.

    `meanwhile` is called whenever a result is slow to come.
    """
    waiting = deque(jobs)
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    running: dict[Future[Result], Job] = {}
    tries: Counter[Job] = Counter()
    unsaved: defaultdict[str, list[tuple[str, Result]]] = defaultdict(list)
    save_at = time.monotonic() + _SAVE_SECONDS

    def save() -> None:
        while unsaved:
            book.save_results(*unsaved.popitem())

    try:
        while waiting or running:
            # A dying worker takes others' tasks with it. Those run again last, each by itself.
            while waiting and len(running) < (
                1 if tries[waiting[0]] else _AHEAD * workers.capacity
            ):
                job = waiting.popleft()
                standing = book.result(job.assignment, job.work) if job.feedback_only else None
                task = Task(job.assignment, book.work(job.work), standing)
                running[future := workers.submit(task)] = job
                future.add_done_callback(finished.put)
            if time.monotonic() > save_at:
                save()
                save_at = time.monotonic() + _SAVE_SECONDS
            try:
                future = finished.get(timeout=_SLOW_SECONDS)
            except Empty:
                meanwhile()
                continue
            job = running.pop(future)
            try:
                result = future.result()
            except BrokenExecutor:
                tries[job] += 1
                if tries[job] < _TRIES:
                    waiting.append(job)
                    continue
                if job.feedback_only:
                    continue
                result = Result([], {}, "none", fault="the worker that graded it kept dying")
            unsaved[job.assignment].append((job.work, result))
            on_result(job, result)
    finally:
        save()
    for assignment in {job.assignment for job in jobs}:
        follow_groups(book, assignment)
