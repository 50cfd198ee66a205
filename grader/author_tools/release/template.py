"""Everything that students get for one assignment."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.author_tools.release.checker import SUITE_FILE
from grader.author_tools.release.exposure import exposed_solutions, files_as_they_are
from grader.author_tools.release.handout import handout_of, pictures_in
from grader.author_tools.release.held_out import exposed_labels
from grader.author_tools.release.imported import released_notebooks
from grader.author_tools.release.leaks import Shown, leaks
from grader.author_tools.release.notebook import notebook
from grader.author_tools.release.project import project_files
from grader.author_tools.release.public_suite import public_suite
from grader.author_tools.release.public_tests import PublicTests, public_tests
from grader.author_tools.release.starter import starter_code
from grader.author_tools.release.stubs import (
    question_text,
)
from grader.author_tools.solution import asked_for
from grader.course.assignment import Assignment
from grader.errors import GraderError

_FRACTION = re.compile(r"(\d+\.\d+(?:e[-+]\d+)?)")


@dataclass(frozen=True)
class Template:
    folder: Path
    files: dict[str, bytes]  # By POSIX path in the folder.
    unchecked: list[str] = field(default_factory=list)  # What no public case can judge.
    withheld: dict[str, str] = field(default_factory=dict)  # Why a public test is left out.


def make_template(assignment: Assignment) -> Template:
    """Work out the template, and write nothing. Raise if it would give a solution away."""
    name, folder = assignment.name, assignment.template_folder
    _refuse_exposure(assignment)
    if assignment.master:
        notebooks = released_notebooks(assignment, assignment.master)
        return Template(folder, assignment.data | notebooks)
    tests = public_tests(assignment)
    starter = starter_code(assignment, with_pandas=tests.uses("pd"))
    handout = handout_of(assignment) + tests.code_rules.handout_section()

    texts = tests.checks()
    texts[tests.cases_path] = _without_noise(texts[tests.cases_path], folder / tests.cases_path)
    checks = {path: text.encode() for path, text in texts.items()}
    texts = {f"test_{name}.py": tests.test_module(), "handout.md": handout, **starter.modules}
    files = checks | {path: text.encode() for path, text in texts.items()}
    _refuse_taken_names(assignment, files)
    files |= pictures_in(handout, assignment.folder) | assignment.data
    if assignment.project:
        files |= project_files(assignment, assignment.project)

    suite = public_suite(assignment, files)
    if suite.uses:
        checks[f"{name}_checks/{SUITE_FILE}"] = json.dumps(suite.uses, indent=1).encode() + b"\n"
    checks |= suite.files
    files |= checks
    if not assignment.project:
        files[f"{name}.ipynb"] = notebook(assignment, handout, starter, checks)

    shown = [*_shown(assignment, handout, starter.stubs, tests), *_added_by_hand(folder, files)]
    if found := leaks(assignment, shown, tests.scored):
        raise GraderError(_refusal(assignment, found))
    judged = {n for n, cases in tests.cases.items() if any(c.expected or c.rule for c in cases)}
    unchecked = [each for each in tests.cases if each not in judged | suite.tested]
    return Template(folder, files, unchecked, suite.withheld)


def _refuse_exposure(assignment: Assignment) -> None:
    if not (assignment.marked or assignment.master or assignment.scored()):
        return  # It has no markers to look for, and no held-out labels.
    files = files_as_they_are(assignment)
    if found := [*exposed_solutions(assignment, files), *exposed_labels(assignment, files)]:
        raise GraderError(
            f"{_refusal(assignment, found)}\n"
            "If students should have such a file, list it under `release_as_is` in assignment.yaml."
        )


def _refusal(assignment: Assignment, reasons: list[str]) -> str:
    listed = "".join(f"\n  {each}" for each in dict.fromkeys(reasons))
    listed = listed.replace(f"{assignment.course.root}/", "")
    return f"{assignment.name} cannot be released, as it would give answers away:{listed}"


def _refuse_taken_names(assignment: Assignment, made: Iterable[str]) -> None:
    project = assignment.project
    authors = assignment.data_files | (project.files if project else {})
    ours = made if project else [*made, f"{assignment.name}.ipynb"]
    if taken := sorted(authors.keys() & ours):
        raise GraderError(f"{authors[taken[0]]}: the template has a file of this name. Rename it.")


def _without_noise(text: str, released: Path) -> str:
    """Return the released text if it differs only as arithmetic does between machines."""
    before = released.read_text("utf-8", errors="replace") if released.is_file() else ""
    old, new = _FRACTION.split(before), _FRACTION.split(text)
    is_same = old[::2] == new[::2] and all(
        math.isclose(float(a), float(b), rel_tol=2e-9, abs_tol=2e-12)
        for a, b in zip(old[1::2], new[1::2], strict=True)
    )
    return before if is_same else text


def _shown(
    assignment: Assignment, handout: str, stubs: dict[str, str], tests: PublicTests
) -> Iterator[Shown]:
    yield Shown("handout.md", handout)
    for exercise in asked_for(assignment):
        place = f"The title, signature or docstring of {exercise.name}"
        yield Shown(place, f"{exercise.title}\n{stubs[exercise.name]}")
    for question in assignment.questions:
        yield Shown(f"The question {question.name}", f"{question.title}\n{question_text(question)}")
    for name, source in tests.rules.definitions.items():
        yield Shown(f'"{name}", in a public rule,', source)
    for name, cases in tests.cases.items():
        statements = "\n".join(line for case in cases for line in case.setup)
        yield Shown(f"The title of a group of {name}", "\n".join(case.group for case in cases))
        yield Shown(f"A public case of {name}", statements, is_data=True)
    provided = assignment.project.files if assignment.project else {}
    for path, content in assignment.data.items():
        # With markers, the author has said what is given, however like a solution it looks.
        if path not in provided and not (assignment.marked and path.endswith(".py")):
            yield _file(f"data/{path}", content)


def _added_by_hand(folder: Path, files: dict[str, bytes]) -> Iterator[Shown]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            yield _file(str(path), path.read_bytes())


def _file(place: str, content: bytes) -> Shown:
    text = "" if b"\0" in content else content.decode(errors="replace")
    # A notebook holds its line ends and quotes escaped.
    text = text.replace("\\n", "\n").replace('\\"', '"')
    return Shown(place, text, is_data=not place.endswith(".md"))
