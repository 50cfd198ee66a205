"""The slips that students make in counting predictions, each with a hint."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from grader import Exercise, OneOf, Raised
from reference.metrics import confusion_counts

# Importing these adds their slips.
from . import accuracy_mistakes, matrix_mistakes, split_mistakes, validation_mistakes  # noqa: F401
from .exercises import counts, f1, loans, precision, recall
from .predictions import Counts
from .score_mistakes import EVERY_MATCH, ratio

Labels = list[Any]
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


def _by_test(y_true: Labels, y_pred: Labels, test: Callable[[Any], Any]) -> tuple[int, ...]:
    return confusion_counts([bool(test(t)) for t in y_true], [bool(test(p)) for p in y_pred], True)


@miscount(
    "False positives and false negatives have changed places. "
    '"Positive" and "negative" say what was predicted, not what is true.',
    counts,
)
def swapped_fp_and_fn(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tp fn fp tn", *inputs)


@miscount("The counts are right, but their order is not: true negatives come last.", counts)
def counts_in_another_order(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tp tn fp fn", *inputs)


@miscount("That is scikit-learn's order. Here true positives come first.", counts)
def counts_in_sklearn_order(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tn fp fn tp", *inputs)


@miscount("False negatives and true negatives have changed places.", counts)
def swapped_fn_and_tn(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tp fp tn fn", *inputs)


@miscount("You score the other labels, as if `positive` were the negative class.")
def scored_the_negative_class(*inputs: Any) -> tuple[int, ...]:
    return _reordered("tn fn fp tp", *inputs)


@miscount("You take 1 to be the positive label. Use the label that `positive` names.")
def assumed_one_is_positive(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return confusion_counts(y_true, y_pred, 1)


@miscount("You treat the labels as true or false. Compare them with `positive` instead.")
def used_truth_values(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return _by_test(y_true, y_pred, bool)


@miscount("You ask whether a label is the same object as `positive`. Equal labels need not be.")
def compared_identity(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return _by_test(y_true, y_pred, lambda label: label is positive)


@miscount("You replace a `positive` of 0 or False with a default. Those are labels like any other.")
def replaced_a_falsy_positive(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return confusion_counts(y_true, y_pred, positive or 1)


@counts.mistake(
    "You never find a positive. Do you compare a whole list with `positive`? "
    "Unlike an array, a list gives one answer."
)
def compared_whole_lists(y_true: Labels, y_pred: Labels, positive: Any) -> OneOf:
    return OneOf((0, 0, 0, 1), (0, 0, 0, len(y_true)))


def _add_half_a_comparison(target: Exercise, side: int) -> None:
    """`side` is the list whose positives make the denominator: 0 for true, 1 for predicted."""

    @target.mistake(
        "One label of a pair is compared with `positive`, but the other is only tested for truth. "
        "Each side of an `and` needs a comparison of its own."
    )
    def compared_only_one_label(y_true: Labels, y_pred: Labels, positive: Any) -> Any:
        pairs = list(zip(y_true, y_pred, strict=True))
        whole = (y_true, y_pred)[side].count(positive)
        errors = whole - pairs.count((positive, positive))
        hits = [sum(bool(pair[i]) and pair[1 - i] == positive for pair in pairs) for i in (0, 1)]
        scores = [ratio(tp, below) for tp in hits for below in (whole, tp + errors)]
        return OneOf(*scores) if whole else ...


_add_half_a_comparison(recall, 0)
_add_half_a_comparison(precision, 1)


@miscount("You take 0 to be the only negative label. Every label but `positive` is negative.")
def assumed_zero_is_negative(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return pairs[positive, positive], pairs[0, positive], pairs[positive, 0], pairs[0, 0]


@miscount(
    "You assume that the labels are 1 and 0. They can be anything; `positive` names one.", counts
)
def assumed_ones_and_zeros(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return pairs[1, 1], pairs[0, 1], pairs[1, 0], pairs[0, 0]


@miscount("The last example is left out. Check where your loop ends.")
def skipped_the_last_example(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return confusion_counts(y_true[:-1], y_pred[:-1], positive)


@miscount("The first example is left out. Check where your loop starts.")
def skipped_the_first_example(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return confusion_counts(y_true[1:], y_pred[1:], positive)


@miscount("Only the first example is counted. Do you return from inside the loop?", counts)
def returned_inside_the_loop(y_true: Labels, y_pred: Labels, positive: Any) -> tuple[int, ...]:
    return confusion_counts(y_true[:1], y_pred[:1], positive)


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


@miscount(MIX_UP + "You call that a false positive, yet none is predicted.", counts, precision)
def mix_ups_as_false_positives(*inputs: Any) -> tuple[int, ...]:
    return _with_mix_ups_as("fp", *inputs)


@miscount(MIX_UP + "You count that as an error, yet it has nothing to do with `positive`.", f1)
def mix_ups_as_errors(*inputs: Any) -> tuple[int, ...]:
    return _with_mix_ups_as("fn", *inputs)


@miscount(EVERY_MATCH)
def every_match_is_a_true_positive(*inputs: Any) -> tuple[int, ...]:
    y_true, y_pred, _ = inputs
    _, fp, fn, tn = confusion_counts(*inputs)
    return sum(t == p for t, p in zip(y_true, y_pred, strict=True)), fp, fn, tn


@counts.mistake("Return the four counts as one flat sequence, in the order that the handout gives.")
def counts_in_another_form(*inputs: Any) -> OneOf:
    tp, fp, fn, tn = confusion_counts(*inputs)
    named = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    capitals = {name.upper(): count for name, count in named.items()}
    return OneOf(named, capitals, [[tp, fp], [fn, tn]], [[tp, fn], [fp, tn]], [[tn, fp], [fn, tp]])


def _wrong_cells(answer: Any, *inputs: Any) -> set[str]:
    cells = zip(Counts._fields, answer, confusion_counts(*inputs), strict=True)
    return {name for name, theirs, right in cells if theirs != right}


@counts.symptom(
    "You count nothing where `positive` is missing from a list. "
    "Every example is still one of the four kinds."
)
def gave_up_without_positives(answer: Any, y_true: Labels, y_pred: Labels, positive: Any) -> bool:
    return answer == [0] * 4 and not (positive in y_true and positive in y_pred)


@counts.symptom("Only your true negatives are off. In those, neither label is `positive`.")
def miscounted_true_negatives(answer: Any, *inputs: Any) -> bool:
    return _wrong_cells(answer, *inputs) == {"tn"}


@counts.symptom(
    "Your errors are counted rightly, but the right predictions are not. "
    "Each is a true positive or a true negative, and `positive` says which."
)
def miscounted_right_predictions(answer: Any, *inputs: Any) -> bool:
    right = confusion_counts(*inputs)
    return _wrong_cells(answer, *inputs) == {"tp", "tn"} and sum(answer) == sum(right)


@counts.symptom("You count for another label than the one that `positive` names.")
def chose_another_positive(answer: Any, y_true: Labels, y_pred: Labels, positive: Any) -> bool:
    return any(tuple(answer) == confusion_counts(y_true, y_pred, c) for c in {*y_true, *y_pred})


@counts.symptom("Your counts add up to too many. Each example belongs to just one of the four.")
def counted_examples_twice(answer: Any, y_true: Labels, y_pred: Labels, positive: Any) -> bool:
    return len(answer) == 4 and sum(answer) > len(y_true)


def absent_label(answer: Any, y_true: Labels, y_pred: Labels, positive: Any) -> bool:
    lookups = "KeyError", "IndexError", "ValueError"
    failed = isinstance(answer, Raised) and answer.kind in lookups
    return failed and min(confusion_counts(y_true, y_pred, positive)) == 0


for each in FROM_COUNTS:
    each.symptom(
        "Your code raises only where some kind of example never occurs. "
        "Do you look up a label or a count that need not be there?"
    )(absent_label)


loans.mistake("gave_a_percentage", 80, "Accuracy is a fraction from 0 to 1, not a percentage.")
loans.mistake("gave_the_error_rate", 0.2, "That is the share of wrong predictions.")
loans.mistake("gave_a_count", 40, "That is a count. Accuracy is a share of all the loans.")
loans.mistake("gave_the_precision", 12 / 16, "That is a precision. Accuracy looks at every loan.")
loans.mistake("gave_the_recall", 12 / 18, "That is a recall. Accuracy looks at every loan.")
loans.mistake("counted_one_class", OneOf(0.24, 0.56), "Both classes have right predictions.")
