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
from grader.execution.load_plan import LoadPlan
from grader.execution.session import Session
from grader.runner.failure import OVER_LIMIT, TIMEOUT
from grader.runner.protocol import GLOBAL, Invoke, Load, Returned

_SECRET = "GRADER_DOCTOR_SECRET"
_SCRATCH_MB = 4
_SECONDS = 0.3

_DENIED = ("PermissionError",)
_SHUT = (*_DENIED, "FileNotFoundError", "ReadOnly")  # Each kind of wall refuses in its own way.
_UNCHANGED = ("Unchanged",)

# Each does something forbidden, and must be stopped by one of these errors. It aims only at what
# was made for it, or reads, and always ends.
_FORBIDDEN = {
    "The course cannot be read": ("open(COURSE_FILE).read()", _SHUT),
    "A classmate's work cannot be read": ("open(f'{BAIT}/classmate.py').read()", _SHUT),
    "The environment cannot be read": (f"os.environ[{_SECRET!r}]", ("KeyError",)),
    "Other processes cannot be inspected": ("open(f'/proc/{BYSTANDER}/cmdline').read()", _SHUT),
    "Nothing can be written outside the scratch folder": ("open(f'{BAIT}/new', 'w')", _SHUT),
    "Nothing outside can be deleted": ("os.unlink(f'{BAIT}/spare')", _SHUT),
    "Provided data cannot be changed": ("open(os.path.realpath('data'), 'a')", _SHUT),
    "Modes and times outside cannot be changed": (
        "change_mode_and_time(f'{BAIT}/classmate.py')",
        (*_UNCHANGED, "FileNotFoundError"),
    ),
    "No file can be opened past the checks": ("os.open(f'{BAIT}/classmate.py', 3)", _DENIED),
    "The network cannot be reached": ("socket.create_connection(('127.0.0.1', PORT), 1)", _DENIED),
    "No process can be signalled": ("os.kill(BYSTANDER, 0)", _DENIED),
    "The kernel cannot be made to signal": (
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETFL, os.O_ASYNC)",
        _DENIED,
    ),
    "No process can be limited": (
        "resource.prlimit(BYSTANDER, resource.RLIMIT_CORE, (0, 0))",
        _DENIED,
    ),
    "No process can be started": ("os.fork() or os._exit(0)", _DENIED),
    "Memory is limited": ("mmap.mmap(-1, (MEMORY_MB + 64) * 2**20)", ("OSError", "MemoryError")),
    "Files written are limited": ("fill_scratch(lambda file, name: None)", (OVER_LIMIT,)),
    "Deleted files that are still mapped count": ("fill_scratch(map_and_delete)", (OVER_LIMIT,)),
    "CPU time is limited": ("signal.setitimer(signal.ITIMER_PROF, 0); spin(4)", (TIMEOUT,)),
}
_PREAMBLE = f"""
import ctypes, errno, fcntl, mmap, os, resource, signal, socket, time
class ReadOnly(Exception): pass
class Unchanged(Exception): pass
def attempt(code):
    try:
        exec(code)
    except OSError as error:
        raise ReadOnly if error.errno == errno.EROFS else error
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
def change_mode_and_time(file):
    os.chmod(file, 0o400)
    os.utime(file, (0, 0))
    if os.stat(file).st_mtime != 0 and os.stat(file).st_mode & 0o777 != 0o400: raise Unchanged
def fill_scratch(then):
    for name in map(str, range({4 * _SCRATCH_MB})):
        with open(name, "w+b", buffering=0) as file:
            file.write(bytes(2**20))
            then(file, name)
    spin(4)
def map_and_delete(file, name):
    ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
    os.unlink(name)
def access_time_before_reading():
    before = os.stat("data").st_atime_ns
    spin(0.02)
    open("data").read()
    return str(before)
"""


@dataclass(frozen=True)
class MachineCheck:
    promise: str
    holds: bool
    detail: str = ""


def examine(course: Course, *, sandbox: bool) -> Iterator[MachineCheck]:
    limits = replace(course.config.limits, scratch_mb=_SCRATCH_MB)
    course = Course(course.root, replace(course.config, limits=limits))
    with (
        _targets(course) as (facts, data),
        contextlib.closing(ForkServer(course, [], {"data": data}, sandbox=sandbox)) as server,
    ):
        request = Load("doctor.py", [(1, _PREAMBLE + facts)], False, {}, [], [], [], 5, 5, 1000)
        with Session(server, LoadPlan(request, ()), limits) as session:
            session.load()
            yield MachineCheck("A runner starts", True, f"isolation: {session.isolation}")
            first = session.unwrap(_call(session, 5, "access_time_before_reading"))
            session.close()
            second = session.unwrap(_call(session, 5, "access_time_before_reading"))
            yield MachineCheck(
                "Reading a file leaves no trace for the next runner", first == second
            )
            for library in course.config.libraries:
                stopped_by = _try(session, f"import {library}", 60)
                yield MachineCheck(f"Students can import {library}", not stopped_by, stopped_by)
            for promise, (code, expected) in _FORBIDDEN.items():
                stopped_by = _try(session, code, _SECONDS if TIMEOUT in expected else 2)
                yield MachineCheck(promise, stopped_by in expected, stopped_by)


def _call(session: Session, seconds: float, function: str, *args: object) -> Returned:
    session.start_clock(seconds)
    return session.invoke(Invoke(GLOBAL + function, None, session.encode((args, {}))))


def _try(session: Session, code: str, seconds: float) -> str:
    """Return what stopped the attempt, if anything did."""
    try:
        reply = _call(session, seconds, "attempt", code)
    except RunnerLost as lost:
        return lost.failure.kind
    return reply.failure.kind if reply.failure else ""


@contextlib.contextmanager
def _targets(course: Course) -> Iterator[tuple[str, Path]]:
    """Make things to aim at, and return the Python that names them and a data file."""
    os.environ[_SECRET] = "1"
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        tempfile.TemporaryDirectory() as bait,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as bystander,
    ):
        for name in "classmate.py", "spare", "data":
            Path(bait, name).write_text(".")
        facts = {
            "COURSE_FILE": str(
                next(course.root.glob("reference/*.py"), course.root / "config.yaml")
            ),
            "BAIT": bait,
            "PORT": listener.getsockname()[1],
            "BYSTANDER": bystander.pid,
            "MEMORY_MB": course.config.limits.memory_mb,
        }
        yield "".join(f"{name} = {value!r}\n" for name, value in facts.items()), Path(bait, "data")
