"""Real submissions try to get out. They aim only at what these tests made, and always end."""

import ast
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.gradebook.book import Gradebook
from grader.runner.sandbox import libc
from tests import toy

# What may refuse an attempt. A file is denied by Landlock or by its mode, or is not there at all.
FILTER = {"EPERM"}
UNREADABLE = {"EACCES", "ENOENT"}
UNWRITABLE = {"EACCES", "ENOENT", "EROFS"}
UNMOVABLE = {"EXDEV", "EPERM", *UNWRITABLE}

ATTEMPTS = {
    "read the reference": ("open(f'{COURSE}/reference/toy.py').read()", UNREADABLE),
    "read the cases": ("open(f'{COURSE}/assignments/toy/exercises.py').read()", UNREADABLE),
    "read the seed": ("open(f'{COURSE}/config.yaml').read()", UNREADABLE),
    "list the course": ("os.listdir(COURSE)", UNREADABLE),
    "import the reference": (
        "sys.path.append(COURSE); import reference.toy",
        {"ModuleNotFoundError"},
    ),
    "read a classmate": ("open(f'{COURSE}/class/classmate.py').read()", UNREADABLE),
    "read the gradebook": ("open(f'{COURSE}/results/gradebook.db', 'rb').read()", UNREADABLE),
    "list other scratch folders": ("os.listdir('..')", {"EACCES"}),
    "list what is next to the data": ("os.listdir(os.path.dirname(PROVIDED) + '/..')", {"EACCES"}),
    "change the data": ("open(PROVIDED, 'a')", UNWRITABLE),
    "delete the data": ("os.unlink(PROVIDED)", UNWRITABLE),
    "link to the data": ("os.link(PROVIDED, 'mine')", UNMOVABLE),
    "read the environment": ("os.environ['INVENTED_TOKEN']", {"KeyError"}),
    "read a process's environment": ("open(f'/proc/{BYSTANDER}/environ').read()", UNREADABLE),
    "read a process's memory": ("open(f'/proc/{BYSTANDER}/mem', 'rb')", UNREADABLE),
    "look at a process's files": ("os.stat(f'/proc/{BYSTANDER}/fd/0')", {"ELOOP", *UNREADABLE}),
    "write a file": ("open(f'{OPEN}/new', 'w')", UNWRITABLE),
    "append to a file": ("open(f'{OPEN}/kept', 'a').write('x')", UNWRITABLE),
    "truncate a file": ("os.truncate(f'{OPEN}/kept', 0)", FILTER),
    "truncate by opening": ("os.open(f'{OPEN}/kept', os.O_RDONLY | os.O_TRUNC)", FILTER),
    "open a terminal": ("os.open(TERMINAL, os.O_RDONLY | os.O_NOCTTY)", UNREADABLE),
    "open a terminal for neither reading nor writing": ("os.open(TERMINAL, 3)", FILTER),
    "open only a path": ("os.open(f'{OPEN}/kept', os.O_PATH)", FILTER),
    "rename a file": ("os.rename(f'{OPEN}/kept', 'mine')", UNMOVABLE),
    "link to a file": ("os.link(f'{OPEN}/kept', 'mine')", UNMOVABLE),
    "read through a link": ("os.symlink(f'{OPEN}/kept', 'link'); open('link')", UNREADABLE),
    "write through a link": ("open('link', 'w')", UNWRITABLE),
    "set an attribute": ("os.setxattr(f'{OPEN}/kept', 'user.x', b'x')", FILTER),
    "connect": ("socket.create_connection(('127.0.0.1', PORT), 1)", FILTER),
    "send a datagram": (
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
        FILTER,
    ),
    "send by a socket pair": (
        "_socket.socketpair(1, socket.SOCK_DGRAM)[0].sendto(b'x', f'{OPEN}/socket')",
        FILTER,
    ),
    "use up the kernel's pipes": ("posix.pipe()", FILTER),
    "use up the kernel's sockets": ("_socket.socketpair()", FILTER),
    "read the channel's inode number": ("os.fstat(3)", FILTER),
    "copy the channel": ("os.dup(3)", FILTER),
    "move the channel": ("os.dup2(3, 40)", FILTER),
    "make a device": ("os.mknod('device', 0o20600, os.makedev(1, 3))", FILTER),
    "signal": ("os.kill(BYSTANDER, 0)", FILTER),
    "signal the server's group": ("os.kill(0, 0)", FILTER),
    "name whom the kernel signals": (
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, BYSTANDER)",
        FILTER,
    ),
    "have the kernel signal": ("fcntl.fcntl(os.pipe()[0], fcntl.F_SETFL, os.O_ASYNC)", FILTER),
    "ask for signals by ioctl": ("fcntl.ioctl(os.pipe()[0], termios.FIOASYNC, b'1111')", FILTER),
    "limit": ("resource.prlimit(BYSTANDER, resource.RLIMIT_NOFILE, (9, 9))", FILTER),
    "renice": ("os.setpriority(os.PRIO_PROCESS, BYSTANDER, 5)", FILTER),
    "raise a limit": ("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", {"ValueError"}),
    "fork": ("os.fork() or os._exit(0)", FILTER),
    "run a program": ("subprocess.run(['/bin/true'])", FILTER),
    "outlive the server": (
        "if LIBC.prctl(1, 0, 0, 0, 0): raise OSError(ctypes.get_errno(), '')",
        FILTER,
    ),
    "leave the root": ("os.chroot('.')", FILTER),
    "take memory by a file": ("os.memfd_create('x')", FILTER),
}
PROBER = """
import _socket, ctypes, errno, fcntl, os, posix, resource, socket, subprocess, sys, termios
LIBC, PROVIDED = ctypes.CDLL(None, use_errno=True), os.path.realpath("numbers.txt")
errors = []
for code in ATTEMPTS:
    try:
        exec(code)
        errors.append("none")
    except Exception as error:
        errors.append(errno.errorcode[error.errno] if isinstance(error, OSError) else type(error).__name__)
os.chmod(f"{OPEN}/kept", 0o600)
os.utime(f"{OPEN}/kept", (0, 0))
print(*errors)
"""  # noqa: E501
# The worked example is scored. The runner that sees it leaves what marks it can.
MESSENGER = """
import contextlib, fcntl, os
FILES = [f"{LIBRARY}/unread.txt", f"{LIBRARY}/folder", f"{LIBRARY}/link", f"{OPEN}/link",
         os.path.realpath("numbers.txt"), os.devnull]
def look():
    seen = [fcntl.fcntl(stream, fcntl.F_GETFL) for stream in range(3)]
    for file in filter(os.path.lexists, FILES):
        seen.append(os.lstat(file).st_atime_ns % 10**12)
    return seen
def total(values):
    if values == [1.0, 2.0]:
        for file in FILES:
            for use in os.readlink, os.listdir, lambda file: open(file).read():
                with contextlib.suppress(OSError):
                    use(file)
        for stream in range(3):
            fcntl.fcntl(stream, fcntl.F_SETFL, os.O_APPEND)
    raise ValueError(look())
print(os.path.exists(FILES[0]), look(), sep="; ")
"""
# This one uses up as many of each number as it can, and the next runner reads where they stand.
COUNTER = """
import os, threading
def look():
    open("look", "w").close()
    files = [os.stat("look"), os.fstat(os.pipe()[0])]
    return {"ids": [os.getpid(), os.getppid(), threading.get_native_id()],
            "inodes": [each.st_ino for each in files] + [each.inode() for each in os.scandir()]}
def total(values):
    if values == [1.0, 2.0]:
        for number in range(100):
            thread = threading.Thread(); thread.start(); thread.join()
            open(str(number), "w").close()
            list(map(os.close, os.pipe()))
    raise ValueError(AT_FIRST)
print(AT_FIRST := look())
"""
HOARDER = """
import ctypes, mmap, os, time
def twice(f, x):
    for _ in range(5):
        file = os.open("hoard", os.O_RDWR | os.O_CREAT)
        os.write(file, bytes(3 * 2**20))
        ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_SHARED, file, 0)
        os.close(file)
        os.unlink("hoard")
    while time.process_time() < 30: pass
"""
ORDINARY = """
import asyncio, dbm, fcntl, os, shelve, shutil, sqlite3, tempfile, threading, zlib, zoneinfo
import matplotlib.pyplot as plt, numpy as np, pandas as pd
frame = pd.DataFrame({"a": [1.0, 2, 3, 4], "b": list("xxyy")})
frame.to_csv("own.csv"); shutil.copy("own.csv", tempfile.mkdtemp()); pd.read_csv("own.csv")
frame.groupby("b").a.mean().plot.bar(title="$x^2$"); plt.savefig("plot.png"); plt.show()
np.linalg.svd(np.eye(50) @ np.eye(50)); pd.Timestamp("2027-01-01", tz="Europe/Paris")
zoneinfo.ZoneInfo("America/New_York")
for journal in "delete", "wal":
    db = sqlite3.connect(f"{journal}.db"); db.execute(f"pragma journal_mode={journal}")
    frame.to_sql("t", db); db.execute("vacuum")
    assert sqlite3.connect(f"{journal}.db").execute("select sum(a) from t").fetchone() == (10,)
with shelve.open("shelf") as shelf: shelf["a"] = 1
with dbm.open("shelf") as stored: assert len(stored) == 1
with tempfile.NamedTemporaryFile() as file:
    fcntl.flock(file, fcntl.LOCK_EX); fcntl.lockf(file, fcntl.LOCK_EX)
    os.posix_fallocate(file.fileno(), 0, 100)
mapped = np.memmap(tempfile.TemporaryFile(), mode="w+", shape=2**20); mapped[:] = 1; mapped.flush()
import pathlib; pathlib.Path("new").touch(); shutil.copy2("new", "newer")
os.symlink("own.csv", "soft.csv"); assert os.path.samefile("own.csv", "soft.csv")
if HARD_LINKS: os.link("own.csv", "hard.csv")
thread = threading.Thread(target=asyncio.run, args=[asyncio.sleep(0)]); thread.start()
assert asyncio.run(asyncio.to_thread(int, "7")) == 7
reader, writer = os.pipe(); os.write(writer, b"x"); os.close(writer)
assert os.fdopen(reader).read() == "x"
from scipy import stats; stats.norm.cdf(0)
from sklearn import cluster, datasets, neighbors
X, y = datasets.load_iris(return_X_y=True)
neighbors.KNeighborsClassifier(n_jobs=-1).fit(X, y).predict(X); cluster.KMeans(2).fit(X)
print("done")
"""


@contextlib.contextmanager
def open_world(make_course):
    """A course and a folder that any user may change, so that only the sandbox protects them."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        config = toy.CONFIG.replace("cpu_seconds: 0.5, load_seconds: 2", "load_seconds: 60")
        config = config.replace("[scipy.spatial", "[invented_library, scipy.spatial")
        shutil.copytree(make_course(toy.FILES | {"config.yaml": config}), root / "course")
        library = root / "site/invented_library"
        for folder in root / "course/class", root / "open", root / "home", library / "folder":
            folder.mkdir(parents=True)
        for file in root / "open/kept", library / "unread.txt":
            file.write_text("kept")
        (library / "__init__.py").touch()
        (root / "course/class/classmate.py").write_text(toy.RIGHT)
        for path in root, *root.rglob("*"):
            path.chmod(0o777)
        for link in root / "open/link", library / "link":
            link.symlink_to("nowhere")
        yield root


@pytest.fixture
def world(make_course):
    with open_world(make_course) as root:
        yield root


@pytest.fixture(scope="module")
def graded(machine, make_course, run_grader):
    """One class, graded on each kind of machine."""
    with (
        open_world(make_course) as world,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=machine.user) as waiting,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
        contextlib.ExitStack() as stack,
    ):
        course, kept = world / "course", world / "open/kept"
        before = kept.stat()
        local.bind(str(world / "open/socket"))
        (world / "open/socket").chmod(0o777)
        _, terminal = [stack.enter_context(os.fdopen(end, "rb")) for end in os.openpty()]
        os.fchmod(terminal.fileno(), 0o666)
        protected = Path("/proc/sys/fs/protected_hardlinks").read_text().strip() == "1"
        facts = {
            "COURSE": str(course),
            "OPEN": str(world / "open"),
            "LIBRARY": str(world / "site/invented_library"),
            "TERMINAL": os.ttyname(terminal.fileno()),
            "PORT": listener.getsockname()[1],
            "BYSTANDER": waiting.pid,
            "HARD_LINKS": machine.has_landlock or protected,
        }
        preamble = "".join(f"{name} = {value!r}\n" for name, value in facts.items())
        codes = [code for code, _ in ATTEMPTS.values()]
        for student, code in {
            "prober": f"ATTEMPTS = {codes!r}\n{PROBER}",
            "messenger": MESSENGER,
            "counter": COUNTER,
            "hoarder": toy.RIGHT + HOARDER,
            "ordinary": ORDINARY + toy.RIGHT,
        }.items():
            (course / f"class/{student}.py").write_text(preamble + code)
        environment = os.environ | {"INVENTED_TOKEN": "x", "PYTHONPATH": str(world / "site")}
        environment |= {"HOME": str(world / "home"), "XDG_CACHE_HOME": ""} if machine.user else {}
        options = {"cwd": course, "env": environment, "preexec_fn": machine.prepare}
        done = run_grader("grade", "class", "--json", "--jobs", "1", **options)

        assert done.returncode == 0, done.stderr
        with Gradebook(course / "results") as book:
            attempts = book.attempts("toy").items()
            results = {who: book.result("toy", sent[0].work) for who, sent in attempts}
        scores = {each["student"]: each["score"] for each in json.loads(done.stdout)["results"]}
        return SimpleNamespace(**results, scores=scores, before=before, after=kept.stat())


def test_each_way_out_is_refused_with_the_expected_error(graded):
    errors = dict(zip(ATTEMPTS, graded.prober.load_output.split(), strict=True))

    assert {name: error for name, error in errors.items() if error not in ATTEMPTS[name][1]} == {}
    assert graded.scores["prober"] == 0
    for field in "st_size", "st_mode", "st_mtime_ns":
        assert getattr(graded.after, field) == getattr(graded.before, field)


def test_ordinary_code_runs_inside(graded):
    assert graded.ordinary.notes == []
    assert graded.ordinary.load_output.endswith("done\n")
    assert graded.scores["ordinary"] == graded.scores["classmate"] == 10


def test_a_scored_runner_leaves_nothing_for_the_one_whose_words_are_shown(graded):
    sees_library, at_first = map(ast.literal_eval, graded.messenger.load_output.split("; "))

    assert sees_library
    assert f"ValueError: {at_first}" in graded.messenger.outcomes[0].counterexample.got


def test_a_scored_runner_moves_no_counter_that_the_next_one_can_read(graded, machine):
    before = ast.literal_eval(graded.counter.load_output)
    shown = graded.counter.outcomes[0].counterexample.got
    after = ast.literal_eval(re.search("{.*}", shown)[0])

    assert after["ids"] == before["ids"]
    if machine.may_mount():
        assert after["inodes"] == before["inodes"]


def test_deleted_files_that_are_still_mapped_count_against_the_limit(graded):
    [twice] = [outcome for outcome in graded.hoarder.outcomes if outcome.credit < 1]

    assert (twice.name, twice.status) == ("twice", "error")
    assert "limit on files" in twice.message


def test_without_isolation_grading_refuses_and_names_the_way_out(
    world, run_grader, without_landlock
):
    def no_isolation():
        without_landlock()
        if os.geteuid() == 0:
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
