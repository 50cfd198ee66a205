"""What a student is called on a page and in its address, for a TA who may have hidden names."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, TypeVar

from flask import abort, g
from msgspec import Struct
from msgspec.structs import asdict, replace

from grader.records.grade import Grade
from grader.web.review.site import room

T = TypeVar("T")

# The parts of an address that can hold a student's id.
PERSONAL_PARAMETERS = "student", "member", "left", "right", "reason", "place"
# These fields hold the course's words or ours, never a student's. Templates compare them.
_NEVER_MASKED = {"name", "kind", "status", "behaviour", "forgiven", "isolation", "svg"}
_BEFORE_SUFFIX = r"(?=[\w-]{0,40}\.(?:py|ipynb|zip|pdf|docx?|txt|md|html|png|jpe?g)\b)"
_HANDLE = re.compile(r"~[0-9a-f]{12}")


def called(grade: Grade) -> str:
    return _alias(grade.student) if g.hide_names else grade.sender.name or grade.student


def in_order(grades: Iterable[Grade]) -> list[Grade]:
    """Sort by what the page calls each student, so that the order gives no hidden name away."""
    return sorted(grades, key=lambda grade: (called(grade).casefold(), grade.student))


def handle(text: str) -> str:
    """Return what stands for an id, a flag or a file's name in an address or a form."""
    return _digest(text) if g.hide_names and not _HANDLE.fullmatch(text) else text


def resolve(given: str | None, candidates: Collection[str]) -> str | None:
    """Return the candidate that `given` is, or is the handle of."""
    if given and _HANDLE.fullmatch(given):
        return next((each for each in candidates if given in (each, _digest(each))), None)
    return given if given in candidates else None


def grade_named(given: str) -> Grade:
    """Return the grade of the student in an address, which may date from before a change of id."""
    student = resolve(given, room().ids) or given
    grade = room().grades.get(room().grading.people.known_as(student))
    return grade or abort(404, "There is no such student.")


def masked(value: T, grade: Grade, main_file: str = "") -> T:
    """Return a text or a record of this student's without their ids and names, if names are hidden.

    `main_file` is the name of their graded file, which often holds a name in some other form.
    """
    if not g.hide_names:
        return value
    alias, names = _alias(grade.student), (grade.sender.name or "").replace(",", " ").split()
    ids = room().ids_of(grade.student)
    patterns = [f"(?i:{_id_pattern(each)})" for each in ids]
    if parts := "|".join(re.escape(name) for name in names if len(name) > 1):
        patterns.append(f"(?:{parts})(?:,? (?:{parts}))*")
    # In a file's name, a name may have any case and run into other words, as in BenHW1.pdf.
    if inside := "|".join(re.escape(each) for each in (*ids, *names) if len(each) > 2):
        patterns.append(rf"(?i:[\w-]{{0,40}}(?:{inside})[\w-]{{0,40}}{_BEFORE_SUFFIX})")
    if (file := PurePosixPath(main_file)).stem not in ("", g.assignment):
        patterns.append(rf"{re.escape(file.stem)}(?={re.escape(file.suffix)}\b)")
    # An underscore ends a word here, as in ben_hw1.py. A call such as max(xs) names nobody.
    either = "|".join(sorted(patterns, key=len, reverse=True))
    pattern = re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_]|\()")
    result: T = _each_text(value, lambda text: pattern.sub(alias, text))
    return result


def masked_note(text: str, about: Grade | None = None) -> str:
    """Return a message for staff without the ids of any students, if names are hidden."""
    if not g.hide_names:
        return text
    folded = text.casefold()
    students = {student for each, student in room().ids.items() if each.casefold() in folded}
    for student in sorted(students | ({about.student} if about else set()), key=len, reverse=True):
        text = masked(text, room().grades[student])
    return text


def _id_pattern(student: str) -> str:
    """An id such as "x" or "12" is masked only in a file's name, since code is full of them."""
    is_like_a_value = len(student) == 1 or (student.isdigit() and len(student) < 4)
    return re.escape(student) + (_BEFORE_SUFFIX if is_like_a_value else "")


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case list():
            return [_each_text(each, change) for each in value]
        case dict():
            return {key: _each_text(each, change) for key, each in value.items()}
        case Struct():
            theirs = {k: v for k, v in asdict(value).items() if k not in _NEVER_MASKED}
            return replace(value, **_each_text(theirs, change))
    return value


def _alias(student: str) -> str:
    return f"Student {_digest(student)[1:7]}"


@lru_cache(maxsize=20_000)
def _digest(text: str) -> str:
    return f"~{hashlib.sha256(text.encode()).hexdigest()[:12]}"
