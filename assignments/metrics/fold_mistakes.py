"""The slips that students make in cutting folds."""

import math
from collections.abc import Callable, Iterable
from functools import wraps
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

from grader import AnyOrder, OneOf
from reference.metrics import accuracy, k_fold

from .exercises import folds, validation
from .split_mistakes import is_partition, pairs_in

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
    return [accuracy(y[test], fit(X[train], y[train])(X[test])) for train, test in pairs]


@wrong_folds("When k does not divide n, the last examples are never tested.")
def dropped_the_remainder(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k] * k)


@wrong_folds("The last fold takes all that is left over. Spread it over the first folds.")
def remainder_in_the_last_fold(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k] * (k - 1) + [n // k + n % k])


@wrong_folds("The first fold takes all that is left over. No fold gets more than one extra.")
def remainder_in_the_first_fold(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k + n % k] + [n // k] * (k - 1))


@wrong_folds("The larger folds come last. They should come first.")
def larger_folds_last(n: int, k: int) -> Folds:
    return _of_sizes(n, [len(test) for _, test in reversed(k_fold(n, k))])


@wrong_folds("The larger folds are scattered. They should all come first.")
def boundaries_rounded_down(n: int, k: int) -> Folds:
    return _around(n, (range(i * n // k, (i + 1) * n // k) for i in range(k)))


@wrong_folds("Rounding each boundary scatters the larger folds. They should all come first.")
def boundaries_rounded(n: int, k: int) -> Folds:
    return _around(n, (range(round(i * n / k), round((i + 1) * n / k)) for i in range(k)))


@wrong_folds("Every fold's size is rounded up, so too little is left for the last.")
def sizes_rounded_up(n: int, k: int) -> Folds:
    return _of_sizes(n, [math.ceil(n / k)] * k)


@wrong_folds("One fold too many is made larger. Folds are numbered from 0.")
def one_larger_fold_too_many(n: int, k: int) -> Folds:
    return _of_sizes(n, [n // k + (i <= n % k) for i in range(k)])


@wrong_folds("The examples are dealt out like cards. Each test fold is one unbroken run.")
def dealt_in_turn(n: int, k: int) -> Folds:
    return _around(n, (range(i, n, k) for i in range(k)))


@wrong_folds("After a larger fold, the next starts too early. It starts where the last one ended.")
def starts_ignore_larger_folds(n: int, k: int) -> Folds:
    return _around(n, (range(i * (n // k), (i + 1) * (n // k) + (i < n % k)) for i in range(k)))


@wrong_folds("Every fold starts at 0. Each starts where the one before it ended.")
def start_never_moves(n: int, k: int) -> Folds:
    return _around(n, (range(len(test)) for _, test in k_fold(n, k)))


@wrong_folds("Each pair has the test fold first. Training comes first, on all the other folds.")
def swapped_train_and_test_folds(n: int, k: int) -> Folds:
    return [(test, train) for train, test in k_fold(n, k)]


@wrong_folds("The test fold is among the training rows, so the model has seen the answers.")
def trained_on_everything(n: int, k: int) -> Folds:
    return [([*range(n)], test) for _, test in k_fold(n, k)]


@wrong_folds("The example just after the test fold is missing from the training set.")
def lost_the_next_index(n: int, k: int) -> Folds:
    return [([i for i in train if i != test[-1] + 1], test) for train, test in k_fold(n, k)]


@wrong_folds("The last fold is missing. There should be k of them.")
def one_fold_short(n: int, k: int) -> Folds:
    return k_fold(n, k)[:-1]


@folds.mistake("You train only on what comes after the test fold. What comes before counts too.")
def trained_on_later_rows(n: int, k: int) -> Folds:
    return [([i for i in train if i > test[0]], test) for train, test in k_fold(n, k)]


@folds.mistake("You train only on what comes before the test fold. What comes after counts too.")
def trained_on_earlier_rows(n: int, k: int) -> Folds:
    return [([i for i in train if i < test[0]], test) for train, test in k_fold(n, k)]


@folds.mistake("When k does not divide n, the last examples are in no fold at all.")
def remainder_left_out_everywhere(n: int, k: int) -> Folds:
    return k_fold(n - n % k, k)


@folds.mistake("Those are the test folds alone. Each needs its training indices with it.")
def only_the_test_folds(n: int, k: int) -> list[list[int]]:
    return [test for _, test in k_fold(n, k)]


@folds.symptom("Your folds have the right sizes, but are shuffled. Here they are runs, in order.")
def shuffled_the_folds(answer: Any, n: int, k: int) -> bool:
    tests = [test for _, test in pairs_in(answer, k)]
    sizes = [len(test) for _, test in k_fold(n, k)]
    joined = [index for test in tests for index in test]
    in_order = joined == [*range(n)]
    return [*map(len, tests)] == sizes and is_partition([], joined, n) and not in_order


@folds.mistake("Your indices run from 1 to n. Indices start at 0.")
def counted_from_one(n: int, k: int) -> Folds:
    return [([i + 1 for i in train], [i + 1 for i in test]) for train, test in k_fold(n, k)]


@folds.mistake("You return only the first pair. Do you return from inside the loop?")
def only_the_first_pair(n: int, k: int) -> OneOf:
    return OneOf(k_fold(n, k)[:1], k_fold(n, k)[0])


@folds.symptom(
    "Your test folds are right, but your training sets are not. "
    "Each holds every index that is not in its test fold, and no other."
)
def wrong_training_sets(answer: Any, n: int, k: int) -> bool:
    return [test for _, test in pairs_in(answer, k)] == [test for _, test in k_fold(n, k)]


@folds.symptom(
    "You go wrong only where k does not divide n. What is left over goes to the first folds, "
    "one example to each."
)
def mishandled_the_remainder(answer: Any, n: int, k: int) -> bool:
    return n % k > 0 and bool(pairs_in(answer, k))


@folds.symptom("A test fold starts on the index that the one before it ends on.")
def folds_overlap(answer: Any, n: int, k: int) -> bool:
    tests = [test for _, test in pairs_in(answer, k)]
    return any(before[-1] == after[0] for before, after in pairwise(tests))
