"""The fork server: a clean process that has imported libraries, and never a course or a student."""

import contextlib
import gc
import importlib
import os
import resource
import select
import signal
import socket
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import NoReturn

import msgspec

from grader.runner.protocol import (
    Ready,
    Retire,
    Retired,
    SetupFailed,
    Spawn,
    Spawned,
    frame,
)
from grader.runner.sandbox import provided
from grader.runner.sandbox.confine import CHANNEL, NoSandbox, Sandbox, Unconfined
from grader.runner.sandbox.readable import folders_of_shared_objects
from grader.runner.sandbox.scratch import ScratchFolders, remove_tree
from grader.runner.sandbox.settings import ServerSettings
from grader.runner.student_process import serve
from grader.values.pytorch.setup import import_late_parts, set_up_torch

# Imported by most submissions, or by NumPy on first use. Once here is cheaper than in each runner.
_COMMON = "numpy.ma numpy.random numpy.typing csv dataclasses heapq json statistics typing"
_DYING_SECONDS = 1.0

_decode = msgspec.msgpack.Decoder(Spawn | Retire).decode


def main() -> NoReturn:
    """Serve the judge, on standard input, until it closes that or dies."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.umask(0o022)  # A runner may be another user, and must read what is made here.
    settings = _wait_for_settings(control, Path(sys.argv.pop()), sys.argv.pop().split())
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError):  # Landlock's rules hold a file each.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with contextlib.suppress(ConnectionError):
        try:
            sandbox = Sandbox(settings) if settings.sandbox else Unconfined(settings)
        except (NoSandbox, OSError) as error:
            # The judge removes the home: from here, that might reach into mounted libraries.
            control.sendall(frame(SetupFailed(_refusal(error))))
            os._exit(1)
        RunnerFactory(control, sandbox, settings).run()
    sandbox.wall.dismantle()
    remove_tree(Path(settings.home))
    os._exit(0)


def _wait_for_settings(control: socket.socket, home: Path, libraries: list[str]) -> ServerSettings:
    """Import meanwhile what is needed anyway, since the judge may still be loading the course."""
    with contextlib.suppress(OSError):
        folders_of_shared_objects()  # Now, so that these libraries make nothing more readable.
    gc.disable()
    with warnings.catch_warnings(action="ignore"):
        for module in *_COMMON.split(), *libraries:
            _import(module, is_listed=False)
    gc.freeze()
    gc.enable()
    if not control.recv(1):
        remove_tree(home)
        os._exit(0)
    return msgspec.json.decode((home / "settings.json").read_bytes(), type=ServerSettings)


class RunnerFactory:
    def __init__(
        self, control: socket.socket, sandbox: Sandbox | Unconfined, settings: ServerSettings
    ) -> None:
        data, self._listed = list(settings.provided), settings.listed
        self._preloaded: set[str] = set()
        self._control, self._sandbox, self._data = control, sandbox, data
        self._data_entries = len(
            {part for name in data for part in (Path(name), *Path(name).parents)}
        )
        self._folders = ScratchFolders(sandbox.wall.scratch_parent, sandbox.wall.erase_traces)
        self._scratch_folders: dict[int, Path] = {}
        self._preload(_COMMON.split())
        with contextlib.suppress(Exception):  # The first runner that needs them reports it.
            self._preload(settings.preload)

    def run(self) -> None:
        """Serve until the judge hangs up, or a helper dies: the judge then starts a new server."""
        waiting = select.poll()
        waiting.register(self._control, select.POLLIN)
        for helper in self._folders.remover, *self._sandbox.wall.helpers:
            waiting.register(helper, select.POLLHUP)
        try:
            while [ready for ready, _ in waiting.poll()] == [self._control.fileno()]:
                # Reading the length first keeps each read to one message, and its descriptor.
                head, channels, _, _ = socket.recv_fds(self._control, 8, 1)
                if not head:
                    return
                length = int.from_bytes(head, "little")
                match _decode(self._control.recv(length, socket.MSG_WAITALL)):
                    case Spawn(preload):
                        news = self._spawn(preload, channels[0])
                        self._folders.finish_removing()  # Before the runner can be sent any code.
                        self._sandbox.announce(self._control, news)
                    case Retire(pid, report):
                        exit_code = self._retire(pid, _DYING_SECONDS if report else 0)
                        if report:
                            self._control.sendall(frame(Retired(exit_code)))
        finally:
            for pid in list(self._scratch_folders):
                self._retire(pid)
            self._folders.finish_removing()

    def _preload(self, modules: list[str]) -> None:
        if needed := [module for module in modules if module not in self._preloaded]:
            with warnings.catch_warnings(action="ignore"):
                for module in needed:
                    _import(module, is_listed=module in self._listed)
                if "torch" in sys.modules:
                    set_up_torch()
                    import_late_parts()
            self._preloaded.update(needed)
            # A large block has `malloc` sort what the imports freed. Each runner would do it again.
            bytearray(2**16)
        # A collection in a runner would otherwise copy every page that holds an object.
        gc.freeze()

    def _spawn(self, preload: list[str], channel: int) -> Spawned | SetupFailed:
        server = os.getpid()
        try:
            self._preload(preload)
            scratch = self._folders.make()
            if (pid := self._sandbox.fork()) == 0:
                self._become_runner(channel, scratch, server)
        except Exception as error:
            return SetupFailed(f"A runner could not be started: {type(error).__name__}: {error}")
        finally:
            os.close(channel)
        self._scratch_folders[pid] = scratch
        wall = self._sandbox.wall
        return Spawned(pid, f"{wall.root_for_judge}{scratch}", wall.isolation, self._data_entries)

    def _become_runner(self, channel: int, scratch: Path, server: int) -> NoReturn:
        try:
            self._control.detach()
            os.dup2(channel, CHANNEL)
            _reopen_standard_streams()
            try:
                scratch = self._sandbox.enter(scratch, server)
                _move_into(str(scratch))
                if self._data:
                    provided.link_into(scratch, scratch.parent.with_name("provided"), self._data)
            except Exception as error:
                os.write(CHANNEL, frame(SetupFailed(_refusal(error))))
            else:
                os.write(CHANNEL, frame(Ready()))
                serve(CHANNEL, str(scratch))
        finally:
            os._exit(0)

    def _retire(self, pid: int, patience: float = 0) -> int | None:
        """Return the runner's exit code if it ends by itself within `patience` seconds."""
        ended, status, deadline = 0, 0, time.monotonic() + patience
        while not ended and time.monotonic() < deadline:
            time.sleep(0.001)
            ended, status = os.waitpid(pid, os.WNOHANG)
        if not ended:
            # It has not been waited for, so the id cannot have passed to another process.
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        self._folders.remove(self._scratch_folders.pop(pid))
        return os.waitstatus_to_exitcode(status) if ended else None


def _import(module: str, *, is_listed: bool) -> None:
    try:
        importlib.import_module(module)
    except Exception:
        if is_listed:  # Any other may be one that the code only tries, or never reaches.
            raise


def _reopen_standard_streams() -> None:
    """The flags of an inherited descriptor are shared, so they could carry a message."""
    for stream, mode in enumerate([os.O_RDONLY, os.O_WRONLY, os.O_WRONLY]):
        os.dup2(os.open(os.devnull, mode), stream)


def _move_into(scratch: str) -> None:
    os.chdir(scratch)
    for name in "HOME", "TMPDIR", "MPLCONFIGDIR", "IPYTHONDIR":
        os.environ[name] = scratch
    tempfile.tempdir = scratch


def _refusal(error: Exception) -> str:
    return str(error if isinstance(error, NoSandbox) else NoSandbox(error))
