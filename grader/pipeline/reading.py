"""Reading the course into the portal's gradebook, in a process that the course may well break."""

import multiprocessing
import os
from datetime import UTC, datetime
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.course.assignment import load_assignment
from grader.course.config import Course, find_course
from grader.course.outline import outline_of
from grader.course.starters.project import skeletons
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.offers import offers, save_offer
from grader.gradebook.queue import JobQueue
from grader.pipeline.workers import names_asked_for, start_worker
from grader.policy.course_copy import remember_course
from grader.policy.former_scores import adopt
from grader.policy.outline_checks import check_outline

_PATIENCE_SECONDS = 120


class CourseReading(NamedTuple):
    # For each assignment that can be graded, a value that changes when workers must load it anew.
    versions: dict[str, object]
    problems: list[str]
    dormant: frozenset[str] = frozenset()  # Closed or released, so worth no worker's memory yet.


def read_course(root: Path, out: Path) -> CourseReading:
    """Store what can be read. An assignment that cannot be keeps its last terms."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_report, args=(root, out, theirs, os.getpid()), daemon=True)
    process.start()
    theirs.close()
    try:
        if not ours.poll(_PATIENCE_SECONDS):
            problem = f"{root}: its code did not load within {_PATIENCE_SECONDS} seconds."
            return CourseReading({}, [problem])
        reading: CourseReading = ours.recv()
        return reading
    except EOFError:
        return CourseReading({}, [f"{root}: Python crashed while its code was loading."])
    finally:
        process.kill()
        process.join()
        ours.close()


def _report(root: Path, out: Path, server: Connection, parent: int) -> None:
    start_worker(parent)
    try:
        with Gradebook(out) as book:
            server.send(_read(find_course(root), book))
    except (GraderError, OSError) as error:
        server.send(CourseReading({}, [str(error)]))


def _read(course: Course, book: Gradebook) -> CourseReading:
    reading = CourseReading({}, [])
    names = course.assignment_names()
    try:
        remember_course(book, course)
    except GraderError as error:
        reading.problems.append(str(error))
    for gone in offers(book).keys() - names:
        save_offer(book, gone, None)
    for name in names:
        try:
            _read_assignment(course, name, book, reading)
        except (GraderError, OSError) as error:
            reading.problems.append(str(error))
    now, terms = datetime.now(UTC), offers(book)
    closed = {name for name, offer in terms.items() if offer.closes and offer.closes < now}
    released = {name for name in terms if book.outline(name).answers_released}
    return reading._replace(dormant=frozenset(closed | released))


def _read_assignment(course: Course, name: str, book: Gradebook, reading: CourseReading) -> None:
    is_offered = course.settings(name).portal is not False
    if not is_offered:
        save_offer(book, name, None)
        if name not in book.assignments():
            return
    assignment = load_assignment(course, name)
    outline = outline_of(assignment)
    check_outline(book, course, outline)
    offer = replace(
        assignment.settings.offer(),
        names=names_asked_for(assignment),
        project=skeletons(course.root, [name]).get(name),
    )
    with book.database.transaction():
        adopt(book, outline)
        if is_offered:
            save_offer(book, name, offer)
    # Work that has a receipt is graded even if its assignment was taken off the portal since.
    if is_offered or name in JobQueue(book).lengths():
        reading.versions[name] = outline.fingerprints(), outline.feedback
