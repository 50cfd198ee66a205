"""Comparing the counted attempts of a class in the gradebook."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.course.starters.project import project_at, read_marked
from grader.gradebook.book import Gradebook
from grader.intake.work import work_from_source
from grader.policy.attempt_state import STILL_TO_GRADE
from grader.policy.grades import class_grades
from grader.records.grade import Grade
from grader.records.result import Excerpt
from grader.similarity.authors import Author, Quirk, code_of
from grader.similarity.ranking import SimilarPair, rank

# How telling a rare shared answer is. A known mistake is one that students make on their own.
SAME_WRITING, SAME_ERROR, SAME_KNOWN_MISTAKE = 0.5, 0.3, 0.16
SHORTEST_WRITING = 80  # Characters. Shorter answers agree by chance.


class Similarity(NamedTuple):
    pairs: list[SimilarPair]  # Most alike first.
    compared: int  # Students.
    notices: list[str]  # What could not be taken into account.


def similar_pairs(book: Gradebook, assignment: str) -> Similarity:
    with book.database.transaction(write=False):
        grades = class_grades(book, assignment)
        authors = [
            Author(
                grade.student,
                code_of(book.work(grade.work)),
                grade.team.name if grade.team else grade.sender.lms.get("group"),
                frozenset(_quirks(book, grade, grade.work)),
            )
            for grade in grades
            if grade.work and grade.state != "unreadable"
        ]
    notices = []
    if any(grade.state in STILL_TO_GRADE for grade in grades):
        notices.append(
            f"Some {assignment} results are not current, so only their code was compared. "
            "Run `grader grade` again."
        )
    root = book.course_root() or Path()
    module = root / "reference" / f"{assignment}.py"
    solution, template = _reference(root, assignment, module)
    if not solution:
        notices.append(f"{module} was not found, so nobody was compared with the reference.")
    released = root / "student_template" / assignment
    given = [*released.rglob("*.py"), *released.glob("*.ipynb")]
    if not given and not template:
        notices.append(f"{released} holds no template, so starter code may count as a match.")
    template += [excerpt.source for path in given for excerpt in _read(path)]
    return Similarity(rank([*authors, Author(None, solution)], template), len(authors), notices)


def _reference(root: Path, assignment: str, module: Path) -> tuple[list[Excerpt], list[str]]:
    """Return the solution's code, and the starter code that its markers leave."""
    if project := project_at(root, assignment):
        code = [Excerpt(name, 1, each.text) for name, each in project.modules.items()]
        return code, [each.starter() for each in project.modules.values()]
    if not module.is_file():
        return [], []
    return _read(module), [marked.starter()] if (marked := read_marked(module)) else []


def _read(path: Path) -> list[Excerpt]:
    return code_of(work_from_source(path.name, path.read_text("utf-8", "replace")))


def _quirks(book: Gradebook, grade: Grade, work: str) -> Iterator[Quirk]:
    result = book.result(grade.assignment, work) if grade.items else None
    kinds = {each.item.name: each.item.kind for each in grade.items}
    for outcome in result.outcomes if result else ():
        name, kind = outcome.name, kinds.get(outcome.name)
        if not outcome.behaviour:
            continue
        if kind == "written" and len(outcome.answer or "") >= SHORTEST_WRITING:
            yield Quirk(name, outcome.behaviour, f"the same text for {name}", SAME_WRITING)
        # Code without groups, such as a pytest test, is known only to have failed, not how.
        elif (outcome.groups or kind == "typed") and outcome.status in ("failed", "error"):
            ordinary = outcome.mistake or outcome.status == "error"
            strength = SAME_KNOWN_MISTAKE if ordinary else SAME_ERROR
            yield Quirk(name, outcome.behaviour, f"the same wrong answers for {name}", strength)
