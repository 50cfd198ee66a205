"""The exercises of `erm`, with the cases that they are graded on."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.random import Generator

from grader import Exercise, Script, exercise, typed_in
from reference import erm

from . import problems
from .problems import Problem
from .rules import Learner, Update, leaders, minimisers

Shape = tuple[int, int, int]
Pair = tuple[Any, Any]
Draw = Callable[[Generator, int], Problem | None]


@exercise(erm.feature_dimension, points=6, cases=10)
def dimension(rng: Generator, size: int) -> Shape | None:
    """Count the features of an image."""
    height, width = rng.choice(np.arange(2, 6 + 2 * size), 2, replace=False).tolist()
    return _unless_typed_in(height, width, int(rng.integers(2, 5)))


@dimension.edge(cases=4)
def greyscale(rng: Generator, size: int) -> Shape | None:
    """The image has one channel."""
    height, width = rng.integers(2, 6 + 2 * size, 2).tolist()
    return _unless_typed_in(height, width, 1)


@dimension.edge(cases=4)
def one_pixel_across(rng: Generator, size: int) -> Shape | None:
    """The image is one pixel high or wide."""
    length, channels = rng.integers(1, 5 + size, 2).tolist()
    return (1, length, channels) if size % 2 else (length, 1, channels)


@dimension.edge(cases=3)
def many_channels(rng: Generator, size: int) -> Shape | None:
    """The image has many channels, and may be large."""
    height, width = rng.integers(5 * size - 3, 5 * size + 2, 2).tolist()
    return _unless_typed_in(height, width, int(rng.integers(8, 14)))


def _unless_typed_in(height: int, width: int, channels: int) -> Shape | None:
    """Draw again if the answer would give away one of the two that students type in."""
    shape = height, width, channels
    return None if erm.feature_dimension(*shape) in (erm.CIFAR10_DIM, erm.MNIST_DIM) else shape


dimension.example(32, 32, 3)
dimension.example(28, 28, 1)

cifar = typed_in(erm, "CIFAR10_DIM", "The number of features of a CIFAR-10 image.", points=3)
mnist = typed_in(erm, "MNIST_DIM", "The number of features of an MNIST image.", points=3)


@exercise(erm.zero_one_loss, points=6)
def zero_one(rng: Generator, size: int) -> Pair:
    """Score one prediction as right or wrong."""
    label, other = rng.choice(10 + size, 2, replace=False).tolist()
    # By size, not by chance: on no seed is a constant right much more than half of the time.
    return (label, other) if size % 2 else (label, label)


@zero_one.edge(cases=8)
def words(rng: Generator, size: int) -> Pair:
    """The labels are strings, which may look alike."""
    word = str(rng.choice(["cat", "dog", "spam", "bird", "ship", "frog", "deer", "truck"]))
    other = [word[::-1], word, word.title(), f"not {word}", word[:-1] + "x"][size % 5]
    return (word, other) if size % 2 else (other, word)


@zero_one.edge(cases=8)
def truth_values(rng: Generator, size: int) -> Pair:
    """The labels are True and False, 0 and 1, or -1 and 1."""
    no, yes = [(False, True), (0, 1), (-1, 1)][size // 4 % 3]
    return [(no, no), (no, yes), (yes, no), (yes, yes)][size % 4]


@zero_one.edge(cases=12)
def near_numbers(rng: Generator, size: int) -> Pair:
    """The labels are numbers that are nearly equal, or equal but written differently."""
    n = int(rng.integers(1, 30))
    equal = [(n, float(n)), (n * 999, n * 999), (n + 0.5, n + 0.5)]
    near = [(n + 0.25, n), (n * 10**6, n * 10**6 + 1), (-n, n), (float(n), n + 1e-7)]
    pairs: list[Pair] = [*equal, *near]
    return pairs[size % 7]


zero_one.example("dog", "cat")
zero_one.example("horse", "horse")


@exercise(erm.squared_loss, points=6, cases=10)
def squared(rng: Generator, size: int) -> Pair:
    """Score one prediction by its squared error."""
    return _apart(rng, size)


@exercise(erm.absolute_loss, points=6, cases=10)
def absolute(rng: Generator, size: int) -> Pair:
    """Score one prediction by its absolute error."""
    return _apart(rng, size)


def _apart(rng: Generator, size: int) -> Pair:
    low, gap = rng.integers(1, 10), rng.integers(3, 7 + size)
    if size > 3:
        return _over_or_under(size, low + rng.random(), float(gap + rng.random()))
    return _over_or_under(size, int(low), int(gap))


def _over_or_under(size: int, low: float, gap: float) -> Pair:
    high = round(low + gap, 12)
    return (low, high) if size % 2 else (high, low)


def exactly_right(rng: Generator, size: int) -> Pair:
    """The prediction is exactly right."""
    value = int(rng.integers(-20, 20)) / 2
    return value, value


def other_signs(rng: Generator, size: int) -> Pair:
    """One of the numbers is zero or negative, or both are negative."""
    a, b = (rng.choice(12, 2, replace=False) + 1.0).tolist()
    return [(-a, -b), (-a, b), (a, -b), (0.0, b), (a, 0.0)][size % 5]


def small_errors(rng: Generator, size: int) -> Pair:
    """The error is far smaller than 1."""
    gap = int(rng.integers(1, 10)) / 10 ** min(size, 4)
    return _over_or_under(size, float(rng.integers(1, 50)), gap if size < 10 else gap / 3)


def large_errors(rng: Generator, size: int) -> Pair:
    """The error is very large."""
    return _over_or_under(size, float(rng.integers(10)), rng.integers(1, 10) * 10.0 ** (size + 2))


for numeric_loss in squared, absolute:
    numeric_loss.example(212.5, 230.0)
    numeric_loss.edge(cases=3)(exactly_right)
    numeric_loss.edge(cases=8)(other_signs)
    numeric_loss.edge(cases=6)(small_errors)
    numeric_loss.edge(cases=4)(large_errors)


@exercise(erm.empirical_risk, points=16, cases=12)
def risk(rng: Generator, size: int) -> tuple[Any, ...] | None:
    """Measure how badly a hypothesis does on a data set."""
    problem = problems.typical(rng, size)
    return problem and _with_one_hypothesis(problem)


@exercise(erm.erm, points=16, cases=12)
def minimiser(rng: Generator, size: int) -> tuple[Any, ...] | None:
    """Choose the hypothesis with the least empirical risk."""
    problem = problems.typical(rng, size)
    return problem and tuple(problem)


@exercise(erm.OnlineERM, points=16, cases=10)
def online(rng: Generator, size: int) -> Script | None:
    """Keep track of the best hypothesis as examples arrive."""
    problem = problems.typical(rng, size)
    return problem and _as_stream(problem)


minimiser.expects(minimisers)
online.expects(leaders)


def _with_one_hypothesis(problem: Problem) -> tuple[Any, ...]:
    # The second is the winner in some problems and not in others.
    return problem.hypotheses[1], *problem[1:]


def _as_stream(problem: Problem) -> Script:
    """Feed the rows to one learner, and ask for the best after each of the first and last few."""
    rows = len(problem.y)
    return _session([problem], [int(row < 5 or row >= rows - 5) for row in range(rows)])


def _session(tasks: list[Problem], asks: list[int]) -> Script:
    """Give each task a learner, and feed them a row each in turn. `asks` has a count a row."""
    learners = [Learner(task.hypotheses, task.loss) for task in tasks]
    updates = [
        Update(number, task.X[row], task.y[row], times)
        for row, times in enumerate(asks)
        for number, task in enumerate(tasks)
    ]
    script = Script(learners, updates)
    made: list[Any] = []
    for number, x, y, times in updates:
        # A later learner starts after an earlier one has learned something, which it must not wipe.
        if number == len(made):
            made.append(script.call(*learners[number]))
        made[number].update(x, y)
        for _ in range(times):
            script.check(made[number].best())
    return script


def _add_edges(target: Exercise, pose: Callable[[Problem], Any], cases: dict[Draw, int]) -> None:
    for draw, count in cases.items():

        @target.edge(cases=count)
        @wraps(draw)
        def generator(rng: Generator, size: int, draw: Draw = draw) -> Any:
            problem = draw(rng, size)
            return problem and pose(problem)


ANY_RISK: dict[Draw, int] = {
    problems.word_labels: 4,
    problems.other_scales: 10,
    problems.zero_or_below: 6,
    problems.wider_predictions: 2,
    problems.repeated_rows: 2,
}
ANY_BATCH: dict[Draw, int] = {problems.one_or_many_examples: 5}
ANY_CHOICE: dict[Draw, int] = {
    problems.one_or_tied_hypotheses: 5,
    problems.best_only_overall: 5,
    problems.offset_by_a_profit: 2,
}
_add_edges(risk, _with_one_hypothesis, ANY_BATCH | ANY_RISK)
_add_edges(minimiser, tuple, ANY_BATCH | ANY_RISK | ANY_CHOICE)
_add_edges(online, _as_stream, ANY_RISK | ANY_CHOICE)


@online.edge(cases=3)
def asked_now_and_then(rng: Generator, size: int) -> Script:
    """The best is asked for only after several updates, or twice in a row."""
    problem = problems.misleading_shortcuts(rng, size)
    rows = len(problem.y)
    return _session([problem], [2 * (size > 1), *[0] * (rows - 2), 2])


@online.edge(cases=4)
def two_learners(rng: Generator, size: int) -> Script:
    """Two learners are in use at the same time."""
    tasks = problems.rivals(rng, size)
    return _session(tasks, [1] * len(tasks[0].y))


RENTS = Problem(
    [problems.hypothesis(rent) for rent in ("20 * x[0]", "10 * x[0] + 400", "900")],
    np.array([[30.0], [45.0], [60.0], [80.0]]),
    np.array([700.0, 800.0, 1050.0, 1200.0]),
    problems.loss(),
)
risk.example(*_with_one_hypothesis(RENTS))
minimiser.example(*RENTS)
online.example(_as_stream(RENTS))
