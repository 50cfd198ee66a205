"""The edge groups of the exercises on numeric attributes."""

import numpy as np
from numpy.random import Generator

from grader import Exercise

from .draws import Inputs, cases_to_reach, labelled_values
from .tables import in_turn


def add_to_discretize(exercise: Exercise) -> None:
    @exercise.edge(cases=4)
    def on_an_edge(rng: Generator, size: int) -> Inputs:
        """Values that are repeated, or lie exactly on an edge, or just below one."""
        cuts = np.arange(in_turn(size, 2, 2, 1) + size // 4) * 1.5 - rng.integers(3)
        return np.array([*cuts[::-1], cuts[0], cuts[-1] - 2.0 ** -in_turn(size, 2, 22)]), cuts

    @exercise.edge(cases=4)
    def one_sided(rng: Generator, size: int) -> Inputs:
        """Whole numbers, a single value, or all values on one side of the edges."""
        cuts = np.arange(1 + size) * 3 - rng.integers(5)
        return in_turn(size, cuts[-1] + [2, 1], cuts[:1] - 4, cuts[1] + [1, 1, 2]), cuts

    @exercise.edge(cases=4)
    def scales(rng: Generator, size: int) -> Inputs:
        """Very large and very small numbers, of both signs."""
        exponent = in_turn(size, 12 * size, -7)
        values = rng.permutation([-9, -2, 1, 4, 8])
        cuts = [-5, 0, 3][: 3 - size // 9 % 2]
        return tuple(np.array([float(f"{n}e{exponent}") for n in each]) for each in (values, cuts))


def add_to_best_threshold(exercise: Exercise) -> None:
    def add(name: str, title: str, *sketches: str) -> None:
        def draw(rng: Generator, size: int) -> Inputs:
            return labelled_values(rng, size, in_turn(size, *sketches), start=4 * size - 8)

        draw.__name__, draw.__doc__ = name, title
        exercise.edge(cases=cases_to_reach(sketches))(draw)

    add("ends", "The best cut is the first or the last possible.", "A B", "A B B B", "A A A B")
    add("no_gain", "No cut gains anything.", "A A A", "AB BA", "AB AB AB")
    add("repeats", "Equal values have different labels.", "A AAB B B", "AAB BBB B", "A AB AB BBA B")
    add(
        "runs",
        "Runs of equal values: a run is never cut, and each of its rows counts.",
        "A A AAB A",  # A cut inside the run looks best, however its rows are ordered.
        "A ABC AB",
        "AAAAA B A A B",
    )
    add(
        "gain_decides", "Other measures would cut elsewhere.", "A A B A", "A A B A B", "A A B C A A"
    )
    add(
        "close_gains",
        "Several cuts are nearly as good.",
        "A B B A C B",
        "A A B A A B A B",
        "B A B A A B A A",
    )

    @exercise.edge(cases=5)
    def scales(rng: Generator, size: int) -> Inputs:
        """Very large values, very small ones, and integers."""
        unit = in_turn(size, 1e-7, 10.0 ** (6 * size), 1)
        values, labels = labelled_values(
            rng, size, "A A B B A", unit=unit, start=in_turn(size, 2, -20)
        )
        return values.astype(int) - 10**9 if unit == 1 else values, labels

    @exercise.edge(cases=2)
    def cut_at_zero(rng: Generator, size: int) -> Inputs:
        """The best cut is at 0, which is a threshold like any other."""
        values, labels = labelled_values(rng, size, "A A B B B")
        low, high = np.sort(values)[1:3]
        # Some cut at the lower value, and some halfway to the next.
        return values - in_turn(size, low, (low + high) / 2), labels
