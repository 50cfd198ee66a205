"""Picking up changes to the course while the portal runs."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from grader.course.config import find_course
from grader.course.course_files import state_of_files
from grader.errors import GraderError
from grader.pipeline.reading import CourseReading, read_course

_SHORTEST_REST = 0.25  # Seconds.
_LONGEST_HOLD = 5.0


class CourseFollower(threading.Thread):
    """`on_change` is told None as the files change, and then what was read from them."""

    def __init__(
        self, root: Path, out: Path, on_change: Callable[[CourseReading | None], None]
    ) -> None:
        super().__init__(daemon=True)
        self.problems: list[str] = []
        self._root, self._out, self._on_change = root, out, on_change
        self._stopping, self._settled = threading.Event(), threading.Event()
        self._hold_until = time.monotonic() + _LONGEST_HOLD
        self._roster: Path | None = None

    def run(self) -> None:
        seen, rest = None, 0.0
        while not self._stopping.wait(rest):
            started = time.monotonic()
            state = self._state()
            rest = max(_SHORTEST_REST, 50 * (time.monotonic() - started))
            if state != seen:
                seen = self._read()

    def stop(self) -> None:
        self._stopping.set()

    def wait_for_first_reading(self) -> None:
        self._settled.wait()

    def wait_briefly(self) -> None:
        """Give a change that is being read a few seconds to take effect."""
        self._settled.wait(self._hold_until - time.monotonic())

    def _read(self) -> object:
        """Return the state of the files as the reading began."""
        self._hold_until = time.monotonic() + _LONGEST_HOLD
        self._settled.clear()
        self._on_change(None)
        with suppress(GraderError):  # The reading reports it.
            roster = find_course(self._root).config.roster
            self._roster = self._root / roster if roster else None
        state: object = self._state()
        try:
            reading = read_course(self._root, self._out)
        except OSError as error:  # No process could be started. The next round tries again.
            reading, state = CourseReading({}, [f"The course could not be read: {error}."]), None
        for problem in reading.problems:
            if problem not in self.problems:
                logging.getLogger(__name__).warning("Warning: %s", problem)
        self.problems = reading.problems
        self._on_change(reading)
        self._settled.set()
        return state

    def _state(self) -> object:
        entries = "config.yaml", "reference", "assignments", "student_template"
        return state_of_files([*(self._root / e for e in entries), *filter(None, [self._roster])])
