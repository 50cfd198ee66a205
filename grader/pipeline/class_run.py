"""The gradebook's part in a run: taking the work in, having it graded, and publishing it."""

import contextlib
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.config import Course
from grader.execution.preload import modules_for
from grader.gradebook.book import Gradebook
from grader.intake.collect import Collection
from grader.pipeline.dispatch import Job, dispatch
from grader.pipeline.workers import Workers
from grader.policy.course_copy import remember_course
from grader.policy.former_scores import drop_scores, keep_scores
from grader.policy.grades import GradeCalculator, class_grades
from grader.policy.outline_checks import check_outline
from grader.policy.people import by_id
from grader.policy.term import refuse_another_class
from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.records.result import Result
from grader.records.submission import Submission
from grader.reports.markup import highlight
from grader.reports.publish import publish
from grader.sentences import first_few

_Scores = dict[str, dict[str, float | None]]  # By assignment and student.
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
    missing_libraries: dict[str, list[str]] = field(default_factory=dict)  # By work that ran.
    warnings: list[str] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)  # Of everyone in the gradebook.

    def is_cached(self, grade: Grade) -> bool:
        return grade.state == "graded" and grade.work not in self.ran


def grade_into_gradebook(
    collection: Collection,
    course: Course,
    outlines: list[Outline],
    out: Path,
    workers: Workers,
    *,
    sandbox: bool,
) -> list[ClassRun]:
    with Gradebook(out, create=True) as book:
        elsewhere = _scores_elsewhere(book, outlines) if course.config.slip_days else {}
        runs = _take_in(book, course, outlines, collection)
        _grade_waiting(book, course, workers, runs, sandbox=sandbox)
        workers.dismiss()
        _publish(book, course, runs, elsewhere)
    return list(runs.values())


def _scores_elsewhere(book: Gradebook, graded: list[Outline]) -> _Scores:
    others = sorted({*book.assignments()} - {each.name for each in graded})
    return {name: {g.student: g.score for g in class_grades(book, name)} for name in others}


def _publish(
    book: Gradebook, course: Course, runs: dict[str, ClassRun], elsewhere: _Scores
) -> None:
    for name, run in runs.items():
        run.grades = publish(book, name)
        if run.outline.lateness or course.config.roster or book.edits(name).last_id():
            _check_ids(book, run)
    for name, before in elsewhere.items():  # Days that were spent here are gone from there.
        grades = publish(book, name)
        if moved := [g.student for g in grades if before.get(g.student, g.score) != g.score]:
            note = f"Slip days moved scores in {name} too: {first_few(moved, 15)}."
            next(iter(runs.values())).warnings.append(note)
    for name in runs:
        drop_scores(book, name)


def _check_ids(book: Gradebook, run: ClassRun) -> None:
    """Hold the ids in the path, and in the lateness rules, against the roster and the class."""
    grading = GradeCalculator(book, run.outline.name)
    enrolled = by_id(grading.people.roster)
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
            check_outline(book, course, outline)
            refuse_another_class(book, outline.name, collection.students_of(outline.name))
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
                runs[job.assignment].missing_libraries[job.work] = result.missing_libraries
            advance()

        # Any failure will be shown as highlighted code, and the highlighter is slow to load.
        dispatch(book, workers, jobs, note, meanwhile=lambda: highlight("a"))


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
def _progress_bar(total: int) -> Iterator[Callable[[], object]]:
    if not (total and sys.stderr.isatty()):
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc="Grading", unit=" submissions", leave=False) as bar:
        yield bar.update
