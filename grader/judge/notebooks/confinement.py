"""Where a master's tests run in the judge, and what they may not do there.

A test is the author's, but the values in it are a student's: a path, say, that the test opens.
"""

import contextlib
import os
import sys
import traceback
from collections.abc import Collection, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from grader.course.notebooks.master import Master
from grader.execution.cpu_limit import cpu_limit
from grader.execution.faults import RunnerLost
from grader.execution.watchdog import Watchdog
from grader.runner.failure import TIMEOUT, Failure

_REFUSED = {
    *("os.system", "os.exec", "os.fork", "os.posix_spawn", "subprocess.Popen", "socket.connect"),
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.chdir", "os.putenv"),
    *("pickle.find_class", "sqlite3.connect", "socket.getaddrinfo"),
}
_WATCHED = {"open", "exec", *_REFUSED}
_RUN_THEIR_OWN_CODE = "grader", "collections", "dataclasses", "typing"


@dataclass
class Confinement:
    readable: Collection[str]
    refused: str = ""  # Noted too, since the test may catch the error.


_current: ContextVar[Confinement | None] = ContextVar("confinement", default=None)


@contextlib.contextmanager
def beside_master(master: Master) -> Iterator[None]:
    """Work in the master's folder. Its modules are imported anew each time, so keep no state."""
    folder = str(master.folder)
    files = (*master.files, *master.private_files, *master.solved_files)
    own = {file.partition("/")[0].removesuffix(".py") for file in files if file.endswith(".py")}
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.append(folder)
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path.remove(folder)
        sys.dont_write_bytecode = before
        for name in [name for name in sys.modules if name.partition(".")[0] in own] if own else ():
            if folder in repr(sys.modules[name]):
                del sys.modules[name]


@contextlib.contextmanager
def confined(readable: Collection[str], seconds: float) -> Iterator[Confinement]:
    """Let the code inside read only these files and the libraries, for so much CPU time."""
    _install_hook()
    confinement = Confinement(readable)
    token = _current.set(confinement)
    try:
        with cpu_limit(seconds, lambda: RunnerLost(Failure(TIMEOUT))):
            yield confinement
    finally:
        _current.reset(token)


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


@cache
def _library_folders() -> tuple[str, ...]:
    ours = Path(__file__).parents[2]
    installed = (each for each in sys.path if each.endswith("-packages"))
    places = sys.prefix + "/lib", sys.base_prefix + "/lib", ours, "/usr/share", *installed
    return tuple(f"{each}/" for each in places)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _WATCHED or (confinement := _current.get()) is None:
        return
    stack = traceback.walk_stack(sys._getframe(1))
    callers = [str(frame.f_globals.get("__name__")) for frame, _ in stack]
    if Watchdog.__module__ in callers:  # It reads /proc while the test waits for a runner.
        return
    if event == "exec":
        is_import = any(caller.startswith("importlib") for caller in callers)
        if is_import or callers[0].partition(".")[0] in _RUN_THEIR_OWN_CODE:
            return
        event = "run text as code"
    if event == "open":
        if isinstance(args[0], int):
            return
        path = os.path.abspath(os.fsdecode(args[0]))  # noqa: PTH100 - links stay
        is_readable = path in confinement.readable or path.startswith(_library_folders())
        if is_readable and not args[2] & (os.O_WRONLY | os.O_RDWR):
            return
        event = f"open {os.path.relpath(path)}"
    confinement.refused = event
    raise PermissionError(f"a test in the judge may not {event}")
