"""The plain pytest tests that are marked public, as students get them."""

import ast
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from grader.author_tools.release.leaks import Shown, leaks
from grader.author_tools.release.pruning import NotReleasable, pruned
from grader.course.assignment import Assignment
from grader.course.reference import reference_work
from grader.course.suite import SuiteTest
from grader.errors import GraderError
from grader.files import write_files
from grader.syntax import words_in

_SECONDS = 600


@dataclass
class PublicSuite:
    files: dict[str, bytes] = field(default_factory=dict)
    withheld: dict[str, str] = field(default_factory=dict)  # Why, by the test's name.
    uses: dict[str, list[str]] = field(default_factory=dict)  # What each tests, by pytest's id.

    @property
    def tested(self) -> set[str]:
        """The names that the tests mention."""
        return words_in(*map(ast.parse, self.files.values()))


def public_suite(assignment: Assignment, template: Mapping[str, bytes]) -> PublicSuite:
    """Leave out a test that would give something away, or that could not pass in the template."""
    suite, tests, words = PublicSuite(), [], {}
    for test in assignment.tests:
        try:
            if test.public_source is not None:
                alone = _files(assignment, [test], template)
                _check_for_leaks(assignment, alone)
                words[test.name] = words_in(*map(ast.parse, alone.values()))
                tests.append(test)
        except NotReleasable as reason:
            suite.withheld[test.name] = f"it {reason}"
    if tests:
        failed = _failures(assignment, tests, template)
        suite.withheld |= failed
        tests = [test for test in tests if test.name not in failed]
        suite.files = _files(assignment, tests, template)
    for test in tests:
        place = "::".join([_released_name(test.file, template), *test.name.split(".")])
        suite.uses[place] = [n for n in assignment.reference_names if n in words[test.name]]
    return suite


def _files(
    assignment: Assignment, tests: list[SuiteTest], template: Mapping[str, bytes]
) -> dict[str, bytes]:
    files = {}
    for file, statements in pruned(assignment.folder, tests).items() if tests else ():
        name = _released_name(file, template)
        if name in template:
            raise NotReleasable(f"needs {name}, and the template has another file of that name")
        parts = [ast.unparse(each) for each in statements]
        if name.startswith(("test_", "conftest")):  # It has to come before the student's code.
            line = f"from {assignment.name}_checks.grading import as_in_grading  # noqa: F401"
            parts.insert(sum(part.startswith("from __future__") for part in parts), line)
        spaced = (part if _is_import(part) else f"\n\n{part}" for part in parts)
        files[name] = "\n".join(spaced).strip().encode() + b"\n"
    return files


def _is_import(statement: str) -> bool:
    return statement.startswith(("import ", "from "))


def _released_name(file: Path, template: Mapping[str, bytes]) -> str:
    is_taken = file.name in template and file.name.startswith("test_")
    return f"{file.stem}_more.py" if is_taken else file.name


def _check_for_leaks(assignment: Assignment, files: dict[str, bytes]) -> None:
    shown = [Shown(name, text.decode(), is_data=True) for name, text in files.items()]
    for leak in leaks(assignment, shown, {}):
        raise NotReleasable(f"would give an answer away: {leak.rstrip('.')}")


def _failures(
    assignment: Assignment, tests: list[SuiteTest], template: Mapping[str, bytes]
) -> dict[str, str]:
    """Run the tests as a student would, with the reference for their work."""
    suite = _files(assignment, tests, template)
    modules = [name for name in suite if name.startswith("test_")]
    files = {**template, **suite, **reference_work(assignment).files}
    if not assignment.project:
        files[f"{assignment.name}.py"] = assignment.reference_file.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), files)
        options = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--junitxml=.results.xml"]
        options += ["--continue-on-collection-errors", "-pno:cacheprovider"]
        output = _run_pytest([*options, *modules], scratch)
        results = Path(scratch, ".results.xml")
        cases = list(ElementTree.parse(results).iter("testcase")) if results.exists() else []
        errors = [line for line in output.split("\n") if line.startswith("E ")]
    ran, failed = set(), {}
    for case in cases:
        classes = case.get("classname", "").split(".")[1:]
        ran.add(name := ".".join([*classes, case.get("name", "").partition("[")[0]]))
        for problem in (*case.iter("failure"), *case.iter("error")):
            failed[name] = problem.get("message", "").partition("\n")[0]
    not_run = errors[0][1:].strip() if errors else "it is not run"
    return {
        test.name: f"the reference fails it in the template: {failed.get(test.name, not_run)}"
        for test in tests
        if test.name in failed or test.name not in ran
    }


def _run_pytest(arguments: list[str], folder: str) -> str:
    """Return what it printed."""
    try:
        done = subprocess.run(
            [sys.executable, "-B", "-m", "pytest", *arguments],
            cwd=folder,
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""},
            capture_output=True,
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GraderError(
            f"The public tests were still running on the reference after {_SECONDS} seconds."
        ) from None
    return done.stdout + done.stderr
