"""Every runner starts as a copy of the fork server, so the server must learn nothing from one."""

import contextlib
import itertools
import os
import signal
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

from grader.course.config import find_course
from grader.execution.faults import Fault
from grader.execution.forkserver import ForkServer
from grader.execution.load_plan import LoadPlan
from grader.execution.session import Session
from grader.runner.protocol import Load
from tests.runner.sandbox.conftest import may_use_namespaces


class Run(NamedTuple):
    server: psutil.Process
    scratch: Path
    output: str


@pytest.fixture
def run(make_course):
    """Run code in a new runner."""
    course = find_course(make_course({}))
    with contextlib.closing(ForkServer(course, [], sandbox=True)) as server:

        def run(code):
            request = Load("a.py", [(1, code)], False, {}, [], [], [], 5, 5, 1000)
            with Session(server, LoadPlan(request, ()), course.config.limits) as session:
                loaded = session.load()
                assert loaded.notes == []
                runner = session.connection.runner
                parent = psutil.Process(runner.pid).parent()
                return Run(parent, Path(runner.scratch), loaded.output)

        yield run


def writable_memory(process):
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for region in process.memory_maps(grouped=False):
            if region.perms.startswith("rw"):
                start, end = (int(address, 16) for address in region.addr.split("-"))
                yield region, os.pread(memory.fileno(), end - start, start)


def test_the_names_of_a_runners_files_never_reach_the_server(run):
    scratch = run("for n in range(300): open(f'a-scored-input-{n}', 'w').close()").scratch
    server = run("").server

    assert not scratch.exists()
    for region, content in writable_memory(server):
        assert b"a-scored-input" not in content
        assert region.perms.endswith("p"), "runners would share this memory"


@pytest.mark.skipif(not may_use_namespaces(), reason="namespaces are not allowed")
def test_the_id_of_a_thread_does_not_follow_from_those_of_earlier_runners(run):
    """The C library knows the id that the system calls hide."""
    own_id = "~time.pthread_getcpuclockid(threading.get_ident()) >> 3"
    code = f"import threading, time; print({own_id})"

    ids = [int(run(code).output) for _ in range(16)]

    falls = sum(later < earlier for earlier, later in itertools.pairwise(ids))
    assert falls > 1  # A counter falls only where it wraps round.


def test_the_death_of_a_helper_is_our_fault(run):
    server = run("").server
    run("")  # By now the first runner is gone, and the second is the youngest child.
    helper = min(server.children(), key=lambda child: (child.create_time(), child.pid))

    helper.send_signal(signal.SIGKILL)

    with pytest.raises(Fault):
        run("")
        run("")
