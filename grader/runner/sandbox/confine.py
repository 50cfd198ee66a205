"""The steps that turn a forked process into a confined one."""

import os
import resource
import sys
from pathlib import Path

import numpy as np

from grader.records.result import Isolation
from grader.runner.protocol import ServerSettings

_OPEN_FILES = 64
CHANNEL = 3

_WAYS_OUT = (
    "Grade on Linux 5.13 or later, under WSL2, or in a container from the Dockerfile. "
    "If you trust every submission, --no-sandbox runs them with no isolation."
)


class NoSandbox(Exception):
    def __init__(self, cause: object) -> None:
        super().__init__(f"Students' code cannot be isolated here: {cause}. {_WAYS_OUT}")


class Sandbox:
    """Built once in the fork server, and entered by each runner."""

    def __init__(self, settings: ServerSettings) -> None:
        if sys.platform != "linux":
            raise NoSandbox("this is not Linux")
        try:
            from grader.runner.sandbox import landlock, libc, private_root, readable, syscalls

            self._filter = syscalls.compile_filter()
        except (RuntimeError, OSError) as error:
            raise NoSandbox(f"libseccomp (the package libseccomp2) is needed: {error}") from None
        has_landlock = landlock.is_available()
        if not has_landlock and os.geteuid() != 0:
            raise NoSandbox("the kernel has no Landlock, and only root can do without it")
        files = readable.find_readable(settings.hidden, settings.libraries)
        kind = landlock.LandlockWall if has_landlock else private_root.PrivateRootWall
        self.wall = kind(Path(settings.home), files)
        self._libc, self._settings, self._import_path = libc, settings, files.import_path
        self.isolation: Isolation = self.wall.isolation
        self.scratch_parent = self.wall.scratch_parent

    def enter(self, scratch: Path, server: int) -> Path:
        """Confine this process, and return its scratch folder as it now sees it."""
        # Memory is allowed on top of what the preloaded libraries have taken.
        preloaded = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        scratch = self.wall.enter(scratch)
        _close_all_but_the_channel()
        _limit(resource.RLIMIT_AS, preloaded + self._settings.memory_mb * 2**20)
        _limit(resource.RLIMIT_FSIZE, self._settings.scratch_mb * 2**20)
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        _limit(resource.RLIMIT_CORE, 0)
        self._libc.drop_privileges()
        self._libc.die_with_parent(server)
        self._libc.load_seccomp(self._filter)
        sys.path[:] = self._import_path
        # If libraries were unreadable, every student would fail through no fault of theirs.
        os.close(os.open(np.__file__, os.O_RDONLY))
        return scratch

    def dismantle(self) -> None:
        self.wall.dismantle()


class Unconfined:
    """What `--no-sandbox` gives: a scratch folder, and the judge's watch on time and memory."""

    isolation: Isolation = "none"

    def __init__(self, settings: ServerSettings) -> None:
        self.scratch_parent = Path(settings.home)

    def enter(self, scratch: Path, server: int) -> Path:
        _close_all_but_the_channel()
        return scratch

    def dismantle(self) -> None:
        """There is nothing to undo."""


def _close_all_but_the_channel() -> None:
    os.closerange(CHANNEL + 1, min(os.sysconf("SC_OPEN_MAX"), 2**20))


def _limit(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))
