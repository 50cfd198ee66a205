"""The slips that students make in choosing among hypotheses."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from grader import Function, OneOf, Raised

from .exercises import minimiser, online
from .rules import Learner, Update, least, risks, risks_when_asked
from .versions import Loss, wrong_choice

Sign = Callable[[Any, list[Function], list[float]], bool]

CHOOSERS = minimiser, online
LARGE = 100  # Only the cases with large losses have a least risk above this.
HUGEST = 1e299  # Some case passes even this.
NOT_INFINITY = (
    "You go wrong only where every risk is large. Do you start from a fixed number that no risk is "
    "meant to reach? Some loss will."
)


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


@wrong_choice("Return the hypothesis alone, without its risk.", minimiser)
def returned_the_risk_too(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return OneOf((least(hypotheses, scores), min(scores)), (min(scores), least(hypotheses, scores)))


@wrong_choice("Return one hypothesis, not a list of those that tie.", *CHOOSERS)
def returned_every_minimiser(hypotheses: list[Function], scores: list[float]) -> list[object]:
    return list(least(hypotheses, scores).options)


@wrong_choice("You always get the first hypothesis. Can a later one ever replace it?", *CHOOSERS)
def always_the_first(hypotheses: list[Function], scores: list[float]) -> Function:
    return hypotheses[0]


@wrong_choice(
    "You always get the last hypothesis. Do you keep track of the least risk so far, "
    "and return the hypothesis that had it?",
    *CHOOSERS,
)
def always_the_last(hypotheses: list[Function], scores: list[float]) -> Function:
    return hypotheses[-1]


@wrong_choice("Each risk is compared with the first one, not with the least so far.", *CHOOSERS)
def never_updated_the_least(hypotheses: list[Function], scores: list[float]) -> Function:
    better = [h for h, score in zip(hypotheses, scores, strict=True) if score < scores[0]]
    return better[-1] if better else hypotheses[0]


@wrong_choice("Each risk is compared with its neighbour, not with the least so far.", minimiser)
def compared_neighbours(hypotheses: list[Function], scores: list[float]) -> Function:
    drops = [i for i in range(1, len(scores)) if scores[i] < scores[i - 1]]
    return hypotheses[max(drops, default=0)]


@wrong_choice(
    "You stop at the first improvement. A later hypothesis may be better still.", minimiser
)
def took_the_first_improvement(hypotheses: list[Function], scores: list[float]) -> Function:
    return hypotheses[next((i for i, score in enumerate(scores) if score < scores[0]), 0)]


@wrong_choice(
    "You start from the first hypothesis's risk, but not from that hypothesis.", *CHOOSERS
)
def first_is_never_chosen(hypotheses: list[Function], scores: list[float]) -> OneOf | None:
    return None if scores[0] == min(scores) else least(hypotheses, scores)


@wrong_choice("The last hypothesis is never considered. Check where your loop ends.", *CHOOSERS)
def skipped_the_last_hypothesis(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return least(hypotheses[:-1], scores[:-1]) if scores[1:] else OneOf(None, *hypotheses)


@wrong_choice("The first hypothesis is never considered. Check where your loop starts.", *CHOOSERS)
def skipped_the_first_hypothesis(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return least(hypotheses[1:], scores[1:]) if scores[1:] else OneOf(None, *hypotheses)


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


@wrong_choice("You start the least risk at 1, but every risk can be larger than that.", minimiser)
def started_from_one(hypotheses: list[Function], scores: list[float]) -> OneOf:
    return _below(1, hypotheses, scores)


@wrong_choice(NOT_INFINITY, *CHOOSERS)
def fixed_number_as_infinity(hypotheses: list[Function], scores: list[float]) -> OneOf:
    found, unset = least(hypotheses, scores), OneOf(None, hypotheses[0])
    if min(scores) > HUGEST:
        return unset
    return found if min(scores) < LARGE else OneOf(unset, found)


@minimiser.mistake("The total is not reset, so each hypothesis inherits the loss of those before.")
def never_reset_the_total(hypotheses: list[Function], X: Any, y: Any, loss: Function) -> OneOf:
    return least(hypotheses, np.cumsum(risks(hypotheses, X, y, loss)).tolist())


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


@online.symptom(
    "One learner alone is right, but two get in each other's way. "
    "Does what a learner remembers belong to it, or to the whole class or module?"
)
def learners_share_state(answer: Any, learners: list[Learner], updates: list[Update]) -> bool:
    return len(learners) > 1


def sign_in_a_choice(hint: str) -> Callable[[Sign], None]:
    """Add a symptom of a wrong choice, `sign(answer, hypotheses, risks)`, to both exercises."""

    def add(sign: Sign) -> None:
        @minimiser.symptom(hint)
        @wraps(sign)
        def in_erm(answer: Any, hypotheses: list[Function], X: Any, y: Any, loss: Function) -> bool:
            return sign(answer, hypotheses, risks(hypotheses, X, y, loss))

        @online.symptom(hint)
        @wraps(sign)
        def online_(answer: Any, learners: list[Learner], updates: list[Update]) -> bool:
            asked = risks_when_asked(learners, updates)
            if isinstance(answer, Raised):
                return any(sign(answer, *each) for each in asked)
            return all(
                chosen in least(*each).options or sign(chosen, *each)
                for chosen, each in zip(answer, asked, strict=True)
            )

    return add


@sign_in_a_choice(NOT_INFINITY)
def nothing_beat_the_start(answer: Any, hypotheses: list[Function], scores: list[float]) -> bool:
    unset = isinstance(answer, Raised) and answer.kind in ("UnboundLocalError", "TypeError")
    return min(scores) >= LARGE and unset


@sign_in_a_choice(
    "When two risks tie, your code goes on to compare the hypotheses themselves, "
    "and functions have no order. Compare only the risks."
)
def compared_functions(answer: Any, hypotheses: list[Function], scores: list[float]) -> bool:
    unordered = isinstance(answer, Raised) and "not supported between" in answer.message
    return unordered and len({f"{score:.9g}" for score in scores}) < len(scores)


@sign_in_a_choice(
    "You go wrong only where risks are close together. Do you round them, or allow a wide margin? "
    "A small difference still decides."
)
def blurred_close_risks(answer: Any, hypotheses: list[Function], scores: list[float]) -> bool:
    if answer not in hypotheses:
        return False
    return math.isclose(scores[hypotheses.index(answer)], min(scores), rel_tol=1e-4, abs_tol=0.01)
