"""Every runner starts as a copy of the fork server, so the server must learn nothing from one."""

import contextlib
import os
import signal
from pathlib import Path

import psutil
import pytest

from grader.course.config import find_course
from grader.execution.faults import Fault
from grader.execution.forkserver import ForkServer
from grader.execution.load_plan import LoadPlan
from grader.execution.session import Session
from grader.runner.protocol import Load


@pytest.fixture
def run(make_course):
    """Run code in a new runner, and return its server's process and its scratch folder."""
    course = find_course(make_course({}))
    with contextlib.closing(ForkServer(course, [], sandbox=True)) as server:

        def run(code):
            request = Load("a.py", [(1, code)], False, {}, [], [], [], 5, 5, 1000)
            with Session(server, LoadPlan(request, ()), course.config.limits) as session:
                assert session.load().notes == []
                runner = session.connection.runner
                return psutil.Process(runner.pid).parent(), Path(runner.scratch)

        yield run


def writable_memory(process):
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for region in process.memory_maps(grouped=False):
            if region.perms.startswith("rw"):
                start, end = (int(address, 16) for address in region.addr.split("-"))
                yield region, os.pread(memory.fileno(), end - start, start)


def test_the_names_of_a_runners_files_never_reach_the_server(run):
    _, scratch = run("for n in range(300): open(f'a-scored-input-{n}', 'w').close()")
    server, _ = run("")

    assert not scratch.exists()
    for region, content in writable_memory(server):
        assert b"a-scored-input" not in content
        assert region.perms.endswith("p"), "runners would share this memory"


def test_the_death_of_a_helper_is_our_fault(run):
    server, _ = run("")
    run("")  # By now the first runner is gone, and the second is the youngest child.
    helper = min(server.children(), key=lambda child: (child.create_time(), child.pid))

    helper.send_signal(signal.SIGKILL)

    with pytest.raises(Fault):
        run("")
        run("")
