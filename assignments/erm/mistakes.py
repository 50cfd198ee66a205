"""Misconceptions that the grader cannot put into words by itself, each with a hint.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections.abc import Callable
from functools import reduce, wraps
from statistics import fmean
from typing import Any

import numpy as np

from grader import Exercise, Function, OneOf

from .exercises import absolute, cifar, dimension, minimiser, mnist, online, risk, squared, zero_one
from .rules import Learner, Update, least, risks, risks_when_asked

Loss = Callable[..., Any]


def either_way(target: Exercise, hint: str) -> Callable[[Loss], None]:
    """Add a wrong loss twice: as it is written, and with its two arguments exchanged."""

    def add(loss: Loss) -> None:
        target.mistake(hint)(loss)
        target.mistake(hint)(wraps(loss)(lambda y_pred, y_true: loss(y_true, y_pred)))

    return add


# Features and losses.


@dimension.mistake("You counted the pixels. How many numbers does each pixel hold?")
def ignored_the_channels(height: int, width: int, channels: int) -> int:
    return height * width


@dimension.mistake("You added the three sizes. Count the numbers in a 2 by 3 grid: is it 2 + 3?")
def added_the_sizes(height: int, width: int, channels: int) -> int:
    return height + width + channels


@dimension.mistake("An image with several channels need not have three. Use the number given.")
def assumed_grey_or_colour(height: int, width: int, channels: int) -> int:
    return height * width * (3 if channels > 1 else 1)


cifar.mistake("ignored_the_channels", 1024, "That counts the pixels, but these are in colour.")
cifar.mistake("added_the_sizes", 67, "The sizes are not added: every pixel has every channel.")
cifar.mistake("gave_the_shape", OneOf((32, 32, 3), (3, 32, 32)), "Give one number, not a shape.")
mnist.mistake("assumed_colour", 2352, "How many channels does a greyscale image have?")
mnist.mistake("added_the_sizes", OneOf(56, 57), "The sizes are not added: the pixels form a grid.")
mnist.mistake("gave_the_shape", OneOf((28, 28), (28, 28, 1)), "Give one number, not a shape.")


@zero_one.mistake("Labels are names, not amounts: a miss costs the same however far off it is.")
def subtracted_the_labels(y_pred: Any, y_true: Any) -> Any:
    return abs(y_pred - y_true)


@zero_one.mistake("Labels can be strings, which cannot be subtracted. Only ask if they are equal.")
def compared_by_subtracting(y_pred: Any, y_true: Any) -> int:
    return int(y_pred - y_true != 0)


@zero_one.mistake("You ask whether the labels are the same object. Equal labels need not be.")
def compared_identity(y_pred: Any, y_true: Any) -> int:
    return int(y_pred is not y_true)


@zero_one.mistake("You compare the labels as text, but 2 and 2.0 are equal.")
def compared_as_text(y_pred: Any, y_true: Any) -> int:
    return int(str(y_pred) != str(y_true))


@either_way(squared, "You square each number and then subtract. What should be squared?")
def difference_of_squares(y_pred: float, y_true: float) -> float:
    return y_pred**2 - y_true**2


@either_way(squared, "In Python `^` is not a power: it is the exclusive or of two integers.")
def used_the_caret(y_pred: Any, y_true: Any) -> Any:
    return (y_pred - y_true) ^ 2


@absolute.mistake("You compare the sizes of the numbers, without their signs. Is -2 close to 2?")
def distance_between_sizes(y_pred: float, y_true: float) -> float:
    return abs(abs(y_pred) - abs(y_true))


# Risk, and the two exercises that choose by it.


Pairs = list[tuple[Any, Any]]  # A prediction and the true label, for each example.
Score = Callable[[Pairs, Loss], Any]
Choice = Callable[[list[Function], list[float]], Any]  # From the hypotheses and their scores.


def losses(pairs: Pairs, loss: Loss) -> list[Any]:
    return [loss(*pair) for pair in pairs]


def mean_loss(pairs: Pairs, loss: Loss) -> float:
    return fmean(losses(pairs, loss))


def _version(target: Exercise, score: Score, choose: Choice) -> Callable[..., Any]:
    """Return the exercise as it would be with this way to score and to choose."""

    def wrong_risk(h: Function, X: Any, y: Any, loss: Loss) -> Any:
        return score([(h(x), label) for x, label in zip(X, y, strict=True)], loss)

    def wrong_erm(hypotheses: list[Function], X: Any, y: Any, loss: Loss) -> Any:
        return choose(hypotheses, [wrong_risk(h, X, y, loss) for h in hypotheses])

    class WrongLearner:
        def __init__(self, hypotheses: list[Function], loss: Loss) -> None:
            self.pairs: dict[Function, Pairs] = {h: [] for h in hypotheses}
            self.loss = loss

        def update(self, x: Any, y: Any) -> None:
            for h, pairs in self.pairs.items():
                pairs.append((h(x), y))

        def best(self) -> Any:
            return choose([*self.pairs], [score(each, self.loss) for each in self.pairs.values()])

    versions: dict[Exercise, Callable[..., Any]]
    versions = {risk: wrong_risk, minimiser: wrong_erm, online: WrongLearner}
    return versions[target]


def _add(hint: str, name: str, targets: tuple[Exercise, ...], score: Score, choose: Choice) -> None:
    for target in targets:
        version = _version(target, score, choose)
        version.__name__ = name
        target.mistake(hint)(version)


def first_least(hypotheses: list[Function], scores: list[float]) -> Function:
    """Choose for a score so coarse that, with any tie allowed, it would fit unrelated bugs too."""
    return hypotheses[scores.index(min(scores))]


def wrong_score(hint: str, *targets: Exercise, choose: Choice = least) -> Callable[[Score], None]:
    """Add a wrong way to score one hypothesis to each of the exercises."""
    return lambda score: _add(hint, score.__name__, targets, score, choose)


def wrong_choice(hint: str, *targets: Exercise) -> Callable[[Choice], None]:
    """Add a wrong way to choose among rightly scored hypotheses to each of the exercises."""
    return lambda choose: _add(hint, choose.__name__, targets, mean_loss, choose)


ALL = risk, minimiser, online


@wrong_score("Only the first example counts. Do you return from inside the loop?", risk)
def returned_inside_the_loop(pairs: Pairs, loss: Loss) -> Any:
    return loss(*pairs[0]) / len(pairs)


@wrong_score("That is the total loss. A risk is an average over the examples.", risk)
def forgot_to_average(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs, loss))


@wrong_score(
    "Each loss loses its fraction. Are you keeping the losses as integers?",
    *ALL,
    choose=first_least,
)
def stored_in_an_integer_array(pairs: Pairs, loss: Loss) -> Any:
    total = np.zeros(1, dtype=int)
    for each in losses(pairs, loss):
        total[0] += each
    return total[0] / len(pairs)


@wrong_score("`loss` takes the prediction first and the true label second. Order matters.", *ALL)
def swapped_the_loss_arguments(pairs: Pairs, loss: Loss) -> float:
    return mean_loss([(true, predicted) for predicted, true in pairs], loss)


@wrong_score("You skip right predictions, but a loss need not be 0 for those.", *ALL)
def skipped_right_predictions(pairs: Pairs, loss: Loss) -> Any:
    return sum(loss(a, b) for a, b in pairs if a != b) / len(pairs)


@wrong_score("You count a negative loss as 0. A profit lowers the risk.", *ALL)
def ignored_negative_losses(pairs: Pairs, loss: Loss) -> float:
    return fmean(max(each, 0) for each in losses(pairs, loss))


@wrong_score("Old examples fade in your average. Every example counts the same.", online)
def older_examples_fade(pairs: Pairs, loss: Loss) -> Any:
    return sum(each / 2**age for age, each in enumerate(reversed(losses(pairs, loss))))


@wrong_score("Your totals never go below 0, but losses can be negative.", online)
def totals_stop_at_zero(pairs: Pairs, loss: Loss) -> Any:
    return reduce(lambda total, each: max(total + each, 0), losses(pairs, loss), 0)


@wrong_score("The first example is left out. Where does your loop start?", risk, minimiser)
def skipped_the_first_example(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs[1:], loss)) / len(pairs)


@wrong_score("The last example is left out. Where does your loop end?", risk, minimiser)
def skipped_the_last_example(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs[:-1], loss)) / len(pairs)


@risk.mistake("`h` takes one row, and `loss` one example. Neither works on the whole data set.")
def called_h_on_all_rows(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean(loss(h(X), y))


@risk.mistake("`h` takes one row at a time, not the whole of `X`.")
def predicted_all_rows_at_once(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean([loss(*pair) for pair in zip(h(X), y, strict=False)])


@risk.mistake("`loss` takes one prediction and one label, not arrays of them.")
def called_loss_on_all_rows(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean(loss(np.array([h(x) for x in X]), y))


@risk.mistake("Your array of losses takes its type from `y`, which may hold integers or strings.")
def stored_like_the_labels(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    stored = np.zeros_like(y)
    stored[:] = [loss(h(x), label) for x, label in zip(X, y, strict=True)]
    return stored.mean()


@risk.mistake(
    "Predictions lose their fractions or their last letters. An array that takes its type from "
    "`y`, or from the first prediction, cannot hold them all."
)
def predictions_typed_like_the_labels(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    predictions = np.array([h(x) for x in X]).astype(y.dtype)
    return np.mean([loss(*pair) for pair in zip(predictions, y, strict=True)])


# Choosing among hypotheses.


CHOOSERS = minimiser, online
LARGE = 100  # Only the cases with large losses have a least risk above this.
HUGEST = 1e299  # Some case passes even this.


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
