"""How much, and how often, anybody may send."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

from grader.intake.limits import MB

UPLOAD_BYTES = 32 * MB
UPLOAD_FILES = 1_000
KEPT_BYTES = 1_024 * MB  # For one student on one assignment.
FORM_BYTES = 100_000  # For any request but an upload.
UPLOADS_A_MINUTE = 30  # For one student, refused ones included.
FORMS_A_MINUTE = 30  # For one person: sign-ins, keys, names and requests.
WRONG_TOKENS_A_MINUTE = 20  # For one network address.
REGRADE_REQUESTS = 3  # For one student on one exercise.
LONGEST_REASON = 2_000
LONGEST_NAME = 30

_WINDOW = 60  # Seconds.
_LONGEST_WAIT = 3


class RateLimit:
    def __init__(self, a_minute: int, what: str) -> None:
        self._most, self._what = a_minute, what
        self._lock = threading.Lock()
        self._times: dict[object, deque[float]] = {}  # The key used longest ago comes first.

    def spend(self, key: object) -> None:
        """Count one use, or raise TooManyRequests."""
        now = time.monotonic()
        with self._lock:
            self._forget_keys_unused_since(now - _WINDOW)
            times = self._times.get(key) or deque(maxlen=self._most)
            if len(times) == self._most and (wait := int(times[0] + _WINDOW - now + 1)) > 0:
                raise TooManyRequests(
                    f"That is more than the limit of {self._most} {self._what} a minute. "
                    f"Try again in {wait} seconds.",
                    retry_after=wait,
                )
            times.append(now)
            self._times.pop(key, None)
            self._times[key] = times

    def _forget_keys_unused_since(self, moment: float) -> None:
        while self._times and self._times[oldest := next(iter(self._times))][-1] < moment:
            del self._times[oldest]


class OneAtATime:
    """A small ZIP can take seconds and much memory to read, so each student reads one at a time."""

    def __init__(self) -> None:
        self._locks: dict[str, threading.Lock] = {}

    @contextmanager
    def turn_of(self, student: str) -> Iterator[None]:
        lock = self._locks.setdefault(student, threading.Lock())
        if not lock.acquire(timeout=_LONGEST_WAIT):
            raise TooManyRequests("Your last upload is still being read. Try again in a moment.")
        try:
            yield
        finally:
            lock.release()
