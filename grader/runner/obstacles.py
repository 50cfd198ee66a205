"""Noticing when something of ours, and not a mistake of the student's, may have stopped code."""

import builtins
import errno
import io
import os
import re
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from functools import wraps
from typing import Any

from grader.runner.failure import OTHER_NAMES, Obstacle, sendable
from grader.values.codec import Malformed
from grader.values.pytorch import weights

# PyTorch has no exception class for this.
_NO_GPU = re.compile("not compiled with CUDA|no NVIDIA driver|No CUDA GPUs")
_TYPE_PARAMETERS = re.compile(r"\s*((def|class) +\w+\[|type +\w+ *[=\[])")
_MAX_KEPT = 3
_MAX_CHAIN = 50
_REFUSED_ERRORS = {errno.EPERM, errno.EACCES, errno.EROFS, errno.ENOSYS, errno.ENOTSUP, errno.EXDEV}
_LIMIT_ERRORS = {
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], "disk"),
    errno.EMFILE: "open file",
    errno.ENOMEM: "memory",
}
# SQLite hides the system's error behind its own: PERM, BUSY, READONLY, IOERR, FULL, CANTOPEN.
_SQLITE_FILE_ERRORS = {3, 5, 8, 10, 13, 14}
# Where Python starts a process or reaches for the network. An audit hook would slow other code.
_REFUSED_CALLS = [
    (os, "fork", "a process"),
    (os, "system", "a process"),
    (subprocess.Popen, "__init__", "a process"),
    (socket, "getaddrinfo", "the network"),
    (socket.socket, "__init__", "the network"),
]
_FILE_CALLS = [(builtins, "open"), (io, "open")]
_FILE_CALLS += [(os, name) for name in ("open", "mkdir", "listdir", "scandir", "stat")]
# Their `exists`, `glob` and `walk` swallow the error, so the student's code never sees it.
_SEARCHING = "os", "genericpath", "glob", "pathlib"


class Obstacles:
    """Collects refusals as they happen, since the student's code may swallow the error."""

    def __init__(self) -> None:
        self._met: list[Obstacle] = []
        self._student_files: Collection[str] = ()
        self._file_error: OSError | None = None  # The latest. It may still be on its way up.
        self._wrappers = [
            (owner, name, self._noting(getattr(owner, name), Obstacle("refusal", subject)))
            for owner, name, subject in _REFUSED_CALLS
        ] + [
            (owner, name, self._keeping_errors(getattr(owner, name))) for owner, name in _FILE_CALLS
        ]

    def install(self, student_files: Collection[str]) -> None:
        self._student_files = student_files
        for owner, name, wrapper in self._wrappers:
            setattr(owner, name, wrapper)
        weights.on_other_names = self._note_other_names

    def _note_other_names(self, unplaced: list[str]) -> None:
        self.add(OTHER_NAMES)
        if unplaced:
            self.add(Obstacle("weights", _brief(", ".join(unplaced))))

    def _noting(self, function: Callable[..., Any], obstacle: Obstacle) -> Callable[..., Any]:
        is_shell = function is os.system  # It returns a status, and raises nothing.

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                result = function(*args, **kwargs)
            except OSError:
                self.add(obstacle)
                raise
            if is_shell and result:
                self.add(obstacle)
            return result

        return call

    def _keeping_errors(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except OSError as error:
                if self._is_students_search() and (found := _as_obstacle(error)):
                    self.add(found)
                else:
                    self._settle_file_error()
                    self._file_error = error
                raise

        return call

    def _is_students_search(self) -> bool:
        is_search = False
        for frame, _ in traceback.walk_stack(sys._getframe()):
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if frame.f_code.co_name in ("makedirs", "mkdir"):
                return False
            if package not in (*_SEARCHING, "grader"):
                return is_search and frame.f_code.co_filename in self._student_files
            is_search |= package != "grader"
        return False

    def _settle_file_error(self) -> None:
        """Libraries try files and do without, so only an error that reaches the student counts."""
        error, self._file_error = self._file_error, None
        if error and (obstacle := _as_obstacle(error)):
            frames = traceback.walk_tb(error.__traceback__)
            if any(frame.f_code.co_filename in self._student_files for frame, _ in frames):
                self.add(obstacle)

    def add(self, obstacle: Obstacle) -> None:
        if len(self._met) < _MAX_KEPT and obstacle not in self._met:
            self._met.append(obstacle)

    def take(self) -> list[Obstacle]:
        """Return those met since the last time."""
        self._settle_file_error()
        met, self._met = self._met, []
        return met


OBSTACLES = Obstacles()  # Made once in the fork server, and installed in each runner.


def obstacle_behind(error: BaseException) -> Obstacle | None:
    """Look at the error and at each one that it wraps or was raised from."""
    return next(filter(None, map(_as_obstacle, _chain(error))), None)


def _chain(error: BaseException) -> Iterator[BaseException]:
    chain = [error]
    for each in chain:
        yield each
        grouped = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        for inner in each.__cause__, each.__context__, *each.args, *grouped:
            if isinstance(inner, BaseException) and len(chain) < _MAX_CHAIN:
                chain.append(inner)


def _as_obstacle(error: BaseException) -> Obstacle | None:
    match error:
        case ModuleNotFoundError(name=str(name)) if "." not in name:
            return Obstacle("library", _brief(name))
        case ImportError():
            return Obstacle("import", _brief(error.name or error.msg))
        case SyntaxError() if sys.version_info < (3, 12) and _may_be_newer_syntax(error):
            return Obstacle("syntax", "3.12")
        case FileNotFoundError():
            return Obstacle("file", _brief(error.filename or error))
        case UnicodeDecodeError() if _is_from_a_file(error):
            return Obstacle("encoding", _brief(error.encoding))
        case socket.gaierror():
            return Obstacle("refusal", "the network")
        case OSError() if error.errno in _REFUSED_ERRORS:
            return Obstacle("refusal", _brief(error.filename or error.strerror))
        case OSError() if error.errno in _LIMIT_ERRORS:
            return Obstacle("limit", _LIMIT_ERRORS[error.errno])
        case MemoryError():
            return Obstacle("limit", "memory")
        case RuntimeError(args=(str(text),)) if "DefaultCPUAllocator" in text:  # From PyTorch.
            return Obstacle("limit", "memory")
        case RuntimeError(args=(str(text),)) | AssertionError(args=(str(text),)) if _NO_GPU.search(
            text
        ):
            return Obstacle("refusal", "a GPU")
        case RuntimeError(args=("can't start new thread",)):
            return Obstacle("limit", "thread")
        case Malformed():
            return Obstacle("limit", "value size")
    if vars(error).get("sqlite_errorcode", 0) & 0xFF in _SQLITE_FILE_ERRORS:
        return Obstacle("refusal", "a database file")
    return None


def _may_be_newer_syntax(error: SyntaxError) -> bool:
    return "f-string" in str(error.msg) or bool(_TYPE_PARAMETERS.match(error.text or ""))


def _is_from_a_file(error: UnicodeDecodeError) -> bool:
    """A text file decodes in pieces, through `codecs`. A call of `bytes.decode` does not."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__") == "codecs" for frame, _ in frames)


def _brief(subject: object) -> str:
    return sendable(str(subject)[:100])
