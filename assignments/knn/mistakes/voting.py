"""Mistakes in the vote among the right neighbours.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader import OneOf, Raised

from .. import rules
from ..exercises import (
    label_a,
    label_b,
)
from .queries import VOTING, Query, query_mistake, query_symptom

Votes = dict[Any, float]


def votes_among(q: Query, rows: list[int]) -> Votes:
    weights = np.ones(len(q.X))
    if q.decide is rules.weighted_winners:
        weights = 1.0 * (q.distance == 0) if q.has_exact_match else 1 / q.distance
    return {label: weights[rows][q.y[rows] == label].sum() for label in q.y[rows].tolist()}


def leaders_of(votes: Votes) -> list[Any]:
    return [label for label in votes if votes[label] >= max(votes.values()) - rules.TIE]


def _after_vote(q: Query, outcome: Callable[[Votes], list[Any]]) -> Any:
    if q.has_exact_match and q.decide is rules.weighted_winners:
        return ...
    return q.each(lambda rows: OneOf(*outcome(votes_among(q, rows))))


@query_mistake(
    VOTING,
    "With string labels your distances are sorted as text, in which 10 comes before 9. "
    "An array has one type: numbers that share it with strings become strings.",
)
def distances_sorted_as_text(q: Query) -> Any:
    if q.y.dtype.kind != "U":
        return q.answer()
    if q.distance.max() < 1e-3 or q.distance.max() > 1e9:  # The last bit decides the text.
        return ...
    return q.answer(order=np.unique(q.distance.astype(str), return_inverse=True)[1])


@query_mistake(VOTING, "You return the label with the fewest votes among the neighbours.")
def fewest_votes(q: Query) -> Any:
    return _after_vote(q, lambda votes: leaders_of({label: -n for label, n in votes.items()}))


@query_mistake(
    VOTING,
    "You return the label that sorts last, however many votes it has. "
    "The largest key of a dict is not the key with the largest value.",
)
def largest_label(q: Query) -> Any:
    return _after_vote(q, lambda votes: [max(votes)])


@query_mistake(VOTING, "Only two of the classes can ever win. There may be any number of classes.")
def two_classes_only(q: Query) -> Any:
    pair = sorted(set(q.y.tolist()))[:2]
    return _after_vote(q, lambda votes: leaders_of({label: votes.get(label, 0) for label in pair}))


@query_mistake(VOTING, "You return the size of the winning vote. Return the label that got it.")
def votes_instead_of_label(q: Query) -> Any:
    return _after_vote(q, lambda votes: [max(votes.values())])


@query_mistake(
    VOTING, "You return the winner's position among the labels. Return the label itself."
)
def position_instead_of_label(q: Query) -> Any:
    def positions(votes: Votes) -> list[int]:
        orders = sorted(votes), sorted(set(q.y.tolist())), list(votes)
        return [order.index(label) for order in orders for label in leaders_of(votes)]

    return _after_vote(q, positions)


@query_mistake(
    VOTING,
    "When the vote is tied you fall back on the nearest row, whose label may not be in the "
    "tie at all. Choose among the leaders.",
)
def tie_goes_to_an_outsider(q: Query) -> Any:
    nearest = q.answer(k=1)

    def outcome(rows: list[int]) -> Any:
        leaders = leaders_of(votes_among(q, rows))
        return leaders[0] if len(leaders) == 1 else nearest

    return q.each(outcome)


@query_mistake(
    VOTING,
    "You go wrong when no label has over half of the votes. "
    "The winner only needs more than any other.",
    lambda q: None,
    lambda q: q.answer(k=1),
)
def needs_an_absolute_majority(q: Query, otherwise: Callable[[Query], Any]) -> Any:
    def outcome(rows: list[int]) -> Any:
        votes = votes_among(q, rows)
        is_clear = 2 * max(votes.values()) > sum(votes.values())
        return leaders_of(votes)[0] if is_clear else otherwise(q)

    return q.each(outcome)


@query_symptom(
    VOTING, "You return the label inside a list, pair or array. Return one label, alone."
)
def label_in_a_container(answer: Any, q: Query) -> bool:
    first = answer[0][0] if isinstance(answer[0], list) else answer[0]
    return isinstance(answer, list) and first in q.answer().options


@query_symptom(VOTING, "When the vote is tied you give no label. Any one of the leaders is right.")
def no_answer_to_a_tie(answer: Any, q: Query) -> bool:
    tied = any(len(leaders_of(votes_among(q, rows))) > 1 for rows in q.near.choices())
    return tied and answer not in q.y.tolist()


@query_symptom(
    VOTING,
    "Your code goes wrong only where labels are strings, or negative or huge integers. "
    "A label is only a name: it cannot serve as a number, or as a position in an array.",
)
def labels_used_as_numbers(answer: Any, q: Query) -> bool:
    is_position = q.y.dtype.kind != "U" and q.y.min() >= 0 and q.y.max() <= 1000
    is_converted = isinstance(answer, int) and str(answer) in q.y.tolist()  # As "10" can be.
    return (isinstance(answer, Raised) or is_converted) and not is_position


# The example that is worked by hand.


for label, wrong in (label_a, "+"), (label_b, "-"):
    label.mistake(
        "miscounted_neighbours",
        wrong,
        "Measure the distance to all eight points, keep the three nearest, and count their labels.",
    )
