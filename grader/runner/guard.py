"""Running a piece of a student's code against a clock, catching its output and its errors.

Student code can undo all this. The judge's watchdog, outside, has the last word on limits.
"""

import io
import linecache
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from grader.runner.failure import TIMEOUT, UNSENDABLE, EndlessLoop, Failure, builtin_class, sendable
from grader.runner.loading.parsing import line_of
from grader.runner.loops.stuck import stuck_at
from grader.runner.loops.watch import LoopWatch
from grader.runner.obstacles import obstacle_behind
from grader.runner.operands import operands
from grader.values.codec import Malformed
from grader.values.script import INPUT_FILE

_AGAIN_SECONDS = 0.05
_FRAMES_SHOWN = 6
_MESSAGE_LENGTH = 500


class OutOfTime(BaseException):
    """Not an `Exception`, so that `except Exception` lets it through."""


class _Sink(io.BufferedIOBase):
    """Keeps the start of what is written to it."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.room = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.kept += data[: self.room]
            self.room -= len(data)
            if self.room <= 0:
                self.kept += b"\n[no more output was kept]\n"
        return len(data)

    def close(self) -> None:
        """Stay open, even if a student wraps the stream and drops the wrapper."""

    def fileno(self) -> int:
        return 1


class _ThreadState(threading.local):
    is_interruptible = False  # Whether the thread is in the student's code.


class Guard:
    def __init__(self, output_limit: int, *, with_operands: bool = False) -> None:
        self.student_files: set[str] = set()
        self.expired = False
        self._with_operands = with_operands
        self._endless: EndlessLoop | None = None
        self._loops = LoopWatch(self.student_files, self._stop_endless)
        self._thread = _ThreadState()
        self._output_limit = output_limit
        self._sink = _Sink()
        self._stream = io.TextIOWrapper(self._sink, "utf-8", errors="backslashreplace")  # type: ignore[type-var]
        sys.stdout = sys.stderr = self._stream
        warnings.showwarning = self._show_warning
        signal.signal(signal.SIGPROF, self._interrupt)
        self.renew_output()

    def add_file(self, file: str, source: str) -> None:
        """Note a file of the student's, so that tracebacks can show its lines."""
        self.student_files.add(file)
        linecache.cache[file] = (
            len(source),
            None,
            [f"{line}\n" for line in source.split("\n")],
            file,
        )

    def _show_warning(self, message: object, category: type, *rest: Any, **more: Any) -> None:
        """Name the student's line, where Python would name a library's path on this machine."""
        frames = traceback.walk_stack(sys._getframe())
        own = (f"{f.f_code.co_filename}, line {line}: " for f, line in frames if self._is_own(f))
        print(f"{next(own, '')}{category.__name__}: {message}", file=sys.stderr)

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self.student_files

    def start_clock(self, seconds: float) -> None:
        self.expired, self._endless = False, None
        self._loops.start()
        signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN_SECONDS)

    def stop_clock(self) -> None:
        self._loops.stop()
        signal.setitimer(signal.ITIMER_PROF, 0)

    def run(self, function: Callable[..., Any], *args: Any) -> tuple[Any, BaseException | None]:
        """Return the function's value and None, or None and what it raised."""
        before = self._thread.is_interruptible
        try:
            try:
                self._thread.is_interruptible = True
                value = function(*args)
            finally:
                self._thread.is_interruptible = before
        except BaseException as error:
            self._thread.is_interruptible = before
            return None, error
        return (None, OutOfTime()) if self.expired else (value, None)

    def uninterrupted(self, function: Callable[..., Any], *args: Any) -> Any:
        """Run code of ours, such as the writing of a message, that must not be left half done."""
        before, self._thread.is_interruptible = self._thread.is_interruptible, False
        try:
            return function(*args)
        finally:
            self._thread.is_interruptible = before

    def renew_output(self) -> None:
        self._sink.room = self._output_limit

    def take_output(self) -> str:
        try:  # noqa: SIM105 - this runs for every case, and `suppress` is slow
            self._stream.flush()
        except ValueError:  # The student detached it.
            pass
        if not self._sink.kept:
            return ""
        text, self._sink.kept = self._sink.kept.decode(errors="replace"), bytearray()
        return text

    def describe(self, error: BaseException) -> Failure:
        is_timeout = self.expired or isinstance(error, OutOfTime)
        wants_line = self._with_operands and (is_timeout or isinstance(error, RecursionError))
        stuck = stuck_at(error, self.student_files) if wants_line else None
        if is_timeout:
            frames = self._own_frames(error)
            return Failure(TIMEOUT, traceback=frames, endless=self._endless, stuck=stuck)
        if isinstance(error, Malformed):
            return Failure(UNSENDABLE, str(error))
        frames = self._own_frames(error)
        if self._with_operands and not isinstance(error, MemoryError):
            values, _ = self.run(operands, error, self.student_files)
            frames += "".join(f"\n  {name} is {value}" for name, value in (values or {}).items())
        traceback.clear_frames(error.__traceback__)  # Their variables may fill the memory.
        message, _ = self.run(str, error.msg if isinstance(error, SyntaxError) else error)
        kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        message = sendable((message or "")[:_MESSAGE_LENGTH])
        obstacle, _ = self.run(obstacle_behind, error)
        files = {frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)}
        return Failure(
            sendable(kind),
            message,
            frames,
            builtin=builtin_class(error),
            obstacle=obstacle,
            stuck=stuck,
            is_from_input=INPUT_FILE in files,
        )

    def _own_frames(self, error: BaseException) -> str:
        places = [
            (
                frame.f_code.co_filename,
                line or line_of(frame.f_code, frame.f_lasti),
                frame.f_code.co_name,
            )
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in self.student_files
        ]
        shown = []
        for file, line, function in list(dict.fromkeys(places))[-_FRAMES_SHOWN:]:
            inside = "" if function == "<module>" else f", in {function}"
            text = linecache.getline(file, line).strip()[:200]
            shown.append(f"{file}, line {line}{inside}\n    {text}")
        return sendable("\n".join(shown))

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        self.expired = True
        if self._thread.is_interruptible:
            raise OutOfTime

    def _stop_endless(self, loop: EndlessLoop) -> NoReturn:
        """Do now what the time limit would do later."""
        self.expired, self._endless = True, loop
        signal.setitimer(signal.ITIMER_PROF, _AGAIN_SECONDS, _AGAIN_SECONDS)
        raise OutOfTime
