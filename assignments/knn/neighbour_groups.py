"""The edge groups of the three neighbour exercises."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from grader import Exercise

from .problems import (
    Palette,
    Problem,
    Rings,
    crowded,
    huge,
    in_turn,
    measurements,
    ordinary_labels,
    scattered,
)

Draw = Callable[[Generator, int], Problem | None]

# With k = 3, A wins by count and by weight. One neighbour more or fewer takes that away.
CLOSE_CALL = {4: "B", 5: "A", 6: "A", 7: "B", 8: "B"}

# How many cases a group needs for their sizes to reach each of so many draws.
_CASES = {2: 2, 3: 6, 4: 8, 5: 8, 6: 13}


def _add_group(exercise: Exercise, palette: Palette, name: str, title: str, *draws: Draw) -> None:
    def generator(rng: Generator, size: int) -> tuple[Any, ...] | None:
        problem = in_turn(size, *draws)(rng, size)
        return problem.inputs(rng, size, palette) if problem else None

    generator.__name__, generator.__doc__ = name, title
    exercise.edge(cases=_CASES[len(draws)])(generator)


def add_to_classify(exercise: Exercise) -> None:
    _add_search_groups(exercise, ordinary_labels, _all_far)
    _add_vote_groups(exercise)
    _add_group(
        exercise,
        ordinary_labels,
        "equal_votes",
        "Each of the k nearest has one vote, however near it is.",
        Rings({1: "A", 8: "B", 9: "B"}, k=3),
        Rings({0: "A", 8: "B", 9: "B"}, k=3),
    )


def add_to_regress(exercise: Exercise) -> None:
    _add_search_groups(exercise, measurements, _all_far)
    _add_group(
        exercise,
        measurements,
        "label_scales",
        "Labels that are very small, very large, zero or negative.",
        Rings({1: "A", 2: "B", 3: "C", 4: "B"}, k=3, labels=(0.0, -1e-6, -3e-6)),
        Rings({0: "A", 2: "B", 3: "C", 4: "B"}, k=3, labels=(0.0, 1e12, 7e12)),
    )


def add_to_weighted(exercise: Exercise) -> None:
    # Further out, all weights would be within 1e-9 of each other, and so tie.
    _add_search_groups(exercise, ordinary_labels, Rings(CLOSE_CALL, k=3, unit=1e6))
    _add_vote_groups(exercise)
    add = partial(_add_group, exercise, ordinary_labels)
    add(
        "close_weights",
        "Close votes, some at tiny distances, in which the weight must be exactly 1/d.",
        Rings({4: "A", 7: "BB"}, k=3, unit=0.01),
        Rings({4: "A", 9: "BB"}, k=3, unit=0.25),
        # 1/50 is just more than the other two together: adding 1e-15 to each d turns the vote.
        Rings({50: "A", 75: "B", 150.000003: "B"}, k=3, unit=1e-9),
        Rings({1: "BB", 3: "A"}, k=3),
        Rings({1: "BB", 9: "A"}, k=3),
    )
    add(
        "distance_zero",
        "Some of the k nearest are at distance 0: only they vote, equally.",
        Rings({0: "A", 0.5: "BBB"}, k=4),
        Rings({0: "ABBC", 0.5: "A"}, k=5, metric="manhattan"),
        Rings({0: "A", 1: "BB"}, k=3, unit=1e-7),
        Rings({0: "ABBBC", 1: "A"}, k=4, metric="hamming"),
        _crowd_beside_a_match,
    )


def _add_search_groups(exercise: Exercise, palette: Palette, all_far: Draw) -> None:
    """Add the groups about finding the k nearest, whatever is then done with them."""
    add = partial(_add_group, exercise, palette)
    add(
        "values_of_k",
        "k = 1, k = n, a single row, an exact match, and a k-th neighbour that changes the answer.",
        Rings(CLOSE_CALL, k=3),
        Rings({4: "A", 5: "B", 6: "B"}, k=1),
        Rings({4: "A", 5: "B", 6: "B"}, k=3, grows=False),
        Rings({3: "B"}, k=1, grows=False),
        Rings({0: "A", 1: "BB"}, k=1),
    )
    add(
        "euclidean_or_manhattan",
        "The Euclidean and Manhattan metrics, where they disagree; one feature or many.",
        Rings({(2, 2): "A", (3, 0): "B"}, k=1),
        partial(scattered, metric="manhattan"),
        Rings({(3, 0): "A", (2, 2): "BB", (6, 0): "BB"}, k=1, metric="manhattan"),
        _one_feature,
        Rings({(5, 0): "A", (4, 4): "B", (6, 0): "B"}, k=1, metric="euclidean"),
        # The neighbours are the same in both metrics, but not their weights.
        Rings({(2, 2): "A", (6, 0): "BB"}, k=3, metric="manhattan"),
    )
    add(
        "hamming_metric",
        "The Hamming metric, where the others give another answer.",
        Rings({(5, 0, 0): "A", (1, 1, 0): "BB"}, k=1, metric="hamming"),
        partial(scattered, metric="hamming"),
        Rings({(5, 0, 0): "A", (1, 1, 1): "BB"}, k=3, metric="hamming"),
    )
    add(
        "equal_distances",
        "Rows that are identical or equally far. Each counts once, and only k of them count.",
        Rings({2: "ABBC", 3: "A"}, k=4, identical=True),
        crowded,
        Rings({4: "AA", 5: "BBB"}, k=3),
        Rings({0: "ABBC", 3: "A"}, k=4),
        Rings({4: "A", 5: "BBB"}, k=3),
        Rings({2: "ABBC", 3: "A"}, k=4),
    )
    add(
        "scales",
        "Very large and very small coordinates and distances.",
        all_far,
        _all_near,
        Rings({4: "A", 6: "BB", 1e30: "BC"}, k=5),
        _far_from_the_origin,
    )


def _add_vote_groups(exercise: Exercise) -> None:
    add = partial(_add_group, exercise, ordinary_labels)
    add(
        "split_votes",
        "Three or more classes: the winner has half of the votes or fewer, or the vote is tied.",
        Rings({10: "A", 11: "C", 12: "B", 13: "B", 14: "A"}, k=4),
        Rings({4: "B", 5: "AC", 6: "CA"}, k=5),
        Rings({2: "A", 4: "CC", 5: "B"}, k=4),
        _five_classes,
    )
    labels: list[tuple[Any, ...]] = [
        (-1, 1, 5),
        ("10", "2", "1"),
        (0, 7, -3),
        ("", "a", "b"),
        (10**12 + 1, 10**12, 20),
        ("Iris versicolor, var. 2", "Iris", "iris"),
    ]
    add(
        "any_labels",
        "Labels that are zero, negative or large; strings that are long, empty or made of digits.",
        # The distances lie on both sides of 10, so that they sort wrongly as text.
        *(Rings(CLOSE_CALL, k=3, labels=each, unit=1.5) for each in labels),
    )


def _one_feature(rng: Generator, size: int) -> Problem:
    line = rng.permutation(9)[:, None] - 4.0
    return Problem(line[:4], np.arange(4), line[4] + 0.25, k=1)


def _five_classes(rng: Generator, size: int) -> Problem:
    ranked = [*rng.permutation([*"AABBCCDDEE", "D" if size < 10 else "E"]), *"ABC"]
    return Rings({30.0 + rank: letter for rank, letter in enumerate(ranked)}, k=11)(rng, size)


def _all_far(rng: Generator, size: int) -> Problem:
    return Rings(CLOSE_CALL, k=3, unit=huge(min(2 * size, 20)))(rng, size)


def _all_near(rng: Generator, size: int, unit: float = 1e-5) -> Problem | None:
    layout = {(1, 0, 0): "A", (1, 1, 0): "BC", (1, 1, 1): "B"}
    problem = Rings(layout, k=1, unit=unit, grows=False)(rng, size)
    # If rounding makes them tie, the first row or the last is taken: let both be wrong.
    return problem if problem.classes[[0, -1]].all() else None


def _far_from_the_origin(rng: Generator, size: int) -> Problem | None:
    """Draw rows that are all one in single precision, though their squares are exact in double."""
    if (problem := _all_near(rng, size, unit=1)) is None:
        return None
    return problem._replace(X=problem.X - problem.x + 3.5e7, x=np.full(len(problem.x), 3.5e7))


def _crowd_beside_a_match(rng: Generator, size: int) -> Problem:
    """Draw rows so many and so near that they outweigh a billion."""
    return Rings({0: "A", 2: "B" * 3 * size}, k=3 * size + 1, unit=1e-8)(rng, size)
