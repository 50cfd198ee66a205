"""Mistakes in what an online learner keeps between calls."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader import Function, OneOf

from ..exercises import online
from ..rules import least

Loss = Callable[..., Any]


@online.mistake(
    "You compare today's totals with the least total of an earlier day, when there were fewer "
    "examples. Totals are comparable only on the same examples."
)
class kept_the_least_total_ever:
    def __init__(self, hypotheses: list[Function], loss: Loss) -> None:
        self.hypotheses, self.loss = hypotheses, loss
        self.totals = np.zeros(len(hypotheses))
        self.record, self.holder = np.inf, OneOf(None)

    def update(self, x: Any, y: Any) -> None:
        self.totals += [self.loss(h(x), y) for h in self.hypotheses]
        if self.totals.min() < self.record:
            self.record = self.totals.min()
            self.holder = least(self.hypotheses, self.totals.tolist())

    def best(self) -> OneOf:
        return self.holder


@online.mistake("Asking for the best makes your learner forget. Asking should change nothing.")
class best_resets_the_totals(kept_the_least_total_ever):
    def best(self) -> OneOf:
        totals, self.totals = self.totals, np.zeros(len(self.hypotheses))
        return least(self.hypotheses, totals.tolist())


@online.mistake("Asking for the best shrinks your stored totals. Asking should change nothing.")
class best_divides_the_totals(kept_the_least_total_ever):
    seen = 0

    def update(self, x: Any, y: Any) -> None:
        super().update(x, y)
        self.seen += 1

    def best(self) -> OneOf:
        self.totals /= self.seen
        return least(self.hypotheses, self.totals.tolist())


@online.mistake("You keep giving your first answer. Later examples can change which is best.")
class kept_the_first_answer(kept_the_least_total_ever):
    answer: OneOf | None = None

    def best(self) -> OneOf:
        self.answer = self.answer or least(self.hypotheses, self.totals.tolist())
        return self.answer
