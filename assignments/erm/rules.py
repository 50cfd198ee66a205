"""Which hypotheses are right answers."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from grader import Function, OneOf
from reference.erm import empirical_risk

TIE = 1e-9


class Learner(NamedTuple):
    """The arguments of one `OnlineERM`."""

    hypotheses: list[Function]
    loss: Function


class Update(NamedTuple):
    """One example for the learner with this number, and how often `best()` is asked after it."""

    learner: int
    x: np.ndarray
    y: Any
    asks: int


def least(options: Sequence[Any], scores: Sequence[float]) -> OneOf:
    """Return a pattern of the options whose scores tie for the lowest."""
    lowest = min(scores)
    tied = [math.isclose(score, lowest, rel_tol=TIE, abs_tol=TIE) for score in scores]
    return OneOf(*(option for option, ties in zip(options, tied, strict=True) if ties))


def risks(hypotheses: list[Function], X: np.ndarray, y: np.ndarray, loss: Function) -> list[float]:
    return [empirical_risk(h, X, y, loss) for h in hypotheses]


def minimisers(hypotheses: list[Function], X: np.ndarray, y: np.ndarray, loss: Function) -> OneOf:
    return least(hypotheses, risks(hypotheses, X, y, loss))


def risks_when_asked(
    learners: list[Learner], updates: list[Update]
) -> list[tuple[list[Function], list[float]]]:
    """Return, for each call of `best()`, the learner's hypotheses with their risks so far."""
    totals = [np.zeros(len(learner.hypotheses)) for learner in learners]
    seen = [0] * len(learners)
    asked = []
    for number, x, y, asks in updates:
        hypotheses, loss = learners[number]
        totals[number] += [loss(h(x), y) for h in hypotheses]
        seen[number] += 1
        asked += [(hypotheses, (totals[number] / seen[number]).tolist())] * asks
    return asked


def leaders(learners: list[Learner], updates: list[Update]) -> list[OneOf]:
    return [least(*asked) for asked in risks_when_asked(learners, updates)]
