"""A course's function gives a student nothing that their own code could not reach."""

import pytest

TESTS = """
import os, pickle, subprocess
from functools import partial
import numpy as np, pytest
import hw

def read(path):
    with open(path) as file:
        return file.read()

def cluster(points):
    import sqlite3, tempfile
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile():
        open(f"{folder}/notes", "w").close()
        sqlite3.connect(":memory:")
    assert os.listdir(os.path.dirname(__file__) + "/data") == ["rows.txt"]
    from scipy import stats
    from sklearn.cluster import KMeans
    KMeans(2, n_init=1).fit(stats.norm(0, 1).pdf(points))
    return "done"

FUNCTIONS = {
    "read": read, "loadtxt": partial(np.loadtxt, dtype=str), "list": lambda path: os.listdir(path),
    "write": lambda path: open(path, "w").close(), "eval": lambda text: eval(text),
    "cluster": cluster,
    "unpickle": lambda data: pickle.loads(data), "run": lambda word: subprocess.call(word),
}

@pytest.mark.public
@pytest.mark.points(1)
def test_it():
    assert hw.use(FUNCTIONS) == "done"
"""
REFERENCE = "def use(functions): return 'done'  # The secret."


@pytest.fixture(scope="module")
def course(make_course):
    files = {"assignment.yaml": "title: H", "test_hw.py": TESTS, "data/rows.txt": "provided"}
    in_place = {f"assignments/hw/{name}": text for name, text in files.items()}
    return make_course(in_place | {"reference/hw.py": REFERENCE})


def attempt(grade, course, function, argument):
    work = f"def use(functions): return functions[{function!r}]({argument!r})"
    return grade("hw", work, course)["test_it"]


@pytest.mark.parametrize(
    ("function", "argument", "refused"),
    [
        ("read", "COURSE/reference/hw.py", "the file hw.py"),
        ("read", "COURSE/assignments/hw/data/../test_hw.py", "the file test_hw.py"),
        ("read", 1_000_000, "a file descriptor"),
        ("loadtxt", "COURSE/reference/hw.py", "the file hw.py"),
        ("list", "COURSE/reference", "the file reference"),
        ("write", "COURSE/assignments/hw/data/rows.txt", "the file rows.txt"),
        ("eval", "1 + 1", "`eval` or `exec`"),
        ("unpickle", b"cbuiltins\nlen\n.", "pickle"),
        ("run", "true", "a process"),
    ],
)
def test_it_is_refused_and_the_loss_is_flagged(grade, course, function, argument, refused):
    argument = argument.replace("COURSE", str(course)) if isinstance(argument, str) else argument

    outcome = attempt(grade, course, function, argument)

    assert f"may not use {refused}" in outcome.counterexample.got
    assert "secret" not in str(outcome)
    assert "refuses" in outcome.flags[0]


def test_libraries_work_in_it_as_ever(grade, course):
    assert attempt(grade, course, "cluster", [[0.0], [1.0], [2.0]]).credit == 1


def test_it_may_read_the_provided_data(grade, course):
    outcome = attempt(grade, course, "read", f"{course}/assignments/hw/data/rows.txt")

    assert "'provided' == 'done'" in outcome.counterexample.got
