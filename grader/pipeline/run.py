"""One run of grading, from the path that the instructor names to the files in the output folder."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.assignment import Assignment
from grader.course.config import Course
from grader.course.file_digests import keep_digests
from grader.course.fingerprint import fingerprints, read_files
from grader.course.outline import outline_of
from grader.course.starters.project import skeletons
from grader.errors import GraderError
from grader.files import GRADEBOOK_FILE
from grader.intake.collect import Collection, collect
from grader.lms import github
from grader.lms.downloads import RECOGNISERS
from grader.pipeline.workers import Task, Workers, assignment_at, names_asked_for
from grader.policy.roster import read_roster, refuse_chance_matches
from grader.records.grade import Enrolled, all_ids
from grader.records.result import Result

if TYPE_CHECKING:
    from grader.pipeline.class_run import ClassRun


def find_submissions(path: Path, course: Course, chosen: str | None, out: Path) -> Collection:
    assignment_at.cache_clear()

    def names(assignment: str) -> list[str]:
        return names_asked_for(assignment_at(course.root, assignment))

    def roster() -> list[Enrolled]:
        return read_roster(course.root / course.config.roster) if course.config.roster else []

    def enrolled() -> set[str]:
        return all_ids(roster())

    assignments = {name: partial(names, name) for name in course.assignment_names()}
    projects = skeletons(course.root, list(assignments))
    recognisers = [*RECOGNISERS, partial(github.recognise, list(assignments))]
    collection = collect(path, assignments, chosen, recognisers, [out], projects, enrolled)
    if from_moodle := [each for each in collection.senders if each.lms.get("lms") == "moodle"]:
        refuse_chance_matches(from_moodle, roster())
    return collection


def stored_assignments(course: Course, chosen: str | None, out: Path) -> list[str]:
    """Return those whose stored work a run with no submissions grades again."""
    from grader.gradebook.book import Gradebook

    if not (out / GRADEBOOK_FILE).is_file():
        raise GraderError(f"{out}: nothing has been graded yet. Give the PATH of the submissions.")
    with Gradebook(out) as book:
        stored = [book.outline(chosen).name] if chosen else book.assignments()
    return [name for name in stored if chosen or name in course.assignment_names()]


def grade_class(
    collection: Collection,
    names: list[str],
    course: Course,
    out: Path,
    start_workers: Callable[[], Workers],
    *,
    sandbox: bool,
) -> list["ClassRun"]:
    """Grade what is new or stale, including earlier students' stored work, and write the files."""
    assignments = [assignment_at(course.root, name) for name in names]
    for each in assignments:
        read_files(each)  # Forked workers inherit the files with the code that they hold.
    with _closing(start_workers()) as workers:
        workers.make_room(0 if (out / GRADEBOOK_FILE).exists() else len(collection))
        checks = [
            (each, workers.submit(Task(each.name, with_reference=number == 0)))
            for each in assignments
            for number in range(workers.capacity)
        ]
        # Only now, while the workers draw their cases. They need none of this.
        outlines = list(map(outline_of, assignments))
        from grader.pipeline.class_run import grade_into_gradebook
        from grader.reports.publish import warm_up

        warm_up()
        # An error in the course or the sandbox stops the run before it has changed anything.
        for assignment, check in checks:
            _expect_same_course(assignment, check.result())
        runs = grade_into_gradebook(collection, course, outlines, out, workers, sandbox=sandbox)
    keep_digests()
    return runs


def _expect_same_course(assignment: Assignment, check: Result) -> None:
    if not fingerprints(assignment).credit.items() <= check.fingerprints.items():
        raise GraderError(f"The files of {assignment.name} changed as grading began. Run it again.")


@contextlib.contextmanager
def _closing(workers: Workers) -> Iterator[Workers]:
    abandon = True
    try:
        yield workers
        abandon = False
    finally:
        workers.close(abandon=abandon)
