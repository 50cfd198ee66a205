"""Slips in turning the k nearest rows into an answer."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean, median, multimode
from typing import Any

import numpy as np

from grader import OneOf, Raised

from . import rules
from .query import Library, Query

Votes = dict[Any, float]


def _votes(q: Query, rows: list[int]) -> Votes:
    weights = np.ones(len(q.X))
    if q.decide is rules.weighted_winners:
        weights = 1.0 * (q.distance == 0) if q.has_exact_match else 1 / q.distance
    return {label: weights[rows][q.y[rows] == label].sum() for label in q.y[rows].tolist()}


def _leaders(votes: Votes) -> list[Any]:
    return [label for label in votes if votes[label] >= max(votes.values()) - rules.TIE]


def _after_vote(q: Query, outcome: Callable[[Votes], list[Any]]) -> Any:
    if q.has_exact_match and q.decide is rules.weighted_winners:
        return ...
    return q.each(lambda rows: OneOf(*outcome(_votes(q, rows))))


def _with_weights(q: Query, weights: np.ndarray) -> Any:
    return ... if q.has_exact_match else rules.winners(q.near, q.y, weights)


def add_vote_mistakes(library: Library) -> None:
    @library.mistake("You return the label with the fewest votes among the neighbours.")
    def fewest_votes(q: Query) -> Any:
        return _after_vote(q, lambda votes: _leaders({label: -n for label, n in votes.items()}))

    @library.mistake(
        "You return the label that sorts last, however many votes it has. "
        "The largest key of a dict is not the key with the largest value."
    )
    def largest_label(q: Query) -> Any:
        return _after_vote(q, lambda votes: [max(votes)])

    @library.mistake("You return the label that sorts first, however many votes it has.")
    def smallest_label(q: Query) -> Any:
        return _after_vote(q, lambda votes: [min(votes)])

    @library.mistake("You return the size of the winning vote. Return the label that got it.")
    def votes_instead_of_label(q: Query) -> Any:
        return _after_vote(q, lambda votes: [max(votes.values())])

    @library.mistake("You return the winner's position among the labels. Return the label itself.")
    def position_instead_of_label(q: Query) -> Any:
        def positions(votes: Votes) -> list[int]:
            orders = sorted(votes), sorted(set(q.y.tolist())), list(votes)
            return [order.index(label) for order in orders for label in _leaders(votes)]

        return _after_vote(q, positions)

    @library.mistake("Only two of the classes can ever win. There may be any number of classes.")
    def two_classes_only(q: Query) -> Any:
        labels = q.y.tolist()
        if len(set(labels)) < 2:
            return ...
        pair = sorted(set(labels))[:2]
        return _after_vote(q, lambda votes: _leaders({c: votes.get(c, 0) for c in pair}))

    @library.mistake(
        "When the vote is tied you fall back on the nearest row, whose label may not be in the "
        "tie at all. Choose among the leaders."
    )
    def tie_goes_to_an_outsider(q: Query) -> Any:
        nearest = q.answer(k=1)

        def outcome(rows: list[int]) -> Any:
            leaders = _leaders(_votes(q, rows))
            return leaders[0] if len(leaders) == 1 else nearest

        return q.each(outcome)

    @library.mistake(
        "You go wrong when no label has over half of the votes. "
        "The winner only needs more than any other.",
        lambda q: None,
        lambda q: q.answer(k=1),
    )
    def needs_an_absolute_majority(q: Query, otherwise: Callable[[Query], Any]) -> Any:
        def outcome(rows: list[int]) -> Any:
            votes = _votes(q, rows)
            is_clear = 2 * max(votes.values()) > sum(votes.values())
            return _leaders(votes)[0] if is_clear else otherwise(q)

        return q.each(outcome)

    @library.mistake(
        "With string labels your distances are sorted as text, in which 10 comes before 9. "
        "An array has one type: numbers that share it with strings become strings."
    )
    def distances_sorted_as_text(q: Query) -> Any:
        if q.y.dtype.kind != "U":
            return q.answer()
        if q.distance.max() < 1e-3 or q.distance.max() > 1e9:  # The last bit decides the text.
            return ...
        return q.answer(order=np.unique(q.distance.astype(str), return_inverse=True)[1])

    @library.symptom(
        "You return only the first letter of the label. An array of strings has a fixed width, "
        "and a label that is indexed once too often gives a letter."
    )
    def labels_cut_short(answer: Any, q: Query) -> bool:
        return q.y.dtype.kind == "U" and any(label[:1] == answer for label in q.answer().options)

    @library.symptom("You return the label inside a list, pair or array. Return one label, alone.")
    def label_in_a_container(answer: Any, q: Query) -> bool:
        first = answer[0][0] if isinstance(answer[0], list) else answer[0]
        return isinstance(answer, list) and first in q.answer().options

    @library.symptom("When the vote is tied you give no label. Any one of the leaders is right.")
    def no_answer_to_a_tie(answer: Any, q: Query) -> bool:
        tied = any(len(_leaders(_votes(q, rows))) > 1 for rows in q.near.choices())
        return tied and answer not in q.y.tolist()

    @library.symptom(
        "Your code treats labels as numbers, or as positions in an array. "
        "A label is only a name: it may be a string, or a negative or huge integer."
    )
    def labels_used_as_numbers(answer: Any, q: Query) -> bool:
        if q.y.dtype.kind == "U":
            return isinstance(answer, Raised | int | float)
        return bool(q.y.min() < 0 or q.y.max() > 1000)

    @library.symptom(
        "You go wrong when the winning label is 0 or the empty string. "
        "Python counts those as false, but they are labels like any other."
    )
    def false_label_lost(answer: Any, q: Query) -> bool:
        # Labels from 0 up are everywhere, so one of them fails under any bug now and then.
        return not any(q.answer().options) and min(q.y.tolist()) != 0


def add_classify_mistakes(library: Library) -> None:
    @library.mistake("Nearer rows count for more in your vote. Here each has exactly one vote.")
    def votes_are_weighted(q: Query) -> Any:
        return _with_weights(q, 1 / q.distance)


def add_weight_mistakes(library: Library) -> None:
    @library.mistake("All of your neighbours have the same weight. Nearer ones should count more.")
    def votes_not_weighted(q: Query) -> Any:
        return _with_weights(q, np.ones(len(q.X)))

    @library.mistake("Your weight is the distance itself, so the farthest neighbour counts most.")
    def weight_is_the_distance(q: Query) -> Any:
        return _with_weights(q, q.distance)

    @library.mistake("Your weight is the root of the distance, which grows as a row moves away.")
    def weight_is_the_root(q: Query) -> Any:
        return _with_weights(q, np.sqrt(q.distance))

    @library.mistake(
        "Your weights fall with the square of the distance. Either you square it, or your "
        "Euclidean distance lacks its root, which the ranking hides but the weights do not."
    )
    def weight_falls_with_the_square(q: Query) -> Any:
        if q.has_exact_match:
            return ...
        squared = _with_weights(q, (q.distance.min() / q.distance) ** 2)
        return squared if q.metric == "euclidean" else OneOf(squared, q.answer())

    @library.mistake("Your weights fall with the root of the distance: more slowly than asked.")
    def weight_falls_with_the_root(q: Query) -> Any:
        return _with_weights(q, 1 / np.sqrt(q.distance))

    @library.mistake(
        "You add 1 to each distance before you divide, which changes who wins. "
        "Distance 0 has a rule of its own."
    )
    def one_added_to_distances(q: Query) -> Any:
        return _with_weights(q, 1 / (1 + q.distance))

    @library.mistake("Your weights fall off exponentially. They should be 1 over the distance.")
    def weights_fall_exponentially(q: Query) -> Any:
        return ... if q.distance.max() > 700 else _with_weights(q, np.exp(-q.distance))

    @library.mistake(
        "Your weights go wrong when distances are tiny. Do you add a small number to them, or "
        "take them for 0? Only a distance of exactly 0 is special, and has a rule of its own.",
        1e-5,
        1e-9,
        1e-12,
    )
    def epsilon_added_to_distances(q: Query, epsilon: float) -> Any:
        return _with_weights(q, 1 / (q.distance + epsilon))

    @library.mistake("Each neighbour's weight replaces its label's total instead of adding to it.")
    def weights_overwritten(q: Query) -> Any:
        if q.has_exact_match:
            return ...
        return q.each(lambda rows: OneOf(*_leaders({q.y[r]: 1 / q.distance[r] for r in rows})))

    @library.mistake("You compare each label's mean weight. A label's weights should add up.")
    def weights_averaged(q: Query) -> Any:
        def outcome(rows: list[int]) -> OneOf:
            counts = Counter(q.y[rows].tolist())
            return OneOf(*_leaders({c: total / counts[c] for c, total in _votes(q, rows).items()}))

        return ... if q.has_exact_match else q.each(outcome)

    @library.mistake(
        "You add up each label's distances, so a further neighbour counts against its own label. "
        "Turn each distance into a weight first, and add those."
    )
    def distances_added_before_inverting(q: Query) -> Any:
        def outcome(rows: list[int]) -> OneOf:
            labels, distances = q.y[rows], q.distance[rows]
            return OneOf(*_leaders({c: 1 / distances[labels == c].sum() for c in labels.tolist()}))

        return ... if q.has_exact_match else q.each(outcome)

    @library.mistake(
        "Your weights come from the distances of other rows than the neighbours. "
        "A place in the ranking is not a row number."
    )
    def weights_of_other_rows(q: Query) -> Any:
        if q.has_exact_match or len(set(q.distance.tolist())) < len(q.X):
            return ...
        return _with_weights(q, 1 / q.distance[np.argsort(np.argsort(q.distance))])

    @library.mistake("You find the neighbours by `metric`, but weigh them by Euclidean distance.")
    def weights_ignore_the_metric(q: Query) -> Any:
        return q.answer(q.distance_in("euclidean"), order=q.distance)

    @library.symptom(
        "When several rows are at distance 0, one of them decides alone, or their weights are "
        "infinite and cannot be told apart. They should vote, equally."
    )
    def exact_matches_do_not_vote(answer: Any, q: Query) -> bool:
        return answer in q.y[q.distance == 0].tolist()

    @library.symptom(
        "You go wrong when a neighbour is at distance 0. No weight is right for it, however large: "
        "read the handout's rule for that case."
    )
    def distance_zero_not_handled(answer: Any, q: Query) -> bool:
        return q.has_exact_match


def add_mean_mistakes(library: Library) -> None:
    @library.mistake("You return the total of the neighbours' labels, not their mean.")
    def sum_instead_of_mean(q: Query) -> Any:
        return q.each(lambda rows: q.y[rows].sum())

    @library.mistake("You return the median of the neighbours' labels, not their mean.")
    def median_instead_of_mean(q: Query) -> Any:
        return q.each(lambda rows: median(q.y[rows]))

    @library.mistake("You divide by the number of training rows. How many labels did you add up?")
    def divides_by_n(q: Query) -> Any:
        return q.each(lambda rows: q.y[rows].sum() / len(q.X))

    @library.mistake("You divide by one less than the number of neighbours.")
    def divides_by_k_less_one(q: Query) -> Any:
        return q.each(lambda rows: q.y[rows].sum() / (q.k - 1)) if q.k > 1 else ...

    @library.mistake("Your mean is cut to a whole number. A prediction may have a fraction.")
    def mean_cut_to_an_integer(q: Query) -> Any:
        return q.each(lambda rows: OneOf(np.floor(fmean(q.y[rows])), int(fmean(q.y[rows]))))

    @library.mistake("You let the neighbours vote. Regression takes the mean of their labels.")
    def vote_instead_of_mean(q: Query) -> Any:
        return q.each(lambda rows: OneOf(*multimode(q.y[rows])))

    @library.mistake("Nearer rows count for more in your mean. Here all k count equally.")
    def mean_is_weighted(q: Query) -> Any:
        if q.has_exact_match or q.distance.max() < 1e-3:
            return ...
        return q.each(lambda rows: np.average(q.y[rows], weights=1 / q.distance[rows]))

    @library.mistake("You average the neighbours' distances instead of their labels.")
    def mean_of_distances(q: Query) -> Any:
        return q.each(lambda rows: fmean(q.distance[rows]))

    @library.mistake("You average the neighbours' row numbers instead of their labels.")
    def mean_of_row_numbers(q: Query) -> Any:
        return q.each(fmean)

    @library.mistake("A label that several neighbours share counts only once in your mean.")
    def repeated_labels_dropped(q: Query) -> Any:
        return q.each(lambda rows: fmean(set(q.y[rows])))
