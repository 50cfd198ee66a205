"""What a student added to the template, where an answer that was not found may be."""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import msgpack

from grader.cache import remembered
from grader.course.assignment import Assignment
from grader.course.fingerprint import digest, installation
from grader.files import has_content
from grader.intake.work import work_from_source
from grader.records.result import Outcome
from grader.records.submission import Work

TEXT_SUFFIXES = ".md", ".txt"
_BLANK = {"answer": digest([]), "plot": digest()}  # Stored marks are keyed by these.
_PLACES_NAMED = 5
_WORD = re.compile(r"\w+")
_ASSIGNED = re.compile(r"""(\w+)\s*=\s*[(\[]?\s*([rf]?["'])?""")
_UNSPACED_SCRIPT = re.compile(r"[^\W\x00-\x7f]{3}")


class Line(NamedTuple):
    place: str  # "cell 4" or "knn.py".
    text: str
    is_code: bool


class _Handed(NamedTuple):
    """What the course handed out."""

    lines: frozenset[str]  # As `_words` gives them.
    files: tuple[Path, ...]


def added_lines(assignment: Assignment, work: Work) -> Iterator[Line]:
    """Yield the lines of code, comment and text whose words are not a line of the template."""
    handed = _handed_out(assignment).lines
    return (line for line in _lines(work) if line.text and _words(line.text) not in handed)


def added_files(assignment: Assignment, work: Work) -> dict[str, bytes]:
    """Return the student's own files that are neither code nor plain text."""
    return {
        name: content
        for name, content in work.files.items()
        if _suffix(name) not in (".py", *TEXT_SUFFIXES)
        and not any(has_content(path, content) for path in _handed_out(assignment).files)
    }


def is_prose(line: Line, asked: list[str]) -> bool:
    """Say whether the line could be part of a written answer. In doubt, it could."""
    if not line.is_code:
        return True
    if assigned := _ASSIGNED.match(line.text):
        if assigned[1] in asked:
            return False
        if assigned[2]:  # Text in a variable that nobody asked for.
            return True
    # Outside strings, Python never has two names with only a space between them.
    pairs = pairwise(line.text.split())
    has_sentence = any(_is_name(first) and _is_name(second.rstrip(".,")) for first, second in pairs)
    return has_sentence or bool(_UNSPACED_SCRIPT.search(line.text))


def not_found(name: str, what: str, work: Work, places: list[str]) -> Outcome:
    """Return a blank, unless the "answer" or "plot" may be in `places` or in a file left out."""
    if not (places or work.notes or work.flags):
        message = f"No {what} was found."
        return Outcome(name, "manual", message=message, blank=True, behaviour=_BLANK[what])
    places = list(dict.fromkeys(places))
    where = ", ".join(places[:_PLACES_NAMED]) or "the files that were handed in"
    more = " and elsewhere" if places[_PLACES_NAMED:] else ""
    message = f"No {what} was found where it was asked for. It may be in {where}{more}."
    return Outcome(name, "manual", message=message, behaviour=own_group(work))


def own_group(work: Work) -> str:
    """Return a `behaviour` that groups this answer only with those of identical submissions."""
    return digest(msgpack.encode(work))


def text_files(work: Work) -> Iterator[tuple[str, str]]:
    for name, content in work.files.items():
        if _suffix(name) in TEXT_SUFFIXES:
            yield name, content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


@lru_cache(maxsize=16)
def _handed_out(assignment: Assignment) -> _Handed:
    """Read the released template. Without one, fewer answers are known to be blank."""
    template = assignment.template_folder
    paths = [*template.rglob("*"), assignment.folder / "handout.md", assignment.reference_file]
    paths = [path for path in paths if path.is_file()]
    files = {
        path: path.read_bytes()
        for path in paths
        if _suffix(path.name) in (".ipynb", ".py", *TEXT_SUFFIXES)
    }
    key = digest(installation(), list(files), *files.values())
    lines = remembered(key, lambda: _words_of_lines(files).encode())
    others = assignment.data_files.values()
    return _Handed(frozenset({"", *lines.decode().split("\n")}), (*paths, *others))


def _words_of_lines(files: dict[Path, bytes]) -> str:
    works = [
        work_from_source(path.name, content.decode(errors="replace"))
        if path.suffix == ".ipynb"
        else Work(files={path.name: content})
        for path, content in files.items()
    ]
    return "\n".join({_words(line.text) for work in works for line in _lines(work)})


def _lines(work: Work) -> Iterator[Line]:
    """Yield every line of the work, with each comment apart from the code before it."""
    sources = [(place, c.source, c.kind == "code") for place, c in work.placed_cells().items()]
    sources += [(name, text, False) for name, text in text_files(work)]
    sources += [
        (name, content.decode(errors="replace"), True)
        for name, content in work.files.items()
        if _suffix(name) == ".py"
    ]
    for place, source, is_code in sources:
        for text in source.splitlines():
            code, _, comment = text.partition("#") if is_code else ("", "", text)
            yield Line(place, code, is_code=True)
            yield Line(place, comment, is_code=False)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text))


def _is_name(word: str) -> bool:
    return word.strip("\"'").isalpha() and not keyword.iskeyword(word)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.casefold()
