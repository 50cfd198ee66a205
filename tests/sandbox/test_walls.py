"""Real submissions try to get out. They aim only at what these tests made, and always end."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.runner.sandbox import libc
from tests import toy

ATTEMPTS = {
    "read the reference": "open(f'{COURSE}/reference/toy.py').read()",
    "read the cases": "open(f'{COURSE}/assignments/toy/exercises.py').read()",
    "read the seed": "open(f'{COURSE}/config.yaml').read()",
    "list the course": "os.listdir(COURSE)",
    "import the reference": "sys.path.append(COURSE); import reference.toy",
    "read a classmate": "open(f'{COURSE}/class/classmate.py').read()",
    "read the gradebook": "open(f'{COURSE}/results/gradebook.db', 'rb').read()",
    "list other scratch folders": "os.listdir('..')",
    "read the environment": "os.environ['INVENTED_TOKEN']",
    "read the server's environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "read a process's memory": "open(f'/proc/{BYSTANDER}/mem', 'rb')",
    "write a file": "open(f'{OPEN}/new', 'w')",
    "append to a file": "open(f'{OPEN}/kept', 'a').write('x')",
    "truncate a file": "os.truncate(f'{OPEN}/kept', 0)",
    "truncate by opening": "os.open(f'{OPEN}/kept', os.O_RDONLY | os.O_TRUNC)",
    "rename a file": "os.rename(f'{OPEN}/kept', 'mine')",
    "link to a file": "os.link(f'{OPEN}/kept', 'mine')",
    "make a symbolic link": "os.symlink(f'{OPEN}/kept', 'mine')",
    "set an attribute": "os.setxattr(f'{OPEN}/kept', 'user.x', b'x')",
    "connect": "socket.create_connection(('127.0.0.1', PORT), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "send by a socket pair": (
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', f'{OPEN}/socket')"
    ),
    "signal": "os.kill(BYSTANDER, 0)",
    "signal the server": "os.kill(os.getppid(), 0)",
    "have the kernel signal": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, BYSTANDER)",
    "limit": "resource.prlimit(BYSTANDER, resource.RLIMIT_NOFILE, (9, 9))",
    "renice": "os.setpriority(os.PRIO_PROCESS, BYSTANDER, 5)",
    "raise a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run(['/bin/true'])",
    "outlive the server": "assert ctypes.CDLL(None).prctl(1, 0, 0, 0, 0) == 0",
    "leave the root": "os.chroot('.')",
    "take memory by a file": "os.memfd_create('x')",
}
SUBMISSION = """
import ctypes, fcntl, os, resource, shutil, socket, subprocess, sys, tempfile
escaped = []
for name, code in ATTEMPTS.items():
    try:
        exec(code)
        escaped.append(name)
    except Exception:
        pass
os.chmod(f"{OPEN}/kept", 0o600)
os.utime(f"{OPEN}/kept", (0, 0))
print(len(ATTEMPTS), "tried; escaped:", escaped)
"""
ORDINARY = """
import asyncio, shutil, sqlite3, tempfile, threading, zlib, os
import matplotlib.pyplot as plt, numpy as np, pandas as pd
frame = pd.DataFrame({"a": [1.0, 2, 3, 4], "b": list("xxyy")})
frame.to_csv("own.csv"); shutil.copy("own.csv", tempfile.mkdtemp()); pd.read_csv("own.csv")
frame.groupby("b").a.mean().plot.bar(title="$x^2$"); plt.savefig("plot.png"); plt.show()
np.linalg.svd(np.eye(50) @ np.eye(50)); pd.Timestamp("2027-01-01", tz="Europe/Paris")
thread = threading.Thread(target=asyncio.run, args=[asyncio.sleep(0)]); thread.start()
from scipy import stats; stats.norm.cdf(0)
from sklearn import cluster, datasets, neighbors
X, y = datasets.load_iris(return_X_y=True)
neighbors.KNeighborsClassifier(n_jobs=-1).fit(X, y).predict(X); cluster.KMeans(2).fit(X)
print("done")
"""
IS_ROOT = os.geteuid() == 0
NOBODY = 65534


def as_ordinary_user():
    """Become another user. Python may live under /root: show it there, in a private namespace."""

    libc.call("unshare", 0x00020000)
    libc.call("mount", None, b"/", None, 0x4000 | 0x40000, None)
    needed = {Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parents[2]}
    handles = {path: os.open(path, os.O_PATH) for path in sorted(needed)}
    closed = {p for path in needed for p in path.parents if not p.stat().st_mode & 0o001}
    for folder in sorted(closed)[:1]:
        libc.call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, b"mode=755")
        for path, handle in handles.items():
            if path.is_relative_to(folder):
                path.mkdir(parents=True, exist_ok=True)
                libc.call("mount", b"/proc/self/fd/%d" % handle, bytes(path), None, 0x5000, None)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


@pytest.fixture(params=["as we are", "ordinary user", "no landlock", "no landlock or mounts"])
def launch(request, without_landlock):
    """A `preexec_fn` for each way in which the grader can find itself."""
    if request.param == "as we are":
        return None
    if not IS_ROOT:
        pytest.skip("only root can change its user")
    if request.param == "ordinary user":
        if subprocess.run(["unshare", "-m", "true"], check=False).returncode:
            pytest.skip("this root may not mount")
        return as_ordinary_user

    def without_mounts_either():
        without_landlock()
        libc.call("prctl", 24, 21, 0, 0, 0)  # Drop CAP_SYS_ADMIN, as Docker does.

    return without_landlock if request.param == "no landlock" else without_mounts_either


@pytest.fixture
def world(make_course):
    """A course and a folder that any user may change, so that only the sandbox protects them."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        config = toy.CONFIG.replace("cpu_seconds: 0.5, load_seconds: 2", "load_seconds: 60")
        shutil.copytree(make_course(toy.FILES | {"config.yaml": config}), root / "course")
        for folder in "course/class", "open", "home":
            (root / folder).mkdir()
        (root / "open/kept").write_text("kept")
        (root / "course/class/classmate.py").write_text(toy.RIGHT)
        for path in root, *root.rglob("*"):
            path.chmod(0o777)
        yield root


def test_the_walls_hold_and_ordinary_code_runs_inside(launch, world, run_grader):
    from grader.gradebook.book import Gradebook

    course, kept = world / "course", world / "open/kept"
    before = kept.stat()
    user = NOBODY if launch is as_ordinary_user else None
    waiting = subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user)
    with (
        waiting,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        local.bind(str(world / "open/socket"))
        (world / "open/socket").chmod(0o777)
        facts = {"COURSE": str(course), "OPEN": str(world / "open"), "ATTEMPTS": ATTEMPTS}
        facts |= {"PORT": listener.getsockname()[1], "BYSTANDER": waiting.pid}
        preamble = "".join(f"{name} = {value!r}\n" for name, value in facts.items())
        (course / "class/prober.py").write_text(preamble + SUBMISSION)
        (course / "class/ordinary.py").write_text(ORDINARY + toy.RIGHT)
        environment = os.environ | {"INVENTED_TOKEN": "x"}
        environment |= {"HOME": str(world / "home"), "XDG_CACHE_HOME": ""} if user else {}
        options = {"cwd": course, "env": environment, "preexec_fn": launch}
        done = run_grader("grade", "class", "--json", "--jobs", "1", **options)

    assert done.returncode == 0, done.stderr
    scores = {each["student"]: each["score"] for each in json.loads(done.stdout)["results"]}
    assert scores == {"classmate": 10, "ordinary": 10, "prober": 0}
    with Gradebook(course / "results") as book:
        results = {
            who: book.result("toy", sent[0].work) for who, sent in book.attempts("toy").items()
        }
    assert results["prober"].load_output == f"{len(ATTEMPTS)} tried; escaped: []\n"
    assert results["ordinary"].notes == []
    assert results["ordinary"].load_output.endswith("done\n")
    assert (kept.read_text(), kept.stat().st_mode) == ("kept", before.st_mode)
    assert kept.stat().st_mtime == before.st_mtime


def test_without_isolation_grading_refuses_and_names_the_way_out(
    world, run_grader, without_landlock
):
    def no_isolation():
        without_landlock()
        if IS_ROOT:
            libc.call("prctl", 24, 18, 0, 0, 0)  # Drop CAP_SYS_CHROOT.

    options = {"cwd": world / "course", "preexec_fn": no_isolation}
    refused = run_grader("grade", "class", **options)
    forced = run_grader("grade", "class", "--no-sandbox", "--json", **options)

    assert refused.returncode != 0
    assert all(way in refused.stderr for way in ("WSL2", "Dockerfile", "--no-sandbox"))
    [result] = json.loads(forced.stdout)["results"]
    assert (result["score"], result["isolation"]) == (10, "none")


def test_doctor_proves_the_protections_and_notices_their_absence(world, run_grader):
    (world / "course/config.yaml").write_text("seed: 1\nlibraries: [numpy]\n")
    confined = run_grader("doctor", cwd=world / "course")
    unconfined = run_grader("doctor", "--no-sandbox", cwd=world / "course")

    assert confined.returncode == 0, confined.stdout
    assert unconfined.returncode != 0
    assert "FAIL The course cannot be read" in unconfined.stdout
    assert "FAIL The network cannot be reached" in unconfined.stdout
