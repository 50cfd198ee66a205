"""Grade each tool's own tutorial with the tool and with `grader`, and compare points and time.

    python -m benchmarks.moving_over TOOLS NBGRADER OTTER [--students 100] [--by-tool 100]

TOOLS is the bin/ folder of an environment with nbgrader and otter-grader. NBGRADER and OTTER are
clones of jupyter/nbgrader and ucbds-infra/otter-grader. The class repeats the tutorial's sample
students, each with a line of their own, so that no result is shared. With a smaller `--by-tool`,
the tool grades only so many, and its time is scaled up.
"""

import argparse
import itertools
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

Points = dict[tuple[str, str], float]  # By student and question.

_NBGRADER_POINTS = """
SELECT a.student_id, c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
JOIN grade_cells t ON t.id = c.id JOIN submitted_notebook n ON n.id = g.notebook_id
JOIN submitted_assignment a ON a.id = n.assignment_id WHERE g.auto_score IS NOT NULL
"""


@dataclass
class Cost:
    wall: float = 0.0
    cpu: float = 0.0


def run(cost: Cost, folder: Path, *command: object) -> str:
    path = f"{Path(str(command[0])).parent}{os.pathsep}{os.environ['PATH']}"
    start, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost.wall += time.monotonic() - start
    cost.cpu += after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return done.stdout


def with_own_line(source: Path, target: Path, student: str) -> None:
    notebook = json.loads(source.read_text())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and "def " in "".join(cell["source"]):
            cell["source"] = "".join(cell["source"]) + f"\nname = {student!r}"
            break
    target.write_text(json.dumps(notebook))


def ours(folder: Path, master: Path, submissions: Path) -> tuple[Points, Cost]:
    grader, cost = (sys.executable, "-m", "grader"), Cost()
    (folder / "config.yaml").write_text("seed: 1\n")
    run(Cost(), folder, *grader, "new", "hw", "--from", master)
    results = json.loads(run(cost, folder, *grader, "grade", submissions, "--json"))["results"]
    items = ((each["student"], item) for each in results for item in each["exercises"])
    return {(who, i["name"]): i["score"] for who, i in items if i["status"] != "manual"}, cost


def nbgrader(folder: Path, options: argparse.Namespace) -> None:
    guide, tool = options.nbgrader / "nbgrader/docs/source/user_guide", options.tools / "nbgrader"
    shutil.copytree(guide / "source/ps1", folder / "source/ps1")
    samples = itertools.cycle(sorted((guide / "submitted").iterdir()))
    run(Cost(), folder, tool, "generate_assignment", "ps1")
    cost = Cost()
    for number in range(options.students):
        own = folder / f"submitted/s{number:03}/ps1"
        shutil.copytree(next(samples) / "ps1", own)
        with_own_line(own / "problem1.ipynb", own / "problem1.ipynb", own.parent.name)
        if number + 1 == options.by_tool:
            run(cost, folder, tool, "autograde", "ps1")
    with closing(sqlite3.connect(folder / "gradebook.db")) as book:
        points = {(who, name): score for who, name, score in book.execute(_NBGRADER_POINTS)}
    report(
        "nbgrader",
        points,
        cost,
        *ours(folder, folder / "source/ps1", folder / "submitted"),
        options,
    )


def otter(folder: Path, options: argparse.Namespace) -> None:
    tutorial, tool = options.otter / "docs/tutorial", options.tools / "otter"
    samples = itertools.cycle(sorted((tutorial / "submissions/ipynbs").iterdir()))
    run(
        Cost(),
        folder,
        tool,
        "assign",
        tutorial / "demo.ipynb",
        "dist",
        "--no-pdfs",
        "--no-run-tests",
    )
    # We make no PDFs, so Otter is spared them too.
    built = next((folder / "dist/autograder").glob("*.zip"))
    with ZipFile(built) as old, ZipFile(folder / "autograder.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, "{}" if name == "otter_config.json" else old.read(name))
    (folder / "class").mkdir()
    cost, points = Cost(), {}
    for number in range(options.students):
        own = folder / f"class/s{number:03}.ipynb"
        with_own_line(next(samples), own, own.stem)
        if number < options.by_tool:
            run(cost, folder, tool, "run", "-a", "autograder.zip", own)
            tests = json.loads((folder / "results.json").read_text())["tests"]
            points |= {(own.stem, each["name"]): each["score"] for each in tests if "score" in each}
    report("Otter", points, cost, *ours(folder, tutorial / "demo.ipynb", folder / "class"), options)


def report(
    tool: str, theirs: Points, cost: Cost, own: Points, own_cost: Cost, options: argparse.Namespace
) -> None:
    shared = sorted(theirs.keys() & own.keys())
    differing = [key for key in shared if abs(theirs[key] - own[key]) > 0.01]
    print(f"{tool}: {len(shared) - len(differing)} of {len(shared)} scores agree")
    for key in differing[:12]:
        print(f"  {' '.join(key)}: {theirs[key]:g} from {tool}, {own[key]:g} from grader")
    scale = options.students / options.by_tool
    for kind, slow, quick in ("wall", cost.wall, own_cost.wall), ("CPU", cost.cpu, own_cost.cpu):
        print(f"  {kind}: {slow * scale:.0f} s against {quick:.1f} s, {slow * scale / quick:.0f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "tools", "nbgrader", "otter":
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--by-tool", type=int, default=100)
    options = parser.parse_args()
    options.by_tool = min(options.by_tool, options.students)
    for compare in nbgrader, otter:
        with tempfile.TemporaryDirectory() as folder:
            compare(Path(folder), options)


if __name__ == "__main__":
    main()
