"""Mistakes in working out the average loss, or risk, of one hypothesis."""

from collections.abc import Callable
from functools import reduce
from statistics import fmean
from typing import Any

import numpy as np

from grader import Function

from ..exercises import minimiser, online, risk
from .versions import Pairs, first_least, losses, mean_loss, wrong_score

Loss = Callable[..., Any]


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
