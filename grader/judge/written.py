"""Collecting the answers that a TA marks."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.course.fingerprint import digest
from grader.records.result import Outcome
from grader.records.submission import Work
from grader.runner.protocol import Loaded

PLACEHOLDER = "*Write your answer here.*"
_LONGEST_ANSWER = 20_000
_MAX_IMAGES = 6
_IMAGE_STARTS = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"
_WORD_OR_SYMBOL = re.compile(r"\w+(?:[.,]\d+)*|[^\w\s.,;:!?*`]")  # "k < n" is not "k > n".
_NOT_ANSWERS = "handout.md"


def collect_written(name: str, names: list[str], work: Work, variable: object) -> Outcome:
    """`names` are those of all the questions, and `variable` is the value of this one's."""
    candidates = [variable if isinstance(variable, str) else "", *_candidates(name, names, work)]
    answers = [text.replace(PLACEHOLDER, "").strip()[:_LONGEST_ANSWER] for text in candidates]
    answer = "\n\n".join(dict.fromkeys(filter(None, answers)))
    message = "A TA will mark this." if answer else "No answer was found. A TA will check."
    behaviour = digest(_WORD_OR_SYMBOL.findall(answer.casefold()))
    return Outcome(name, "manual", 0.0, message, answer=answer or None, behaviour=behaviour)


def collect_plots(name: str, work: Work, loaded: Loaded) -> Outcome:
    """Prefer what the code draws now, unless a part of it was skipped: the saved plot is whole."""
    in_cells = [image for cell in work.cells for image in cell.images]
    drawn, saved = _images(loaded.plots), _images([*in_cells, *work.files.values()])
    was_cut = any(note.startswith("Skipped") for note in loaded.notes)
    images = (saved or drawn) if was_cut else (drawn or saved)
    was_stopped = any("time limit" in note for note in loaded.notes)
    flags = ["Top-level code hit the time limit, so a plot may be incomplete."]
    return Outcome(
        name,
        "manual",
        message="A TA will mark this." if images else "No plot was found. A TA will check.",
        images=images,
        behaviour=digest(*images),
        flags=flags if was_stopped and drawn and not saved else [],
    )


def _images(files: list[bytes]) -> list[bytes]:
    return [content for content in files if content.startswith(_IMAGE_STARTS)][-_MAX_IMAGES:]


def _candidates(name: str, names: list[str], work: Work) -> Iterator[str]:
    for number, cell in enumerate(work.cells):
        if cell.kind == "markdown" and (text := _text_under(name, names, cell.source)) is not None:
            yield text
            # Students also answer in a new cell below.
            for following in work.cells[number + 1 :]:
                if following.kind != "markdown" or following.source.lstrip().startswith("#"):
                    break
                yield following.source
    for file, content in work.files.items():
        path = PurePosixPath(file.casefold())
        if path.suffix in (".md", ".txt") and path.name != _NOT_ANSWERS:
            text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
            under = _text_under(name, names, text)
            is_own_file = path.stem == name.casefold() or re.search("answer|written", path.stem)
            if under is not None:
                yield under
            elif is_own_file and not any(other in text for other in names):
                yield text


def _text_under(name: str, names: list[str], text: str) -> str | None:
    """Return what follows the last line that is headed by the name, up to the next such line."""
    markers = list(re.finditer(_marker(name), text))
    if not markers:
        return None
    rest = text[markers[-1].end() :]
    others = re.search(_marker("|".join(names)), rest)
    return rest[: others.start()] if others else rest


def _marker(name: str) -> str:
    lead_in = r"[#*_`> \t]{0,12}(?:[\w ]{0,30}answer[\w ]{0,10})?[(`:* ]{0,6}"
    return rf"(?im)^{lead_in}(?:{name})\b[)`*_:. \t]*"
