"""Time `grader similar` on invented classes, and see where planted copies rank.

Run it from the checkout: python -m benchmarks.similarity [STUDENTS]
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.invented_knn import hand_in, invent
from grader.gradebook.book import Gradebook
from grader.intake.work import work_from_source
from grader.records.outline import Outline
from grader.records.submission import Sender, Submission

COPIES = 10
TARGET_SECONDS_A_STUDENT = 30 / 1000


def invent_class(size: int, identical: int) -> dict[str, str]:
    """Return each student's module. `copy3` is `s3` renamed and reordered."""
    rng = random.Random(1)
    ring = invent(rng)
    modules = {f"s{n}": invent(rng) for n in range(size - COPIES - identical)}
    modules |= {f"copy{n}": modules[f"s{n}"] for n in range(COPIES)}
    modules |= {f"ring{n}": ring for n in range(identical)}
    return {student: hand_in(module, rng) for student, module in modules.items()}


def measure(size: int, identical: int) -> bool:
    with tempfile.TemporaryDirectory() as out:
        with Gradebook(Path(out), create=True) as book:
            book.save_course(Path(__file__).parents[1], [])
            book.save_outline(Outline("knn", "Nearest neighbours", []))
            book.add(
                Submission("knn", Sender(student), student, work_from_source("knn.py", source))
                for student, source in invent_class(size, identical).items()
            )
        command = [sys.executable, "-m", "grader", "similar", "--out", out, "--json"]
        cpu, start = _childrens_cpu(), time.perf_counter()
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        cpu, wall = _childrens_cpu() - cpu, time.perf_counter() - start
    top = [pair["students"] for pair in json.loads(printed)["pairs"]][: COPIES + bool(identical)]
    found = sum([f"copy{n}", f"s{n}"] in top for n in range(COPIES))
    print(
        f"{size} students, {identical} identical: {wall:.1f} s ({cpu:.1f} s of CPU); "
        f"{found} of {COPIES} copies in the top {len(top)}"
    )
    return found == COPIES and wall < size * TARGET_SECONDS_A_STUDENT


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    students = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    met = [measure(students, identical) for identical in (0, students * 2 // 5)]
    sys.exit(0 if all(met) else "A target was missed.")
