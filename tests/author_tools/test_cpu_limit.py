"""The limit on the instructor's own code, when `grader new` tries it."""

from contextlib import suppress

import pytest

from grader.execution.cpu_limit import cpu_limit


def keep_trying():
    for _ in range(300):
        with suppress(Exception):
            sum(range(10**6))


def test_code_that_catches_every_error_is_still_stopped():
    with pytest.raises(TimeoutError), cpu_limit(0.01):
        keep_trying()
