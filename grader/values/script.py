"""Cases that are more than one call on plain data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CodeType
from typing import Any

import numpy as np


class Function:
    """A callable input, given as a Python expression: `Function("lambda x: x[0] > 2")`.

    Students see this source in public tests and counterexamples, so it must not solve an
    exercise. It may use `np`. It runs inside the runner, which is much faster than the round
    trips that any other callable costs.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._call = evaluate(source)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __repr__(self) -> str:
        return self.source

    def __deepcopy__(self, memo: object) -> Function:
        return self


def evaluate(source: str) -> Callable[..., Any]:
    """Return a new callable from the source of a `Function`, which is always the instructor's."""
    function: Callable[..., Any] = eval(_compile(source), {"np": np})
    return function


@lru_cache(maxsize=4096)
def _compile(source: str) -> CodeType:
    return compile(source, "<input>", "eval")


@dataclass
class Step:
    """One call: of the exercise itself, or of the result of the step numbered `target`."""

    target: int | None
    method: str | None
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    checked: bool = False


class Script:
    """A case of several calls. Its answer is the list of the results that are checked.

    script = Script(stream)            # rules, symptoms and pictures get these as their inputs
    learner = script.call(hypotheses)  # calls the exercise
    learner.update(x, y)               # results can be called, passed on, or have methods called
    script.check(learner.best())
    """

    def __init__(self, *inputs: Any) -> None:
        self.inputs = inputs
        self.steps: list[Step] = []

    def call(self, *args: Any, **kwargs: Any) -> Placeholder:
        """Record a call of the student's function or class."""
        return self._record(None, None, *args, **kwargs)

    def check(self, result: Placeholder) -> None:
        """Make a recorded result part of the answer, in the order of the calls."""
        self.steps[result._step].checked = True

    def _record(
        self, target: int | None, method: str | None, /, *args: Any, **kwargs: Any
    ) -> Placeholder:
        self.steps.append(Step(target, method, args, kwargs))
        return Placeholder(self, len(self.steps) - 1)


class Placeholder:
    """The result that a step of a script will have."""

    def __init__(self, script: Script, step: int) -> None:
        self._script, self._step = script, step

    def __call__(self, *args: Any, **kwargs: Any) -> Placeholder:
        return self._script._record(self._step, None, *args, **kwargs)

    def __getattr__(self, method: str) -> Callable[..., Placeholder]:
        if method.startswith("_"):
            raise AttributeError(method)
        return partial(self._script._record, self._step, method)
