"""Collecting what a TA marks from a student's copy of a master."""

import re

from msgspec.structs import replace

from grader.course.fingerprint import digest
from grader.course.notebooks.master import MasterQuestion
from grader.judge.additions import not_found, own_group
from grader.judge.notebooks.placing import StudentCopy
from grader.judge.written import to_mark
from grader.records.notebook_marks import SUBMIT_HEADING, SUBMIT_TITLE
from grader.records.result import Outcome
from grader.records.submission import Work

_PLACEHOLDERS = re.compile(
    r"(?s)<!--.{0,500}?-->|YOUR ANSWER HERE"
    r"|[_*]?(Type|Write) your answer here, replacing this text\.[_*]?"
)
# What Otter puts after a question, and at the end of a notebook.
_AFTER_ANSWERS = re.compile(
    r"\s*(<!-- END QUESTION|---\s+To double-check|## Submission\s"
    r"|(#.*\n\s*)*(#\s*)?grader\.(check_all|export))"
)


def answer_cells(copy: StudentCopy, name: str) -> list[int]:
    """Return where the student wrote: in the cells meant for it, or in new ones beside them."""
    own = [i for i, c in enumerate(copy.master.cells) if c.question == name and not c.tests]
    meant = {copy.places[index] for index in own if index in copy.places}
    # A task has no cell for its answer, which follows its prompt.
    is_task = all(copy.master.cells[index].role != "answer" for index in own)
    others = set(copy.places.values()) - (set() if is_task else meant)
    beside = set()
    for at in copy.around(own[-1] + 1 if is_task else own[0], own[-1]):
        if _AFTER_ANSWERS.match(copy.cells[at].source) and at not in meant:
            break
        if not copy.cells[at].source.startswith((SUBMIT_HEADING, SUBMIT_TITLE)):
            beside.add(at)
    return [at for at in sorted((meant | beside) - others) if not copy.is_given(copy.cells[at])]


def collect_answer(
    question: MasterQuestion, copy: StudentCopy, work: Work, drawn: dict[int, list[bytes]]
) -> Outcome:
    """`drawn` holds the plots that cells made when they were run here, by their numbers."""
    places = answer_cells(copy, question.name)
    parts, images = [], []
    for at in places:
        cell = copy.cells[at]
        parts.append(_PLACEHOLDERS.sub("", cell.source).strip())
        if output := cell.output.strip():
            parts.append(f"Saved output:\n{output}")
        images += cell.images or drawn.get(at + 1, [])
    answer = "\n\n".join(filter(None, parts)) or _added_to_prompt(copy, question.name)
    if not answer and not images:
        return _nothing(question, copy, work)
    # An answer that points to a file is not the same as another with the same words.
    is_elsewhere = "](" in answer or any(file in answer for file in work.files)
    behaviour = own_group(work) if is_elsewhere else digest(answer.split(), *images)
    return replace(to_mark(question.name, answer, behaviour), images=images)


def _nothing(question: MasterQuestion, copy: StudentCopy, work: Work) -> Outcome:
    """Call it unanswered only if the placeholder is still there. Otherwise a TA has to look."""
    cells = copy.master.cells
    own = [i for i, cell in enumerate(cells) if cell.question == question.name]
    blanks = [cells[i] for i in own if cells[i].role == "answer"]
    near = [copy.cells[at] for at in copy.around(own[0], own[-1])]
    is_blank = blanks and any(copy.is_given(c) or _PLACEHOLDERS.search(c.source) for c in near)
    what = "plot" if question.kind == "plot" else "answer"
    return not_found(question.name, what, work, [] if is_blank else [copy.file])


def _added_to_prompt(copy: StudentCopy, name: str) -> str:
    first = next(i for i, cell in enumerate(copy.master.cells) if cell.question == name)
    if (at := copy.places.get(first - 1)) is None or copy.is_given(copy.cells[at]):
        return ""
    prompt = (copy.master.cells[first - 1].starter or "").splitlines()
    lines = _PLACEHOLDERS.sub("", copy.cells[at].source).splitlines()
    return "\n".join(line for line in lines if line not in prompt).strip()
