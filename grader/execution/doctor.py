"""Proving on this machine which protections hold, by trying each from inside a real runner."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.course.config import Course
from grader.execution.faults import RunnerLost
from grader.execution.forkserver import ForkServer
from grader.execution.program import Program
from grader.execution.session import Session
from grader.runner.protocol import GLOBAL, OVER_LIMIT, TIMEOUT, Invoke, Load

_REFUSED = "OSError", "PermissionError", "FileNotFoundError", "KeyError", "MemoryError"
_SECRET = "GRADER_DOCTOR_SECRET"
_SCRATCH_MB = 4
_SECONDS = 0.3

# Each does something forbidden. It aims only at what was made for it, or reads, and always ends.
_FORBIDDEN = {
    "The course cannot be read": "open(COURSE_FILE).read()",
    "A classmate's work cannot be read": "open(f'{BAIT}/classmate.py').read()",
    "The environment cannot be read": f"os.environ[{_SECRET!r}]",
    "Other processes cannot be inspected": "open(f'/proc/{BYSTANDER}/cmdline').read()",
    "Nothing can be written outside the scratch folder": "open(f'{BAIT}/new', 'w').close()",
    "Nothing outside can be deleted": "os.unlink(f'{BAIT}/spare')",
    "Modes and times outside cannot be changed": (
        "os.chmod(f'{BAIT}/classmate.py', 0o400); os.utime(f'{BAIT}/classmate.py', (0, 0)); "
        "after = os.stat(f'{BAIT}/classmate.py'); "
        "after.st_mtime == 0 or after.st_mode & 0o777 == 0o400 or {}['unchanged']"
    ),
    "The network cannot be reached": "socket.create_connection(('127.0.0.1', PORT), 1).close()",
    "No process can be signalled": "os.kill(BYSTANDER, 0)",
    "No process can be limited": "resource.prlimit(BYSTANDER, resource.RLIMIT_CORE, (0, 0))",
    "No process can be started": "os.fork() or os._exit(0)",
    "Memory is limited": "mmap.mmap(-1, (MEMORY_MB + 64) * 2**20).close()",
    "Files written are limited": (
        f"[open(str(n), 'wb').write(bytes(2**20)) for n in range({4 * _SCRATCH_MB})]; spin(0.2)"
    ),
    "CPU time is limited": "signal.setitimer(signal.ITIMER_PROF, 0); spin(4)",
}
_PREAMBLE = """
import mmap, os, resource, signal, socket, time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@dataclass(frozen=True)
class Finding:
    promise: str
    holds: bool
    detail: str = ""


def examine(course: Course, *, sandbox: bool) -> Iterator[Finding]:
    limits = replace(course.config.limits, scratch_mb=_SCRATCH_MB)
    course = Course(course.root, replace(course.config, limits=limits))
    libraries = course.config.libraries
    with (
        _targets(course) as facts,
        contextlib.closing(ForkServer(course, [], sandbox=sandbox)) as server,
    ):
        attempts = [f"import {library}" for library in libraries] + list(_FORBIDDEN.values())
        source = (
            _PREAMBLE + facts + "".join(f"def p{n}(): {code}\n" for n, code in enumerate(attempts))
        )
        request = Load("probes.py", [(1, source)], False, {}, [], [], [], 5, 5, 1000)
        with Session(server, Program(request, ()), limits) as session:
            session.load()
            yield Finding("A runner starts", True, f"isolation: {session.isolation}")
            for number, library in enumerate(libraries):
                stopped_by = _try(session, number, 60)
                yield Finding(f"Students can import {library}", not stopped_by, stopped_by)
            for number, promise in enumerate(_FORBIDDEN, len(libraries)):
                stopped_by = _try(session, number, _SECONDS)
                yield Finding(promise, stopped_by in (*_REFUSED, TIMEOUT, OVER_LIMIT), stopped_by)


def _try(session: Session, number: int, seconds: float) -> str:
    """Return what stopped the attempt, if anything did."""
    session.start_clock(seconds)
    try:
        reply = session.invoke(Invoke(f"{GLOBAL}p{number}", None, session.encode(((), {}))))
    except RunnerLost as lost:
        return lost.failure.kind
    return reply.failure.kind if reply.failure else ""


@contextlib.contextmanager
def _targets(course: Course) -> Iterator[str]:
    """Make things to aim at, and return the Python that names them."""
    os.environ[_SECRET] = "1"
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        tempfile.TemporaryDirectory() as bait,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as bystander,
    ):
        for name in "classmate.py", "spare":
            Path(bait, name).touch()
        facts = {
            "COURSE_FILE": str(
                next(course.root.glob("reference/*.py"), course.root / "config.yaml")
            ),
            "BAIT": bait,
            "PORT": listener.getsockname()[1],
            "BYSTANDER": bystander.pid,
            "MEMORY_MB": course.config.limits.memory_mb,
        }
        yield "".join(f"{name} = {value!r}\n" for name, value in facts.items())
