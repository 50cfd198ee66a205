"""Whatever happens to a run, the gradebook stays whole and the next run finishes the job."""

import contextlib
import json
import os
import resource
import signal

import psutil
import pytest

from tests.pipeline.progress import SLOW, saved
from tests.toy import RIGHT
from tests.waiting import until

STUDENTS = 12


@pytest.fixture
def busy(classroom):
    for number in range(STUDENTS):
        classroom.submit(f"s{number}", f"{SLOW}{RIGHT}# {number}")
    return classroom


def is_server(process):
    return "grader.runner.server" in " ".join(process.cmdline())


def descendants(process, kind):
    """A fork server's parent is a worker or, for the first, the command itself."""
    with contextlib.suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children()
        workers = [each for each in children if not is_server(each)]
        servers = [*filter(is_server, children), *(s for w in workers for s in w.children())]
        runners = [each for server in servers for each in server.children(recursive=True)]
        runners = [each for each in runners if not each.children()]
        return {"worker": workers, "fork server": servers, "runner": runners}[kind]
    return []


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def all_have_full_marks(results):
    return [result["score"] for result in results] == [10] * STUDENTS


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_nothing_behind_and_the_next_finishes(busy, how):
    environment = os.environ | {"TMPDIR": str(busy.root / "tmp")}
    with busy.start("--jobs", "1", env=environment, start_new_session=True) as process:
        until(lambda: saved(busy) and descendants(process, "runner"))
        family = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        _, said = process.communicate()
    until(lambda: all(map(is_gone, family)))
    results = busy.grade().values()

    assert "Traceback" not in said
    assert process.returncode == (130 if how == signal.SIGINT else -signal.SIGKILL)
    assert list((busy.root / "tmp").iterdir()) == []
    assert all_have_full_marks(results)
    assert 0 < sum(result["cached"] for result in results) < STUDENTS


@pytest.mark.parametrize("kind", ["worker", "fork server", "runner"])
def test_a_process_of_ours_that_is_killed_costs_no_student_a_point(busy, kind):
    def kill_one():
        with contextlib.suppress(psutil.NoSuchProcess, IndexError):
            descendants(process, kind)[0].kill()
            return True
        return False

    with busy.start("--jobs", "1") as process:
        until(lambda: saved(busy) and kill_one())
        document, said = process.communicate()

    assert process.returncode == 0, said
    assert all_have_full_marks(json.loads(document)["results"])


def test_a_run_that_is_refused_early_leaves_nothing_behind(busy):
    busy.edit("reference/toy.py", "f(f(x))", "f(f(x)")
    failed = busy.run(env=os.environ | {"TMPDIR": str(busy.root / "tmp")})

    assert "could not be loaded" in failed.stderr
    assert list((busy.root / "tmp").iterdir()) == []


def test_two_runs_at_once_do_no_damage(busy):
    with busy.start() as first, busy.start() as second:
        outputs = first.communicate(), second.communicate()

    assert (first.returncode, second.returncode) == (0, 0), outputs
    for document, _ in outputs:
        assert all_have_full_marks(json.loads(document)["results"])
    assert len((busy.root / "results/toy/grades.csv").read_text().splitlines()) == STUDENTS + 1


def test_a_run_that_cannot_write_says_so_and_the_next_finishes(busy):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    for number in range(STUDENTS):
        busy.submit(f"s{number}", f"{RIGHT}# {number} {'padding' * 3000}")
    failed = busy.run(preexec_fn=little_room)

    assert failed.returncode != 0
    assert "gradebook.db" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert all_have_full_marks(busy.grade().values())
