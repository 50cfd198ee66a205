"""The modules that are made for students to write in, from the reference and the questions."""

from dataclasses import dataclass

from grader.author_tools.release.stubs import (
    comment,
    docstring,
    exercise_stub,
    library_bases,
    question_stub,
    question_text,
)
from grader.author_tools.solution import asked_for
from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.config import package_of
from grader.records.skeleton import ANSWERS_FILE

_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd", "torch": "import torch"}
_HOW_TO = """\
Read handout.md. Replace each `raise NotImplementedError` and each `None`, and keep the names.
Run `python -m pytest` in this folder for the public tests. Then hand in this file."""
_HOW_TO_ANSWER = "The questions. Replace each blank, and hand in this file with your code."


@dataclass(frozen=True)
class StarterCode:
    opening: str  # The imports or, where the reference has markers, all that is left of it.
    stubs: dict[str, str]  # By exercise. One is empty if the opening, or its class's stub, has it.
    modules: dict[str, str]  # By path. A project's own modules are not among them.


def starter_code(assignment: Assignment, *, with_pandas: bool) -> StarterCode:
    # Each import costs time whenever a submission is graded, so there are no spare ones.
    with_torch = "torch" in map(package_of, assignment.libraries)
    aliases = ["np", *["pd"] * with_pandas, *["torch"] * with_torch]
    imports, stubs = _imports(assignment, aliases), _stubs(assignment, aliases)
    file = f"{assignment.name}.py"
    given = assignment.starters.get(file, "").strip()
    questions = [
        comment(f"{question.title}\n\n{question_text(question)}") + f"\n{question_stub(question)}"
        for question in assignment.questions
        if question.name not in assignment.notebook_questions
    ]
    if assignment.project:
        modules = (
            {ANSWERS_FILE: _module(docstring(_HOW_TO_ANSWER), *questions)} if questions else {}
        )
    else:
        head = given or docstring(f"{assignment.settings.title}\n\n{_HOW_TO}") + f"\n\n{imports}"
        modules = {file: _module(head, *stubs.values(), *questions)}
    return StarterCode(given or imports, stubs, modules)


def _imports(assignment: Assignment, aliases: list[str]) -> str:
    lines = [_IMPORTS[alias] for alias in aliases]
    for exercise in asked_for(assignment):
        lines += library_bases(getattr(exercise, "subject", None)).values()
    return "\n".join(dict.fromkeys(lines))


def _stubs(assignment: Assignment, aliases: list[str]) -> dict[str, str]:
    stubs: dict[str, str] = {}
    written: list[str] = []
    for exercise in asked_for(assignment):
        top = exercise.name if isinstance(exercise, TypedIn) else exercise.address.top
        is_there = assignment.marked or top in written
        stubs[exercise.name] = "" if is_there else exercise_stub(exercise, [*aliases, *written])
        written.append(top)
    return stubs


def _module(*parts: str) -> str:
    return "\n\n\n".join(filter(None, parts)) + "\n"
