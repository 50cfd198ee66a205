"""The slips that students make in `cross_validate`, given the right folds."""

import random
from collections.abc import Callable
from functools import wraps
from statistics import fmean, median
from typing import Any

import numpy as np

from grader import OneOf, Raised
from reference.metrics import accuracy, k_fold

from .exercises import validation
from .fold_mistakes import Fit, fold_scores


def wrong_summary(hint: str) -> Callable[[Callable[[list[float]], Any]], None]:
    """Add a wrong way to make one answer of the right accuracies."""

    def add(summary: Callable[[list[float]], Any]) -> None:
        @validation.mistake(hint)
        @wraps(summary)
        def version(fit: Fit, X: Any, y: Any, k: int) -> Any:
            return summary(fold_scores(fit, X, y, k_fold(len(y), k)))

    return add


@wrong_summary("That is the sum of the folds' accuracies. What is left to do?")
def summed_the_folds(scores: list[float]) -> float:
    return sum(scores)


@wrong_summary("Those are the accuracies of the folds. Return one number for them all.")
def returned_every_fold(scores: list[float]) -> list[float]:
    return scores


@wrong_summary("Only the first fold counts. Do you return from inside the loop?")
def only_the_first_fold(scores: list[float]) -> OneOf:
    return OneOf(scores[0], scores[0] / len(scores))


@wrong_summary("Only the last fold counts. Do you keep each accuracy, or overwrite it?")
def only_the_last_fold(scores: list[float]) -> OneOf:
    return OneOf(scores[-1], scores[-1] / len(scores))


@wrong_summary("You report the best fold, which flatters the model. Every fold counts.")
def only_the_best_fold(scores: list[float]) -> float:
    return max(scores)


@wrong_summary("You take the middle accuracy. The estimate is their mean.")
def median_of_the_folds(scores: list[float]) -> float:
    return median(scores)


@wrong_summary("You divide by one less than the number of folds.")
def divided_by_one_less(scores: list[float]) -> float:
    return sum(scores) / (len(scores) - 1)


@wrong_summary("One fold is left out of the sum. Check both ends of your loop.")
def summed_all_folds_but_one(scores: list[float]) -> OneOf:
    return OneOf(sum(scores[1:]) / len(scores), sum(scores[:-1]) / len(scores))


@wrong_summary("A fold scores only if all of it is right. Compare its labels one by one.")
def all_or_nothing_folds(scores: list[float]) -> float:
    return fmean(score == 1 for score in scores)


@validation.mistake("You average the folds' counts of right predictions, not their accuracies.")
def averaged_the_counts(fit: Fit, X: Any, y: Any, k: int) -> Any:
    pairs = k_fold(len(y), k)
    return np.dot(fold_scores(fit, X, y, pairs), [len(test) for _, test in pairs]) / k


@validation.mistake("You shuffle the rows. Here the folds are cut from the rows as they are given.")
def shuffled_the_rows(fit: Fit, X: Any, y: Any, k: int) -> OneOf:
    # Each case reseeds the global generators, so a student's unseeded shuffle is repeated here.
    n, shuffled = len(y), [*range(len(y))]
    random.shuffle(shuffled)
    seeded = [new(s) for new in (np.random.RandomState, np.random.default_rng) for s in (0, 42)]
    orders = [np.random.permutation(n), shuffled, *(rng.permutation(n) for rng in seeded)]
    return OneOf(*(fmean(fold_scores(fit, X[order], y[order], k_fold(n, k))) for order in orders))


@validation.mistake("You use a fixed number of folds. Use the `k` that you are given.")
def ignored_k(fit: Fit, X: Any, y: Any, k: int) -> Any:
    if len(y) < 10:
        return ...
    return OneOf(*(fmean(fold_scores(fit, X, y, k_fold(len(y), fixed))) for fixed in (5, 10)))


@validation.mistake("You compare each fold's predictions with the first labels, not with its own.")
def compared_with_the_first_labels(fit: Fit, X: Any, y: Any, k: int) -> float:
    pairs = k_fold(len(y), k)
    return fmean(accuracy(y[: len(b)], fit(X[a], y[a])(X[b])) for a, b in pairs)


@validation.mistake(
    "You pool all the predictions, so larger folds weigh more. Each fold's accuracy counts alike."
)
def pooled_the_folds(fit: Fit, X: Any, y: Any, k: int) -> Any:
    pairs = k_fold(len(y), k)
    return np.average(fold_scores(fit, X, y, pairs), weights=[len(test) for _, test in pairs])


@validation.mistake("You divide by the number of examples. What are you averaging over?")
def divided_by_the_examples(fit: Fit, X: Any, y: Any, k: int) -> float:
    return sum(fold_scores(fit, X, y, k_fold(len(y), k))) / len(y)


@validation.mistake(
    "You score the model on the rows that it was trained on. Use the held-out fold."
)
def scored_the_training_rows(fit: Fit, X: Any, y: Any, k: int) -> float:
    return fmean(fold_scores(fit, X, y, [(train, train) for train, _ in k_fold(len(y), k)]))


@validation.mistake("You train and test on the same fold. Train on all the others.")
def trained_on_the_test_fold(fit: Fit, X: Any, y: Any, k: int) -> float:
    return fmean(fold_scores(fit, X, y, [(test, test) for _, test in k_fold(len(y), k)]))


@validation.mistake("You score each model on all the rows. Only its held-out fold is new to it.")
def scored_every_row(fit: Fit, X: Any, y: Any, k: int) -> float:
    everything = [*range(len(y))]
    return fmean(fold_scores(fit, X, y, [(train, everything) for train, _ in k_fold(len(y), k)]))


@validation.mistake("One model is used for every fold. Each fold needs its own, trained afresh.")
def fitted_only_once(fit: Fit, X: Any, y: Any, k: int) -> float:
    pairs = k_fold(len(y), k)
    return fmean(fold_scores(fit, X, y, [(pairs[0][0], test) for _, test in pairs]))


@validation.symptom("`fit` returns the function that predicts, not a model with methods.")
def expected_a_model(answer: Any, *inputs: Any) -> bool:
    return isinstance(answer, Raised) and "has no attribute 'predict'" in answer.message


@validation.symptom(
    "A single number is indexed as if it were a row. `fit` and `predict` take 2-D arrays. Do you "
    "pass one row at a time, or flatten the rows, as `np.delete` and `np.append` do with no axis?"
)
def flattened_the_rows(answer: Any, *inputs: Any) -> bool:
    return isinstance(answer, Raised) and "invalid index to scalar variable" in answer.message


@validation.mistake("`+` adds two arrays item by item. Unlike with lists, it does not join them.")
def added_the_training_parts(fit: Fit, X: Any, y: Any, k: int) -> float:
    scores = []
    for _, test in k_fold(len(y), k):
        before, after = slice(test[0]), slice(test[-1] + 1, None)
        predict = fit(X[before] + X[after], y[before] + y[after])
        scores.append(accuracy(y[test], predict(X[test])))
    return fmean(scores)
