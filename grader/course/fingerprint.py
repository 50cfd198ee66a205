"""Telling whether a stored result still holds, from digests of the course's files.

They are coarse on purpose: any edit but to points, comments or wording has everyone graded again.
"""

import ast
import contextlib
import hashlib
import json
import os
import platform
import re
import sys
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.blanks import essence
from grader.cache import remembered
from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.course.config import package_of
from grader.course.course_files import feedback_files, graded_files, state_of_files
from grader.course.cues import Cue, says
from grader.course.file_digests import file_digest
from grader.course.notebooks.master import MASTER_FOLDER, MasterNotebook
from grader.course.notebooks.names import imported_modules
from grader.course.questions import Plot, Question, Written
from grader.course.wording import take_out_wording
from grader.syntax import parse

# Raise the first with any change to the grader that can move a score, and the second with any
# that changes what a student reads. Stored scores stand until `grader grade` replaces them.
GRADING_VERSION = 1
FEEDBACK_VERSION = 1

_READS_DOCSTRINGS = re.compile(rb"doctest|getdoc|__doc__(?! *=[^=])")  # They may then be data.


@dataclass(frozen=True)
class Fingerprints:
    credit: dict[str, str]  # By item. A result with others is stale, and has no score.
    feedback: str  # A result with another keeps its score, and has its feedback rewritten.


def digest(*parts: object) -> str:
    hasher = hashlib.blake2b(digest_size=12)
    for part in parts:
        content = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(b"%d:%b" % (len(content), content))
    return hasher.hexdigest()


class FilesAsLoaded(NamedTuple):
    graded: dict[Path, bytes | str]  # The source of each module, and a digest of any other file.
    for_feedback: list[str]


@lru_cache(maxsize=32)
def read_files(assignment: Assignment) -> FilesAsLoaded:
    """Read them once for a loaded assignment, so that a later edit does not count as its code."""
    as_data = assignment.folder / "data", assignment.folder / MASTER_FOLDER

    def content(path: Path) -> bytes | str:
        is_code = path.suffix == ".py" and not any(map(path.is_relative_to, as_data))
        return path.read_bytes() if is_code else file_digest(path)

    installation()  # This is cached too, so it describes the libraries that were imported.
    graded = {path: content(path) for path in graded_files(assignment)}
    return FilesAsLoaded(graded, list(map(file_digest, feedback_files(assignment))))


@lru_cache(maxsize=32)
def fingerprints(assignment: Assignment) -> Fingerprints:
    files = read_files(assignment)
    config, settings, root = assignment.course.config, assignment.settings, assignment.course.root
    hints = {hint for exercise in assignment.exercises for hint in exercise.hints()}
    wording: list[object] = [test.public_source for test in assignment.tests]
    contents = []
    master = assignment.master
    masters = {master.folder / each.file: each for each in master.notebooks} if master else {}
    sources = (each for each in files.graded.values() if isinstance(each, bytes))
    reads_docstrings = any(map(_READS_DOCSTRINGS.search, sources))
    for path, read in files.graded.items():
        own_hints = set() if path.is_relative_to(root / "reference") else hints
        content = _code_alone(read, own_hints, wording) if isinstance(read, bytes) else read
        if reads_docstrings and isinstance(read, bytes):
            content = digest(content, _docstrings(read))
        if path in masters:
            content = _what_is_run(masters[path], wording)
        contents.append((path.relative_to(root).as_posix(), content))
    listed = *config.libraries, *config.optional_libraries
    listed += tuple(imported_modules(master) if master else ())
    common = digest(
        library_versions((*listed, *assignment.libraries, *settings.banned)),
        (config.seed, config.limits, settings.banned, settings.one_charge),
        contents,
        [says(e, cue) for e in assignment.exercises if isinstance(e, Exercise) for cue in Cue],
        *([essence(ast.parse(text)), file] for file, text in assignment.starters.items()),
    )
    questions = assignment.questions
    credit = dict.fromkeys([*assignment.names(), *(t.name for t in assignment.tests)], common)
    credit |= {each.name: common for each in assignment.master_questions}
    credit |= {each.name: digest(common, _what_is_right(each)) for each in questions}
    wording += [_as_asked(question) for question in questions]
    wording += files.for_feedback
    return Fingerprints(credit, digest(FEEDBACK_VERSION, *wording))


@cache
def library_versions(libraries: tuple[str, ...]) -> dict[str, str]:
    """Return the version of Python and of each library, without importing any."""
    key = digest(installation(), libraries)
    stored = remembered(key, lambda: json.dumps(_read_versions(libraries)).encode())
    versions: dict[str, str] = json.loads(stored)
    return versions


@cache
def installation() -> str:
    """Return a digest that changes with the grader, the installed packages or the system."""
    return digest(
        sorted(state_of_files([Path(__file__).parents[1]]).items()),
        _installed_packages(),
        (sys.executable, sys.version, platform.node(), platform.release()),
    )


def _installed_packages() -> list[tuple[str, int]]:
    """Return a value that changes when any package is installed, upgraded or removed."""
    found = []
    for folder in sys.path:
        with contextlib.suppress(OSError), os.scandir(folder or ".") as entries:
            records = (e for e in entries if e.name.endswith((".dist-info", ".egg-info")))
            found += [(each.path, each.stat().st_mtime_ns) for each in records]
    return sorted(found)


def _read_versions(libraries: tuple[str, ...]) -> dict[str, str]:
    from importlib import metadata  # Slow to import, and slower to ask.

    versions = {"python": "{}.{}".format(*sys.version_info)}
    for package in sorted({"numpy", *map(package_of, libraries)}):
        try:
            versions[package] = metadata.version({"sklearn": "scikit-learn"}.get(package, package))
        except metadata.PackageNotFoundError:
            names = metadata.packages_distributions().get(package) if find_spec(package) else None
            versions[package] = metadata.version(names[0]) if names else "none"
    return versions


@cache
def _this_code() -> str:
    return digest(sys.version, Path(__file__).with_name("wording.py").read_bytes())


def _code_alone(source: bytes, hints: set[str], wording: list[object]) -> str:
    """Return a digest without points, comments, docstrings and hints. Add those to `wording`."""
    key = digest(_this_code(), source, sorted(hints))
    both = remembered(key, lambda: json.dumps(_split(source, hints)).encode())
    code, words = json.loads(both)
    wording += words
    return str(code)


def _split(source: bytes, hints: set[str]) -> tuple[str, list[str]]:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # Nothing imports it, or loading would have failed.
        return hashlib.sha256(source).hexdigest(), []
    wording = take_out_wording(tree, hints)
    return digest(ast.dump(tree)), wording


def _docstrings(source: bytes) -> list[object]:
    nodes = ast.walk(parse(source) or ast.Pass())
    values = (node.value for node in nodes if isinstance(node, ast.Expr))
    return [value.value for value in values if isinstance(value, ast.Constant)]


def _what_is_run(notebook: MasterNotebook, wording: list[object]) -> str:
    """Saving a master again changes its outputs and metadata, which must not regrade a class."""
    wording += [test.message for test in notebook.tests]
    cells = [(c.kind, c.role, c.source, c.starter, c.label, c.question) for c in notebook.cells]
    tests = [(t.source, t.visible, t.points, t.output) for t in notebook.tests]
    questions = [(each.name, each.kind, each.all_or_nothing) for each in notebook.questions]
    files = notebook.public_files, notebook.private_files
    return digest(cells, tests, questions, files, notebook.before_each_cell)


def _what_is_right(question: Question) -> object:
    if isinstance(question, Written | Plot):
        return type(question).__name__
    return _without({"title", "prompt", "points", "why", "wrong"}, question)


def _as_asked(question: Question) -> object:
    return _without({"points", "rubric"}, question)


def _without(fields: set[str], value: object) -> object:
    """Return the value as plain data, with these fields left out of each struct in it."""
    if isinstance(value, msgspec.Struct):
        parts = msgspec.structs.asdict(value).items()
        return type(value).__name__, [_without(fields, v) for k, v in parts if k not in fields]
    if isinstance(value, dict):
        return {key: _without(fields, item) for key, item in value.items()}
    return value
