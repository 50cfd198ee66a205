"""Keeping a course's function from being turned against the course by the arguments it is given.

A callable that is handed to a student's code stays in the judge, outside the sandbox. Unguarded,
`lambda path: open(path).read()` would give them the reference.
"""

import contextlib
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from types import FrameType
from typing import Any

from grader.course.loading.reads import is_in_a_library
from grader.runner.sandbox.readable import SYSTEM_DATA
from grader.runner.sandbox.settings import ServerSettings

_READS = "open", "os.listdir", "os.scandir"
_CHANGES = "os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.chmod", "sqlite3.connect"
_MOVES = "os.rename", "os.link", "os.symlink"
_NEVER = {
    **dict.fromkeys(["subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"], "a process"),
    **dict.fromkeys(["socket.getaddrinfo", "socket.connect", "socket.sendto"], "the network"),
    "pickle.find_class": "pickle",
    "exec": "`eval` or `exec`",
}
_EVENTS = frozenset([*_READS, *_CHANGES, *_MOVES, *_NEVER])
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_CALLBACKS = "grader.execution.callbacks"
# What these do on a callback's behalf is no choice of the student's.
_TRUSTED = "grader.execution.session", "importlib._bootstrap", "linecache", "tempfile"

_in_force: list["CallbackGuard"] = []


class Refused(PermissionError):
    pass


class CallbackGuard:
    """It may read what a runner may, and use the temporary files that tests make."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings

    @contextlib.contextmanager
    def guarding(self) -> Iterator[None]:
        _install_hook()
        _in_force.append(self)
        try:
            yield
        finally:
            _in_force.pop()

    def check(self, event: str, args: tuple[Any, ...], caller: FrameType) -> None:
        if event == "exec" and is_in_a_library(caller.f_code.co_filename):
            return  # SciPy's distributions and named tuples are made in this way.
        if subject := _NEVER.get(event) or self._forbidden_path(event, args):
            raise Refused(f"a function that the course passes in may not use {subject}")

    def _forbidden_path(self, event: str, args: tuple[Any, ...]) -> str:
        only_reads = event in _READS and not (event == "open" and args[2] & _WRITING)
        for given in args[: 1 + (event in _MOVES)]:
            if isinstance(given, int):
                return "a file descriptor"
            if given == ":memory:":
                continue
            path = Path(os.fsdecode(given or ".")).resolve()
            if not (self._is_temporary(path) or (only_reads and self._is_public(path))):
                return f"the file {path.name}"
        return ""

    def _is_public(self, path: Path) -> bool:
        about_the_machine = *SYSTEM_DATA, f"/proc/{os.getpid()}/maps"
        is_for_libraries = is_in_a_library(str(path)) or str(path).startswith(about_the_machine)
        return is_for_libraries or path in self._provided

    @cached_property
    def _provided(self) -> set[Path]:
        """The data files, and the folders that they are provided in."""
        return {
            each.resolve()
            for name, file in self._settings.provided.items()
            for each in [Path(file), *Path(file).parents[: name.count("/") + 1]]
        }

    def _is_temporary(self, path: Path) -> bool:
        top = Path(tempfile.gettempdir()).resolve()
        hidden = {Path(each).resolve() for each in self._settings.hidden} - {top}
        made_by_tests = f"{top}/pytest-of-", f"{top}/{tempfile.gettempprefix()}", os.devnull
        return str(path).startswith(made_by_tests) and hidden.isdisjoint([path, *path.parents])


def _hook(event: str, args: tuple[Any, ...]) -> None:
    if _in_force and event in _EVENTS and _is_the_callbacks_doing(caller := sys._getframe(1)):
        _in_force[-1].check(event, args, caller)


def _is_the_callbacks_doing(caller: FrameType) -> bool:
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(caller))
    deciding = (name for name in modules if name.startswith((*_TRUSTED, _CALLBACKS)))
    return next(deciding, None) == _CALLBACKS


@cache
def _install_hook() -> None:
    sys.addaudithook(_hook)
