"""A new assignment as it is drafted from a solution, and then written to its folder."""

import ast
import json
import keyword
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import click

from grader.author_tools.scaffold.exercises_file import DraftExercise, imports_for
from grader.author_tools.scaffold.generators import (
    NoGenerator,
    find_generator,
    may_change_an_argument,
    returns_something,
)
from grader.author_tools.scaffold.observed import Observed
from grader.author_tools.scaffold.private_state import MarkedFunction, of_a_free_form, private_state
from grader.course.config import Course
from grader.errors import GraderError
from grader.sentences import first_paragraph
from grader.syntax import Definition

_POINTS = 10
_SECTION = re.compile(r"(?m)^[ \t]*([@:]\w+ |(Arg|Param|Input|Return)\w*:)")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_LIBRARIES = {"matplotlib", "numpy", "pandas", "pytest", "scipy", "sklearn", "torch"}


@dataclass
class Scaffold:
    """What `grader new` makes of a solution."""

    course: Course
    name: str
    reference: str  # From the course folder.
    exercises: dict[str, DraftExercise] = field(default_factory=dict)
    typed: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # Reasons, by name.
    data: list[str] = field(default_factory=list)
    marked: list[str] = field(default_factory=list)  # The files that were given markers.
    marked_whole: bool = False  # They had no prompts, so every function was marked.
    marked_helpers: list[str] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)  # Code that may be an answer all the same.
    questions: list[str] = field(default_factory=list)

    @property
    def blanks(self) -> dict[str, str]:
        """The exercises that have no generator yet, each with the reason."""
        return {name: each.problem for name, each in self.exercises.items() if each.problem}

    def draft(
        self, name: str, subject: str, node: Definition, reference: Any, observed: Observed
    ) -> None:
        """Add an exercise, or the reason for none. `subject` is how `exercises.py` reaches it."""
        try:
            body, problem = find_generator(reference, node, observed, self.course.config.seed), ""
        except NoGenerator as reason:
            body, problem = reason.body, str(reason)
        if problem and not (returns_something(node) or may_change_an_argument(node)):
            self.left_out[name] = "it returns nothing to compare"
        else:
            title = _first_sentence(ast.get_docstring(node) or "") or f"Write {name}."
            self.exercises[name] = DraftExercise(name, subject, title, body, problem)

    def blank_private_state(self, functions: Mapping[str, MarkedFunction]) -> None:
        """Leave to the author the exercises whose drafts would fail other right solutions."""
        for key, state in private_state(functions):
            if key in self.exercises:
                problem = f"students choose what is in `{state}`, so it needs `script.own`"
                self.exercises[key] = replace(self.exercises[key], problem=problem)

    def blank_free_forms(self, definitions: Mapping[str, Definition]) -> None:
        """As above, where a docstring leaves the form of a result to the student."""
        docstrings = {key: ast.get_docstring(node) or "" for key, node in definitions.items()}
        for key in self.exercises.keys() & of_a_free_form(docstrings):
            problem = "students choose the form of its data, so it needs markers and `script.own`"
            self.exercises[key] = replace(self.exercises[key], problem=problem)

    def refuse_if_empty(self, solution: Path) -> None:
        if not (self.exercises or self.typed):
            reasons = "".join(f"\n  {name}: {why}" for name, why in self.left_out.items())
            raise GraderError(
                f"{solution}: no exercise could be made of it. It needs a function or method that "
                f"returns a result.{reasons}"
            )

    def write(self, imports: list[str]) -> None:
        """Write the assignment's folder. `imports` are those of the reference."""
        folder = self.course.root / "assignments" / self.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "exercises.py").write_text(self._exercises_module(imports), "utf-8")
        (folder / "handout.md").write_text(self._handout(), "utf-8")
        write_settings(folder)  # Last, since this file is what makes the folder an assignment.

    def report(self) -> Iterator[str]:
        """Yield what to tell the author."""
        yield f"Wrote {self.reference} and assignments/{self.name}/."
        made = {
            "Exercises": list(self.exercises),
            "Typed in": self.typed,
            "For TAs": self.questions,
            "Data": self.data,
        }
        yield from (f"  {label}: {', '.join(names)}" for label, names in made.items() if names)
        yield from (click.style(f"  {line}", fg="yellow") for line in self._warnings())
        yield (
            "Yours to do:\n"
            "  1. exercises.py: fill in any blanks, and make each generator cover the inputs\n"
            "     that you allow, add edges and a rule wherever answers can tie, "
            "and set the points.\n"
            "  2. handout.md: teach each exercise, and state every rule that is tested.\n"
            f"  3. grader verify {self.name}, then grader release {self.name}."
        )

    def _warnings(self) -> Iterator[str]:
        if self.marked_whole:
            yield f"Every function is now marked as a solution in: {', '.join(self.marked)}."
            yield "Remove the markers from whatever students should be given."
        elif self.marked:
            yield f"The answers to your prompts are now marked in: {', '.join(self.marked)}."
        if self.marked_helpers:
            yield f"Marked too, since only the answers use them: {', '.join(self.marked_helpers)}."
        if self.unmarked:
            yield f"Not marked, so students would be given: {', '.join(self.unmarked)}."
            yield "Mark any that is part of your solution."
        if modules := [path for path in self.data if path.endswith(".py")]:
            yield f"Students are given {', '.join(modules)}, so move any solution out of there."
        for name, reason in self.blanks.items():
            yield f"Blank, and commented out: {name}, as {reason}."
        for name, reason in self.left_out.items():
            yield f"Left out: {name}, as {reason}."

    def _exercises_module(self, imports: list[str]) -> str:
        drafts = self.exercises.values()
        head = [
            '"""How to draw inputs for each exercise. `size` runs from 1 to 20."""\n',
            imports_for(drafts, "typed_in") if self.typed else imports_for(drafts),
            *imports,
        ]
        typed = [
            f'typed_in({self.name}, "{n}", "Work out {n}.", points={_POINTS})' for n in self.typed
        ]
        blocks = ["\n".join(head), *(each.source(_POINTS) for each in drafts), "\n".join(typed)]
        return "\n\n\n".join(filter(None, blocks)) + "\n"

    def _handout(self) -> str:
        texts = {name: each.title for name, each in self.exercises.items()}
        texts |= {name: f"Work out `{name}`." for name in self.typed}
        sections = (f"### `{name}`\n\n{text}\n" for name, text in texts.items())
        return "\n".join([f"# {_title(self.name)}\n", *sections])


def check_name(name: str, paths: list[Path]) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise GraderError(f'Students could not import "{name}". Try a name like hw_1.')
    if name in _LIBRARIES | sys.stdlib_module_names:
        raise GraderError(f'"{name}" would hide the Python library of that name. Try hw_{name}.')
    for path in paths:
        if path.exists():
            raise GraderError(f"{path} exists already, and nothing was changed. Try another name.")


def write_settings(folder: Path, **more: str) -> None:
    settings = {"title": _title(folder.name), **more}
    lines = (f"{key}: {json.dumps(text, ensure_ascii=False)}\n" for key, text in settings.items())
    (folder / "assignment.yaml").write_text("".join(lines), "utf-8")


def _first_sentence(docstring: str) -> str:
    summary = first_paragraph(_SECTION.split(docstring)[0])
    return _SENTENCE_END.split(summary)[0]


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
