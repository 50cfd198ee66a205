"""Limiting the CPU time of an instructor's code that runs in this process."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator


def _too_long() -> TimeoutError:
    return TimeoutError("it took too long")


@contextlib.contextmanager
def cpu_limit(seconds: float, error: Callable[[], BaseException] = _too_long) -> Iterator[None]:
    """Raise the error each time that the code inside has used this much time."""

    def interrupt(*_: object) -> None:
        raise error()

    if threading.current_thread() is not threading.main_thread():  # Only it gets signals.
        yield
        return
    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
