"""Which of a course's files bear on the results of one assignment."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from grader.course.assignment import Assignment
from grader.course.questions import Plot, Written
from grader.files import GRADEBOOK_FILE

HINTS = "hints"  # An assignment's folder of wrong solutions, each with its hint.
# The YAML is read as settings, and the rest moves no score.
_NOT_GRADED = "assignment.yaml", "questions.yaml", "handout.md", "solutions", HINTS
# These are covered in other ways, or change without the assignment changing.
_NEVER_DATA = "assignments", "reference", "config.yaml", "student_template", "submissions"
_LEFT_BY_FILE_MANAGERS = ".DS_Store", "Thumbs.db"
_CACHES = "__pycache__", ".pytest_cache", ".ipynb_checkpoints"


def graded_files(assignment: Assignment) -> list[Path]:
    """Return every file that its code has used or may use: all but the other assignments' own."""
    root, folder = assignment.course.root, assignment.folder
    others = set(assignment.course.assignment_names()) - {assignment.name}
    entries = [*(root / "reference").iterdir(), *(root / "assignments").iterdir()]
    entries = [each for each in entries if each != folder and each.stem not in others]
    entries = [e for e in entries if not (assignment.project and e == assignment.project.folder)]
    entries += [each for each in folder.iterdir() if each.name not in _NOT_GRADED]
    found = {file for entry in entries if not entry.name.startswith(".") for file in _files(entry)}
    found |= set(assignment.project.files.values() if assignment.project else ())
    found |= {*assignment.sources, *assignment.opened}
    found |= {file for entry in _named_by(found, root) for file in _files(entry)}
    return sorted(found)


def record_of_other_reads(assignment: Assignment) -> str:
    """Return the name of a record of what else its code has read so far, if it has read any."""

    def covered() -> set[Path]:
        files, folder = [*graded_files(assignment), *feedback_files(assignment)], assignment.folder
        return {*files, *(e for file in files for e in file.parents if e.is_relative_to(folder))}

    return assignment.reads.record(covered)


def _named_by(files: Iterable[Path], root: Path) -> Iterator[Path]:
    """Yield what else in the course the code names in a path. A generator or test may read it."""
    code = b"".join(file.read_bytes() for file in files if file.suffix == ".py")
    for entry in root.glob("[!.]*"):
        name = os.fsencode(entry.name)
        is_named = name in code and re.search(rb"""["'/]%b["'/]""" % re.escape(name), code)
        if is_named and entry.name not in _NEVER_DATA and not (entry / GRADEBOOK_FILE).exists():
            yield entry


def feedback_files(assignment: Assignment) -> list[Path]:
    """Return the files that bear on feedback alone."""
    entries = [assignment.folder / HINTS, assignment.folder / "solutions"]  # Repairs use these.
    # What students were given tells their own words and plots from the rest.
    if any(isinstance(question, Written | Plot) for question in assignment.questions):
        entries += [assignment.template_folder, assignment.folder / "handout.md"]
    return sorted(file for entry in entries for file in _files(entry))


def works_in(folder: Path) -> list[Path]:
    """Return the modules, notebooks and folders in a folder of solutions, right or wrong."""
    entries = folder.glob("[!._]*")
    return sorted(path for path in entries if path.is_dir() or path.suffix in (".py", ".ipynb"))


def state_of_files(entries: Iterable[Path]) -> dict[str, tuple[int, ...]]:
    """Return a value that changes when one of these files does, or any in one of these folders."""
    paths = list(map(str, entries))
    for top in list(paths):
        for folder, folders, files in os.walk(top, followlinks=True):
            folders[:] = [each for each in folders if each not in _CACHES]
            paths += (f"{folder}/{file}" for file in files)
    state: dict[str, tuple[int, ...]] = {}
    for path in paths:
        with suppress(OSError):
            if S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116 - Path is far slower
                state[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return state


def _files(entry: Path) -> Iterator[Path]:
    if entry.is_file() and entry.name not in _LEFT_BY_FILE_MANAGERS:
        yield entry
    elif entry.is_dir() and entry.name not in _CACHES:
        for child in entry.iterdir():
            yield from _files(child)
