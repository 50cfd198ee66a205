"""The judge's end of a fork server."""

import contextlib
import os
import shutil
import socket
import struct
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from grader.cache import cache_folder
from grader.course.config import Course, package_of
from grader.errors import GraderError
from grader.execution.faults import Fault
from grader.execution.head_start import adopt
from grader.execution.server_process import PACKAGE, launch
from grader.runner.protocol import (
    LENGTH,
    Retire,
    Retired,
    SetupFailed,
    Spawn,
    Spawned,
    frame,
)
from grader.runner.sandbox.settings import ServerSettings

# Names a folder that `build_private_root` has filled.
_PREBUILT_ROOT = "GRADER_PRIVATE_ROOT"

_decode = msgspec.msgpack.Decoder(Spawned | Retired | SetupFailed).decode


class CannotIsolate(GraderError):
    """No runner can be confined on this machine, so nobody can be graded."""


class ForkServer:
    """Starts at once and gets ready in the background. Its memory holds nothing of ours."""

    def __init__(
        self,
        course: Course,
        hidden: Iterable[Path],
        provided: Mapping[str, Path] | None = None,
        *,
        sandbox: bool,
        imported: Iterable[str] = (),
        preload: Sequence[str] = (),
    ) -> None:
        """`provided` gives the data files, by their path in each runner's scratch folder.

        The libraries that are `imported` by the reference are as readable as the listed ones.
        """
        if os.name != "posix":
            raise CannotIsolate(
                "Grading needs Linux. Use WSL2, or a container from the Dockerfile."
            )
        self.preloaded = set(preload)
        self._may_be_importing = bool(preload)
        self._process, self._control, self._home = adopt(preload) or launch(course.root)
        self._private_pids: dict[int, int] = {}  # The server's id for each runner, by ours.
        if sys.platform == "linux":
            self._control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, True)
        self.settings = _settings(
            course, self._home, hidden, provided or {}, sandbox, imported, preload
        )
        Path(self._home, "settings.json").write_bytes(msgspec.json.encode(self.settings))
        with contextlib.suppress(ConnectionError):  # If it has died, `spawn` says so.
            self._control.sendall(b".")  # The settings are ready.

    def spawn(self, preload: tuple[str, ...]) -> tuple[Spawned, socket.socket]:
        """Return a new runner, and the channel to it."""
        ours, theirs = socket.socketpair()
        with theirs, contextlib.suppress(ConnectionError):  # Its refusal can still be read.
            socket.send_fds(self._control, [frame(Spawn(list(preload)))], [theirs.fileno()])
        self.preloaded.update(preload)
        self._may_be_importing = False
        try:
            reply = self._receive()
        except BaseException:
            ours.close()
            raise
        assert isinstance(reply, Spawned)
        return reply, ours

    def retire(self, pid: int) -> None:
        with contextlib.suppress(ConnectionError):  # Its runners died with it.
            self._control.sendall(frame(Retire(self._private_pids.pop(pid, pid))))

    def post_mortem(self, pid: int) -> int | None:
        """Retire a runner that has hung up. Return its exit code, or None if it was still alive."""
        with contextlib.suppress(ConnectionError):
            self._control.sendall(frame(Retire(self._private_pids.pop(pid, pid), report=True)))
        reply = self._receive()
        assert isinstance(reply, Retired)
        return reply.exit_code

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        with self._control, contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)  # A forked worker may hold a copy of it.
        if self._may_be_importing:  # It has no runner, and PyTorch would take seconds to finish.
            self._process.kill()
        if self._process.wait() != 0:
            shutil.rmtree(self._home, ignore_errors=True)

    def _receive(self) -> Spawned | Retired:
        try:
            head, extras, _, _ = self._control.recvmsg(LENGTH.size, 64, socket.MSG_WAITALL)
            body = self._control.recv(int.from_bytes(head, "little"), socket.MSG_WAITALL)
            reply: Spawned | Retired | SetupFailed = _decode(body)
        except (ConnectionError, msgspec.DecodeError):
            self._process.wait()
            raise Fault("the process that starts runners has died") from None
        if isinstance(reply, SetupFailed):
            raise CannotIsolate(reply.reason)
        if isinstance(reply, Spawned) and reply.is_pid_private:
            [(_, _, credentials)] = extras
            (pid,) = struct.unpack_from("i", credentials)
            self._private_pids[pid], reply.pid = reply.pid, pid
        return reply


def build_private_root(course: Course, hidden: Iterable[Path], root: Path) -> None:
    """Copy the libraries now, so that a server without Landlock or mounts starts at once."""
    from grader.runner.sandbox.private_root import copy_libraries
    from grader.runner.sandbox.readable import find_readable

    os.umask(0o022)  # Runners are other users.
    root.mkdir()
    copy_libraries(root, find_readable(_secrets(course, hidden), _packages(course)))


def _settings(
    course: Course,
    home: str,
    hidden: Iterable[Path],
    provided: Mapping[str, Path],
    sandbox: bool,
    imported: Iterable[str],
    preload: Sequence[str],
) -> ServerSettings:
    return ServerSettings(
        home=home,
        hidden=_secrets(course, hidden),
        libraries=sorted({*_packages(course), *map(package_of, imported)}),
        listed=[*course.config.libraries, *course.config.optional_libraries],
        preload=list(preload),
        provided={name: str(path.absolute()) for name, path in provided.items()},
        prebuilt_root=os.environ.get(_PREBUILT_ROOT),
        sandbox=sandbox,
        memory_mb=course.config.limits.memory_mb,
        scratch_mb=course.config.limits.scratch_mb,
    )


def _secrets(course: Course, hidden: Iterable[Path]) -> list[str]:
    own = course.root, course.root / "reference", course.root / "assignments"
    ours = PACKAGE, cache_folder(), Path(tempfile.gettempdir())
    return [str(path.absolute()) for path in (*own, *hidden, *ours)]


def _packages(course: Course) -> list[str]:
    config = course.config
    return sorted(set(map(package_of, [*config.libraries, *config.optional_libraries])))
