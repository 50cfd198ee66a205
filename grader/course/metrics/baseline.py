"""Running an author's metric on a function, be it the reference or a student's."""

from __future__ import annotations

import contextlib
import io
import math
import numbers
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.course.fingerprint import digest
from grader.course.loading.importing import instructors_code
from grader.course.metrics.answer_form import Unusable, in_form, problems_of_parts
from grader.course.metrics.practice import MetricCall, practice_source
from grader.course.metrics.scored import Scored
from grader.errors import GraderError
from grader.records.result import Figures
from grader.values.codec import Handle, decode, encode, libraries_in
from grader.values.seeding import repeatable, reseed

_Key = tuple[str, tuple[object, ...]]  # What was called, and the shapes of its arguments.


class _Fenced:
    """An object as a metric sees it. It equals only itself, and is no array and no number."""

    def __init__(self, target: Any, path: str, run: MetricRun) -> None:
        self._target, self._path, self._run = target, path, run

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._run.call(self, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        path = f"{self._path}.{name}"
        return self._run.answer((path, ()), lambda: getattr(self._target, name))

    def __getitem__(self, key: Any) -> Any:
        return self._run.answer((f"{self._path}[]", (repr(key),)), lambda: self._target[key])


class MetricRun:
    """The traffic between a metric and one function. Only copies of data pass either way."""

    def __init__(self, function: Any, name: str, like: dict[_Key, Any] | None = None) -> None:
        self.function = _Fenced(function, name, self)
        self.steps: dict[str, MetricCall] = {}  # The first call of each method, in order.
        self.answers: dict[_Key, Any] = {}
        self.libraries: set[str] = set()  # Those that the arguments need.
        self.first_arguments = ""  # A digest.
        self.raised: Exception | None = None  # By the function, as against the metric.
        self.bad_parts: list[Unusable] = []  # Which matter only if the metric uses them.
        self._like = like or {}

    def call(self, fenced: _Fenced, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        path = f"{fenced._path}()"
        self.steps.setdefault(path, MetricCall(fenced._path, args, kwargs))
        (own_args, own_kwargs), content = _copy((args, kwargs), _unfenced, exact=True)
        self.first_arguments = self.first_arguments or digest(content)
        self.libraries |= libraries_in(content)
        key = path, tuple(map(_size, [*args, *kwargs.values()]))
        return self.answer(key, lambda: fenced._target(*own_args, **own_kwargs))

    def answer(self, key: _Key, get: Callable[[], Any]) -> Any:
        try:
            value, _ = _copy(get(), lambda other: _Fenced(other, key[0], self))
        except Exception as error:
            self.raised = error
            raise
        if key not in self.answers:  # A copy of its own, since the metric may change the other.
            self.answers[key] = _copy(value, lambda fenced: fenced)[0]
        formed = in_form(value, self._like.get(key))
        self.bad_parts += problems_of_parts(formed)
        return formed


@dataclass(frozen=True)
class Practice:
    """Calls like the metric's, on invented inputs. A student may see all about them."""

    statements: list[str]
    like: dict[_Key, Any]


class Baseline:
    """What the metric makes of the reference, which shows what to expect of a student's answers."""

    def __init__(self, exercise: Scored) -> None:
        """An error here is the course's, since no student's code is involved."""
        self.exercise = exercise
        self.run = MetricRun(exercise.reference, exercise.called_as)
        self.figures: Figures | None = None  # None where only a file is asked for.
        self.seconds = 0.0  # The reference's CPU time, with the metric's.
        with instructors_code(f"The metric of {exercise.name} failed on the reference"):
            if exercise.reference is None:
                self.measure(self._invented_predictions())
                return
            start = time.process_time()
            self.figures = self.measure(self.run.function)
            self.seconds = time.process_time() - start
            if self.figures is None:
                raise ValueError("its figure is NaN or infinite")
            if not self.run.steps:
                raise ValueError(f"it never calls the {exercise.called_as} that it is given")
        if exercise.file:
            self._check_file()

    def run_of(self, function: Any, practice: Practice | None = None) -> MetricRun:
        like = practice.like if practice else self.run.answers
        return MetricRun(function, self.exercise.called_as, {} if self.exercise.any_shape else like)

    def measure(self, subject: Any) -> Figures | None:
        """Return the metric's figures, or None unless they are finite."""
        with self._alike_for_all():
            result = self.exercise.metric(subject)
        public, private = (
            (result.public, result.private) if isinstance(result, Figures) else (None, result)
        )
        figures = Figures(None if public is None else _number(public), _number(private))
        is_finite = math.isfinite(figures.public or 0) and math.isfinite(figures.private or 0)
        return figures if is_finite else None

    def check_same_inputs(self, run: MetricRun) -> None:
        if run.first_arguments not in ("", self.run.first_arguments):
            raise GraderError(
                f"The metric of {self.exercise.name} gives other inputs each time that it runs. "
                "Draw them once, outside it, or from a generator that it makes itself."
            )

    @cached_property
    def practice(self) -> Practice | None:
        """None if inputs of this kind cannot be invented, or if the reference fails on them."""
        if not (statements := practice_source(self.run.steps.values())):
            return None
        run = MetricRun(self.exercise.reference, self.exercise.called_as)
        try:
            self.rehearse(statements, run)
        except Exception:
            return None
        return Practice(statements, run.answers)

    def rehearse(self, statements: list[str], run: MetricRun) -> None:
        import pandas as pd

        with self._alike_for_all():
            exec("\n".join(statements), {"np": np, "pd": pd, self.exercise.called_as: run.function})

    @contextlib.contextmanager
    def _alike_for_all(self) -> Iterator[None]:
        quiet = contextlib.redirect_stdout(io.StringIO())
        with self.exercise.home.entered(), quiet, np.errstate(all="ignore"):
            reseed(0)
            with repeatable():
                yield

    def _invented_predictions(self) -> Any:
        file = self.exercise.file
        assert file
        shape = (len(file.ids),) if isinstance(file.columns, str) else (-1, len(file.columns))
        cells = np.resize(file.labels or [0.25, 0.75], len(file.ids) * len(file.headings))
        return cells.reshape(shape)

    def _check_file(self) -> None:
        """The file stands for the function's one answer, so it must be able to."""
        problem = f"{self.exercise.name} cannot take a file of predictions"
        if len(self.run.answers) != 1:
            raise GraderError(f"{problem}: its metric has to call the function just once.")
        try:
            in_form(self._invented_predictions(), *self.run.answers.values())
        except Unusable as unusable:
            raise GraderError(
                f"{problem}: the reference returns {unusable.expected}, but the file would give "
                f"{unusable.got}. Check its `ids`, `columns` and `labels`."
            ) from None


def _copy(value: Any, stand_for: Callable[[Any], Any], *, exact: bool = False) -> tuple[Any, bytes]:
    """Return a copy as it would cross to a runner, and its bytes. Only data is copied."""
    others: list[Any] = []

    def export(other: Any) -> Handle:
        others.append(stand_for(other))
        return Handle("judge", str(len(others) - 1), "")

    content = encode(value, export, exact=exact)
    return decode(content, lambda handle: others[int(handle.key)], exact=exact), content


def _unfenced(value: Any) -> Any:
    return value._target if isinstance(value, _Fenced) else value


def _size(value: Any) -> object:
    if isinstance(value, list | tuple | dict):
        return len(value)
    if isinstance(value, int):  # It may set the shape of the answer, as `k` does.
        return value
    return None if isinstance(value, _Fenced) else tuple(getattr(value, "shape", ()))


def _number(value: Any) -> float:
    if not isinstance(value, _Fenced) and getattr(value, "shape", None) == ():
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"a metric returns a number or `Figures`, not {type(value).__name__}")
    return float(value)
