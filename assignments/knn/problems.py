"""Building blocks for cases: points, labels, whole neighbour problems.

Coordinates are whole numbers or quarters unless a scale is asked for. Their sums and products are
exact, so every way of writing a distance agrees on which distances tie, and on which are 0.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from .rules import distances, neighbours

T = TypeVar("T")
BY_HAND = 3  # Cases up to this size have five rows at most.
WORDS = "ant", "bee", "camel", "dog", "elephant"
COLOURS = "blue", "green", "red", "tan", "white"

# Maps class numbers to the labels that students see.
Palette = Callable[[Generator, int, np.ndarray], np.ndarray]


class Problem(NamedTuple):
    """The inputs of a neighbour exercise, with class numbers in place of labels."""

    X: np.ndarray
    classes: np.ndarray
    x: np.ndarray
    k: int
    metric: str | None = None  # None leaves it out of the call.
    labels: tuple[Any, ...] = ()  # By class number, where the labels are the point.

    def inputs(self, rng: Generator, size: int, palette: Palette) -> tuple[Any, ...]:
        y = np.array(self.labels)[self.classes] if self.labels else palette(rng, size, self.classes)
        return self.X, y, self.x, self.k, *([self.metric] if self.metric else [])


def in_turn(size: int, *options: T) -> T:
    """Choose by size, not by chance, so that no seed can leave an option out."""
    return options[(size - 1) % len(options)]


def huge(size: int) -> float:
    """Return a scale beyond the numbers that stand in for infinity, yet safe to square."""
    return float(f"1e{6 * size + 6}")


def points(rng: Generator, size: int, *shape: int) -> np.ndarray:
    if size <= BY_HAND:
        return rng.integers(-4, 6, shape).astype(float)
    return rng.integers(-32, 41, shape) / 4


def ordinary_labels(rng: Generator, size: int, classes: np.ndarray) -> np.ndarray:
    """Name the classes in order or in reverse: however one sorts, class 1 stays in the middle."""
    labels = in_turn(size, np.array(WORDS), np.arange(5), np.array(COLOURS))
    return np.asarray(labels[classes if rng.random() < 0.5 else classes.max() - classes])


def measurements(rng: Generator, size: int, classes: np.ndarray) -> np.ndarray:
    """Give each class a number of its own, for regression."""
    count = classes.max() + 1
    halves = (rng.permutation(4 * count + 8)[:count] - count - 2) / 2
    return np.asarray(halves[classes] + size // 10 / 16)


def scattered(rng: Generator, size: int, metric: str | None = None) -> Problem | None:
    """Draw random points with no tie for the k-th place, and a close vote among the k nearest."""
    rows, columns = size + 2, int(rng.integers(2, 3 + size // 4))
    if metric == "hamming":
        drawn = rng.integers(0, 3, (rows + 1, columns + 1 + size // 2)) * 1.5
    else:
        drawn = points(rng, size, rows + 1, columns)
    X, x, k = drawn[1:], drawn[0], int(rng.integers(1, rows))
    distance = distances(X, x, metric or "euclidean")
    near = neighbours(distance, k)
    if len(near.tied) > near.places or not distance.all():
        return None
    # Class 0 wins narrowly, and most other rows are its rival's: any wrong neighbour may show.
    vote = [0, 1] * ((k - 1) // 2) + ([0] if k % 2 else [0, 2 if k > 2 else 0])
    classes = rng.choice([0, 1, 1, 1], rows)
    classes[near.sure + near.tied] = rng.permutation(vote)
    return Problem(X, classes, x, k, metric)


def crowded(rng: Generator, size: int) -> Problem | None:
    """Draw points on a small grid, with more rows tied for the k-th place than there is room."""
    rows = min(size + 2, 12)
    drawn = rng.integers(0, 3, (rows + 1, 2)).astype(float)
    X, x, k = drawn[1:], drawn[0], int(rng.integers(1, rows))
    near = neighbours(distances(X, x), k)
    # Regression lists every choice among the tied rows.
    return Problem(X, rng.integers(0, 3, rows), x, k) if near.places < len(near.tied) < 7 else None


@dataclass(frozen=True)
class Rings:
    """Draws points around a query: `{1: "A", 3: "BB"}` is one A at distance 1, two Bs at 3.

    A key may also be an offset from the query, such as `(2, 2)`. The points of a ring lie in random
    directions, unless they are to be `identical`, and keep their order among the shuffled rows.
    """

    layout: Mapping[Any, str]
    k: int
    metric: str | None = None
    labels: tuple[Any, ...] = ()
    unit: float = 1
    identical: bool = False
    grows: bool = True  # Larger sizes add columns and distant rows.

    def __call__(self, rng: Generator, size: int) -> Problem:
        offsets = [np.atleast_1d(key) for key in self.layout]
        counts = [len(ring) for ring in self.layout.values()]
        extra = size // 7 if self.grows else 0
        columns = max(2, len(offsets[0])) + extra
        around = np.zeros((len(offsets), columns))
        around[:, : len(offsets[0])] = offsets
        if self.identical:
            around = _turned(rng, around).repeat(counts, axis=0)
        else:
            around = _turned(rng, around.repeat(counts, axis=0))
        distant = _turned(rng, rng.integers(2, 6, (2 * extra, columns)) * np.abs(around).max())
        classes = ["ABCDE".index(letter) for letter in "".join(self.layout.values())]
        classes += rng.integers(0, 3, len(distant)).tolist()

        places = rng.permutation(len(classes))
        for ring in np.split(places, np.cumsum(counts))[:-1]:
            ring.sort()
        order = np.argsort(places)
        # At the tiniest scales only the origin keeps every formula's distance of 0 exactly 0.
        x = rng.integers(-3, 4, columns) * (self.unit > 1e-6)
        X = scaled(x + np.vstack([around, distant])[order], self.unit)
        return Problem(
            X, np.array(classes)[order], scaled(x, self.unit), self.k, self.metric, self.labels
        )


def scaled(values: np.ndarray, unit: float) -> np.ndarray:
    """Return `values * unit` as it would be typed: 3e-06, not 2.9999999999999997e-06."""
    if unit == 1:
        return values.astype(float)
    return np.reshape([float(f"{value * unit:.12g}") for value in values.flat], values.shape)


def _turned(rng: Generator, offsets: np.ndarray) -> np.ndarray:
    """Swap and mirror each row's coordinates, which changes its length in no metric."""
    signs = 2 * rng.integers(0, 2, offsets.shape) - 1
    return np.asarray(rng.permuted(offsets, axis=1) * signs)
