"""Time what follows a class's attempts, at ten times the usual number for each student.

From the checkout: python -m benchmarks.attempts [ATTEMPTS...]
The students and their results are invented, so no code is run.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import psutil
import requests

from benchmarks.lms import FORMATS
from benchmarks.review import invent_outcome
from benchmarks.speed import ROOT, run
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.outline import outline_of
from grader.gradebook.book import Gradebook
from grader.intake.collect import collect
from grader.lms.downloads import RECOGNISERS
from grader.lms.export import export
from grader.lms.export_formats import GRADE_FILES
from grader.records.result import Result
from grader.reports.publish import publish

STUDENTS = range(10_000, 10_030)
PAGES = "/", "/a/knn/", "/a/knn/students", "/a/knn/students/10000", "/a/knn/items/knn_classify/"


def write_download(path: Path, attempts: int, code: str) -> None:
    """Brightspace lists every upload, and each adds to the student's earlier ones."""
    with ZipFile(path, "w") as archive:
        for number in range(attempts):
            when = datetime(2026, 3, 2, 10) + timedelta(minutes=number)
            for n in STUDENTS:
                folder = f"{n}-8 - Ada N{n} - {when:%b %d, %Y %I%M %p}"
                archive.writestr(f"{folder}/knn.py", f"{code}# {n} {number}\n")


def review_seconds(out: Path) -> float:
    """Return the server's CPU time for a visit to each page."""
    command = [sys.executable, "-m", "grader", "review", "--out", out, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link, session = server.stdout.readline().split()[-1], requests.Session()
            session.get(link)
            before = sum(psutil.Process(server.pid).cpu_times()[:2])
            for page in PAGES:
                session.get(re.sub("/sign-in.*", page, link)).raise_for_status()
            return sum(psutil.Process(server.pid).cpu_times()[:2]) - before
        finally:
            server.terminate()


def measure(attempts: int, folder: Path) -> dict[str, float]:
    assignment, rng = load_assignment(find_course(ROOT), "knn"), random.Random(1)
    outline, form, seconds = outline_of(assignment), FORMATS["brightspace"], {}
    download, out, rows = folder / "download.zip", folder / "results", folder / "gradebook.csv"
    write_download(download, attempts, assignment.reference_file.read_text())
    rows.write_text("\n".join([form.header, *(form.row.format(n=n) for n in STUDENTS)]))

    def timed(step: str, work: Callable[[], object]):
        start = time.process_time()
        value = work()
        seconds[step] = time.process_time() - start
        return value

    def invented(number: int) -> Result:
        outcomes = [invent_outcome(item, number, rng) for item in outline.items]
        prints = {item.name: item.fingerprint for item in outline.items}
        current = {"grading_version": outline.grading_version, "feedback": outline.feedback}
        return Result(outcomes, prints, "landlock", **current)

    names = {"knn": assignment.names}
    sent = timed("intake", lambda: list(collect(download, names, "knn", RECOGNISERS)))
    with Gradebook(out, create=True) as book:
        book.save_course(ROOT, [])
        book.save_outline(outline)
        works = timed("storing", lambda: book.add(sent))
        book.save_results("knn", [(work, invented(n)) for n, work in enumerate(works)])
        timed("reports", lambda: publish(book, "knn"))
        grades = GRADE_FILES["brightspace"](rows, None, outline)
        timed("export", lambda: export(book, "knn", grades, folder / "upload", unreviewed=True))
    seconds["review pages"] = review_seconds(out)
    again = run("grade", download, "-a", "knn", "--out", out, watch_memory=True)
    return seconds | {"`grade` again": again.cpu, "its MB": again.peak_mb}


if __name__ == "__main__":
    for count in [*map(int, sys.argv[1:])] or [10, 100]:
        with tempfile.TemporaryDirectory() as scratch:
            figures = (f"{k} {v:.2f}" for k, v in measure(count, Path(scratch)).items())
            print(f"{count} attempts each, in seconds of CPU:", ", ".join(figures), flush=True)
