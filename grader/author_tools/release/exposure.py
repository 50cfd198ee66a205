"""Finding a solution among the files that are released as they are, such as a project's."""

import io
import re
import tarfile
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.author_tools.release.imported import solving_modules
from grader.author_tools.release.leaks import Shown, holding_code_of
from grader.author_tools.solution import Solution
from grader.blanks import is_blank
from grader.course.assignment import Assignment
from grader.course.notebooks.reading import matches
from grader.course.notebooks.saved import read_saved
from grader.course.starters.project import LARGEST_TEXT, Project, module_name
from grader.course.starters.prompts import (
    OTHER_LANGUAGES,
    prompted_code,
    prompted_foreign_code,
    prompted_prose,
)
from grader.course.starters.regions import MARKER, MarkedText
from grader.errors import GraderError
from grader.intake.limits import Unreadable
from grader.intake.names import CODE_SUFFIXES, DOCUMENT_FORMATS, mentions
from grader.intake.notebook import read_notebook
from grader.intake.program import decode_module
from grader.runner.notebooks.magics import to_python
from grader.syntax import definitions_in, parse

_DEEPEST_ARCHIVE = 3
_NOTEBOOKS_AS_TEXT = ".md", ".rmd", ".qmd", ".tex"
_ANSWERS = re.compile(r"(?<![a-z])(solution|soln?|answer)s?(?![a-z])")
# Other tools' ways to say that a line is secret.
_SECRET = re.compile(r"\b(BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME))\b|\S[ \t]*# ?(SOLUTION)\b")
_PUT_MARKERS = "Put `# BEGIN SOLUTION` and `# END SOLUTION` around it."


class ReleasedFile(NamedTuple):
    name: str  # Its path in the template, which may lead into an archive.
    place: str  # For messages.
    content: bytes


def files_as_they_are(assignment: Assignment) -> list[ReleasedFile]:
    """Return the provided files and what is packed in them, but for those that the author chose."""
    chosen = assignment.settings.release_as_is
    return [
        each
        for name, path in assignment.data_files.items()
        if not matches(name, chosen)
        for each in _unpacked(ReleasedFile(name, str(path), assignment.data[name]))
    ]


def exposed_solutions(assignment: Assignment, files: list[ReleasedFile]) -> Iterator[str]:
    """Describe each. A file that only resembles the reference is none."""
    chosen = assignment.settings.release_as_is
    for name, marked in assignment.marked.items():
        if not matches(name, chosen):
            yield from _unmarked_answers(marked, is_code=True)
    if assignment.marked:
        yield from _unmarked_exercises(assignment)
    if project := assignment.project:
        for name, path in project.other_marked.items():
            if matches(name, chosen):
                continue
            if name in project.notebooks:
                yield from _in_marked_notebook(path)
            else:
                yield from _unmarked_foreign_answers(str(path), path.read_text("utf-8", "replace"))
        copies = _Copies(assignment)
        for file in files:
            yield from islice(_in_provided(file, project, copies), 1)
    elif assignment.marked or assignment.master:
        for file in files:
            yield from islice(_secrets_in(file.place, _text_of(file)), 1)
    if assignment.master:
        modules = {each.name: _text_of(each) for each in files if each.name.endswith(".py")}
        yield from solving_modules(assignment.master, modules)


def is_named_as_answers(file: str) -> bool:
    """Say whether a document's path is like `a2_solution.pdf`. Data may be so named."""
    path = PurePosixPath(file.lower())
    is_document = path.suffix in (*DOCUMENT_FORMATS, *_NOTEBOOKS_AS_TEXT)
    return is_document and bool(_ANSWERS.search(str(path)))


def is_export_of(source: str, file: str) -> bool:
    """Say whether the file has the name of a module or a notebook, in a form for reading."""
    original, other = PurePosixPath(source.lower()), PurePosixPath(file.lower())
    forms = [*DOCUMENT_FORMATS, *(_NOTEBOOKS_AS_TEXT if original.suffix == ".ipynb" else ())]
    return other.stem == original.stem and other.suffix in forms


def _unmarked_exercises(assignment: Assignment) -> Iterator[str]:
    """An exercise may be given code that tries the student's. If it is not, it is given away."""
    solution = Solution(assignment)
    for name, address in assignment.addresses.items():
        file = f"{address.module.replace('.', '/') or assignment.name}.py"
        is_meant = name in assignment.untouched or matches(file, assignment.settings.release_as_is)
        if not (is_meant or solution.needs_students_code(address.path)):
            yield f"{file}: {name} is an exercise, but none of it is marked. {_PUT_MARKERS}"


def _unpacked(file: ReleasedFile, depth: int = 0) -> Iterator[ReleasedFile]:
    yield file
    try:
        members = list(_members(file)) if depth < _DEEPEST_ARCHIVE else []
    except Exception as error:  # Each kind of compression has errors of its own.
        raise GraderError(
            f"{file.place}: it cannot be unpacked ({error}), so it could hold anything. "
            "Mend it, or list it under `release_as_is` in assignment.yaml."
        ) from None
    for name, content in members:
        inner = ReleasedFile(f"{file.name}/{name}", f"{file.place}/{name}", content)
        yield from _unpacked(inner, depth + 1)


def _members(file: ReleasedFile) -> Iterator[tuple[str, bytes]]:
    def is_wanted(name: str, size: int) -> bool:
        return size <= LARGEST_TEXT or name.endswith(CODE_SUFFIXES)

    stream, name = io.BytesIO(file.content), file.name.lower()
    if name.endswith((".zip", ".whl", ".egg")) and zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            for info in archive.infolist():
                is_locked = info.flag_bits & 1
                if not is_locked and is_wanted(info.filename, info.file_size):
                    yield info.filename, archive.read(info)
    elif re.search(r"\.(tgz|tar(\.\w+)?)$", name) and tarfile.is_tarfile(stream):
        with tarfile.open(fileobj=stream) as tar:
            for member in tar:
                is_read = member.isfile() and is_wanted(member.name, member.size)
                if content := is_read and tar.extractfile(member):
                    yield member.name, content.read()


def _in_marked_notebook(path: Path) -> Iterator[str]:
    for cell in read_saved(path).cells:
        marked = MarkedText(cell.place, cell.source)
        yield from _unmarked_answers(marked, is_code=cell.kind == "code")
        is_answer = cell.metadata.get("nbgrader", {}).get("solution")
        if is_answer and cell.source.strip() and not marked.regions:
            yield f"{cell.place} is a solution cell of nbgrader's. {_PUT_MARKERS}"


def _unmarked_answers(marked: MarkedText, *, is_code: bool) -> Iterator[str]:
    if secret := _SECRET.search(marked.without_regions()):
        yield f"{marked.place} has a line marked {secret[1] or secret[3]}. {_PUT_MARKERS}"
    if not is_code:
        if prompted_prose(marked.without_regions("")):
            yield f"{marked.place} holds a written answer. {_PUT_MARKERS}"
        return
    for lines in prompted_code(to_python(marked.text)):
        if not marked.holds_solution(lines.start, lines.stop - 1):
            yield f"{marked.place}, line {lines.start}: this code answers a prompt. {_PUT_MARKERS}"


def _in_provided(file: ReleasedFile, project: Project, copies: "_Copies") -> Iterator[str]:
    for name in [*project.notebooks, *project.modules]:
        if is_export_of(name, file.name):
            yield f"{file.place} is named like an export of {name}. Move it."
    if is_named_as_answers(file.name):
        yield f"{file.place} is named like a document of answers. Move it."
    text, suffix = _text_of(file), PurePosixPath(file.name.lower()).suffix
    if MARKER.search(text):  # Outside an archive, such a file loses its regions.
        yield from _secrets_in(file.place, text)
    elif suffix == ".ipynb":
        yield from _in_plain_notebook(file, copies)
    elif text:
        yield from copies.described(file, text)
        if suffix in CODE_SUFFIXES:
            yield from _unmarked_answers(MarkedText(file.place, text), is_code=True)
        else:
            yield from _secrets_in(file.place, text)
            yield from _unmarked_foreign_answers(file.place, text)


def _unmarked_foreign_answers(place: str, text: str) -> Iterator[str]:
    marked = MarkedText(place, text)
    comment = OTHER_LANGUAGES.get(PurePosixPath(place.lower()).suffix)
    for lines in prompted_foreign_code(text, comment) if comment else ():
        if not marked.holds_solution(lines.start, lines.stop - 1):
            yield (
                f"{place}, line {lines.start}: this code answers a prompt. "
                f"Put `{comment} BEGIN SOLUTION` and `{comment} END SOLUTION` around it."
            )


def _text_of(file: ReleasedFile) -> str:
    """Return nothing for data that is binary or large."""
    if file.name.lower().endswith(CODE_SUFFIXES):
        return decode_module(file.content)
    is_data = len(file.content) > LARGEST_TEXT or b"\0" in file.content
    return "" if is_data else file.content.decode(errors="replace")


def _secrets_in(place: str, text: str) -> Iterator[str]:
    if MARKER.search(text):
        yield f"{place} holds a solution. Move it."
    elif secret := _SECRET.search(text):
        yield f"{place} has a line marked {secret[1] or secret[3]}. Remove it, or move the file."


def _in_plain_notebook(file: ReleasedFile, copies: "_Copies") -> Iterator[str]:
    try:
        cells = read_notebook(file.content)
    except Unreadable as error:
        yield f"{file.place} {error}, so it could hold anything. Mend it or move it."
        return
    for number, cell in enumerate(cells, 1):
        marked = MarkedText(f"{file.place}, cell {number}", cell.source)
        yield from _unmarked_answers(marked, is_code=cell.kind == "code")
    yield from copies.described(file, "\n".join(cell.source for cell in cells))
    if re.search(rb'"solution":\s*true', file.content):
        yield f"{file.place} has solution cells of nbgrader's. Put solution markers in them."
    if any(cell.output.strip() or cell.images for cell in cells):
        yield (
            f"{file.place} has saved outputs and no solution markers, so it may be a worked copy. "
            "Mark its answers or, if it has none, clear its outputs."
        )


class _Copies:
    """Recognises a backup, or another version, of a module that students edit."""

    def __init__(self, assignment: Assignment) -> None:
        self._solution, self._imported = Solution(assignment), assignment.home.modules
        self._to_write = {
            name: self._solution.functions_in(Path(marked.place))
            for name, marked in assignment.marked.items()
        }

    def described(self, file: ReleasedFile, text: str) -> Iterator[str]:
        if module_name(file.name) in self._imported:  # The course needs it, so it is no backup.
            return
        defined, shown = set(re.findall(r"\b(?:def|class) +(\w+)", text)), Shown(file.place, text)
        for module, functions in self._to_write.items():
            alike = [f for path, f in functions.items() if defined.issuperset(path.split("."))]
            copied = [f for f in alike if any(holding_code_of(f, self._solution, [shown], 0))]
            is_named = mentions(file.name, module_name(module).rpartition(".")[2])
            if 2 * len(copied) > len(functions) or (is_named and _solves_most(text, functions)):
                yield f"{file.place} is a copy of the solution in {module}. Move it."


def _solves_most(text: str, paths: Collection[str]) -> bool:
    definitions = definitions_in(tree.body) if (tree := parse(text)) else ()
    return 2 * sum(path in paths and not is_blank(node) for path, node in definitions) > len(paths)
