"""Collecting the written answers that a TA marks."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.course.assignment import Assignment
from grader.course.fingerprint import digest
from grader.course.questions import Written
from grader.judge.additions import (
    added_files,
    added_lines,
    is_prose,
    not_found,
    own_group,
    text_files,
)
from grader.records.result import Outcome
from grader.records.submission import Work
from grader.values.placeholder import PLACEHOLDER

LONGEST_ANSWER = 20_000  # Characters shown.
_SHORT_ANSWER = 30  # Words and symbols. In so few, a comma can change the meaning.
_WORD_OR_SYMBOL = re.compile(r"\w+(?:[.,]\d+)*|[^\s`]")
_END_OF_CLAUSE = re.compile(r"[.,;:](?=\s|$)")
_HANDOUT = "handout.md"
_PASTED_PICTURE = "](attachment:"


def collect_written(name: str, assignment: Assignment, work: Work, variable: object) -> Outcome:
    """`variable` is the value of the variable with the question's name, or None."""
    answer = _answer(name, assignment, work, variable)
    if not _terms(answer):
        return not_found(name, "answer", work, _places_to_look(name, assignment, work))
    # "See the PDF" says something different for each PDF.
    attached = [*added_files(assignment, work).values()]
    attached += (content for file, content in work.files.items() if file in answer)
    behaviour = own_group(work) if _PASTED_PICTURE in answer else digest(_terms(answer), *attached)
    return to_mark(name, answer, behaviour)


def to_mark(name: str, answer: str, behaviour: str) -> Outcome:
    """Return the outcome that puts an answer before a TA."""
    shown = answer[:LONGEST_ANSWER]
    message = "" if shown == answer else f"Only the first {len(shown):,} characters are shown here."
    return Outcome(name, "manual", message=message, answer=shown, behaviour=behaviour)


def _terms(answer: str) -> list[str]:
    """Return the words and symbols by which two answers are the same."""
    text = unicodedata.normalize("NFC", answer).rstrip(".")
    terms = _WORD_OR_SYMBOL.findall(text)
    if len(terms) > _SHORT_ANSWER:
        terms = _WORD_OR_SYMBOL.findall(_END_OF_CLAUSE.sub("", text))
    # A lone letter is usually a symbol, and n is not N.
    return [term.casefold() if term[1:] or term in "AI" else term for term in terms]


def _answer(name: str, assignment: Assignment, work: Work, variable: object) -> str:
    names = [question.name for question in assignment.questions]
    value = "" if variable is None else _without_placeholder(str(variable))
    found = [value] if value else [*_in_source(name, work)]
    found += [*_in_markdown(name, names, work), *_in_text_files(name, names, work)]
    return "\n\n".join(dict.fromkeys(filter(None, map(_without_placeholder, found))))


def _places_to_look(name: str, assignment: Assignment, work: Work) -> list[str]:
    """Return the student's files, and where they wrote prose that answers no other question."""
    others = (q.name for q in assignment.questions if isinstance(q, Written) and q.name != name)
    taken = {
        line.strip()
        for other in others
        for line in _answer(other, assignment, work, None).splitlines()
    }
    asked = [each for each in assignment.names() if each != name]
    prose = (line for line in added_lines(assignment, work) if is_prose(line, asked))
    empty = _marker(name) + "$", rf"""{name}\s*=[\s"']*$"""
    stray = (
        line.place
        for line in prose
        if _without_placeholder(line.text) not in {"", *taken}
        and not any(re.match(pattern, line.text) for pattern in empty)
    )
    return [*added_files(assignment, work), *stray]


def _without_placeholder(text: str) -> str:
    return text.replace(PLACEHOLDER, "").strip()


def _in_source(name: str, work: Work) -> Iterator[str]:
    """Yield text assigned to the name in any letter case, even by code that did not run."""
    assigned = rf"""(?im)^{name} *= *r?(?:("{{3}}|'{{3}})([\s\S]*?)\1|(["'])([^\n]*)\3 *$)"""
    for cell in [*work.cells, *work.notebooks]:
        if cell.kind == "code":
            yield from (found[2] or found[4] or "" for found in re.finditer(assigned, cell.source))


def _in_markdown(name: str, names: list[str], work: Work) -> Iterator[str]:
    cells = [*work.cells, *work.notebooks]
    for number, cell in enumerate(cells):
        if cell.kind == "markdown" and (text := _text_under(name, names, cell.source)) is not None:
            yield text
            # Students also answer in a new cell below.
            for following in cells[number + 1 :]:
                is_new_part = re.match(_marker("|".join(names)) + r"|\s*#", following.source)
                if following.kind != "markdown" or is_new_part:
                    break
                yield following.source


def _in_text_files(name: str, names: list[str], work: Work) -> Iterator[str]:
    for file, text in text_files(work):
        path = PurePosixPath(file.casefold())
        if path.name == _HANDOUT:
            continue
        is_own_file = path.stem == name.casefold() or re.search("answer|written", path.stem)
        if (under := _text_under(name, names, text)) is not None:
            yield under
        elif is_own_file and not any(other in text for other in names):
            yield text


def _text_under(name: str, names: list[str], text: str) -> str | None:
    """Return what follows each line that is headed by the name, up to another question's."""
    _, *sections = re.split(_marker(name), text)
    parts = (re.split(_marker("|".join(names)), each, maxsplit=1)[0].strip() for each in sections)
    return "\n\n".join(parts) if sections else None


def _marker(name: str) -> str:
    lead_in = r"[#*_`> \t]{0,12}(?:[\w ]{0,30}answer[\w ]{0,10})?[(`:* ]{0,6}"
    return rf"(?im)^{lead_in}(?:{name})\b[)`*_:. \t]*"
