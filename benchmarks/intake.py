"""CPU time and memory of intake, on typical, large and hostile submissions.

Run it as `python -m benchmarks.intake`.
"""

import io
import json
import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.collect import collect
from grader.lms.downloads import RECOGNISERS

ROOT = Path(__file__).parents[1]
NAMES = load_assignment(find_course(ROOT), "metrics").names()
MB = 2**20

Files = Mapping[str, bytes]


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workloads() -> Iterator[tuple[str, int, Files]]:
    """Yield a title, a number of students, and each one's files by what follows the id."""
    template = ROOT / "student_template/metrics"
    released = {
        f"/{path.relative_to(template)}": path.read_bytes()
        for path in template.rglob("*")
        if path.is_file()
    }
    module = (ROOT / "assignments/metrics/solutions/loops.py").read_bytes()
    notebook = released["/metrics.ipynb"]
    yield "module", 300, {".py": module}
    yield "module", 10_000, {".py": module}
    yield "notebook", 300, {".ipynb": notebook}
    yield "zipped notebook", 300, {".zip": zipped({"hw/metrics.ipynb": notebook})}
    yield "whole template folder", 300, released | {"/metrics.py": module}

    logged = json.loads(notebook)
    logged["cells"][-1]["outputs"] = [{"text": ["loss = 0.12345, accuracy = 0.9\n"] * 1_500_000}]
    yield "50 MB of saved output", 2, {".ipynb": json.dumps(logged).encode()}
    library = {f"venv/lib/site-packages/p{n // 50}/m{n}.py": b"" for n in range(30_000)}
    bundle = {"metrics.py": module, "venv/pyvenv.cfg": b"", **library}
    yield "zipped venv of 30,000 files", 2, {".zip": zipped(bundle)}

    yield "ZIP of 300 MB of zeros", 2, {".zip": zipped({"metrics.py": bytes(300 * MB)})}
    yield "ZIP of 150,000 files", 2, {".zip": zipped({f"{n}": b"" for n in range(150_000)})}
    lists = b'{"cells": [{"cell_type": "code", "outputs": [' + b"[]," * 30_000_000 + b"[]]}]}"
    yield "90 MB of empty JSON lists", 2, {".zip": zipped({"metrics.ipynb": lists})}
    quotes = {f"{n}.py": b"'' " * MB for n in range(50)}
    yield "50 modules of empty strings", 2, {".zip": zipped(quotes)}


def read_all(folder: Path) -> int:
    return sum(1 for _ in collect(folder, {"metrics": NAMES.copy}, "metrics", RECOGNISERS))


def main() -> None:
    print(f"{'each student sends':30} {'students':>8} {'CPU ms each':>12} {'peak MB':>8}")
    for title, students, files in workloads():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for number in range(students):
                for rest, content in files.items():
                    path = folder / f"s{number:05}{rest}"
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
            start = time.process_time()
            assert read_all(folder) == students
            each = (time.process_time() - start) / students
            tracemalloc.start()
            read_all(folder)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        print(f"{title:30} {students:8,} {each * 1000:12.2f} {peak / MB:8.1f}", flush=True)


if __name__ == "__main__":
    main()
