"""Mistakes in naive Bayes.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from grader import OneOf, Raised

from .. import rules
from ..exercises import (
    naive_bayes,
)
from ..rules import Row


class Counts(NamedTuple):
    """What a likelihood can be made of, for one class and one of the row's values."""

    matches: int  # Rows of the class that have the value.
    members: int
    values: int
    values_in_class: int
    is_seen: bool
    rows: int
    classes: int
    attributes: int


def _smoothed(c: Counts) -> float:
    return (c.matches + 1) / (c.members + c.values)


def _product(prior: float, likelihoods: list[float]) -> float:
    return prior * math.prod(likelihoods)


def _scores(
    data: pd.DataFrame,
    attributes: list[str],
    target: str,
    row: Row,
    likelihood: Callable[[Counts], float] = _smoothed,
    combine: Callable[[float, list[float]], float] = _product,
) -> dict[str, float]:
    rows = rules.rows_of(data)
    classes = rules.split(rows, target)

    def counts(members: list[Row], name: str) -> Counts:
        own, every = rules.column(members, name), set(rules.column(rows, name))
        sizes = len(own), len(every), len(set(own))
        return Counts(
            own.count(row[name]),
            *sizes,
            row[name] in every,
            len(rows),
            len(classes),
            len(attributes),
        )

    return {
        label: combine(
            len(members) / len(rows), [likelihood(counts(members, a)) for a in attributes]
        )
        for label, members in classes.items()
    }


def _likeliest(inputs: tuple[Any, ...], **how: Any) -> Any:
    scores = _scores(*inputs, **how)
    return OneOf(*rules.leaders(scores)) if any(scores.values()) else ...


def _with_denominator(inputs: tuple[Any, ...], denominator: Callable[[Counts], int]) -> Any:
    return _likeliest(inputs, likelihood=lambda c: (c.matches + 1) / denominator(c))


@naive_bayes.mistake("Your likelihoods are not smoothed, so one count of 0 rules a class out.")
def no_smoothing(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: c.matches / c.members)


@naive_bayes.mistake("You leave out the prior, so a rare class starts level with a common one.")
def no_prior(*inputs: Any) -> Any:
    return _likeliest(inputs, combine=lambda prior, likelihoods: math.prod(likelihoods))


@naive_bayes.mistake("You smooth the prior too. Only the likelihoods are smoothed.")
def prior_smoothed(*inputs: Any) -> Any:
    rows = len(inputs[0])
    return _likeliest(inputs, combine=lambda prior, each: _product(prior * rows + 1, each))


@naive_bayes.mistake("You add 1 to each count but nothing to the class's size to make up for it.")
def denominator_not_smoothed(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members)


@naive_bayes.mistake(
    "You add to the class's size, but add nothing to the count. Both are smoothed."
)
def count_not_smoothed(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: c.matches / (c.members + c.values))


@naive_bayes.mistake("A count of 0 gets a tiny fixed probability. It is smoothed like any other.")
def tiny_number_for_zero_counts(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: _smoothed(c) if c.matches else 1e-6)


@naive_bayes.mistake("You add 2 to the class's size, as if every attribute had two values.")
def denominator_adds_two(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + 2)


@naive_bayes.mistake("You add the number of classes to the class's size, not the number of values.")
def denominator_adds_classes(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + c.classes)


@naive_bayes.mistake(
    "You count an attribute's values within one class. Count them in all of `data`."
)
def values_counted_in_the_class(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + c.values_in_class)


@naive_bayes.mistake("Your likelihoods are out of all the rows. They are out of the class's rows.")
def likelihood_out_of_all_rows(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.rows + c.values)


@naive_bayes.mistake(
    "You count an unseen value among the attribute's values. Count those in `data`."
)
def unseen_value_counted(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + c.values + (not c.is_seen))


@naive_bayes.mistake(
    "You skip a value that `data` lacks. It has count 0, and is smoothed as usual."
)
def unseen_value_skipped(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: _smoothed(c) if c.is_seen else 1)


@naive_bayes.mistake("You add probabilities. Independent ones multiply; only their logarithms add.")
def probabilities_added(*inputs: Any) -> Any:
    return _likeliest(inputs, combine=lambda prior, each: prior + sum(each))


@naive_bayes.mistake("Each likelihood replaces your score, so only the last attribute counts.")
def last_likelihood_only(*inputs: Any) -> Any:
    return _likeliest(inputs, combine=lambda prior, each: each[-1])


@naive_bayes.mistake("Only the 1 is divided, not the count: a division binds before a plus.")
def missing_brackets(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: c.matches + 1 / (c.members + c.values))


@naive_bayes.symptom("Your code fails when it looks up a value with no rows. Its count is 0.")
def missing_count_raises(
    answer: Any, data: pd.DataFrame, attributes: list[str], target: str, row: Row
) -> bool:
    is_lookup = isinstance(answer, Raised) and answer.kind == "KeyError"
    return is_lookup and any(repr(value) in answer.message for value in row.values())
