"""Mistakes in the four counts, and in the scores that are made from them.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from grader import Exercise, OneOf, Raised
from reference import metrics
from reference.metrics import confusion_counts

from ..exercises import (
    counts,
    f1,
    precision,
    recall,
)
from ..predictions import Counts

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
            counts = Counts(*confusion_counts(*inputs))
            try:
                return score(counts) if counts.tp else ...
            except ZeroDivisionError:
                return ...

        for target in targets:
            target.mistake(hint)(version)

    return add


@formula("That is recall. Precision is about the examples that were predicted positive.", precision)
def computed_recall(c: Counts) -> float:
    return _recall(c)


@formula("That is precision. Recall is about the examples that truly are positive.", recall)
def computed_precision(c: Counts) -> float:
    return _precision(c)


@formula("You give 0.0 when one count is zero. Only a zero denominator calls for that.", precision)
def zero_without_false_positives(c: Counts) -> float:
    return _precision(c) if c.fp else 0.0


@formula("That is the ordinary mean. F1 is the harmonic mean, which a low score drags down.", f1)
def arithmetic_mean(c: Counts) -> float:
    return (_precision(c) + _recall(c)) / 2


@formula("Division comes before addition, so only part of your denominator divides.", f1)
def f1_without_brackets(c: Counts) -> OneOf:
    p, r = _precision(c), _recall(c)
    return OneOf(2 * p * r / p + r, 2 * p * r / r + p)


@formula("You add a tiny number to the denominator, which changes every score a little.", f1)
def padded_the_denominator(c: Counts) -> OneOf:
    p, r = _precision(c), _recall(c)
    return OneOf(*(2 * p * r / (p + r + 10.0**-digits) for digits in range(4, 11)))


@recall.mistake("You count every right prediction as a true positive, even of a negative label.")
def matches_over_positives(y_true: Labels, y_pred: Labels, positive: Any) -> Any:
    matches = metrics.accuracy(y_true, y_pred) * len(y_true)
    return matches / y_true.count(positive) if positive in y_true else ...


Counting = Callable[[Labels, Labels, Any], tuple[int, ...]]


FROM_COUNTS: dict[Exercise, Callable[..., Any]] = {
    counts: lambda *cells: cells,
    precision: lambda tp, fp, fn, tn: ratio(tp, tp + fp),
    recall: lambda tp, fp, fn, tn: ratio(tp, tp + fn),
    f1: lambda tp, fp, fn, tn: ratio(2 * tp, 2 * tp + fp + fn),
}


def miscount(hint: str, *targets: Exercise) -> Callable[[Counting], None]:
    """Add a wrong way to count to the exercises, or to all that are built on the four counts."""

    def add(count: Counting) -> None:
        for target in targets or FROM_COUNTS:

            @target.mistake(hint)
            @wraps(count)
            def version(*inputs: Any, target: Exercise = target) -> Any:
                # With no true positive a denominator may be zero, which is another matter.
                if target is not counts and not confusion_counts(*inputs)[0]:
                    return ...
                return FROM_COUNTS[target](*count(*inputs))

    return add


def _reordered(order: str, *inputs: Any) -> tuple[int, ...]:
    cells = Counts(*confusion_counts(*inputs))._asdict()
    return tuple(cells[name] for name in order.split())


@miscount(
    "False positives and false negatives have changed places. "
    '"Positive" and "negative" say what was predicted, not what is true.',
    counts,
)
def swapped_fp_and_fn(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tp fn fp tn", *inputs)


@miscount("You score the other labels, as if `positive` were the negative class.")
def scored_the_negative_class(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tn fn fp tp", *inputs)


@counts.mistake(
    "You never find a positive. Do you compare a whole list with `positive`? "
    "Unlike an array, a list gives one answer."
)
def compared_a_list_with_the_label(y_true: Labels, y_pred: Labels, positive: Any) -> OneOf:
    return OneOf((0, 0, 0, 1), (0, 0, 0, len(y_true)))


def _with_mix_ups_as(cell: str, y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    mixed = sum(t != p and positive not in (t, p) for t, p in zip(y_true, y_pred, strict=True))
    return tp, fp + mixed * (cell == "fp"), fn + mixed * (cell == "fn"), tn - mixed


MIX_UP = "With three or more classes, one negative label can be mistaken for another. "


@miscount(MIX_UP + "You do not count those examples at all, but each has a place.", counts)
def dropped_mixed_up_negatives(*inputs: Any) -> tuple[int, ...]:
    return _with_mix_ups_as("nothing", *inputs)


@miscount(MIX_UP + "You call that a false negative, yet no positive is missed.", counts, recall)
def mix_ups_as_false_negatives(*inputs: Any) -> tuple[int, ...]:
    return _with_mix_ups_as("fn", *inputs)


@counts.symptom(
    "Your code raises an exception only where a list has no positive label, or nothing else. "
    "All four counts are still there, and some are 0."
)
def needs_both_kinds(answer: Any, y_true: Labels, y_pred: Labels, positive: Any) -> bool:
    is_one_sided = any(each.count(positive) in (0, len(each)) for each in (y_true, y_pred))
    return isinstance(answer, Raised) and is_one_sided
