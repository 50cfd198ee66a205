"""The edge groups that several of the neighbour exercises share."""

from typing import Any

import numpy as np
from numpy.random import Generator

from grader.course.authoring import Exercise

from .problems import (
    BY_HAND,
    Palette,
    Problem,
    crowded,
    huge,
    in_turn,
    ordinary_labels,
    points,
    rings,
    scattered,
)

Inputs = tuple[Any, ...] | None

# With k = 3, A wins by count and by weight. One neighbour more or fewer takes that away.
CLOSE_CALL: dict[float, str] = {4: "B", 5: "A", 6: "A", 7: "B", 8: "B"}


def inputs(
    rng: Generator, size: int, problem: Problem | None, palette: Palette, *metric: str
) -> Inputs:
    if problem is None:
        return None
    return problem.X, palette(rng, size, problem.classes), problem.x, problem.k, *metric


def add_search_groups(exercise: Exercise, palette: Palette, *, weighted: bool = False) -> None:
    """Add the groups about finding the k nearest, whatever is then done with them."""

    @exercise.edge(cases=4)
    def extremes_of_k(rng: Generator, size: int) -> Inputs:
        """k = 1, k = n, and a training set of one row."""
        if size == 1:
            only = Problem(points(rng, size, 1, 2), np.array([1]), points(rng, size, 2), 1)
            return inputs(rng, size, only, palette)
        layout: dict[float, str] = {4: "A", 5: "B", 6: "B"}
        problem = rings(rng, BY_HAND, layout, k=in_turn(size, 1, len(layout)))
        return inputs(rng, size, problem, palette)

    @exercise.edge(cases=4)
    def last_place(rng: Generator, size: int) -> Inputs:
        """The k-th neighbour changes the answer, and so would one more."""
        return inputs(rng, size, rings(rng, size, CLOSE_CALL, k=3), palette, "euclidean")

    @exercise.edge(cases=4)
    def euclidean_by_default(rng: Generator, size: int) -> Inputs:
        """Without a metric the distance is Euclidean, for one feature or many."""
        if size % 3 == 0:
            X = rng.permutation(9)[:, None] - 4.0
            return inputs(rng, size, Problem(X[:5], np.arange(5) % 3, X[5] + 0.25, 1), palette)
        layout = {(5, 0): "A", (4, 4): "B", (6, 0): "B"} if size % 2 else {(2, 2): "A", (3, 0): "B"}
        return inputs(rng, size, rings(rng, size, layout, k=1), palette)

    @exercise.edge(cases=6)
    def manhattan_metric(rng: Generator, size: int) -> Inputs:
        """metric="manhattan", where the other metrics give another answer."""
        problem = in_turn(
            size,
            lambda: rings(rng, size, {(3, 0): "A", (2, 2): "B", (6, 0): "B"}, k=1),
            lambda: scattered(rng, size, "manhattan"),
            lambda: rings(rng, size, {(2, 2): "A", (6, 0): "BB", (4, 4): "A"}, k=3),
        )()
        return inputs(rng, size, problem, palette, "manhattan")

    @exercise.edge(cases=6)
    def hamming_metric(rng: Generator, size: int) -> Inputs:
        """metric="hamming", where the other metrics give another answer."""
        problem = in_turn(
            size,
            lambda: rings(rng, size, {(5, 0, 0): "A", (1, 1, 0): "BB"}, k=1),
            lambda: scattered(rng, size, "hamming"),
            lambda: rings(rng, size, {(5, 0, 0): "A", (1, 1, 1): "BB"}, k=3),
        )()
        return inputs(rng, size, problem, palette, "hamming")

    @exercise.edge(cases=5)
    def equal_distances(rng: Generator, size: int) -> Inputs:
        """Rows at the same distance, identical ones included, each count once."""
        layout: dict[float, str] = {in_turn(size, 2, 2, 0): "ABBC", 3: "A"}
        return inputs(rng, size, rings(rng, size, layout, k=4, identical=size % 3 != 1), palette)

    @exercise.edge(cases=6)
    def tie_for_last_place(rng: Generator, size: int) -> Inputs:
        """Several rows tie for the k-th place: any may be chosen, but only k rows count."""
        problem = in_turn(
            size,
            lambda: rings(rng, size, {4: "AA", 5: "BBB"}, k=3),
            lambda: crowded(rng, size),
            lambda: rings(rng, size, {4: "A", 5: "BBB"}, k=3),
        )()
        return inputs(rng, size, problem, palette)

    @exercise.edge(cases=6)
    def huge_scale(rng: Generator, size: int) -> Inputs:
        """Very large coordinates and distances."""
        if size % 3 == 0:
            layout: dict[float, str] = {4: "A", 6: "BB", huge(size): "BC"}
            return inputs(rng, size, rings(rng, size, layout, k=5), palette)
        if size % 3 == 2:
            # Too fine for single precision, yet small enough for their squares to be exact.
            X, classes, x, k = rings(rng, BY_HAND, CLOSE_CALL, k=3)
            return inputs(rng, size, Problem(X + 4e7, classes, x + 4e7, k), palette)
        # Further out, all weights would be within 1e-9 of each other, and so tie.
        unit = 1e6 if weighted else huge(size**2 % 21)
        return inputs(rng, size, rings(rng, size, CLOSE_CALL, k=3, unit=unit), palette)

    @exercise.edge(cases=3)
    def tiny_scale(rng: Generator, size: int) -> Inputs:
        """Very small coordinates and distances."""
        layout: dict[float, str] = {1: "A", 2: "B", 3: "C", 4: "BC"}
        X, classes, x, k = rings(rng, size, layout, k=1, unit=1e-6)
        # Where rounding makes them tie, the first row or the last would be taken.
        return (
            inputs(rng, size, Problem(X, classes, x, k), palette) if all(classes[[0, -1]]) else None
        )


def add_vote_groups(exercise: Exercise) -> None:
    """Add the groups about labels and how their votes are counted."""

    @exercise.edge(cases=5)
    def many_classes(rng: Generator, size: int) -> Inputs:
        """Three or more classes, where the winner has no more than half of the votes."""
        classes = list(in_turn(size, "BAACB", "BCCAB", "ACBBD"))
        if size > BY_HAND:
            classes = [*rng.permutation([*"AABBCCDDEE", "ABCDE"[size % 5]]), *"ABCDE"]
        layout = {20.0 + rank: letter for rank, letter in enumerate(classes)}
        return inputs(
            rng, size, rings(rng, size, layout, k=4 if size <= BY_HAND else 11), ordinary_labels
        )

    @exercise.edge(cases=4)
    def tied_vote(rng: Generator, size: int) -> Inputs:
        """The vote is tied: any one of the leading labels is right."""
        by_count: dict[float, str] = {4: "B", 5: "AC", 6: "CA"}
        by_weight: dict[float, str] = {2: "A", 4: "CC", 5: "B"}
        problem = rings(rng, size, by_count, k=5) if size % 2 else rings(rng, size, by_weight, k=4)
        return inputs(rng, size, problem, ordinary_labels)

    @exercise.edge(cases=5)
    def integer_labels(rng: Generator, size: int) -> Inputs:
        """Integer labels that are zero, negative, large or not consecutive."""
        winner, *rivals = in_turn(size, (-1, 1, 5), (0, 7, -3), (10**12 + 1, 10**12, 20))
        X, classes, x, k = rings(rng, size, CLOSE_CALL, k=3)
        return X, np.array([winner, *rivals])[classes], x, k

    @exercise.edge(cases=5)
    def string_labels(rng: Generator, size: int) -> Inputs:
        """String labels that are long, alike, empty or made of digits."""
        winner, *rivals = in_turn(
            size, ("10", "2", "1"), ("", "a", "b"), ("Iris versicolor, var. 2", "Iris", "iris")
        )
        X, classes, x, k = rings(rng, size, CLOSE_CALL, k=3)
        return X, np.array([winner, *rivals])[classes], x, k
