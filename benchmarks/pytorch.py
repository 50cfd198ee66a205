"""Grade an invented PyTorch class, beside a pytest process for each student on the same cases.

From the checkout: python -m benchmarks.pytorch WORK_FOLDER [--students N]
"""

import argparse
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.classes import ROOT
from benchmarks.peers import clocks
from benchmarks.speed import all_right, grade
from grader.course.assignment import load_assignment
from grader.course.cases.drawing import scored_cases
from grader.course.cases.source import source_of
from grader.course.config import find_course
from grader.values.literal import literal

COURSE = ROOT / "examples" / "course"
WITH_PYTEST = 16  # Each process costs the same, so a few students tell.

TESTS = """
import attention
import pytest
import torch

@pytest.mark.parametrize("number", range(len(CASES)))
def test_case(number):
    setup, call, expected = CASES[number]
    scope = dict(vars(attention))
    exec(setup, scope)
    torch.testing.assert_close(eval(call, scope), eval(expected, scope), rtol=1e-4, atol=1e-5)
"""


def write_class(folder: Path, students: int) -> list[Path]:
    """Write right submissions, no two alike in text."""
    right = [COURSE / "reference", COURSE / "submissions" / "attention" / "ada"]
    shutil.rmtree(folder, ignore_errors=True)
    for number in range(students):
        source = (right[number % 2] / "attention.py").read_text()
        (own := folder / f"student{number}").mkdir(parents=True)
        (own / "attention.py").write_text(source.replace("scores", f"scores{number}"))
    return sorted(folder.iterdir())


def write_tests(path: Path) -> int:
    assignment = load_assignment(course := find_course(COURSE), "attention")
    cases = [
        ("\n".join(source_of(case)[0]), source_of(case)[1], literal(case.expected))
        for exercise in assignment.exercises
        for case in scored_cases(exercise, course.config.seed)
    ]
    path.write_text(f"CASES = {cases!r}\n{TESTS}")
    return len(cases)


def with_pytest(tests: Path, folders: list[Path]) -> tuple[float, float]:
    """Return the wall and CPU time for each student, with as many processes as cores."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    quick = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OMP_NUM_THREADS": "1"}

    def test(folder: Path) -> None:
        subprocess.run(command, cwd=folder, env=quick, stdout=subprocess.DEVNULL, check=True)

    before = clocks()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(test, folders))
    wall, cpu = ((end - start) / len(folders) for start, end in zip(before, clocks(), strict=True))
    return wall, cpu


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--students", type=int, default=300)
    options = parser.parse_args()
    work, students = options.work.resolve(), options.students
    folders = write_class(work / "attention", students)
    print(f"{write_tests(work / 'test_attention.py')} cases")
    ours = all_right(grade(work / "attention", "attention", COURSE))
    print(f"grader: {ours.each()}")
    wall, cpu = with_pytest(work / "test_attention.py", folders[:WITH_PYTEST])
    print(f"pytest: each {1000 * wall:.0f} ms, {1000 * cpu:.0f} ms of CPU")
    print(f"{wall * students / ours.wall:.1f}x as fast, {cpu * students / ours.cpu:.1f}x in CPU")
