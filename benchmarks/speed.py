"""Time whole `grader` commands, with the sandbox, gradebook and reports on and nothing graded yet.

From the checkout: python -m benchmarks.speed WORK_FOLDER [PART...] [--students N]
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks import classes, peers, suites
from benchmarks.classes import ROOT, plain_knn, write_class
from grader.cache import cache_folder

GRADER = Path(sys.executable).with_name("grader")
PEER_SAMPLE = 50  # A peer is timed once it is warm, so each submission costs it the same.


@dataclass
class Run:
    wall: float
    cpu: float
    peak_mb: float
    results: list[dict[str, Any]]

    def each(self) -> str:
        wall, cpu = (1000 * seconds / len(self.results) for seconds in (self.wall, self.cpu))
        return f"{len(self.results)} in {self.wall:.1f} s; each {wall:.1f} ms, {cpu:.1f} ms of CPU"


def run(*args: object, watch_memory: bool = False) -> Run:
    """CPU is that of every process. Memory is their summed proportional set size."""
    before, peak = peers.clocks(), 0
    with tempfile.TemporaryFile() as output:
        command = [GRADER, *map(str, args)]
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, cwd=ROOT)
        while watch_memory and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                top = psutil.Process(process.pid)
                family = [top, *top.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.5)
        if process.wait():
            sys.exit(f"Failed: {command}")
        wall, cpu = (end - start for start, end in zip(before, peers.clocks(), strict=True))
        output.seek(0)
        results = json.load(output)["results"] if "--json" in args else []
    return Run(wall, cpu, peak / 2**20, results)


def grade(path: Path, name: str, course: Path = ROOT, *, cold: bool = True, **options: bool) -> Run:
    out = path.with_name(f"{path.stem}-results")
    if cold:
        shutil.rmtree(out, ignore_errors=True)
    return run("grade", path, "-a", name, "--course", course, "--out", out, "--json", **options)


def all_right(graded: Run) -> Run:
    for result in graded.results:
        code = [each for each in result["exercises"] if not each["name"].startswith("Q_")]
        if not code or any(each["status"] != "passed" for each in code):
            sys.exit(f"Everyone should pass, but: {result}")
    return graded


def side_by_side(work: Path, students: int) -> None:
    course = classes.same_checks_course(work / "course")
    for form, rivals in ("module", ["pytest", "check50"]), ("notebook", ["nbgrader", "otter"]):
        peers.write_submissions(work / form, students, form)
        same = all_right(grade(work / form, "knn", course))
        full = all_right(grade(work / form, "knn"))
        print(f"{form}s, the same checks: {same.each()}\n{form}s, all of knn: {full.each()}")
        for name in rivals:
            sample = min(students, PEER_SAMPLE)
            theirs = (
                peers.measure(name, sample, work.parent / "peers")["wall_s"] * students / sample
            )
            print(
                f"  {name}: {1000 * theirs / students:.0f} ms each; we are "
                f"{theirs / same.wall:.1f}x as fast, or {theirs / full.wall:.1f}x on all of knn"
            )


def plain_pytest(work: Path, students: int) -> None:
    """The same test file, run by us and by a pytest process for each student. It compares CPU."""
    for suite in suites.write_suites(work):
        sample = suite.write_class(work / "class", min(students, 21), unlike=False)
        theirs = peers.pytest_seconds(suite.tests, sample, work / "peer")
        print(f"{suite.title}\n  pytest: {1000 * theirs:.0f} ms of CPU each")
        for title, unlike, wrong in (
            ("answers repeat", False, ()),
            ("no two answer alike", True, ()),
            ("the same, and a third fail some tests", True, range(1, students + 1, 3)),
        ):
            suite.write_class(work / "class", students, unlike=unlike, wrong=wrong)
            ours = grade(work / "class", suite.name, suite.course)
            statuses = ({each["status"] for each in r["exercises"]} for r in ours.results)
            if sum(each != {"passed"} for each in statuses) != len(wrong):
                sys.exit(f"{len(wrong)} students should fail.")
            print(f"  {title}: {ours.each()}; {theirs * students / ours.cpu:.1f}x as fast by CPU")


def alone(work: Path, students: int) -> None:
    course = classes.same_checks_course(work / "course")
    peers.write_submissions(work / "class", students, "module")
    print("the same checks:", all_right(grade(work / "class", "knn", course)).each())
    print("all of knn:", all_right(grade(work / "class", "knn")).each())


def medians(runs: list[Run]) -> str:
    wall, cpu = statistics.median(r.wall for r in runs), statistics.median(r.cpu for r in runs)
    return f"{wall:.2f} s ({cpu:.2f} s of CPU)"


def latency(work: Path, students: int) -> None:
    """Each notebook goes into a new gradebook. Cold, the user's cache is empty as well."""
    print(f"--help: {statistics.median(run('--help').wall for _ in range(9)):.2f} s")
    for name in "erm", "knn", "id3", "metrics":
        source = (ROOT / f"assignments/{name}/solutions/with_numpy.py").read_text()
        one = write_class(work / name, [source], 1, ".ipynb") / "s00000.ipynb"
        cold, cached = [], []
        for _ in range(5):
            shutil.rmtree(cache_folder(), ignore_errors=True)
            cold.append(all_right(grade(one, name)))
            cached.append(all_right(grade(one, name)))
        print(f"one {name} notebook: cold {medians(cold)}; cached {medians(cached)}")
        bugs = write_class(work / f"{name}-bugs", classes.half_with_bugs(name)[::2], 7, ".ipynb")
        wrong = [grade(each, name) for each in sorted(bugs.glob("*.ipynb"))]
        print(f"  with a bug, cached: {medians(wrong)}")
    folder = write_class(work / "class", [plain_knn()], 300)
    first = grade(folder, "knn")
    peers.write(folder / "s00007.py", plain_knn().replace("np.sqrt", ""))
    again = grade(folder, "knn", cold=False)
    print(f"first run: {first.each()}")
    print(f"after one changed: {again.wall:.2f} s, {first.wall / again.wall:.1f}x as fast")


def scale(work: Path, students: int) -> None:
    for count in 1_000, 10_000:
        folder = write_class(work / str(count), [plain_knn()], count)
        graded = all_right(grade(folder, "knn", watch_memory=True))
        print(f"{graded.each()}; peak {graded.peak_mb:.0f} MB")


def wide(work: Path, students: int) -> None:
    for name in "erm", "knn", "id3", "metrics":
        right = [file.read_text() for file in ROOT.glob(f"assignments/{name}/solutions/*.py")]
        graded = all_right(grade(write_class(work / name, right, students), name))
        print(f"{name}, in three styles: {graded.each()}")
        folder = write_class(work / f"{name}-bugs", classes.half_with_bugs(name), students)
        print(f"{name}, half with bugs: {grade(folder, name).each()}")
    heavy = f"{plain_knn()}\n\n\n{classes.EXPERIMENTS}"
    folder = write_class(work / "heavy", [heavy], students, ".ipynb")
    print("pandas, scikit-learn and a plot:", all_right(grade(folder, "knn")).each())
    folder = write_class(work / "plain", [plain_knn()], students)
    course = classes.pytest_course(work / "pytest-course")
    print("the 170 checks as plain pytest:", all_right(grade(folder, "knn", course)).each())
    course, solution = classes.large_input_course(work / "large-course")
    folder = write_class(work / "large", [solution], students)
    print("a 50 MB input:", all_right(grade(folder, "large", course)).each())


def provided_data(work: Path, students: int) -> None:
    """Nobody reads the file, so any difference is our own cost."""
    course = classes.same_checks_course(work / "course")
    peers.write_submissions(work / "class", students, "module")
    print("without data:", all_right(grade(work / "class", "knn", course)).each())
    (data := course / "assignments/knn/data").mkdir()
    (data / "images.bin").write_bytes(os.urandom(200 * 2**20))
    print("with 200 MB:", all_right(grade(work / "class", "knn", course)).each())


def troubled(work: Path, students: int) -> None:
    sources = [plain_knn()] * 3 * len(classes.TROUBLES)
    for number, trouble in enumerate(classes.TROUBLES):
        sources.insert(4 * number, f"{plain_knn()}\n\n{trouble}")
    graded = grade(write_class(work / "class", sources, 200), "knn")
    print("a quarter broken or hostile:", graded.each())
    graded.results = [result for number, result in enumerate(graded.results) if number % 4]
    print(f"the other {len(all_right(graded).results)} have every code exercise right")


PARTS = {
    part.__name__: part
    for part in (side_by_side, plain_pytest, alone, latency, scale, wide, provided_data, troubled)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a scratch folder; the peers' environments stay")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--students", type=int, default=500)
    arguments = parser.parse_args()
    os.environ["PATH"] = f"{GRADER.parent}{os.pathsep}{os.environ['PATH']}"  # For uv.
    os.environ["XDG_CACHE_HOME"] = str(arguments.work.resolve() / "cache")
    for part in arguments.parts or PARTS:
        print(f"# {part}", flush=True)
        folder = arguments.work.resolve() / f"speed-{part}"
        for each in folder, cache_folder():
            shutil.rmtree(each, ignore_errors=True)
        PARTS[part](folder, arguments.students)
