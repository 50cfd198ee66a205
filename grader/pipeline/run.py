"""One run of grading, from the path that the instructor names to the files in the output folder."""

import contextlib
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from grader.course.config import Course
from grader.course.file_digests import keep_digests
from grader.course.outline import outline_of
from grader.course.project import skeletons
from grader.errors import GraderError
from grader.execution.preload import modules_for
from grader.gradebook.book import Gradebook
from grader.intake.collect import Collection, collect
from grader.lms import github
from grader.lms.downloads import RECOGNISERS
from grader.pipeline.dispatch import Job, dispatch
from grader.pipeline.workers import Task, Workers, assignment_at, names_asked_for
from grader.policy.course_copy import check_teams, remember_course
from grader.policy.former_scores import drop_scores, keep_scores
from grader.policy.grades import GradeCalculator
from grader.policy.people import by_id
from grader.policy.roster import read_roster
from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.records.result import Result
from grader.records.submission import Submission

_BATCH_BYTES = 4 * 2**20
_BATCH_COUNT = 200


@dataclass
class ClassRun:
    """What a run did for one assignment."""

    outline: Outline
    scores_before: dict[str, float | None]
    students: dict[str, str] = field(default_factory=dict)  # The last work of each in the path.
    unenrolled: list[str] = field(default_factory=list)
    ran: set[str] = field(default_factory=set)  # The works whose credit was worked out anew.
    missing_libraries: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)  # Of everyone in the gradebook.

    def is_cached(self, grade: Grade) -> bool:
        return grade.state == "graded" and grade.work not in self.ran


def find_submissions(path: Path, course: Course, chosen: str | None, out: Path) -> Collection:
    assignment_at.cache_clear()

    def names(assignment: str) -> list[str]:
        return names_asked_for(assignment_at(course.root, assignment))

    def enrolled() -> set[str]:
        roster = read_roster(course.root / course.config.roster) if course.config.roster else []
        return {each for row in roster for each in row.ids}

    assignments = {name: partial(names, name) for name in course.assignment_names()}
    projects = skeletons(course.root, list(assignments))
    recognisers = [*RECOGNISERS, partial(github.recognise, list(assignments))]
    return collect(path, assignments, chosen, recognisers, [out], projects, enrolled)


def grade_class(
    collection: Collection,
    course: Course,
    out: Path,
    start_workers: Callable[[], Workers],
    *,
    sandbox: bool,
) -> list[ClassRun]:
    """Grade what is new or stale, including earlier students' stored work, and write the files."""
    assignments = [assignment_at(course.root, name) for name in collection.assignments]
    outlines = list(map(outline_of, assignments))
    with _closing(start_workers()) as workers:
        workers.make_room(0 if (out / "gradebook.db").exists() else len(collection))
        checks = [
            (each, workers.submit(Task(each.name, with_reference=number == 0)))
            for each in outlines
            for number in range(workers.capacity)
        ]
        chores = _chores()
        for _ in chores:
            if all(check.done() for _, check in checks):
                break
        # An error in the course or the sandbox stops the run before it has changed anything.
        for outline, check in checks:
            _expect_same_course(outline, check.result())
        with Gradebook(out, create=True) as book:
            runs = _take_in(book, course, outlines, collection)
            _grade_waiting(book, course, workers, runs, chores, sandbox=sandbox)
            workers.dismiss()
            _publish(book, course, runs)
    keep_digests()
    return list(runs.values())


def _chores() -> Iterator[None]:
    """Get ready to write reports, a step at a time, while the workers are busy."""
    from grader.reports.publish import warm_up

    yield from warm_up()


def _publish(book: Gradebook, course: Course, runs: dict[str, ClassRun]) -> None:
    from grader.reports.publish import publish

    for name, run in runs.items():
        run.grades = publish(book, name)
        if run.outline.lateness or course.config.roster or book.edits(name).last_id():
            _check_ids(book, run)
    for name in book.assignments() if course.config.slip_days else ():
        if name not in runs:  # Days that were spent here are no longer there to spend.
            publish(book, name)
    for name in runs:
        drop_scores(book, name)


def _check_ids(book: Gradebook, run: ClassRun) -> None:
    """Hold the ids in the path, and in the lateness rules, against the roster and the class."""
    grading, enrolled = GradeCalculator(book, run.outline.name), by_id(book.roster())
    run.students = {
        member: work
        for each, work in run.students.items()
        for member in grading.people.teammates(each)
    }
    run.unenrolled = [each for each in run.students if enrolled and each.casefold() not in enrolled]
    run.warnings = grading.warnings()


def _take_in(
    book: Gradebook, course: Course, outlines: list[Outline], collection: Collection
) -> dict[str, ClassRun]:
    with book.database.transaction():
        runs = {each.name: ClassRun(each, keep_scores(book, each.name)) for each in outlines}
        remember_course(book, course)
        for outline in outlines:
            check_teams(book, course, outline)
    for outline in outlines:
        book.save_outline(outline)
        book.requeue_damaged(outline.name)
    for batch in _batches(collection):
        works = book.add(batch, is_alone=len(collection) == 1)
        for submission, work in zip(batch, works, strict=True):
            runs[submission.assignment].students[submission.sender.student] = work
    return runs


def _grade_waiting(
    book: Gradebook,
    course: Course,
    workers: Workers,
    runs: dict[str, ClassRun],
    chores: Iterator[None],
    *,
    sandbox: bool,
) -> None:
    by_libraries: defaultdict[tuple[str, int, tuple[str, ...]], list[Job]] = defaultdict(list)
    for name in runs:
        waiting = book.ungraded(name, sandbox=sandbox)
        if waiting:  # If this run is cut short, last time's totals must not pass for today's.
            for stale in "grades.csv", "index.html":
                (book.out / name / stale).unlink(missing_ok=True)
        for work, feedback_only in (
            dict.fromkeys(book.unexplained(name), True) | dict.fromkeys(waiting, False)
        ).items():
            preload = modules_for(book.work(work), course)
            by_libraries[name, len(preload), preload].append(Job(name, work, feedback_only))
    # Fewest libraries first: a fork server can take on more, but must restart to shed any.
    jobs = [job for key in sorted(by_libraries) for job in by_libraries[key]]
    workers.make_room(len(jobs))
    with _progress_bar(len(jobs)) as advance:

        def note(job: Job, result: Result) -> None:
            if not job.feedback_only:
                runs[job.assignment].ran.add(job.work)
                runs[job.assignment].missing_libraries.update(result.missing_libraries)
            advance()

        dispatch(book, workers, jobs, note, chores)


def _expect_same_course(outline: Outline, check: Result) -> None:
    if not outline.fingerprints().items() <= check.fingerprints.items():
        raise GraderError(f"The files of {outline.name} changed as grading began. Run it again.")


def _batches(submissions: Iterable[Submission]) -> Iterator[list[Submission]]:
    batch: list[Submission] = []
    size = 0
    for submission in submissions:
        work = submission.work
        batch.append(submission)
        size += sum(map(len, work.files.values()))
        cells = [*work.cells, *work.notebooks]
        size += sum(len(cell.source) + sum(map(len, cell.images)) for cell in cells)
        if size > _BATCH_BYTES or len(batch) == _BATCH_COUNT:
            yield batch
            batch, size = [], 0
    yield batch


@contextlib.contextmanager
def _closing(workers: Workers) -> Iterator[Workers]:
    abandon = True
    try:
        yield workers
        abandon = False
    finally:
        workers.close(abandon=abandon)


@contextlib.contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], object]]:
    if not (total and sys.stderr.isatty()):
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc="Grading", unit=" submissions", leave=False) as bar:
        yield bar.update
