"""The slips that students make in handling the arrays of a whole data set."""

import operator
from collections.abc import Callable
from functools import wraps
from statistics import fmean
from typing import Any

import numpy as np

from grader import Function, OneOf
from reference.erm import empirical_risk

from .exercises import minimiser, risk
from .rules import least
from .versions import Loss

Risk = Callable[[Function, Any, Any, Loss], Any]

ONE_ROW = "`h` takes one row at a time, not the whole of `X`."
CUT_SHORT = (
    "Predictions lose their fractions or their last letters. An array that takes its type from "
    "`y`, or from the first prediction, cannot hold them all."
)
REPEATS = "A row that occurs again is counted only once. Each occurrence is an example of its own."


def wrong_risk(hint: str) -> Callable[[Risk], None]:
    """Add a wrong `empirical_risk`, and an `erm` that works out its risks in that way."""

    def add(score: Risk) -> None:
        risk.mistake(hint)(score)

        @minimiser.mistake(hint)
        @wraps(score)
        def in_erm(hypotheses: list[Function], X: Any, y: Any, loss: Loss) -> OneOf:
            return least(hypotheses, [score(h, X, y, loss) for h in hypotheses])

    return add


def _mean_loss(predictions: Any, y: Any, loss: Loss) -> Any:
    return np.mean([loss(predictions[row], label) for row, label in enumerate(y)])


@wrong_risk(ONE_ROW)
def indexed_one_prediction_for_all(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return _mean_loss(h(X), y, loss)


@wrong_risk(CUT_SHORT)
def predictions_typed_like_the_labels(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return _mean_loss(np.array([h(x) for x in X]).astype(y.dtype), y, loss)


@wrong_risk(CUT_SHORT)
def predictions_typed_like_the_first(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return _mean_loss(np.apply_along_axis(h, 1, X), y, loss)


@risk.mistake(
    "Where the first loss is an integer, later ones lose their fractions. `np.vectorize`, for one, "
    "takes the type of all its results from the first."
)
def losses_typed_like_the_first(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.vectorize(loss)([h(x) for x in X], y).mean()


@wrong_risk(REPEATS)
def keyed_by_row(h: Function, X: Any, y: Any, loss: Loss) -> float:
    return fmean({tuple(x): loss(h(x), label) for x, label in zip(X, y, strict=True)}.values())


@wrong_risk(REPEATS)
def keyed_by_example(h: Function, X: Any, y: Any, loss: Loss) -> float:
    examples = {(tuple(x), label) for x, label in zip(X, y, strict=True)}
    return fmean(loss(h(x), label) for x, label in examples)


@risk.mistake("You look a row's label up by the row's values, but equal rows can differ in label.")
def looked_up_the_label(h: Function, X: Any, y: Any, loss: Loss) -> float:
    return empirical_risk(h, X, y[[X.tolist().index(row) for row in X.tolist()]], loss)


@risk.mistake("Equal losses are counted only once. Do you collect them in a set?")
def averaged_distinct_losses(h: Function, X: Any, y: Any, loss: Loss) -> float:
    return fmean({loss(h(x), label) for x, label in zip(X, y, strict=True)})


@minimiser.mistake(
    "You give up on a hypothesis once its running total is too high. "
    "Losses can be negative, so a total can come down again."
)
def abandoned_early(hypotheses: list[Function], X: Any, y: Any, loss: Loss) -> OneOf:
    running = [np.cumsum([loss(h(x), y[row]) for row, x in enumerate(X)]) for h in hypotheses]

    def choice(goes_on: Callable[[float, float], bool]) -> OneOf:
        finished: dict[Function, float] = {}
        for h, totals in zip(hypotheses, running, strict=True):
            if goes_on(totals.max(), min(finished.values(), default=np.inf)):
                finished[h] = totals[-1]
        return least([*finished], [*finished.values()])

    return OneOf(choice(operator.le), choice(operator.lt))
