"""Launching the first fork server before the course is loaded, so that the two import at once.

The server waits in a socket, as a message. The first worker to read that message owns the server.
"""

import contextlib
import hashlib
import json
import os
import select
import shutil
import signal
import socket
from collections.abc import Iterable, Iterator

from grader.cache import recall, remember
from grader.course.config import Course
from grader.execution.preload import modules_for
from grader.execution.server_process import Launched, launch
from grader.records.submission import Work

_mailboxes: list[socket.socket] = []  # Forked workers inherit this.


@contextlib.contextmanager
def head_start(course: Course, assignment: str | None) -> Iterator[None]:
    """Within this, `adopt` finds a server, in this process or in one that is forked from it."""
    if not _has_pidfds():
        yield
        return
    libraries = expected_libraries(course, assignment) if assignment else []
    process, control, home = launch(course.root, libraries)
    sender, mailbox = socket.socketpair()
    pidfd = os.pidfd_open(process.pid)
    with sender, control:
        message = json.dumps([process.pid, home, libraries]).encode()
        socket.send_fds(sender, [message], [control.fileno(), pidfd])
    os.close(pidfd)
    _mailboxes.append(mailbox)
    try:
        yield
    finally:
        if unused := adopt(libraries):
            _discard(unused)
        _mailboxes.pop().close()
        process.poll()  # Only its parent can reap it.


def adopt(preload: Iterable[str]) -> Launched | None:
    """Return the waiting server, unless it has been taken or imports more than `preload`."""
    if not _mailboxes:
        return None
    message, descriptors, _, _ = socket.recv_fds(_mailboxes[-1], 2**16, 2)
    if not message:
        return None
    (pid, home, libraries), (control, pidfd) = json.loads(message), descriptors
    server = Launched(_AdoptedProcess(pid, pidfd), socket.socket(fileno=control), home)
    if set(libraries) <= set(preload):
        return server
    _discard(server)
    return None


def expected_libraries(course: Course, assignment: str) -> list[str]:
    """Return the libraries that the cases needed last time, or else those of the reference.

    A wrong guess only costs time.
    """
    if (last_time := recall(_key(course, assignment))) is not None:
        return last_time.decode().split()
    reference = course.root / "reference" / f"{assignment}.py"
    files = {reference.name: reference.read_bytes()} if reference.is_file() else {}
    return list(modules_for(Work(files=files), course))


def expect_libraries(course: Course, assignment: str, libraries: list[str]) -> None:
    if libraries != expected_libraries(course, assignment):
        remember(_key(course, assignment), " ".join(libraries).encode())


class _AdoptedProcess:
    """Another process's child, whose exit code we cannot learn."""

    _UNKNOWN_EXIT_CODE = -1

    def __init__(self, pid: int, pidfd: int) -> None:
        self.pid, self._pidfd = pid, pidfd
        self._ending = select.poll()
        self._ending.register(pidfd, select.POLLIN)

    def poll(self) -> int | None:
        return self._UNKNOWN_EXIT_CODE if self._ending.poll(0) else None

    def wait(self) -> int:
        self._ending.poll()
        return self._UNKNOWN_EXIT_CODE

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self._pidfd, signal.SIGKILL)


def _discard(server: Launched) -> None:
    server.process.kill()
    server.process.wait()
    server.control.close()
    shutil.rmtree(server.home, ignore_errors=True)


def _has_pidfds() -> bool:
    try:
        os.close(os.pidfd_open(os.getpid()))
    except (AttributeError, OSError):
        return False
    return True


def _key(course: Course, assignment: str) -> str:
    return "libraries-" + hashlib.sha256(os.fsencode(course.root / assignment)).hexdigest()
