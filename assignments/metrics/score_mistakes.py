"""The slips that students make in the formulas for accuracy, precision, recall and F1."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from statistics import fmean
from typing import Any

from grader import Exercise, OneOf, Raised
from reference import metrics

from .exercises import accuracy, f1, precision, recall
from .predictions import Counts

Labels = list[Any]
Formula = Callable[[Counts], Any]


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _precision(c: Counts) -> float:
    return ratio(c.tp, c.tp + c.fp)


def _recall(c: Counts) -> float:
    return ratio(c.tp, c.tp + c.fn)


def formula(hint: str, *targets: Exercise) -> Callable[[Formula], None]:
    """Add a wrong formula on the right counts, whatever it does about a zero denominator."""

    def add(score: Formula) -> None:
        @wraps(score)
        def version(*inputs: Any) -> Any:
            counts = Counts(*metrics.confusion_counts(*inputs))
            try:
                return score(counts) if counts.tp else ...
            except ZeroDivisionError:
                return ...

        for target in targets:
            target.mistake(hint)(version)

    return add


@formula(
    "You always get 0, so you never find a true positive. Do you compare a whole list with "
    "`positive`? Unlike an array, a list gives a single answer.",
    precision,
    recall,
    f1,
)
def found_no_true_positives(c: Counts) -> float:
    return 0.0


@formula("That is recall. Precision is about the examples that were predicted positive.", precision)
def computed_recall(c: Counts) -> float:
    return _recall(c)


@formula("That is precision. Recall is about the examples that truly are positive.", recall)
def computed_precision(c: Counts) -> float:
    return _precision(c)


@formula("That is accuracy. This score pays no attention to true negatives.", precision, recall, f1)
def computed_accuracy(c: Counts) -> float:
    return (c.tp + c.tn) / sum(c)


@formula("You divide by all the examples. Which of them is this score about?", precision, recall)
def divided_by_all(c: Counts) -> float:
    return c.tp / sum(c)


@formula("True negatives play no part in this score.", precision, recall)
def divided_by_true_negatives(c: Counts) -> OneOf:
    return OneOf(*(c.tp / (other + c.tn) for other in (c.tp, c.fp, c.fn)))


@formula("True negatives play no part in this score.", precision, recall)
def true_negatives_on_top(c: Counts) -> OneOf:
    return OneOf(*((c.tp + c.tn) / (c.tp + errors) for errors in (c.fp, c.fn)))


@formula("That is the number of true positives. What are they a share of?", precision, recall)
def returned_the_count(c: Counts) -> int:
    return c.tp


@formula("You add 1 to the denominator, which changes every ratio, not only 0 / 0.", precision)
def smoothed_precision(c: Counts) -> OneOf:
    return OneOf(c.tp / (c.tp + c.fp + 1), (c.tp + 1) / (c.tp + c.fp + 2))


@formula("You add 1 to the denominator, which changes every ratio, not only 0 / 0.", recall)
def smoothed_recall(c: Counts) -> OneOf:
    return OneOf(c.tp / (c.tp + c.fn + 1), (c.tp + 1) / (c.tp + c.fn + 2))


@formula("Your denominator has both kinds of error. Only one belongs there.", precision, recall)
def divided_by_both_errors(c: Counts) -> OneOf:
    return OneOf(c.tp / (c.tp + c.fp + c.fn), c.tp / (c.fp + c.fn))


@formula("You divide by the false positives alone. The true ones were predicted too.", precision)
def divided_by_false_positives(c: Counts) -> float:
    return c.tp / c.fp


@formula("You divide by the missed positives alone. The ones found are positive too.", recall)
def divided_by_false_negatives(c: Counts) -> float:
    return c.tp / c.fn


@formula("Division comes before addition, so only part of your denominator divides.", precision)
def precision_without_brackets(c: Counts) -> float:
    return c.tp / c.tp + c.fp


@formula("Division comes before addition, so only part of your denominator divides.", recall)
def recall_without_brackets(c: Counts) -> float:
    return c.tp / c.tp + c.fn


@formula("That is the share of the predicted positives that are wrong.", precision)
def false_discovery_rate(c: Counts) -> float:
    return c.fp / (c.tp + c.fp)


@formula("That is the share of the positives that are missed.", recall)
def miss_rate(c: Counts) -> float:
    return c.fn / (c.tp + c.fn)


@formula("Your division drops the fraction, so you get only 0 or 1.", precision)
def precision_rounded_down(c: Counts) -> int:
    return c.tp // (c.tp + c.fp)


@formula("Your division drops the fraction, so you get only 0 or 1.", recall)
def recall_rounded_down(c: Counts) -> int:
    return c.tp // (c.tp + c.fn)


@formula("You give 0.0 when one count is zero. Only a zero denominator calls for that.", precision)
def zero_without_false_positives(c: Counts) -> float:
    return _precision(c) if c.fp else 0.0


@formula("You give 0.0 when one count is zero. Only a zero denominator calls for that.", recall)
def zero_without_false_negatives(c: Counts) -> float:
    return _recall(c) if c.fn else 0.0


@formula("That is the ordinary mean. F1 is the harmonic mean, which a low score drags down.", f1)
def arithmetic_mean(c: Counts) -> float:
    return (_precision(c) + _recall(c)) / 2


@formula("That is the geometric mean. F1 is the harmonic mean.", f1)
def geometric_mean(c: Counts) -> float:
    return math.sqrt(_precision(c) * _recall(c))


@formula("A perfect classifier should score 1. What does your formula give it?", f1)
def forgot_the_two(c: Counts) -> float:
    return c.tp / (2 * c.tp + c.fp + c.fn)


@formula("That is the Jaccard index. F1 gives the true positives more weight.", f1)
def jaccard_index(c: Counts) -> float:
    return c.tp / (c.tp + c.fp + c.fn)


@formula("Your score can pass 1. True positives weigh the same above and below the line.", f1)
def doubled_only_the_top(c: Counts) -> float:
    return 2 * c.tp / (c.tp + c.fp + c.fn)


@formula("Division comes before addition, so only part of your denominator divides.", f1)
def f1_without_brackets(c: Counts) -> OneOf:
    p, r = _precision(c), _recall(c)
    return OneOf(2 * p * r / p + r, 2 * p * r / r + p)


@formula("You multiply precision by recall, but a mean lies between the two.", f1)
def only_the_product(c: Counts) -> OneOf:
    return OneOf(_precision(c) * _recall(c), 2 * _precision(c) * _recall(c))


@formula("The sum and the product have changed places. F1 can never pass 1.", f1)
def sum_over_product(c: Counts) -> float:
    return 2 * (_precision(c) + _recall(c)) / (_precision(c) * _recall(c))


@formula("Your score is just the precision. F1 depends on recall as well.", f1)
def used_precision_twice(c: Counts) -> float:
    return _precision(c)


@formula("Your score is just the recall. F1 depends on precision as well.", f1)
def used_recall_twice(c: Counts) -> float:
    return _recall(c)


@formula(
    "F1 is not a sum of precision and recall, with any weights. It is their harmonic mean.", f1
)
def weighted_sum(c: Counts) -> OneOf:
    p, r = _precision(c), _recall(c)
    weights = 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8
    return OneOf(p + r, *(w * p + (1 - w) * r for w in weights))


@formula("That is the mean of the reciprocals. A harmonic mean takes one more step.", f1)
def mean_of_the_reciprocals(c: Counts) -> float:
    return (1 / _precision(c) + 1 / _recall(c)) / 2


@formula("You round precision and recall before you combine them. Keep every digit.", f1)
def rounded_the_ingredients(c: Counts) -> OneOf:
    rounded = ((round(_precision(c), d), round(_recall(c), d)) for d in (2, 3, 4))
    return OneOf(*(ratio(2 * p * r, p + r) for p, r in rounded))


EVERY_MATCH = "You count every right prediction as a true positive, even of a negative label."


@precision.mistake(EVERY_MATCH)
def matches_over_predicted(y_true: Labels, y_pred: Labels, positive: Any) -> Any:
    return _matches_over(y_pred.count(positive), y_true, y_pred)


@recall.mistake(EVERY_MATCH)
def matches_over_positives(y_true: Labels, y_pred: Labels, positive: Any) -> Any:
    return _matches_over(y_true.count(positive), y_true, y_pred)


def _matches_over(count: int, y_true: Labels, y_pred: Labels) -> Any:
    return metrics.accuracy(y_true, y_pred) * len(y_true) / count if count else ...


def _add_slips_of_any_ratio(target: Exercise, denominator: Callable[..., int]) -> None:
    # The general diagnoses miss these two where the code also divides by zero.
    @target.mistake("That is a percentage. This score is a fraction from 0 to 1.")
    def percent_for_fraction(*inputs: Any) -> Any:
        return 100 * target.reference(*inputs) if denominator(*inputs) else ...

    @target.mistake("Your answers are rounded. Return them at full precision.")
    def rounded(*inputs: Any) -> Any:
        right = target.reference(*inputs)
        return OneOf(*(round(right, d) for d in (2, 1, 3, 4))) if denominator(*inputs) else ...

    @target.symptom("You divide by zero. A ratio with a zero denominator is 0.0 here.")
    def divided_by_zero(answer: Any, *inputs: Any) -> bool:
        raised = isinstance(answer, Raised) and answer.kind == "ZeroDivisionError"
        undefined = raised or (isinstance(answer, float) and math.isnan(answer))
        return undefined and not denominator(*inputs)

    @target.symptom(
        "Where the denominator is zero you give something else. The ratio is 0.0 there."
    )
    def wrong_value_for_zero_denominator(answer: Any, *inputs: Any) -> bool:
        return not denominator(*inputs) and not isinstance(answer, Raised)

    @target.symptom(
        "Your answers are slightly too low. Do you add a small number to the denominator? "
        "That changes every ratio; only a zero denominator needs care."
    )
    def padded_the_denominator(answer: Any, *inputs: Any) -> bool:
        right = target.reference(*inputs)
        return isinstance(answer, float) and right * 0.95 < answer < right and _is_long(answer)


def _is_long(number: float) -> bool:
    """Say whether the number was neither rounded nor worked out from small counts."""
    return round(number, 6) != number and float(Fraction(number).limit_denominator(3000)) != number


_add_slips_of_any_ratio(accuracy, lambda y_true, y_pred: len(y_true))
_add_slips_of_any_ratio(precision, lambda y_true, y_pred, positive: y_pred.count(positive))
_add_slips_of_any_ratio(recall, lambda y_true, y_pred, positive: y_true.count(positive))
_add_slips_of_any_ratio(f1, lambda *inputs: metrics.confusion_counts(*inputs)[0])


def _add_macro_average(target: Exercise) -> None:
    @target.mistake("You average over all the labels. Score only the one that `positive` names.")
    def macro_average(y_true: Labels, y_pred: Labels, positive: Any) -> OneOf:
        choices = {*y_true, *y_pred}, {*y_true}
        scores = ([target.reference(y_true, y_pred, c) for c in labels] for labels in choices)
        return OneOf(*map(fmean, scores))


for score in precision, recall, f1:
    _add_macro_average(score)
