"""A limit on the CPU time of the instructor's own code, which runs in our process."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator


class _OutOfTime(BaseException):
    """Not an `Exception`, which a library's retries, or a cross-validation, would swallow."""


@contextlib.contextmanager
def cpu_limit(seconds: float, error: Callable[[], BaseException] = _OutOfTime) -> Iterator[None]:
    """Stop the code inside once it has used this much time, with `error` or a TimeoutError."""

    def interrupt(*_: object) -> None:
        raise error()

    if threading.current_thread() is not threading.main_thread():  # Only it gets signals.
        yield
        return
    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    except _OutOfTime:
        raise TimeoutError("it took too long") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
