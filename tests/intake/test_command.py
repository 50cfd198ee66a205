"""Files as students send them, through `grader grade`."""

import csv
import json

import pytest

from tests import toy
from tests.intake.builders import notebook, write, zipped

REST = toy.RIGHT.removeprefix(toy.TOTAL)
STUB = "def total(values):\n    raise NotImplementedError\n"
OLD_CELL = {"cell_type": "code", "input": toy.RIGHT}
RIGHT = {
    "nested.zip": zipped({"hw/in.zip": zipped({"hw1 (2).ipynb": notebook(toy.RIGHT)})}),
    "old.ipynb": json.dumps({"nbformat": 3, "worksheets": [{"cells": [OLD_CELL]}]}),
    "李雷.py": b"# caf\xe9" + toy.RIGHT.replace("\n", "\r\n").encode(),
    "disguised.py": notebook("%matplotlib inline", toy.RIGHT),
    "renamed/toy-1.py": "from utils import total\n" + REST,
    "renamed/utils-1.py": b"# caf\xe9" + toy.TOTAL.encode(),
    "split/toy.py": toy.TOTAL + toy.MEAN + toy.TYPED,
    "split/toy.ipynb": notebook(STUB, toy.APPLY, toy.TALLY),
    "template/toy.ipynb": notebook(STUB),
    "template/toy.py": toy.RIGHT,
}
UNREADABLE = {
    "climber.zip": zipped({"toy.py": toy.RIGHT, "../../planted.py": ""}),
    "cut.ipynb": notebook(toy.RIGHT)[:-40],
    "empty/": "",
    "printout.pdf": "%PDF-1.7",
}


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(toy.FILES)


def test_right_work_keeps_its_marks_and_unreadable_work_is_no_zero(run_grader, course, tmp_path):
    folder = write(tmp_path / "class", {**RIGHT, **UNREADABLE, "blank.py": "", "roster.csv": ""})
    (folder / "linked.py").symlink_to(course / "reference/toy.py")

    run = run_grader("grade", folder, "--out", folder / "out", cwd=course)

    assert run.returncode == 0, run.stderr
    with (folder / "out/toy/grades.csv").open(encoding="utf-8-sig") as table:
        scores = {
            row["student"]: row["score"] and float(row["score"]) for row in csv.DictReader(table)
        }
    assert scores == {
        **dict.fromkeys(["nested", "old", "李雷", "disguised", "renamed", "split", "template"], 10),
        **dict.fromkeys(["climber", "cut", "empty", "printout", "linked"], ""),
        "blank": 0,
    }
    assert all(cause in run.stdout for cause in ("climbs out", "cut off", "a PDF", "roster.csv"))
    report = (folder / "out/toy/reports/renamed.html").read_text()
    assert "utils-1.py was used as utils.py" in report
    assert not list(tmp_path.rglob("planted.py"))


def test_two_students_with_one_id_stop_the_run_before_it_writes(run_grader, course, tmp_path):
    folder = write(tmp_path / "class", {"Ada.py": toy.RIGHT, "ada/toy.py": ""})

    run = run_grader("grade", folder, "--out", tmp_path / "out", cwd=course)

    assert run.returncode != 0
    assert "ada/ and Ada.py both map to" in run.stderr
    assert not (tmp_path / "out").exists()
