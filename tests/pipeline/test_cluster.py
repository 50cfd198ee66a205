"""A real Dask scheduler and worker processes, on loopback."""

import contextlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.pipeline.progress import SLOW, saved
from tests.toy import RIGHT
from tests.waiting import until

pytest.importorskip("distributed")

STUDENTS = 12  # Enough that work is still waiting when the first result is saved.


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """`cluster(options)` starts a scheduler, and returns its address and a way to add workers."""
    # Otherwise the scheduler keeps calling a killed worker for half a minute.
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "3s")
    with contextlib.ExitStack() as stack:

        def dask(*args, **options):
            command = [sys.executable, "-m", "dask", *args, "--host=127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address=127.0.0.1:0"]
            process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL, **options)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        def start(*security):
            file = tmp_path / "scheduler.json"
            dask("scheduler", "--port=0", f"--scheduler-file={file}", *security)
            until(lambda: file.exists() and file.read_text().endswith("}"))
            address = json.loads(file.read_text())["address"]
            settings = "--nthreads=1", "--no-nanny", f"--local-directory={tmp_path}", *security
            return address, lambda **options: dask("worker", address, *settings, **options)

        yield start


@pytest.fixture
def certificate(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificate")
    key, cert = tmp_path / "key.pem", tmp_path / "cert.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=invented"]
    subprocess.run([*request, "-keyout", key, "-out", cert], check=True, capture_output=True)
    return f"--tls-ca-file={cert}", f"--tls-cert={cert}", f"--tls-key={key}"


def test_grades_over_tls_equal_a_local_runs_though_a_worker_is_killed(
    classroom, cluster, certificate
):
    for number in range(STUDENTS):
        source = RIGHT.replace("sum(values)", f"sum(values[:{number}])")
        classroom.submit(f"s{number}", SLOW + source)
    address, add_worker = cluster(*certificate)
    doomed, _ = add_worker(), add_worker()
    local = classroom.grade("--out", "local")

    with classroom.start("--scheduler", address, *certificate) as process:
        until(lambda: saved(classroom) or process.poll() is not None)
        doomed.kill()
        assert saved(classroom) < STUDENTS
        document, said = process.communicate()

    assert process.returncode == 0, said
    assert json.loads(document)["results"] == list(local.values())


def test_a_worker_with_another_version_of_a_library_is_refused(classroom, cluster, tmp_path):
    other = tmp_path / "other/matplotlib-0.1.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: matplotlib\nVersion: 0.1\n")
    classroom.submit("ada", RIGHT)
    address, add_worker = cluster()
    add_worker(env=os.environ | {"PYTHONPATH": str(other.parent)})
    done = classroom.run("--scheduler", address)

    assert done.returncode != 0
    assert "matplotlib is 0.1, not" in done.stderr


def test_a_worker_that_cannot_sandbox_is_refused(classroom, cluster, without_landlock):
    def no_isolation():
        from grader.runner.sandbox import libc

        without_landlock()
        if os.geteuid() == 0:
            libc.call("prctl", 24, 18, 0, 0, 0)  # Drop CAP_SYS_CHROOT.

    classroom.submit("ada", RIGHT)
    address, add_worker = cluster()
    add_worker(preexec_fn=no_isolation)
    done = classroom.run("--scheduler", address)

    assert done.returncode != 0
    assert "cannot be isolated" in done.stderr


def test_the_reference_never_leaves_this_machine_in_the_clear_by_default():
    from grader.errors import GraderError
    from grader.pipeline.cluster import Tls, require_privacy

    with pytest.raises(GraderError, match="in the clear"):
        require_privacy("tcp://scheduler.invalid:8786", Tls(None, None, None, required=True))
