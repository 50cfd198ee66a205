"""The two ways in which a runner can fail to answer."""

from grader.runner.failure import TIMEOUT, UNSENDABLE, Failure


class Fault(Exception):
    """We failed, not the student. Their work gets no score, and is tried again."""


class RunnerLost(BaseException):
    """The student's code ended its runner, or had to be ended.

    Not an `Exception`, so that no callable or test of the instructor's swallows it.
    """

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


def in_words(failure: Failure) -> str:
    """Say what the code did. This may quote the runner."""
    if loop := failure.endless:
        return f"it never ends, because of the loop at {loop.file[:200]}, line {loop.line}"
    if failure.kind == TIMEOUT:
        return "it was still running at the time limit"
    if failure.kind == "MemoryError":
        return "it ran out of memory"
    if failure.kind == UNSENDABLE:
        return f"its answer cannot be checked: {failure.message[:200]}"
    if not failure.builtin:  # Nothing was raised.
        return failure.message[:200] or failure.kind[:100]
    return f"it raised {failure.kind[:100]}: {failure.message[:500]}".rstrip(": ")
