"""Everything that students get for one assignment."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.author_tools.release.checker import SUITE_FILE
from grader.author_tools.release.exposure import exposed_solutions, files_as_they_are
from grader.author_tools.release.held_out import exposed_labels
from grader.author_tools.release.imported import released_files
from grader.author_tools.release.leaks import Shown, leaks
from grader.author_tools.release.notebook import notebook
from grader.author_tools.release.project import project_files
from grader.author_tools.release.public_suite import public_suite
from grader.author_tools.release.public_tests import PublicTests, public_tests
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
from grader.errors import GraderError
from grader.records.skeleton import ANSWERS_FILE

_LIBRARIES = {"np": "numpy", "pd": "pandas"}
_LINK = re.compile(r"""\]\(<?([^)>\s#?]+)|src=["']([^"']+)""")
_PICTURES = ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"
_FRACTION = re.compile(r"(\d+\.\d+(?:e[-+]\d+)?)")

_HOW_TO = """\
Read handout.md. Replace each `raise NotImplementedError` and each `None`, and keep the names.
Run `python -m pytest` in this folder for the public tests. Then hand in this file."""
_HOW_TO_ANSWER = "The questions. Replace each blank, and hand in this file with your code."


@dataclass(frozen=True)
class Template:
    folder: Path
    files: dict[str, bytes]  # By POSIX path in the folder.
    unchecked: list[str]  # Exercises whose answers no public case can judge.
    withheld: dict[str, str] = field(default_factory=dict)  # Why a public test is left out.


def make_template(assignment: Assignment) -> Template:
    """Work out the template, and write nothing. Raise if it would give a solution away."""
    name = assignment.name
    folder = assignment.course.root / "student_template" / name
    if assignment.master:
        files = released_files(
            assignment.master, "" if assignment.settings.portal is False else name
        )
        return Template(folder, assignment.data | files, [])
    _refuse_exposure(assignment)
    tests = public_tests(assignment)
    aliases = _needed_libraries(assignment, tests)
    imports = _imports(assignment, aliases)
    stubs = _stubs(assignment, aliases)
    handout = _handout(assignment) + tests.code_rules.handout_section()

    checks = tests.checks()
    checks[tests.cases_path] = _without_noise(checks[tests.cases_path], folder / tests.cases_path)
    packed = {path: text.encode() for path, text in checks.items()}
    files = packed | {
        f"test_{name}.py": tests.test_module().encode(),
        "handout.md": handout.encode(),
    }
    own = project_files(assignment, assignment.project) if assignment.project else {}
    opening = assignment.starters.get(f"{name}.py", "").strip()
    if not assignment.project:
        head = opening or docstring(f"{assignment.settings.title}\n\n{_HOW_TO}") + f"\n\n{imports}"
        files[f"{name}.py"] = _module(assignment, head, stubs).encode()
    elif len(assignment.questions) > len(assignment.notebook_questions):
        files[ANSWERS_FILE] = _module(assignment, docstring(_HOW_TO_ANSWER), {}).encode()
    sources = assignment.data_files | (assignment.project.files if assignment.project else {})
    made = {*files, *([] if assignment.project else [f"{name}.ipynb"])}
    if taken := sorted(made & sources.keys()):
        raise GraderError(f"{sources[taken[0]]}: the template has a file of this name. Rename it.")
    files |= {**_pictures(assignment, handout), **assignment.data, **own}
    suite = public_suite(assignment, files)
    if suite.uses:
        packed[f"{name}_checks/{SUITE_FILE}"] = json.dumps(suite.uses, indent=1).encode() + b"\n"
    files |= packed | suite.files
    if not assignment.project:
        cells = notebook(assignment, handout, opening or imports, stubs, packed | suite.files)
        files[f"{name}.ipynb"] = cells.encode()

    shown = [*_shown(assignment, handout, stubs, tests), *_added_by_hand(folder, files)]
    if found := leaks(assignment, shown, tests.scored):
        listed = "".join(f"\n  {leak}" for leak in found)
        raise GraderError(f"{name} cannot be released, as it would give answers away:{listed}")
    judged = {n for n, cases in tests.cases.items() if any(c.expected or c.rule for c in cases)}
    unchecked = [each for each in tests.cases if each not in judged | suite.tested]
    return Template(folder, files, unchecked, suite.withheld)


def _refuse_exposure(assignment: Assignment) -> None:
    files = files_as_they_are(assignment)
    found = [*exposed_solutions(assignment, files), *exposed_labels(assignment, files)]
    if listed := "".join(f"\n  {each}" for each in dict.fromkeys(found)):
        listed = listed.replace(f"{assignment.course.root}/", "")
        raise GraderError(
            f"{assignment.name} cannot be released, as it would give answers away:{listed}\n"
            "If students should have such a file, list it under `release_as_is` in assignment.yaml."
        )


def _stubs(assignment: Assignment, aliases: list[str]) -> dict[str, str]:
    """Return each exercise's blank. It is empty if starter code, or its class's blank, has it."""
    stubs: dict[str, str] = {}
    written: list[str] = []
    for exercise in asked_for(assignment):
        top = exercise.name if isinstance(exercise, TypedIn) else exercise.address.top
        is_there = assignment.marked or top in written
        stubs[exercise.name] = "" if is_there else exercise_stub(exercise, [*aliases, *written])
        written.append(top)
    return stubs


def _needed_libraries(assignment: Assignment, tests: PublicTests) -> list[str]:
    # Each import costs time whenever a submission is graded.
    aliases = [alias for alias in _LIBRARIES if alias == "np" or tests.uses(alias)]
    return aliases + ["torch"] * ("torch" in map(package_of, assignment.libraries))


def _imports(assignment: Assignment, aliases: list[str]) -> str:
    lines = [
        f"import {_LIBRARIES[a]} as {a}" if a in _LIBRARIES else f"import {a}" for a in aliases
    ]
    for exercise in asked_for(assignment):
        lines += library_bases(getattr(exercise, "subject", None)).values()
    return "\n".join(dict.fromkeys(lines))


def _handout(assignment: Assignment) -> str:
    path = assignment.folder / "handout.md"
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError:
        raise GraderError(f"{path}: not readable as text. Save it as UTF-8.") from None
    text = text if text.strip() else f"# {assignment.settings.title}\n"
    for each in assignment.scored():
        if each.file and each.file.name not in text:
            opening = f"In place of `{each.function}`, you may hand" if each.reference else "Hand"
            text += f"\n{opening} in {each.file.instructions()}.\n"
    return text


def _module(assignment: Assignment, head: str, stubs: dict[str, str]) -> str:
    questions = (
        comment(f"{question.title}\n\n{question_text(question)}") + f"\n{question_stub(question)}"
        for question in assignment.questions
        if question.name not in assignment.notebook_questions
    )
    return "\n\n\n".join([head, *filter(None, stubs.values()), *questions]) + "\n"


def _pictures(assignment: Assignment, handout: str) -> dict[str, bytes]:
    linked = {Path(link or source) for link, source in _LINK.findall(handout)}
    return {
        path.as_posix(): (assignment.folder / path).read_bytes()
        for path in sorted(linked)
        if path.suffix.lower() in _PICTURES
        and not (path.is_absolute() or ".." in path.parts)
        and (assignment.folder / path).is_file()
    }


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
