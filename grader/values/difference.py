"""What is wrong with an answer, in words for a student."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import numpy as np

from grader.values.adapter import LabelledRows
from grader.values.patterns import AnyOrder, Between, OneOf
from grader.values.plain import (
    comparable,
    is_number,
    is_sequence,
    plain,
)


@dataclass(frozen=True)
class Difference:
    """The first thing that is wrong with an answer. `path` leads to it, by keys and positions."""

    kind: Literal["missing", "type", "shape", "value"]
    problem: str
    path: tuple[object, ...] = ()

    def __str__(self) -> str:
        where = "".join(f"[{brief(step)}]" for step in self.path)
        return f"at {where}: {self.problem}" if where else self.problem


def read_verdict(verdict: Any) -> Difference | None:
    """Return what a rule finds wrong. Raise if what it returned is no verdict."""
    verdict = comparable(verdict)
    if verdict is True:
        return None
    if isinstance(verdict, np.ndarray | LabelledRows) or (verdict and not isinstance(verdict, str)):
        raise TypeError(f"it returned {brief(verdict)}, but must return True, False or a sentence")
    return Difference("value", verdict or "this is not one of the right answers")


def describe(value: Any) -> str:
    """Name the kind of a value as a student would."""
    value = comparable(value)
    if isinstance(value, OneOf):
        return " or ".join(dict.fromkeys(map(describe, value.options)))
    if value is None:
        return "None"
    if isinstance(value, Between) or is_number(value):
        return "a number"
    if isinstance(value, str):
        return "a string"
    if isinstance(value, Mapping):
        return "a dict"
    if isinstance(value, (set, frozenset)):
        return "a set"
    if isinstance(value, AnyOrder) or is_sequence(value):
        return "a sequence"
    if isinstance(value, date):
        return "a date"
    return "a function" if callable(value) else f"an object of type {type(value).__name__}"


class _Brief(reprlib.Repr):
    def repr_int(self, value: int, level: int) -> str:
        # Python refuses to write such a number out.
        return "a huge number" if value.bit_length() > 10_000 else super().repr_int(value, level)

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.8g}"))


def brief(value: object) -> str:
    """Write a value short enough for the middle of a sentence."""
    writer = _Brief()
    writer.maxlevel, writer.maxstring, writer.maxother = 3, 60, 80
    return writer.repr(value if isinstance(value, tuple) else plain(value))
