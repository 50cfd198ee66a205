"""Mistakes in choosing among hypotheses."""

import math
from typing import Any

import numpy as np

from grader import Function, OneOf

from ..exercises import (
    minimiser,
    online,
)
from ..rules import Learner, Update, least, risks, risks_when_asked
from .versions import wrong_choice

CHOOSERS = minimiser, online
LARGE = 100  # Only the cases with large losses have a least risk above this.
HUGEST = 1e299  # In one case, the least risk is above even this.


@wrong_choice("You choose the hypothesis with the most loss. Is more loss better?", *CHOOSERS)
def chose_the_worst(hypotheses: list[Function], scores: list[float]) -> OneOf:
    worst = least(hypotheses, [-score for score in scores])
    # A search that starts from 0 finds nothing where no risk is above that.
    return worst if max(scores) > 0 else OneOf(worst, None, hypotheses[0])


@wrong_choice("That is the hypothesis's position. Return the hypothesis itself.", *CHOOSERS)
def returned_the_index(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return least(range(len(hypotheses)), scores)


@wrong_choice("That is the least risk. Which hypothesis has it?", minimiser)
def returned_the_risk(hypotheses: list[Function], scores: list[float]) -> float:
    return min(scores)


@wrong_choice("You always get the first hypothesis. Can a later one ever replace it?", *CHOOSERS)
def always_the_first(hypotheses: list[Function], scores: list[float]) -> Function:
    return hypotheses[0]


@wrong_choice("Each risk is compared with the first one, not with the least so far.", *CHOOSERS)
def never_updated_the_least(hypotheses: list[Function], scores: list[float]) -> Function:
    better = [h for h, score in zip(hypotheses, scores, strict=True) if score < scores[0]]
    return better[-1] if better else hypotheses[0]


@wrong_choice("You treat a risk of 0 as the best there is, but losses can be negative.", *CHOOSERS)
def stopped_at_zero(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return OneOf(hypotheses[scores.index(0)]) if 0 in scores else least(hypotheses, scores)


@wrong_choice("You take a risk of 0 to mean that nothing is found yet, and replace it.", *CHOOSERS)
def took_zero_for_nothing(hypotheses: list[Function], scores: list[float]) -> OneOf:
    start = 0
    for place in range(1, len(scores)):
        if scores[place - 1] == min(scores[start:place]) == 0:
            start = place
    return least(hypotheses[start:], scores[start:])


def _below(limit: float, hypotheses: list[Function], scores: list[float]) -> OneOf:
    """Return the choice of a search that starts at `limit`, with no hypothesis or the first."""
    found, unset = least(hypotheses, scores), OneOf(None, hypotheses[0])
    if min(scores) == limit:
        return OneOf(found, unset)
    return found if min(scores) < limit else unset


@wrong_choice("You start the least risk at 0, which a positive risk never beats.", *CHOOSERS)
def started_from_zero(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return _below(0, hypotheses, scores)


@wrong_choice(
    "You go wrong only where every risk is large. Do you start from a fixed number that no risk is "
    "meant to reach? Some loss will.",
    *CHOOSERS,
)
def fixed_number_as_infinity(hypotheses: list[Function], scores: list[float]) -> OneOf:
    found, unset = least(hypotheses, scores), OneOf(None, hypotheses[0])
    if min(scores) > HUGEST:
        return unset
    return found if min(scores) < LARGE else OneOf(unset, found)


@minimiser.mistake("The total is not reset, so each hypothesis inherits the loss of those before.")
def never_reset_the_total(hypotheses: list[Function], X: Any, y: Any, loss: Function) -> OneOf:
    return least(hypotheses, np.cumsum(risks(hypotheses, X, y, loss)).tolist())


CLOSE_RISKS = (
    "You go wrong only where risks are close together. Do you round them, or allow a wide margin? "
    "A small difference still decides."
)


def _is_nearly_best(answer: Any, hypotheses: list[Function], scores: list[float]) -> bool:
    return math.isclose(scores[hypotheses.index(answer)], min(scores), rel_tol=1e-4, abs_tol=0.01)


@minimiser.symptom(CLOSE_RISKS)
def blurred_close_risks(answer: Any, hypotheses: list[Function], *data: Any) -> bool:
    return _is_nearly_best(answer, hypotheses, risks(hypotheses, *data))


@online.symptom(CLOSE_RISKS)
def blurred_close_totals(answer: Any, learners: list[Learner], updates: list[Update]) -> bool:
    asked = zip(answer, risks_when_asked(learners, updates), strict=True)
    return all(_is_nearly_best(chosen, *each) for chosen, each in asked)
