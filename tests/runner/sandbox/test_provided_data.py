"""The files in an assignment's data/ folder, which the toy course's 4 MB of scratch cannot hold."""

import pytest
from msgspec.structs import replace

from grader.intake.work import work_from_source
from tests import toy

LARGE = 70 * 2**20
DATA = "assignments/toy/data"


@pytest.fixture(scope="module")
def course(make_course):
    many = {f"{DATA}/images/{number}.txt": "x" for number in range(2100)}
    root = make_course(toy.FILES | many | {f"{DATA}/train/labels.txt": "a\n"})
    with (root / DATA / "large.bin").open("wb") as file:
        file.truncate(LARGE)
    return root


@pytest.fixture(scope="module")
def printed(grade, course):
    def printed(code, files=None):
        work = work_from_source("toy.py", f"{toy.RIGHT}\nimport os, sqlite3, numpy as np\n{code}")
        graded = grade("toy", replace(work, files=files or {}), course)
        assert (toy.lost(graded), len(graded.result.notes)) == ([], bool(files))
        return graded.result.load_output.strip()

    return printed


def test_provided_data_counts_against_no_limit(printed):
    code = """
open("own", "wb").write(bytes(3 * 2**20))
sum(range(5 * 10**6))  # Long enough for the watchdog to look.
print(len(np.memmap("large.bin", mode="r")), len(os.listdir("images")))
"""
    assert printed(code) == f"{LARGE} 2100"


@pytest.mark.parametrize(
    ("change", "after"),
    [
        ("open(LABELS, 'w').write('b')", "'b'"),
        ("open(LABELS, 'a').write('b')", r"'a\nb'"),
        ("np.savetxt(LABELS, [1], '%d')", r"'1\n'"),
        ("np.memmap(LABELS, mode='r+')[0] = ord('b')", r"'b\n'"),
        ("open('train/new', 'w').write('b'); os.replace('train/new', LABELS)", "'b'"),
        ("os.remove(LABELS); open(LABELS, 'x').close()", "''"),
    ],
)
def test_writing_to_a_provided_file_changes_it_for_that_runner_alone(printed, change, after):
    show = "print(repr(open('train/labels.txt').read()))"

    assert printed(f"LABELS = 'train/labels.txt'\n{change}\n{show}") == after
    assert printed(show) == r"'a\n'"


def test_a_sent_file_takes_the_place_of_a_provided_one(printed, course):
    sent = {"train/labels.txt": b"mine", "large.bin": bytes(LARGE)}

    assert printed("print(open('train/labels.txt').read())", sent) == "mine"
    assert (course / DATA / "train/labels.txt").read_text() == "a\n"


def test_a_provided_database_can_be_added_to(grade, make_course):
    course = make_course(toy.FILES | {f"{DATA}/empty.db": ""})
    code = "import sqlite3\nsqlite3.connect('empty.db').execute('create table t (a)')\n"

    assert grade("toy", code + toy.RIGHT, course).result.notes == []
    assert (course / DATA / "empty.db").read_bytes() == b""
