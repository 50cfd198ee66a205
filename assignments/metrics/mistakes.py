"""Misconceptions that the grader cannot put into words by itself, each with a hint.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import wraps
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

import numpy as np

from grader import AnyOrder, Exercise, OneOf, Raised
from reference import metrics
from reference.metrics import confusion_counts, k_fold

from .exercises import (
    accuracy,
    counts,
    f1,
    folds,
    loans,
    matrix,
    precision,
    recall,
    split,
    validation,
)
from .predictions import Counts
from .rules import is_random_split

Labels = list[Any]
Formula = Callable[[Counts], Any]


# Scores from the four counts.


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


loans.mistake("gave_the_recall", 12 / 18, "That is a recall. Accuracy looks at every loan.")


# Accuracy and the confusion matrix.


@accuracy.mistake("You compare the two lists as wholes. Unlike arrays, lists give a single answer.")
def compared_whole_lists(y_true: Labels, y_pred: Labels) -> float:
    return (y_true == y_pred) / len(y_true)


@accuracy.mistake(
    "You treat the labels as one class against the rest, so mixing up two of the rest counts as "
    "right. A prediction is right only if it equals the true label."
)
def one_against_the_rest(y_true: Labels, y_pred: Labels) -> OneOf:
    positives = 1, y_true[0], max(y_true)
    counts = [Counts(*confusion_counts(y_true, y_pred, label)) for label in positives]
    return OneOf(*((c.tp + c.tn) / len(y_true) for c in counts))


def _table(y_true: Labels, y_pred: Labels, labels: Labels) -> np.ndarray:
    """Return the matrix for `labels`, leaving out the examples that have any other label."""
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return np.array([[pairs[true, predicted] for predicted in labels] for true in labels])


@matrix.mistake("You take the labels from the data. `labels` sets their order, unused ones too.")
def labels_from_the_data(y_true: Labels, y_pred: Labels, labels: Labels) -> OneOf:
    seen = y_true + y_pred
    orders = sorted({*seen}), sorted({*y_true}), [*dict.fromkeys(seen)]
    return OneOf(*(_table(y_true, y_pred, order) for order in orders))


@matrix.mistake("All your rows are the same. Repeating a list repeats the one list, not copies.")
def rows_are_one_list(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    return [_table(y_true, y_pred, labels).sum(axis=0)] * len(labels)


@matrix.mistake("You use a label as a row number. Its row is its position in `labels`.")
def indexed_lists_by_label(y_true: Labels, y_pred: Labels, labels: Labels) -> Any:
    cells = [[0] * len(labels) for _ in labels]
    for true, predicted in zip(y_true, y_pred, strict=True):
        cells[true][predicted] += 1
    return cells


@matrix.symptom(
    "You go wrong only where a label is missing from one of the lists. "
    "The size and order of the matrix come from `labels` alone."
)
def needs_every_label(answer: Any, y_true: Labels, y_pred: Labels, labels: Labels) -> bool:
    resized = isinstance(answer, list) and len(answer) != len(labels)
    missing = any(label not in y_true or label not in y_pred for label in labels)
    return missing and (resized or isinstance(answer, Raised))


# Splitting at random.


Part = list[Any]
SplitSign = Callable[[Part, Part, int, float], bool]


def in_every_split(hint: str) -> Callable[[SplitSign], None]:
    """Add a symptom, `sign(train, test, n, test_fraction)`, that each call of a case shows."""

    def add(sign: SplitSign) -> None:
        @split.symptom(hint)
        @wraps(sign)
        def symptom(answer: Any, n: int, fraction: float, *seeds: int) -> bool:
            results = pairs_in(answer, len(seeds))
            return bool(results) and all(sign(a, b, n, fraction) for a, b in results)

    return add


def pairs_in(answer: Any, count: int) -> list[list[Part]]:
    """Return the `[train, test]` pairs of an answer, or none if it has another form."""
    results = answer if count > 1 and isinstance(answer, list) else [answer]
    paired = all(isinstance(r, list) and [*map(type, r)] == [list, list] for r in results)
    return results if paired else []


def is_partition(train: Part, test: Part, n: int) -> bool:
    return len(train + test) == n and all(index in train + test for index in range(n))


def _complaint(answer: Any, *inputs: Any) -> str:
    return "" if isinstance(answer, Raised) else str(is_random_split(answer, *inputs))


@in_every_split(
    "When the test size rounds to 0, everything lands in your test part. "
    "Counting 0 from the end of a list is the same as counting 0 from its start."
)
def sliced_from_minus_zero(train: Part, test: Part, n: int, fraction: float) -> bool:
    return n * fraction < 1 and not train and len(test) == n


@in_every_split(
    "Your first part has the size of the test set. Training comes first, "
    "and `test_fraction` is the share of the second."
)
def swapped_train_and_test(train: Part, test: Part, n: int, fraction: float) -> bool:
    return is_partition(train, test, n) and abs(len(train) - n * fraction) < 1 <= abs(
        len(test) - n * fraction
    )


@in_every_split(
    "Some index is in neither part. Check where one part ends and the other starts: "
    "two sizes that are rounded separately need not add up to n."
)
def lost_an_index(train: Part, test: Part, n: int, fraction: float) -> bool:
    return n - 2 <= len(train + test) < n


@split.symptom("An index occurs twice in one part. Draw without replacement.")
def drew_with_replacement(answer: Any, n: int, fraction: float, *seeds: int) -> bool:
    parts = [part for pair in pairs_in(answer, len(seeds)) for part in pair]
    return any(part.count(index) > 1 for part in parts for index in range(n))


@split.symptom(
    "The size of your test part is left to chance, or does not follow `test_fraction`. "
    "Settle how many to take, then which."
)
def wrong_test_size(answer: Any, *inputs: Any) -> bool:
    return "test part has size" in _complaint(answer, *inputs)


@split.symptom("Only the seed 0 fails to repeat. Do you mistake 0 for no seed at all?")
def ignored_seed_zero(answer: Any, *inputs: Any) -> bool:
    return "with the seed 0 gave" in _complaint(answer, *inputs)


@split.symptom(
    "The same seed gives different splits. Is `seed` given, on every call, to the very generator "
    "that you draw from? Python's and NumPy's generators are separate."
)
def not_reproducible(answer: Any, *inputs: Any) -> bool:
    return "gave different results" in _complaint(answer, *inputs)


@split.symptom(
    "Your test part is always one end of the data. Shuffle before you cut, "
    "and cut the indices that were shuffled."
)
def never_shuffled(answer: Any, n: int, fraction: float, *seeds: int) -> bool:
    tests = [test for _, test in pairs_in(answer, len(seeds))]
    return "all gave the same" in _complaint(answer, n, fraction, *seeds) and any(
        set(tests[0]) == {*range(start, start + len(tests[0]))} for start in (0, n - len(tests[0]))
    )


@split.symptom(
    "Every seed gives the same split. Do you seed with a fixed number instead of `seed`?"
)
def ignored_the_seed(answer: Any, *inputs: Any) -> bool:
    return "all gave the same" in _complaint(answer, *inputs)


@split.symptom("Only where your test part starts is random. Draw each of its indices at random.")
def took_a_block(answer: Any, *inputs: Any) -> bool:
    return "evenly spaced" in _complaint(answer, *inputs)


# Folds and cross-validation.


Folds = list[tuple[list[int], list[int]]]
Fit = Callable[..., Any]
Cut = Callable[[int, int], Folds]


def wrong_folds(hint: str) -> Callable[[Cut], None]:
    """Add wrong folds to `k_fold`, and to a `cross_validate` that cuts its own."""

    def add(cut: Cut) -> None:
        @folds.mistake(hint)
        @wraps(cut)
        def in_k_fold(n: int, k: int) -> list[tuple[AnyOrder, list[int]]]:
            return [(AnyOrder(train), test) for train, test in cut(n, k)]

        @validation.mistake(f"Your folds are not those of `k_fold`. {hint}")
        @wraps(cut)
        def in_cross_validate(fit: Fit, X: Any, y: Any, k: int) -> float:
            return fmean(fold_scores(fit, X, y, cut(len(y), k)))

    return add


def _around(n: int, tests: Iterable[Iterable[int]]) -> Folds:
    parts = [[index for index in test if index < n] for test in tests]
    return [(sorted({*range(n)} - {*test}), test) for test in parts]


def _of_sizes(n: int, sizes: list[int]) -> Folds:
    return _around(n, (range(*ends) for ends in pairwise([0, *accumulate(sizes)])))


def fold_scores(fit: Fit, X: Any, y: Any, pairs: Folds) -> list[float]:
    return [metrics.accuracy(y[test], fit(X[train], y[train])(X[test])) for train, test in pairs]


@wrong_folds("When k does not divide n, the last examples are never tested.")
def dropped_the_remainder(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k] * k)


@wrong_folds("The last fold takes all that is left over. Spread it over the first folds.")
def remainder_in_the_last_fold(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k] * (k - 1) + [n // k + n % k])


@wrong_folds("The larger folds are scattered. They should all come first.")
def boundaries_rounded_down(n: int, k: int) -> Folds:
    return _around(n, (range(i * n // k, (i + 1) * n // k) for i in range(k)))


@wrong_folds("The examples are dealt out like cards. Each test fold is one unbroken run.")
def dealt_in_turn(n: int, k: int) -> Folds:
    return _around(n, (range(i, n, k) for i in range(k)))


@wrong_folds("Each pair has the test fold first. Training comes first, on all the other folds.")
def swapped_train_and_test_folds(n: int, k: int) -> Folds:
    return [(test, train) for train, test in k_fold(n, k)]


@wrong_folds("The test fold is among the training rows, so the model has seen the answers.")
def trained_on_everything(n: int, k: int) -> Folds:
    return [([*range(n)], test) for _, test in k_fold(n, k)]


@folds.symptom("Your folds have the right sizes, but are shuffled. Here they are runs, in order.")
def shuffled_the_folds(answer: Any, n: int, k: int) -> bool:
    tests = [test for _, test in pairs_in(answer, k)]
    sizes = [len(test) for _, test in k_fold(n, k)]
    joined = [index for test in tests for index in test]
    in_order = joined == [*range(n)]
    return [*map(len, tests)] == sizes and is_partition([], joined, n) and not in_order


def wrong_summary(hint: str) -> Callable[[Callable[[list[float]], Any]], None]:
    """Add a wrong way to make one answer of the right accuracies."""

    def add(summary: Callable[[list[float]], Any]) -> None:
        @validation.mistake(hint)
        @wraps(summary)
        def version(fit: Fit, X: Any, y: Any, k: int) -> Any:
            return summary(fold_scores(fit, X, y, k_fold(len(y), k)))

    return add


@wrong_summary("Only the last fold counts. Do you keep each accuracy, or overwrite it?")
def only_the_last_fold(scores: list[float]) -> OneOf:
    return OneOf(scores[-1], scores[-1] / len(scores))


@validation.mistake(
    "You pool all the predictions, so larger folds weigh more. Each fold's accuracy counts alike."
)
def pooled_the_folds(fit: Fit, X: Any, y: Any, k: int) -> Any:
    pairs = k_fold(len(y), k)
    return np.average(fold_scores(fit, X, y, pairs), weights=[len(test) for _, test in pairs])


@validation.mistake(
    "You score the model on the rows that it was trained on. Use the held-out fold."
)
def scored_the_training_rows(fit: Fit, X: Any, y: Any, k: int) -> float:
    return fmean(fold_scores(fit, X, y, [(train, train) for train, _ in k_fold(len(y), k)]))


@validation.symptom("`fit` returns the function that predicts, not a model with methods.")
def expected_a_model(answer: Any, *inputs: Any) -> bool:
    return isinstance(answer, Raised) and "has no attribute 'predict'" in answer.message
