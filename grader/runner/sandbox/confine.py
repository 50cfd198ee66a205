"""The steps that turn a forked process into a confined one."""

import contextlib
import os
import resource
import shutil
import socket
import sys
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from grader.records.result import Isolation
from grader.runner.protocol import SetupFailed, Spawned, frame
from grader.runner.sandbox import pipes, provided
from grader.runner.sandbox.helper import FIRST_FREE_DESCRIPTOR, close_descriptors_after
from grader.runner.sandbox.readable import find_readable
from grader.runner.sandbox.settings import ServerSettings

_OPEN_FILES = 64
CHANNEL = FIRST_FREE_DESCRIPTOR

_WAYS_OUT = (
    "Grade on Linux 5.13 or later, under WSL2, or as root in a container from the Dockerfile. "
    "If you trust every submission, --no-sandbox runs them with no isolation."
)


class NoSandbox(Exception):
    def __init__(self, cause: object) -> None:
        super().__init__(f"Students' code cannot be isolated here: {cause}. {_WAYS_OUT}")


class Wall(Protocol):
    """What keeps a runner from the machine's files. It holds the provided data too."""

    isolation: Isolation
    scratch_parent: Path  # The folder `provided` is next to it.
    helpers: list[socket.socket]  # If one of these hangs up, runners can no longer work.
    allows_hard_links: bool
    root_for_judge: str  # After it, a scratch folder's path leads to what is mounted there.

    def enter(self, scratch: Path, limit_mb: int) -> Path:
        """Confine this process, and return its scratch folder as it now sees it."""

    def erase_traces(self, scratch: Path) -> None:
        """Undo whatever a runner that has ended could leave outside its scratch folder."""

    def dismantle(self) -> None:
        """Make the server's home safe to remove."""


class Sandbox:
    """Built once in the fork server, and entered by each runner."""

    def __init__(self, settings: ServerSettings) -> None:
        if sys.platform != "linux":
            raise NoSandbox("this is not Linux")
        try:
            from grader.runner.sandbox import landlock, libc, private_root, syscalls
            from grader.runner.sandbox.process_ids import PrivateIds
        except (RuntimeError, OSError) as error:
            raise NoSandbox(f"libseccomp (the package libseccomp2) is needed: {error}") from None
        home, files = Path(settings.home), find_readable(settings.hidden, settings.libraries)
        self.wall: Wall
        if landlock.is_available():
            self.wall = landlock.LandlockWall(home, files, settings.provided)
        elif os.geteuid() == 0:
            prebuilt = Path(settings.prebuilt_root) if settings.prebuilt_root else None
            self.wall = private_root.PrivateRootWall(home, files, settings.provided, prebuilt)
        else:
            raise NoSandbox("the kernel has no Landlock, and only root can do without it")
        self._filter = syscalls.compile_filter(
            hard_links=self.wall.allows_hard_links, channel=CHANNEL, open_files=_OPEN_FILES
        )
        self._libc, self._settings, self._import_path = libc, settings, files.import_path
        self._ids: PrivateIds | None = None
        with contextlib.suppress(OSError):
            self._ids = PrivateIds()

    def fork(self) -> int:
        if self._ids:
            self._ids.shuffle()
        return os.fork()

    def announce(self, judge: socket.socket, news: Spawned | SetupFailed) -> None:
        if self._ids and isinstance(news, Spawned):
            news.is_pid_private = True
            self._ids.send(judge, frame(news), news.pid)
        else:
            judge.sendall(frame(news))

    def enter(self, scratch: Path, server: int) -> Path:
        """Confine this process, and return its scratch folder as it now sees it."""
        # Memory is allowed on top of what the preloaded libraries have taken.
        sizes = os.open("/proc/self/statm", os.O_RDONLY)  # `open` would fetch its inode number.
        preloaded = int(os.read(sizes, 100).split()[0]) * resource.getpagesize()
        scratch = self.wall.enter(scratch, self._settings.scratch_mb)
        close_descriptors_after(CHANNEL)
        _limit(resource.RLIMIT_AS, preloaded + self._settings.memory_mb * 2**20)
        _limit(resource.RLIMIT_FSIZE, self._settings.scratch_mb * 2**20)
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        _limit(resource.RLIMIT_CORE, 0)
        self._libc.drop_privileges()
        self._libc.stay_inspectable()
        self._libc.die_with_parent(server)
        self._libc.load_seccomp(self._filter)
        sys.path[:] = self._import_path
        os.utime = _check_existence  # type: ignore[assignment]
        pipes.provide(scratch)
        # If libraries were unreadable, every student would fail through no fault of theirs.
        os.stat(np.__file__)  # noqa: PTH116 - quicker
        os.close(os.open(np.__file__, os.O_RDONLY))
        return scratch


class Unconfined:
    """What `--no-sandbox` gives: a scratch folder, and the judge's watch on time and memory."""

    def __init__(self, settings: ServerSettings) -> None:
        self.wall: Wall = _NoWall(settings)

    def fork(self) -> int:
        return os.fork()

    def announce(self, judge: socket.socket, news: Spawned | SetupFailed) -> None:
        judge.sendall(frame(news))

    def enter(self, scratch: Path, server: int) -> Path:
        close_descriptors_after(CHANNEL)
        return scratch


class _NoWall:
    isolation: Isolation = "none"
    allows_hard_links = True
    root_for_judge = ""

    def __init__(self, settings: ServerSettings) -> None:
        self.helpers: list[socket.socket] = []
        self.scratch_parent = Path(settings.home, "scratch")
        self.scratch_parent.mkdir()
        # Through a hard link, a runner could change the course's own file.
        provided.gather(settings.provided, Path(settings.home, "provided"), shutil.copyfile)

    def enter(self, scratch: Path, limit_mb: int) -> Path:
        return scratch

    def erase_traces(self, scratch: Path) -> None:
        """Nothing is promised."""

    def dismantle(self) -> None:
        """There is nothing to undo."""


def _check_existence(
    path: str, *times: object, ns: object = None, _stat: Any = os.stat, **where: object
) -> None:
    """The filter lets every `utime` succeed, but `Path.touch` creates a file only if it fails."""
    _stat(path, **where)


def _limit(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))
