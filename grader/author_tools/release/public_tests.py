"""The files that hold the public tests."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from grader import rules, splitting, values
from grader.author_tools.release import checker
from grader.author_tools.release.public_accepts import PublicRules
from grader.author_tools.release.public_cases import practice_cases, public_cases
from grader.author_tools.release.public_code_rules import PublicCodeRules
from grader.author_tools.solution import asked_for
from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.cases.case import Case
from grader.course.cases.drawing import scored_cases
from grader.course.questions import Plot, Written
from grader.execution.executor import starter_outlines
from grader.records.skeleton import ANSWERS_FILE
from grader.runner.loading.starter_code import statements_for
from grader.values.tolerance import Tolerance

# What the checker needs of `grader.values`, so that it compares as grading does.
_COPIED = (
    "adapter compare difference dtypes matching patterns placeholder plain seeding tolerance "
    "libraries/*"
)
_COPIED_FOR_NETWORKS = "pytorch/__init__ pytorch/draw_order pytorch/weights"

_TEST_MODULE = '''\
"""The public tests. Run `python -m pytest` in this folder."""

import warnings
from importlib import import_module
from pathlib import Path

import pytest

from {name}_checks.grading import as_in_grading  # noqa: F401
from {name}_checks.cases import CHECKS

HERE = Path(__file__).parent


@pytest.fixture
def work():
    return {work}


@pytest.mark.parametrize("exercise", CHECKS.cases)
def test_public_cases(exercise, work):
    failure = CHECKS.failure(exercise, work)
    if failure:
        pytest.fail(failure, pytrace=False)
    if not CHECKS.cases[exercise]:
        pytest.skip(exercise + " has no public case. Only grading will tell whether it is right.")


def test_reminders(work):
    unanswered = CHECKS.unanswered(work, HERE)
    if unanswered:
        warnings.warn("Not answered yet: " + ", ".join(unanswered))
'''


_GRADING_MODULE = '''\
"""Has pytest load and run your code as grading does."""

from .lenient_import import prepare

as_in_grading = prepare({main!r}, {names!r}, {seconds!r})
'''


@dataclass(frozen=True)
class PublicTests:
    assignment: Assignment
    scored: dict[str, list[Case]]  # By exercise.
    cases: dict[str, list[checker.PublicCase]]
    rules: PublicRules
    code_rules: PublicCodeRules

    @property
    def cases_path(self) -> str:
        return f"{self.assignment.name}_checks/cases.py"

    def uses(self, alias: str) -> bool:
        """Tell whether the public cases need the library that is imported as `alias`."""
        return bool(re.search(rf"\b{alias}\.\w", f"{self.cases} {self.rules.definitions}"))

    def checks(self) -> dict[str, str]:
        """Return the package that the test module shares with the notebook, by path."""
        package = f"{self.assignment.name}_checks"
        files = {"__init__.py": Path(checker.__file__)}
        files["lenient_import.py"] = files["__init__.py"].with_name("lenient_import.py")
        files["splitting.py"] = Path(splitting.__file__)
        if self.assignment.tests:
            files["notebook_tests.py"] = files["__init__.py"].with_name("notebook_tests.py")
        files |= _modules(Path(values.__file__).parent, _COPIED)
        if any(case.in_order for each in self.cases.values() for case in each):
            files |= _modules(Path(values.__file__).parent, _COPIED_FOR_NETWORKS)
        if self.code_rules.exercises:
            files |= _modules(Path(rules.__file__).parents[1], "rules/*")
        texts = {name: _with_relative_imports(path, name) for name, path in files.items()}
        texts["grading.py"] = _GRADING_MODULE.format(
            main=self.assignment.name,
            names=[each.name for each in asked_for(self.assignment) if self.assignment.tests],
            seconds=self.assignment.course.config.limits.cpu_seconds,
        )
        if given := _given_code(self.assignment):
            texts[checker.GIVEN_FILE] = json.dumps(given, indent=1) + "\n"
        texts["cases.py"] = self._cases_module()
        return {f"{package}/{name}": text for name, text in texts.items()}

    def test_module(self) -> str:
        name, is_project = self.assignment.name, self.assignment.project is not None
        work = f'vars(import_module("{Path(ANSWERS_FILE).stem if is_project else name}"))'
        has_main = not is_project or self.assignment.questions
        return _TEST_MODULE.format(name=name, work=work if has_main else "{}")

    def _cases_module(self) -> str:
        exercises, questions = asked_for(self.assignment), self.assignment.questions
        answers = [each.name for each in exercises if isinstance(each, TypedIn)]
        answers += [each.name for each in questions if not isinstance(each, Written | Plot)]
        imports = {"import numpy as np", "from . import Checks, PublicCase", *self.rules.imports}
        imports |= {"import pandas as pd"} if self.uses("pd") else set()
        if any(case.tolerance != Tolerance() for each in self.cases.values() for case in each):
            imports.add("from .tolerance import Tolerance")
        imports |= self.code_rules.imports()
        lines = [
            '"""The public cases. Grading uses others, and more of them."""\n',
            "from __future__ import annotations\n",
            *sorted(imports, key=lambda line: (line.startswith("from ."), line[0] == "f", line)),
            *(f"\n\n{definition}" for definition in self.rules.definitions.values()),
            "\n\nCASES = {",
        ]
        for name, cases in self.cases.items():
            lines += [f"    {name!r}: [", *map(_case_source, cases), "    ],"]
        addresses = self.assignment.addresses.items()
        homes = {name: (at.module, at.top) for name, at in addresses if at.module or at.method}
        lines += [
            "}",
            f"ANSWERS = {answers!r}",
            f"WRITTEN = {[each.name for each in questions if isinstance(each, Written)]!r}",
            f"HOMES = {homes!r}",
            *self.code_rules.statements(_case_source),
            "CHECKS = Checks(CASES, ANSWERS, WRITTEN, globals(), HOMES, RULES, GIVEN)\n",
        ]
        return "\n".join(lines)


def public_tests(assignment: Assignment) -> PublicTests:
    scored, cases, shipped_rules = {}, {}, PublicRules(assignment)
    for exercise in asked_for(assignment):
        if isinstance(exercise, Exercise):
            name, rule = exercise.name, exercise.rule
            shipped = shipped_rules.add(name, rule) if rule and exercise.rule_is_public else None
            scored[name] = scored_cases(exercise, assignment.course.config.seed)
            cases[name] = list(public_cases(assignment, exercise, scored[name], shipped))
    for each in assignment.scored():
        if each.reference:
            cases[each.function] += practice_cases(each)
    return PublicTests(assignment, scored, cases, shipped_rules, PublicCodeRules(assignment))


def _given_code(assignment: Assignment) -> dict[str, checker.GivenCode]:
    """Return, by module, what grading would put back if a student deleted it."""
    given = {}
    for module, starter in starter_outlines(assignment).items():
        asked = {at.top for at in assignment.addresses.values() if at.module == module}
        if names := [name for name in starter.defined if name not in asked]:
            given[module] = {name: statements_for([name], starter, asked) for name in names}
    return given


def _modules(folder: Path, patterns: str) -> dict[str, Path]:
    paths = (path for each in patterns.split() for path in sorted(folder.glob(f"{each}.py")))
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _with_relative_imports(path: Path, name: str) -> str:
    dots = "." * (1 + name.count("/"))
    text = path.read_text("utf-8").replace(f"from {values.__name__}.", f"from {dots}")
    text = text.replace(f"from {checker.__name__} ", f"from {dots} ")
    text = text.replace(f"from {__package__}.", f"from {dots}")
    return text.replace("from grader.", f"from {dots}")


def _case_source(case: checker.PublicCase) -> str:
    names = "setup", "call", "expected", "rule", "in_place", "alike", "in_order"
    fields = {name: getattr(case, name) for name in names}
    lines = [f"PublicCase({case.group!r}, seed={case.seed},"]
    lines += [f"           {field}={value!r}," for field, value in fields.items() if value]
    if case.tolerance != Tolerance():
        lines.append(f"           tolerance={case.tolerance!r},")
    return "\n".join(f"              {line}" for line in lines).removesuffix(",") + "),"
