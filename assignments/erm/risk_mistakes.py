"""The slips that students make in scoring one hypothesis."""

from functools import reduce
from statistics import fmean, median
from typing import Any

import numpy as np

from grader import Function, OneOf
from reference.erm import absolute_loss, empirical_risk, squared_loss, zero_one_loss

from .batch_mistakes import ONE_ROW
from .exercises import minimiser, online, risk
from .rules import least
from .versions import Loss, Pairs, first_least, losses, mean_loss, wrong_score

ALL = risk, minimiser, online
WHOLE_DATA_SET = "`h` takes one row, and `loss` one example. Neither works on the whole data set."


@wrong_score("That is the total loss. A risk is an average over the examples.", risk)
def forgot_to_average(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs, loss))


@wrong_score("Those are the separate losses. A risk is one number for all of them.", risk)
def returned_every_loss(pairs: Pairs, loss: Loss) -> list[Any]:
    return losses(pairs, loss)


@wrong_score("You divide by one less than the number of examples. A mean does not.", risk)
def divided_by_one_less(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs, loss)) / (len(pairs) - 1)


@wrong_score(
    "Your division drops the fraction. A risk need not be a whole number.",
    risk,
    minimiser,
    choose=first_least,
)
def floor_division(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs, loss)) // len(pairs)


INTEGERS = "Each loss loses its fraction. Are you keeping the losses as integers?"


@wrong_score(INTEGERS, *ALL, choose=first_least)
def losses_made_whole(pairs: Pairs, loss: Loss) -> float:
    return fmean(map(int, losses(pairs, loss)))


@wrong_score(INTEGERS, *ALL, choose=first_least)
def stored_in_an_integer_array(pairs: Pairs, loss: Loss) -> Any:
    total = np.zeros(1, dtype=int)
    for each in losses(pairs, loss):
        total[0] += each
    return total[0] / len(pairs)


@wrong_score("`loss` takes the prediction first and the true label second. Order matters.", *ALL)
def swapped_the_loss_arguments(pairs: Pairs, loss: Loss) -> float:
    return mean_loss([(true, predicted) for predicted, true in pairs], loss)


@wrong_score("You count wrong predictions, whatever `loss` is. Use the loss that is given.", *ALL)
def always_zero_one_loss(pairs: Pairs, loss: Loss) -> float:
    return mean_loss(pairs, zero_one_loss)


@wrong_score("You square the errors, whatever `loss` is. Use the loss that is given.", *ALL)
def always_squared_loss(pairs: Pairs, loss: Loss) -> float:
    return mean_loss(pairs, squared_loss)


@wrong_score("You take absolute errors, whatever `loss` is. Use the loss that is given.", *ALL)
def always_absolute_loss(pairs: Pairs, loss: Loss) -> float:
    return mean_loss(pairs, absolute_loss)


@wrong_score("Only the latest example counts. Do you add each loss, or overwrite the last?", *ALL)
def only_the_last_example(pairs: Pairs, loss: Loss) -> Any:
    return loss(*pairs[-1])


@wrong_score("Only the last example counts. Do you add each loss, or overwrite the total?", risk)
def overwrote_the_total(pairs: Pairs, loss: Loss) -> Any:
    return loss(*pairs[-1]) / len(pairs)


@wrong_score("Only the first example counts. Do you stop before you have seen the rest?", *ALL)
def only_the_first_example(pairs: Pairs, loss: Loss) -> Any:
    return loss(*pairs[0])


@wrong_score("Only the first example counts. Do you return from inside the loop?", risk)
def returned_inside_the_loop(pairs: Pairs, loss: Loss) -> Any:
    return loss(*pairs[0]) / len(pairs)


@wrong_score("The first example is left out. Check where your loop starts.", *ALL)
def skipped_the_first_example(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs[1:], loss)) / len(pairs)


@wrong_score("The latest example is left out. Check where your loop ends.", *ALL)
def skipped_the_last_example(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs[:-1], loss)) / len(pairs)


@wrong_score("You average over all the examples but one. Check both ends of your loop.", risk)
def averaged_all_but_one(pairs: Pairs, loss: Loss) -> Any:
    return OneOf(mean_loss(pairs[1:], loss), mean_loss(pairs[:-1], loss)) if pairs[1:] else ...


@wrong_score("You divide by one more than the number of examples.", risk)
def divided_by_one_more(pairs: Pairs, loss: Loss) -> Any:
    return sum(losses(pairs, loss)) / (len(pairs) + 1)


@wrong_score("Each prediction is compared with every label. It has just one of its own.", risk)
def paired_with_every_label(pairs: Pairs, loss: Loss) -> OneOf:
    total = sum(loss(predicted, true) for predicted, _ in pairs for _, true in pairs)
    return OneOf(total / len(pairs) ** 2, total / len(pairs))


@wrong_score("Every prediction is compared with the first label. Does your index move on?", risk)
def always_the_first_label(pairs: Pairs, loss: Loss) -> float:
    return mean_loss([(predicted, pairs[0][1]) for predicted, _ in pairs], loss)


@wrong_score("You keep the predictions as numbers, but they can be strings.", risk, minimiser)
def predictions_made_numbers(pairs: Pairs, loss: Loss) -> float:
    return mean_loss([(float(predicted), true) for predicted, true in pairs], loss)


@wrong_score(
    "You take the middle loss. A risk is the mean, in which every loss counts.", risk, minimiser
)
def took_the_median(pairs: Pairs, loss: Loss) -> Any:
    return median(losses(pairs, loss))


@wrong_score("You judge by the worst example. Every example's loss counts.", *ALL)
def took_the_worst_loss(pairs: Pairs, loss: Loss) -> Any:
    return max(losses(pairs, loss))


@wrong_score("You count the examples with a loss. Some losses are larger than others.", *ALL)
def counted_the_losses(pairs: Pairs, loss: Loss) -> float:
    return fmean(each > 0 for each in losses(pairs, loss))


@wrong_score("You drop the sign of the loss. A loss can be negative, and lower is better.", *ALL)
def dropped_the_sign(pairs: Pairs, loss: Loss) -> float:
    return fmean(map(abs, losses(pairs, loss)))


@wrong_score("You drop the sign of the risk. A risk can be negative, and lower is better.", *ALL)
def risk_nearest_to_zero(pairs: Pairs, loss: Loss) -> float:
    return abs(mean_loss(pairs, loss))


@wrong_score("You skip right predictions, but a loss need not be 0 for those.", *ALL)
def skipped_right_predictions(pairs: Pairs, loss: Loss) -> Any:
    return sum(loss(a, b) for a, b in pairs if a != b) / len(pairs)


@wrong_score("You count a negative loss as 0. A profit lowers the risk.", *ALL)
def ignored_negative_losses(pairs: Pairs, loss: Loss) -> float:
    return fmean(max(each, 0) for each in losses(pairs, loss))


@wrong_score(
    "Your totals never go below 0, but losses can be negative. "
    "Adding Counters, for one, drops every total that is not positive.",
    online,
)
def totals_stop_at_zero(pairs: Pairs, loss: Loss) -> Any:
    return reduce(lambda total, each: max(total + each, 0), losses(pairs, loss), 0) / len(pairs)


FADING = "Old examples fade in your average. Every example counts the same."


@wrong_score(FADING, online)
def older_examples_fade(pairs: Pairs, loss: Loss) -> Any:
    return sum(each / 2**age for age, each in enumerate(reversed(losses(pairs, loss))))


@wrong_score(FADING, risk, online)
def averaged_the_mean_with_each_loss(pairs: Pairs, loss: Loss) -> Any:
    return reduce(lambda mean, each: (mean + each) / 2, losses(pairs, loss))


@wrong_score("Each update adds the earlier examples again. Each should count once.", online)
def counted_old_examples_again(pairs: Pairs, loss: Loss) -> Any:
    return sum(each * age for age, each in enumerate(reversed(losses(pairs, loss)), 1))


@wrong_score("You divide after every example, so earlier losses shrink again and again.", risk)
def divided_inside_the_loop(pairs: Pairs, loss: Loss) -> float:
    total = 0.0
    for each in losses(pairs, loss):
        total = (total + each) / len(pairs)
    return total


@wrong_score("You add a loss to a mean and divide again, so earlier examples fade.", online)
def divided_the_mean_again(pairs: Pairs, loss: Loss) -> float:
    mean = 0.0
    for seen, each in enumerate(losses(pairs, loss), 1):
        mean = (mean + each) / seen
    return mean


@wrong_score("You apply `loss` to the mean prediction. It belongs to each example.", risk)
def loss_of_the_means(pairs: Pairs, loss: Loss) -> Any:
    return loss(*np.mean(pairs, axis=0))


@risk.mistake("You divide by the number of features. Which side of `X` counts the examples?")
def divided_by_the_features(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return empirical_risk(h, X, y, loss) * len(X) / X.shape[1]


@risk.mistake("You divide by the number of entries in `X`. An example is a whole row.")
def divided_by_every_entry(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return empirical_risk(h, X, y, loss) / X.shape[1]


@risk.mistake("You loop over the columns of `X`. An example is a row.")
def looped_over_columns(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean([loss(h(column), label) for column, label in zip(X.T, y, strict=False)])


@risk.mistake("You give `loss` all of `y`. It takes the one label that belongs to the row.")
def passed_every_label(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean([loss(h(x), y) for x in X])


@risk.mistake(WHOLE_DATA_SET)
def called_h_on_all_rows(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean(loss(h(X), y))


@minimiser.mistake(WHOLE_DATA_SET)
def scored_all_rows_at_once(hypotheses: list[Function], X: Any, y: Any, loss: Loss) -> OneOf:
    return least(hypotheses, [called_h_on_all_rows(h, X, y, loss) for h in hypotheses])


@risk.mistake(ONE_ROW)
def predicted_all_rows_at_once(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean([loss(*pair) for pair in zip(h(X), y, strict=False)])


@risk.mistake("`loss` takes one prediction and one label, not arrays of them.")
def called_loss_on_all_rows(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean(loss(np.array([h(x) for x in X]), y))


@risk.mistake("You give `loss` the row itself. What should it compare with the label?")
def never_called_h(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    return np.mean([loss(x, label) for x, label in zip(X, y, strict=True)])


@risk.mistake("Your array of losses takes its type from `y`, which may hold integers or strings.")
def stored_like_the_labels(h: Function, X: Any, y: Any, loss: Loss) -> Any:
    stored = np.zeros_like(y)
    stored[:] = [loss(h(x), label) for x, label in zip(X, y, strict=True)]
    return stored.mean()


@risk.symptom(
    "Your answers are slightly too near to 0. Do you add a small number to the denominator? "
    "There is always an example, so none is needed."
)
def padded_the_denominator(answer: Any, h: Function, X: Any, y: Any, loss: Loss) -> bool:
    return bool(0.99 < answer / empirical_risk(h, X, y, loss) < 1)
