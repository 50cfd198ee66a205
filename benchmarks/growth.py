"""Time and memory for one submission, as its exercises and the time that it takes to load grow.

From the checkout: python -m benchmarks.growth WORK_FOLDER
Half of the exercises fail. All are invented, and all share the first as a helper.
"""

import argparse
import shutil
from pathlib import Path

from benchmarks import peers
from benchmarks.speed import grade, run

FIRST = "def f0(values):\n    return sum(values) {sign} 1\n"
OTHER = "def f{n}(values):\n    base = f0(values)\n    return base {sign} {n} * len(values)\n"
EXERCISE = """
@exercise(many.f{n}, points=1)
def f{n}(rng, size):
    return (rng.integers(0, 9, size + 1).tolist(),)
"""
EXPERIMENT = """
import time
started = time.process_time()
while time.process_time() < started + {seconds}:
    f1([1, 2, 3])
"""


def functions(count: int, *, wrong: bool) -> list[str]:
    signs = ("-" if wrong and n % 2 == 0 else "+" for n in range(count))
    return [(OTHER if n else FIRST).format(n=n, sign=sign) for n, sign in enumerate(signs)]


def write_course(folder: Path, count: int) -> Path:
    head = "from grader import exercise\nfrom reference import many\n"
    exercises = head + "".join(EXERCISE.format(n=n) for n in range(count))
    peers.write(folder / "config.yaml", "seed: 1\nlibraries: [numpy]\n")
    peers.write(folder / "reference/many.py", "\n\n".join(functions(count, wrong=False)))
    peers.write(folder / "assignments/many/assignment.yaml", "title: Many")
    peers.write(folder / "assignments/many/exercises.py", exercises)
    return folder


def one_submission(work: Path, count: int, seconds: float) -> None:
    """Each function has a cell, and another that tries it, as in a student's notebook."""
    written = functions(count, wrong=True)
    cells = [cell for n, text in enumerate(written) for cell in (text, f"print(f{n}([1, 2]))")]
    cells += [EXPERIMENT.format(seconds=seconds)] * bool(seconds)
    path = peers.write(work / "many.ipynb", peers.notebook(map(peers.cell, cells)))
    graded = grade(path, "many", write_course(work / f"course-{count}", count), watch_memory=True)
    exercises = graded.results[0]["exercises"]
    failed = [each for each in exercises if each["status"] != "passed"]
    print(
        f"{count} exercises and {seconds} s of experiments: {graded.cpu:.1f} s of CPU, "
        f"{graded.peak_mb:.0f} MB; {len(failed)} fail, and "
        f"{sum(bool(each['lines']) for each in failed)} have a line marked",
        flush=True,
    )


def one_imported(work: Path, count: int) -> None:
    """The same functions as an nbgrader assignment, with a visible and a hidden test for each."""

    def notebook(*, wrong: bool) -> str:
        cells = []
        for n, text in enumerate(functions(count, wrong=wrong)):
            solution = f"### BEGIN SOLUTION\n{text}### END SOLUTION"
            hidden = f"### BEGIN HIDDEN TESTS\nassert f{n}([]) == 1\n### END HIDDEN TESTS"
            marks = {"grade_id": f"test_{n}", "grade": True, "points": 1}
            cells.append(peers.cell(solution, nbgrader={"grade_id": f"f{n}", "solution": True}))
            cells.append(peers.cell(f"assert f{n}([2]) == {3 + n}\n{hidden}", nbgrader=marks))
        return peers.notebook(cells)

    course = peers.write(work / f"imported-{count}/config.yaml", "seed: 1\n").parent
    master = peers.write(course / "source/many.ipynb", notebook(wrong=False))
    run("new", "many", "--from", master, "--course", course)
    path = peers.write(work / "many.ipynb", notebook(wrong=True))
    graded = grade(path, "many", course, watch_memory=True)
    print(
        f"{count} imported tests, all failing: {graded.cpu:.1f} s of CPU, {graded.peak_mb:.0f} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a scratch folder")
    folder = parser.parse_args().work.resolve() / "growth"
    shutil.rmtree(folder, ignore_errors=True)
    for count, seconds in (20, 0), (200, 0), (20, 2):
        one_submission(folder, count, seconds)
    for count in 20, 200:
        one_imported(folder, count)
