"""Keeping the gradebook's copy of the course up to date, so that grades follow the files."""

import logging
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import load_assignment
from grader.course.config import AssignmentSettings, Course, find_course
from grader.course.fingerprint import digest
from grader.course.outline import outline_of
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.database import DamagedRecord
from grader.policy.former_scores import adopt
from grader.policy.outline_checks import check_outline
from grader.policy.roster import read_roster
from grader.records.outline import Outline
from grader.sentences import first_few
from grader.yamlfile import read_yaml


def open_afresh(out: Path, assignment: str | None = None) -> Gradebook:
    """Open the gradebook with today's points, deadlines and roster: for one assignment, or all."""
    book = Gradebook(out)
    try:
        refresh(book, assignment)
    except BaseException:
        book.close()
        raise
    return book


def stored_course(book: Gradebook) -> Course | None:
    """Return the course that was graded into `book`, following its folder if that was moved."""
    if (root := book.course_root()) is None:
        return None
    is_there = (root / "config.yaml").is_file()
    for start in [book.out] if is_there else [book.out, Path()]:
        with suppress(GraderError):  # There is no course there, or it is a broken one.
            if (course := find_course(start)).root != root and _is_same_course(book, course):
                return course
    return find_course(root) if is_there else None


def remember_course(book: Gradebook, course: Course) -> None:
    """Store the course's place and roster. Refuse another course than the gradebook's own."""
    root = book.course_root()
    if root not in (None, course.root.resolve()) and not _is_same_course(book, course):
        raise GraderError(
            f"{book.out}: it holds the grades of the course in {root}, and {course.root} is "
            "another. Give each course its own --out. If it is the same course in a new place, "
            "remove or rename the old folder, and keep its seed until you have graded there."
        )
    roster = course.config.roster
    book.save_course(course.root, read_roster(course.root / roster) if roster else [])
    for name in {*book.assignments()} & {*course.assignment_names()}:
        with suppress(DamagedRecord):  # Grading that assignment mends it.
            _remember_deadline(book, course, book.outline(name))
            if book.outline(name).teams and (moved := book.teams(name).in_doubt):
                _warn(
                    f"The roster has changed the teams of {first_few(moved, 5)} since work on "
                    f"{name} came. If that is for a later assignment, run `grader teams keep -a "
                    f"{name}`. If it is a correction, run `grader teams update -a {name}`."
                )
    for name in sorted({*book.assignments()} - {*course.assignment_names()}):
        _warn(
            f'The course no longer has "{name}", but its grades still count. If you renamed it, '
            f"run `grader rename {name} NEW_NAME`. To erase them, run `grader remove {name}`."
        )


def refresh(book: Gradebook, assignment: str | None = None) -> None:
    """Read the course again. An assignment that is no longer in it stays as it was stored."""
    if course := stored_course(book):
        remember_course(book, course)
        _point_out_a_copy(book, course)
        for name in book.assignments():
            if assignment in (None, name) and name in course.assignment_names():
                check_outline(book, course, outline := outline_of(load_assignment(course, name)))
                adopt(book, outline)
    elif root := book.course_root():
        _warn(
            f"The course is no longer in {root}, so its last stored points, deadlines and roster "
            "apply. If you moved it, run this from inside it."
        )


def _point_out_a_copy(book: Gradebook, course: Course) -> None:
    """Settings that are edited in a copy of the course do not reach the first one's grades."""
    with suppress(GraderError, OSError):  # There is no course here, or no such assignment.
        here = find_course(Path())
        if here.root == course.root or here.config.seed != course.config.seed:
            return
        for name in book.assignments():
            own, other = (each.folder(name) / "assignment.yaml" for each in (course, here))
            if own.read_bytes() != other.read_bytes():
                _warn(
                    f"These grades follow {own}, and not {other}, which differs. To use that "
                    f"one, remove or rename {course.root}."
                )


def _remember_deadline(book: Gradebook, course: Course, stored: Outline) -> None:
    """With slip days, each assignment's lateness bears on the others. This runs no code."""
    if budget := course.config.slip_days:
        today = read_yaml(course.folder(stored.name) / "assignment.yaml", AssignmentSettings)
        stored = replace(stored, lateness=today.lateness, teams=today.team_column)
    if budget or stored.slip_days:
        book.save_outline(replace(stored, slip_days=budget))


def _is_same_course(book: Gradebook, course: Course) -> bool:
    """Say whether a course in another folder is the gradebook's, moved or copied with it."""
    root = book.course_root()
    if root and (root / "config.yaml").is_file():
        # While the old folder remains, this must be a copy of both the course and its results.
        if not book.out.is_relative_to(course.root):
            return False
        if not (root / book.out.relative_to(course.root) / book.database.path.name).is_file():
            return False
    seeds = {book.outline(name).course for name in book.assignments()} - {""}
    if seeds and digest(course.config.seed) not in seeds:
        return False
    stored = {name: {item.name for item in book.outline(name).items} for name in book.assignments()}
    # If no name is shared, the assignments may have been renamed as well.
    names = [each for each in course.assignment_names() if each in stored]
    for name in names or course.assignment_names():
        asked = {item.name for item in outline_of(load_assignment(course, name)).items}
        if any(asked & items for items in stored.values()):
            return True
    return not stored


def _warn(message: str) -> None:
    logging.getLogger(__name__).warning("Warning: %s", message)
