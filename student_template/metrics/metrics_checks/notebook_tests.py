"""Runs the public pytest tests on a notebook's code. There is no need to read this file."""

# `grader release` copies this file for students, so it imports only what is copied with it.

import contextlib
import io
import os
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from .lenient_import import undefined

_FOLDER = Path(__file__).resolve().parents[1]
_OPTIONS = "-c", os.devnull, "--tb=short", "-pno:cacheprovider", "--continue-on-collection-errors"


def verdicts(
    module: str, work: dict[str, Any], tests: Collection[str], names: Collection[str]
) -> Iterator[str]:
    """Run these tests, with `work` as the module, of which they may import these `names`."""
    results = _Results()
    folders = f"--rootdir={_FOLDER}", f"--confcutdir={_FOLDER}"
    with (
        _as_module(module, work, names),
        mock.patch.dict(os.environ, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS=""),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.redirect_stderr(printed),
    ):
        pytest.main([*_OPTIONS, *folders, *(f"{_FOLDER}/{test}" for test in tests)], [results])
    for test in tests:
        problem = results.problems.get(test, f"it could not be run.\n{printed.getvalue()[-2000:]}")
        name = test.partition("::")[2]
        yield f"{name} fails:\n{problem}" if problem else f"{name} passes."


class _Results:
    """A pytest plugin."""

    def __init__(self) -> None:
        self.problems: dict[str, str] = {}  # The first of each test. It is empty if all passed.

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test = report.nodeid.partition("[")[0]
        self.problems[test] = self.problems.get(test) or report.longreprtext * report.failed


@contextlib.contextmanager
def _as_module(name: str, work: dict[str, Any], names: Collection[str]) -> Iterator[None]:
    class Notebook(ModuleType):
        """What a test patches here, the notebook's own functions see."""

        def __getattr__(self, name: str) -> Any:
            return work[name] if name in work else undefined(names, name)

        def __setattr__(self, name: str, value: Any) -> None:
            work[name] = value

        def __delattr__(self, name: str) -> None:
            del work[name]

    before = dict(sys.modules)
    sys.modules[name] = module = Notebook(name)
    vars(module)["__all__"] = [each for each in work if not each.startswith("_")]
    try:
        yield
    finally:
        # The tests hold the functions as they were, and the next run needs the latest.
        for key, each in list(sys.modules.items()):
            file = Path(getattr(each, "__dict__", {}).get("__file__") or "")
            if key == name or (key not in before and file.parent == _FOLDER):
                del sys.modules[key]
        sys.modules.update({name: before[name]} if name in before else {})
