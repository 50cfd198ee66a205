"""The public tests. Run `python -m pytest` in this folder."""

import warnings
from importlib import import_module
from pathlib import Path

import pytest

from metrics_checks.grading import as_in_grading  # noqa: F401
from metrics_checks.cases import CHECKS

HERE = Path(__file__).parent


@pytest.fixture
def work():
    return vars(import_module("metrics"))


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
