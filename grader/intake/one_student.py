"""Tells the files of one student, such as knn.py and utils.py, from the entries of a class."""

from collections.abc import Sequence

from grader.intake.entries import Entry
from grader.intake.evidence import imported_names
from grader.intake.inference import Assignments
from grader.intake.limits import MAX_UNPACKED_BYTES, Unreadable
from grader.intake.names import CODE_SUFFIXES, original_stem
from grader.intake.program import read_program

_MAX_READ = 30  # Entries to look into. A class shows itself long before.


def likely_students(entries: Sequence[Entry], course: Assignments) -> list[Entry]:
    """Return the entries that hold code under a name that could be a student's."""
    return [
        entry
        for entry in entries
        if any(file.suffix in (*CODE_SUFFIXES, ".zip") for file in entry.files)
        and course.is_personal(entry.sender.student)
    ]


def is_one_student(entries: Sequence[Entry], course: Assignments, *, expected: bool) -> bool:
    """`expected` says that the place itself looks like one student's, as knn/ada/ does."""
    code = [entry for entry in entries if entry.is_loose and entry.files[0].suffix in CODE_SUFFIXES]
    if not code:
        return False
    students = likely_students(entries, course)
    if expected and not students:
        return True
    has_main_file = any(course.called(entry.sender.student) for entry in code)
    helpers = _helpers(code, entries, course) if len(entries) <= _MAX_READ else []
    if not has_main_file and not helpers:
        return False
    rivals = (entry for entry in students[:_MAX_READ] if entry not in helpers)
    answering = filter(course.fitting, rivals)
    if not has_main_file:
        next(answering, None)  # The one that imports the helpers, under any name.
    return next(answering, None) is None


def _helpers(code: Sequence[Entry], entries: Sequence[Entry], course: Assignments) -> list[Entry]:
    """Return the entries that another imports, unless both are named like students."""
    plain = [entry for entry in entries if not course.is_personal(entry.sender.student)]
    if not plain or sum(entry.files[0].size() for entry in code) > MAX_UNPACKED_BYTES:
        return []
    helpers = []
    for importer in code:
        try:
            names = imported_names(read_program(importer.files[0]).code)
        except Unreadable:
            continue
        helpers += [
            entry
            for entry in (entries if importer in plain else plain)
            if entry is not importer and original_stem(entry.origin.rstrip("/")) in names
        ]
    return helpers
