"""What an assignment's outline must agree with before the gradebook stores it."""

from contextlib import suppress
from pathlib import Path

from grader.course.config import Course
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.database import DamagedRecord
from grader.records.grade import Enrolled
from grader.records.lateness import Lateness
from grader.records.outline import Outline
from grader.records.teams import Teams


def check_outline(book: Gradebook, course: Course, outline: Outline) -> None:
    """Refuse today's outline if storing it would make some grade a guess."""
    path = course.folder(outline.name) / "assignment.yaml"
    _refuse_anothers_name(book, outline)
    _check_extensions(path, outline.lateness or Lateness())
    _check_teams(path, outline, book.roster())


def _check_teams(path: Path, outline: Outline, roster: list[Enrolled]) -> None:
    if outline.teams and not Teams(roster, outline.teams).has_column:
        heading = "team" if outline.teams is True else outline.teams
        raise GraderError(
            f'{path}: "teams" needs a roster in '
            f'config.yaml with a column headed "{heading}". Its heading must say "team" or "group".'
        )


def _check_extensions(path: Path, rules: Lateness) -> None:
    # Not in `Lateness` itself, since a gradebook may have stored such a section.
    first_of: dict[str, str] = {}
    for student, extension in rules.extensions.items():
        first = first_of.setdefault(student.casefold(), student)
        if rules.extensions[first] != extension:
            raise GraderError(
                f'{path}: "{first}" and "{student}" are one student, with two extensions. Keep one.'
            )


def _refuse_anothers_name(book: Gradebook, outline: Outline) -> None:
    """After a renumbering, the work under this name is that of the assignment which had it."""
    name, stored = outline.name, {}
    for each in book.assignments():
        with suppress(DamagedRecord):
            stored[each] = book.outline(each).fingerprints().keys()
    asked = outline.fingerprints().keys()
    if not (asked and stored.get(name) and asked.isdisjoint(stored[name]) and book.attempts(name)):
        return
    if former := next((each for each, items in stored.items() if items == asked), None):
        raise GraderError(
            f'"{name}" now has the exercises of "{former}", but the work under its name is for '
            f"others. Run `grader rename {name} ITS_NEW_NAME` or `grader remove {name}` first."
        )
