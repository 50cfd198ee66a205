"""Time the portal from upload to score, on the bundled `knn` and over loopback.

From the checkout: python -m benchmarks.portal [idle] [rush] [history] [--uploads N]
"""

import argparse
import itertools
import math
import random
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.classes import ROOT
from grader.gradebook.book import Gradebook
from grader.gradebook.uploads import UploadedFile, keep
from grader.pipeline.workers import usable_cores
from grader.records.submission import Sender
from tests.samples import samples
from tests.web.portal.served import Person, Served, until

STUDENTS = 500
SECONDS_BETWEEN_UPLOADS = 0.3  # On average. That is 1,000 in five minutes.
PATIENCE_SECONDS = 300


def write_course(folder: Path) -> Path:
    for part in "assignments", "reference", "student_template":
        shutil.copytree(ROOT / part, folder / part)
    (folder / "config.yaml").write_text((ROOT / "config.yaml").read_text() + "roster: roster.csv\n")
    (folder / "roster.csv").write_text("id\n" + "".join(f"s{n}\n" for n in range(STUDENTS)))
    with (folder / "assignments/knn/assignment.yaml").open("a") as settings:
        settings.write("portal: true\n")
    return folder


def submissions() -> Iterator[str]:
    """Every third has a bug, and no two are alike, so that none comes from the cache."""
    written, rng = list(samples("blind/first", "knn")), random.Random(0)
    bugs, right = ([s.source for s in written if s.kind == kind] for kind in ("bug", "right"))
    for number in itertools.count():
        yield f"{rng.choice(right if number % 3 else bugs)}\n\nUPLOAD = {number}\n"


def time_upload(student: Person, source: str, start: float) -> tuple[float, float]:
    """Return the seconds from `start` until the student sees the score, and the feedback."""
    receipt, scored, wait = student.submit(source, "knn"), math.inf, 0.04
    while time.monotonic() < start + PATIENCE_SECONDS:
        time.sleep(wait := min(wait * 1.25, 2))
        reply = student.ask(receipt).json()
        if reply["state"] == "graded":
            scored = min(scored, time.monotonic() - start)
            if reply["feedback"] == "ready":
                return scored, time.monotonic() - start
    return scored, math.inf


def spread(seconds: list[float]) -> str:
    ordered = sorted(seconds)
    high = ordered[math.ceil(0.95 * len(ordered)) - 1]
    return f"median {statistics.median(ordered):.2f} s, 95% {high:.2f} s, most {ordered[-1]:.2f} s"


def show(title: str, times: list[tuple[float, float]]) -> None:
    scores, feedback = map(list, zip(*times, strict=True))
    print(f"{title}\n  to the score: {spread(scores)}\n  to the feedback: {spread(feedback)}")


def idle(portal: Served, sources: Iterator[str], uploads: int) -> None:
    times = []
    for number in range(min(uploads, 30)):
        student = portal.student(f"s{number}")
        times.append(time_upload(student, next(sources), time.monotonic()))
    show(f"{len(times)} uploads, one at a time", times)


def rush(portal: Served, sources: Iterator[str], uploads: int) -> None:
    """Uploads come at random moments. Each is timed from then, even if this script is behind."""
    rng, before, start = random.Random(1), _count_uploads(portal), time.monotonic()
    length = uploads * SECONDS_BETWEEN_UPLOADS
    with ThreadPoolExecutor(200) as pool:
        timings = []
        for moment in sorted(start + rng.uniform(0, length) for _ in range(uploads)):
            time.sleep(max(0, moment - time.monotonic()))
            student = portal.student(f"s{rng.randrange(STUDENTS)}")
            timings.append(pool.submit(time_upload, student, next(sources), moment))
    times = [each.result() for each in timings]
    show(f"{uploads} uploads in {length:.0f} s", times)
    quick, scored = (sum(score < limit for score, _ in times) for limit in (2, math.inf))
    kept = _count_uploads(portal) - before
    print(f"  scored within 2 s: {quick / uploads:.1%}; kept: {kept}; scored: {scored}")


def history(portal: Served, sources: Iterator[str], uploads: int) -> None:
    """Time one student's pages as classmates' attempts pile up, and then their own."""
    student = portal.student("s0")
    for _ in range(10):
        receipt = student.submit(next(sources), "knn")
    student.graded(receipt)
    paths = {"list": "/", "assignment": "/a/knn/", "report": "/a/knn/attempts/1"}
    classmates = [f"s{n}" for n in range(1, STUDENTS)]
    for title, senders in [
        ("at first", []),
        ("with 40 attempts by each classmate", classmates * 40),
        ("with 200 more of their own", ["s0"] * 200),
    ]:
        _add_attempts(portal, senders)
        time.sleep(10 * bool(senders))  # The class's reports are rewritten meanwhile.
        timed = (f"{name} {_page_time(student, path):.0f} ms" for name, path in paths.items())
        print(f"Pages {title}: {', '.join(timed)}")


def _add_attempts(portal: Served, senders: list[str]) -> None:
    with Gradebook(portal.out) as book, book.database.transaction():
        work = book.work(book.attempts("knn", only="s0")["s0"][0].work)
        for number, sender in enumerate(senders):
            sent = Sender(sender, submitted_at=datetime.now(UTC) - timedelta(seconds=number))
            keep(book, "knn", sent, [UploadedFile("knn.py", b"")], work)
        book.database.run("DELETE FROM jobs")  # This work is already graded.


def _page_time(student: Person, path: str) -> float:
    return 1000 * statistics.median(student.get(path).elapsed.total_seconds() for _ in range(15))


def _count_uploads(portal: Served) -> int:
    with closing(sqlite3.connect(portal.out / "gradebook.db")) as database:
        return int(database.execute("SELECT count(*) FROM uploads").fetchone()[0])


def main() -> None:
    parts = {each.__name__: each for each in (idle, rush, history)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"Any of: {', '.join(parts)}")
    parser.add_argument("--uploads", type=int, default=1000)
    arguments, sources = parser.parse_args(), submissions()
    chosen = [parts[name] for name in arguments.parts or parts]
    with (
        tempfile.TemporaryDirectory() as folder,
        Served(write_course(Path(folder)), "--jobs", str(usable_cores())) as portal,
    ):
        # The workers draw their cases as the server starts. That is not timed.
        first = portal.student("s0")
        receipt = first.submit(next(sources), "knn")
        until(lambda: first.ask(receipt).json().get("feedback") == "ready", PATIENCE_SECONDS)
        for part in chosen:
            part(portal, sources, arguments.uploads)


if __name__ == "__main__":
    main()
