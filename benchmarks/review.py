"""Time the review pages over HTTP, while the server rewrites the reports after each edit.

The class is invented: varied modules, with made-up results on the bundled `knn` assignment.
Run it from the checkout: python -m benchmarks.review [STUDENTS]
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import requests

from benchmarks.invented_knn import hand_in, invent
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.outline import outline_of
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Mark, Subject
from grader.intake.work import work_from_source
from grader.policy.grades import class_grades
from grader.records.outline import Item
from grader.records.result import Outcome, Result
from grader.records.submission import Sender, Submission
from grader.reports.publish import publish

TARGET_MS = 200
ROUNDS = 20


def invent_outcome(item: Item, student: int, rng: random.Random) -> Outcome:
    if item.kind in ("written", "plot"):
        answer = f"Answer {student}. " + "One feature dominates the distance. " * 10
        return Outcome(item.name, "manual", answer=answer, behaviour=f"answer{student}")
    if rng.random() < 0.8:
        return Outcome(item.name, "passed", 1.0)
    way = int(rng.paretovariate(0.5))
    return Outcome(item.name, "failed", 0.5, f"Wrong in way {way}.", behaviour=f"way{way}")


def invent_class(book: Gradebook, size: int) -> tuple[Item, Item]:
    """Return a code item and a written one, of which every other answer is marked."""
    rng, course = random.Random(1), find_course(Path(__file__))
    outline = outline_of(load_assignment(course, "knn"))
    book.save_course(course.root, [])
    book.save_outline(outline)
    prints = {item.name: item.fingerprint for item in outline.items}
    modules = (work_from_source("knn.py", hand_in(invent(rng), rng)) for _ in range(size))
    works = book.add(Submission("knn", Sender(f"s{n}"), "", work) for n, work in enumerate(modules))
    for n, work in enumerate(works):
        outcomes = [invent_outcome(item, n, rng) for item in outline.items]
        flags = [f"Flag {n % 7}."] if n % 10 == 0 else []
        book.save_results("knn", [(work, Result(outcomes, prints, "landlock", flags=flags))])
    written = next(item for item in outline.items if item.kind == "written")
    for key in (f"answer{n}" for n in range(0, size, 2)):
        mark = Mark((written.rubric[0].id,), group=key)
        book.edits("knn").add(
            Subject("group", "", written.name, key), mark, who="A", why="", seen=0
        )
    return next(item for item in outline.items if item.kind == "code"), written


def visits(link: str, code: Item, written: Item) -> dict[str, Callable[[int], requests.Response]]:
    session, home = requests.Session(), link.partition("/sign-in")[0]
    token = re.findall(r'name="form_token" value="(\w+)"', session.get(link).text)[0]
    while "Comparing" in session.get(f"{home}/a/knn/similar").text:
        time.sleep(0.5)

    def get(path: str) -> Callable[[int], requests.Response]:
        return lambda n: session.get(home + path.format(n))

    def mark(n: int) -> requests.Response:
        form = {"form_token": token, "group": f"answer{2 * n + 1}", "rubric": ""}
        return session.post(f"{home}/a/knn/items/{written.name}/group", form)

    return {
        "save a mark, open the next": mark,
        "assignments": get("/"),
        "queue": get("/a/knn/"),
        "students": get("/a/knn/students?page={}"),
        "search": get("/a/knn/students?q=s{}"),
        "one student": get("/a/knn/students/s{}"),
        "written answers": get(f"/a/knn/items/{written.name}/?page={{}}"),
        "groups of an exercise": get(f"/a/knn/items/{code.name}/"),
        "the largest group": get(f"/a/knn/items/{code.name}/group?key=way1"),
        "log": get("/a/knn/log"),
        "similarity, once compared": get("/a/knn/similar"),
    }


def measure(link: str, code: Item, written: Item) -> bool:
    pages = visits(link, code, written)
    times: dict[str, list[float]] = {name: [] for name in pages}
    for n in range(ROUNDS):
        for name, visit in pages.items():
            start = time.perf_counter()
            visit(n).raise_for_status()
            times[name].append(1000 * (time.perf_counter() - start))
    for name, each in times.items():
        print(f"{name:28} median {statistics.median(each):4.0f} ms, slowest {max(each):4.0f} ms")
    return all(max(each) < TARGET_MS for each in times.values())


def main(size: int) -> bool:
    with tempfile.TemporaryDirectory() as out:
        with Gradebook(Path(out), create=True) as book:
            items = invent_class(book, size)
            start = time.process_time()
            class_grades(book, "knn")
            each = 1000 * (time.process_time() - start) / size
            print(f"{size} students; a final grade takes {each:.2f} ms of CPU")
            publish(book, "knn")
        command = [sys.executable, "-m", "grader", "review", "--out", out, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                return measure(server.stdout.readline().split()[-1], *items)
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(
        0 if main(int(sys.argv[1]) if len(sys.argv) > 1 else 3000) else "The target was missed."
    )
