"""What an author declares for an exercise that is scored on a metric."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from grader.course.declarations import check_amounts, declared, register, tell_apart, title_of
from grader.course.loading.home import Home, current_home
from grader.tables import cell_key
from grader.values.address import Address

Metric = Callable[[Any], Any]


@dataclass(eq=False)
class Predictions:
    """A CSV file with a row for each id. The metric gets an array in the order of `ids`.

    `columns` holds the predictions: one heading gives shape (n,), and a list of them (n, k).
    Each cell is a number or, with `labels`, one of those.
    """

    name: str
    ids: Sequence[Any]
    columns: str | Sequence[str] = "prediction"
    id_column: str = "id"
    labels: Sequence[Any] | None = None

    def __post_init__(self) -> None:
        if not self.name.endswith(".csv") or "/" in self.name:
            raise ValueError(f'"{self.name}" should be a name such as "submission.csv"')
        self.ids = list(self.ids)
        if not self.ids or len({cell_key(str(each)) for each in self.ids}) < len(self.ids):
            raise ValueError(f"{self.name} needs ids that all differ, in more than their spelling")
        if self.labels is not None:
            self.labels = sorted(set(np.asarray(list(self.labels)).tolist()))

    @property
    def headings(self) -> list[str]:
        """Those of the predictions."""
        return [self.columns] if isinstance(self.columns, str) else list(self.columns)

    def instructions(self) -> str:
        columns = ", ".join(f"`{each}`" for each in [self.id_column, *self.headings])
        return f"`{self.name}`, with the columns {columns} and a row for each id"


@dataclass(eq=False)
class Scored:
    """An exercise whose credit follows a figure. Made by `@scored`."""

    own_name: str  # Empty where it is named after the student's function.
    title: str
    points: float
    metric: Metric
    curve: list[tuple[float, float]]  # Figures, rising, each with its credit.
    reference: Callable[..., Any] | None  # None where only a file is asked for.
    file: Predictions | None
    cpu_seconds: float | None
    any_shape: bool
    home: Home = field(default_factory=current_home)
    mistakes: tuple[()] = ()
    qualifier: str = ""  # As for an `Exercise`.

    @property
    def name(self) -> str:
        return self.own_name or self.function

    @cached_property
    def address(self) -> Address | None:
        return self.home.address_of(self.reference) if self.reference else None

    @property
    def function(self) -> str:
        """What the student writes, if anything, as an exercise on it would be named."""
        return self.qualifier + self.address.path if self.address else ""

    @property
    def called_as(self) -> str:
        """Its name in the calls that students are shown."""
        return self.reference.__name__ if self.reference else ""

    def credit(self, figure: float) -> float:
        figures, credits = zip(*self.curve, strict=True)
        # Rounded, so that 0.9 reaches the top even where it was worked out as 0.8999999999999999.
        return round(float(np.interp(figure, figures, credits)), 9)

    def hints(self) -> list[str]:
        return []


def scored(
    subject: Callable[..., Any] | Predictions,
    *,
    points: float,
    credit: Mapping[float, float],
    file: Predictions | None = None,
    cpu_seconds: float | None = None,
    any_shape: bool = False,
) -> Callable[[Metric], Scored]:
    """Give credit for the figure that `metric(function)` returns, in the judge.

    `credit` maps figures to credit from 0 to 1. It is linear between them, and level beyond.
    The metric returns a number, or `Figures(public=…, private=…)`. Its docstring is the title.
    A student may send `file` in place of the function. If the subject is itself a `Predictions`,
    only the file is asked for, and the metric gets its array. `any_shape` allows answers whose
    shape is not that of the reference's.
    """
    reference = None if isinstance(subject, Predictions) else subject
    file = subject if isinstance(subject, Predictions) else file
    curve = _curve(credit)

    def declare(metric: Metric) -> Scored:
        # A function may also have cases, or a second metric.
        is_taken = any(getattr(each, "reference", None) is reference for each in declared())
        name, title = metric.__name__ if is_taken or not reference else "", title_of(metric)
        made = Scored(name, title, points, metric, curve, reference, file, cpu_seconds, any_shape)
        tell_apart(made)
        check_amounts(made.name, cpu_seconds=cpu_seconds)
        register(made)
        return made

    return declare


def _curve(credit: Mapping[float, float]) -> list[tuple[float, float]]:
    given = dict(credit)
    if len(given) < 2 or not all(
        isinstance(each, numbers.Real) and math.isfinite(each) for each in [*given, *given.values()]
    ):
        raise ValueError("credit needs two or more figures, as in {0.6: 0.0, 0.9: 1.0}")
    curve = sorted((float(figure), float(share)) for figure, share in given.items())
    shares = [share for _, share in curve]
    if min(shares) < 0 or max(shares) > 1:
        raise ValueError(f"credit is a share of the points, from 0 to 1: not {given}")
    if shares[0] == shares[-1] or shares not in (sorted(shares), sorted(shares, reverse=True)):
        raise ValueError(f"credit must rise with the figure, or fall with it: not {given}")
    return curve
