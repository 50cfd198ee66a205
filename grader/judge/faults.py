"""The two ways in which a runner can fail to answer."""

from grader.runner.protocol import Failure


class Fault(Exception):
    """We failed, not the student. Their work gets no score, and is tried again."""


class Lost(BaseException):
    """The student's code ended its runner, or had to be ended.

    Not an `Exception`, so that no callable or test of the instructor's swallows it.
    """

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure
