"""Time the intake of each LMS's ZIP, and the export of its gradebook, on an invented class.

Run it from the checkout: python -m benchmarks.lms [STUDENTS...]
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.review import invent_outcome
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.outline import outline_of
from grader.gradebook.book import Gradebook
from grader.intake.collect import collect
from grader.lms.downloads import RECOGNISERS
from grader.lms.export import export
from grader.lms.export_formats import GRADE_FILES
from grader.records.result import Result


class Format(NamedTuple):
    member: str  # `{n}` is the student's number, here and in the rest.
    header: str = ""
    row: str = ""
    beside: Callable[[range], dict[str, str]] = lambda numbers: {}


def receipts(numbers: range) -> dict[str, str]:
    text = "Name: Ada N{n} (u{n})\nAssignment: knn\nDate Submitted: March 2, 2026 9:07:45 PM EST\n"
    return {f"knn_u{n}_attempt_2026-03-02-21-07-45.txt": text.format(n=n) for n in numbers}


def metadata(numbers: range) -> dict[str, str]:
    tests = "    - name: an_exercise\n      score: 5.0\n      output: Passed.\n" * 15
    entry = (
        "submission_{n}:\n  :submitters:\n  - :email: u{n}@example.edu\n"
        "  :created_at: 2026-03-02 21:07:45.120000000 Z\n  :results:\n    tests:\n" + tests
    )
    return {"submission_metadata.yml": "".join(entry.format(n=n) for n in numbers)}


FORMATS = {
    "canvas": Format(
        "ada_{n}_9{n}_knn.py",
        "Student,ID,Section,knn (5)\n    Points Possible,,,20.00",
        "Ada,{n},A,",
    ),
    "moodle": Format(
        "Ada N{n}_{n}_assignsubmission_file/knn.py",
        "Identifier,Full name,Status,Grade,Maximum Grade",
        "Participant {n},Ada N{n},Submitted,,20.00",
    ),
    "blackboard": Format(
        "knn_u{n}_attempt_2026-03-02-21-07-45_knn.py",
        "Username,knn [Total Pts: 20 Score] |7",
        "u{n},",
        receipts,
    ),
    "brightspace": Format(
        "{n}-8 - Ada N{n} - Mar 2, 2026 907 PM/knn.py",
        "Username,Last Name,First Name,knn Points Grade <Numeric MaxPoints:20>",
        "#u{n},N{n},Ada,",
    ),
    "gradescope": Format("submission_{n}/knn.py", beside=metadata),
}


def measure(lms: str, size: int, folder: Path) -> str:
    assignment = load_assignment(find_course(Path(__file__)), "knn")
    outline, code = outline_of(assignment), assignment.reference_file.read_text()
    form, numbers, rng = FORMATS[lms], range(10_000, 10_000 + size), random.Random(1)
    members = {form.member.format(n=n): f"{code}# {n}\n" for n in numbers} | form.beside(numbers)
    with ZipFile(folder / "download.zip", "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)

    start = time.process_time()
    names = {"knn": assignment.names}
    submissions = list(collect(folder / "download.zip", names, "knn", RECOGNISERS))
    line = f"{lms:<12}{size:>9,}{time.process_time() - start:>11.2f}"
    assert len(submissions) == size
    if lms not in GRADE_FILES:
        return line

    rows = [form.header, *(form.row.format(n=n) for n in numbers)]
    (folder / "gradebook.csv").write_text("\n".join(rows))
    fingerprints = {item.name: item.fingerprint for item in outline.items}
    with Gradebook(folder / "results", create=True) as book:
        book.save_outline(outline)
        results = [
            (work, Result([invent_outcome(i, n, rng) for i in outline.items], fingerprints, "none"))
            for n, work in enumerate(book.add(submissions))
        ]
        book.save_results("knn", results)
        start = time.process_time()
        grade_file = GRADE_FILES[lms](folder / "gradebook.csv", None, outline)
        done = export(book, "knn", grade_file, folder / "upload", unreviewed=True)
    assert len(done.entries) == size
    return f"{line}{time.process_time() - start:>11.2f}"


def main() -> None:
    print(f"{'':<12}{'students':>9}{'intake':>11}{'export':>11}   (seconds of CPU)")
    for size in [*map(int, sys.argv[1:])] or [1_000, 10_000]:
        for lms in FORMATS:
            with tempfile.TemporaryDirectory() as folder:
                print(measure(lms, size, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
