"""Learning problems, drawn for the three exercises on risk.

Data are multiples of a quarter, so two risks either tie or lie well apart. Where a bug shows only
in one variant of a problem, the size picks the variant, so that no seed can miss it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from grader import Function

from .rules import minimisers

# Students see these, so none is a loss that they have to write. All are lopsided, which shows up
# swapped arguments.
_LOPSIDED = "max(y_pred - y_true, 3 * (y_true - y_pred))"
_MAIL_COSTS = "{('spam', 'ham'): 5, ('ham', 'spam'): 2}.get((y_pred, y_true), 0)"
_SECOND = 2  # The turn on which `_one_winner` puts the winner second.


class Problem(NamedTuple):
    hypotheses: list[Function]
    X: np.ndarray
    y: np.ndarray
    loss: Function


@cache
def hypothesis(prediction: str) -> Function:
    return Function(f"lambda x: {prediction}")


@cache
def loss(cost: str = _LOPSIDED) -> Function:
    return Function(f"lambda y_pred, y_true: {cost}")


def typical(rng: Generator, size: int) -> Problem | None:
    return _one_winner(_regression(rng, size), size)


def one_or_many_examples(rng: Generator, size: int) -> Problem | None:
    """There is only one example, or there are many."""
    problem = _regression(rng, size, rows=1) if size < 10 else _regression(rng, 2, rows=7 * size)
    return _one_winner(problem, size)


def word_labels(rng: Generator, size: int) -> Problem | None:
    """The labels are strings, and some errors cost more than others."""
    _, X, _, _ = _regression(rng, size)
    rules = [f"x[{j}] {sign} {cut}" for j in range(X.shape[1]) for sign in "<>" for cut in (1, 3)]
    filters = [hypothesis(f"'spam' if {rule} else 'ham'") for rule in rng.permutation(rules)[:3]]
    y = rng.choice(["spam", "ham"], len(X))
    return _one_winner(Problem(filters, X, y, loss(_MAIL_COSTS)), size)


def other_scales(rng: Generator, size: int) -> Problem | None:
    """The losses are huge, tiny, large but close together, or fractions on integer data."""
    costs = [
        f"1e{15 * size} * (1 + {_LOPSIDED})",
        f"1e-7 * {_LOPSIDED}",
        f"1e6 + {_LOPSIDED}",
        f"{_LOPSIDED} / 100",
    ]
    # With so few rows and such small errors, tiny risks all round to 0 at six decimals, and yet
    # differ by ten times the width of a tie.
    hypotheses, X, y, _ = _advisers(rng, list(rng.integers(0, 5, (3, min(_rows(size), 6)))))
    problem = Problem(hypotheses, X.astype(int), y.astype(int), loss(costs[size % 4]))
    # Code that sees no difference between the risks takes the first or the last.
    return _one_winner(problem, _SECOND)


def zero_or_below(rng: Generator, size: int) -> Problem | None:
    """A hypothesis makes no error at all, or losses can be negative."""
    if size % 4 == 1:
        # The first has the smallest losses and the second the risk nearest to 0, but the last wins.
        errors = np.tile([[1, 1], [-2, 1], [-3, -3]], 1 + size // 4)
        return _advisers(rng, list(errors))._replace(loss=loss("y_pred - y_true"))
    hypotheses, X, _, cost = _regression(rng, size)
    exact = np.array([hypotheses[0](x) for x in X])
    if size % 2 == 0:
        return _one_winner(Problem(hypotheses, X, exact, cost), size)
    # A risk of 0 comes first, and is beaten by right predictions that make a profit.
    problem = Problem([hypothesis("0"), *hypotheses], X, exact, loss("y_pred * (1 - y_true)"))
    return problem if minimisers(*problem).options == (hypotheses[0],) else None


def wider_predictions(rng: Generator, size: int) -> Problem:
    """Later predictions are fractions or longer words, where the labels and the first are not."""
    if size % 2 == 0:
        low = int(rng.integers(0, 30))
        filters = [hypothesis(f"'spam' if x[0] > {low + cut} else 'ham'") for cut in (0, 2, 1)]
        X = low + np.arange(4.0).reshape(4, 1)
        return Problem(filters, X, np.array(["ham"] * 4), loss(_MAIL_COSTS))
    # On the first row `max` returns its integer, as a prediction and as a loss. The second
    # hypothesis is the worse, but makes no error once fractions are cut off.
    y = np.array([1, *rng.integers(2, 10, 2)])
    X = 4 * y[:, None] + np.array([[-4, -4], [4, 3], [0, 3]])
    quarters = [hypothesis(f"max(1, x[{j}] / 4)") for j in range(2)]
    return Problem(quarters, X, y, loss("max(0, y_pred - y_true, 3 * (y_true - y_pred))"))


def offset_by_a_profit(rng: Generator, size: int) -> Problem:
    """A hypothesis makes up for a large loss with a negative one, later or earlier."""
    steady, excess = np.ones(_rows(size)), int(rng.integers(1, 5))
    recovering = np.zeros(len(steady))
    recovering[[0, -1] if size % 2 else [-1, 0]] = len(steady) + excess, -1 - excess
    return _advisers(rng, [steady, recovering, steady + 1])._replace(loss=loss("y_pred - y_true"))


def repeated_rows(rng: Generator, size: int) -> Problem:
    """The same row occurs several times, and not always with the same label."""
    low = int(rng.integers(0, 9))
    copies = 4 + size // 4
    y = np.array([low + 1, *[low] * copies], dtype=float)
    X = np.full((len(y), 1), float(rng.integers(1, 9)))
    # Counting each distinct example once, or only the first, would favour the higher guess.
    guesses = [hypothesis(f"{low + 1}"), hypothesis(f"{low}")]
    return Problem(guesses, X, y if size % 2 else y[::-1].copy(), loss())


def one_or_tied_hypotheses(rng: Generator, size: int) -> Problem:
    """There is only one hypothesis, or several tie for the least risk."""
    errors = rng.integers(0, 4, _rows(size))
    table = [errors + 1, errors, np.roll(errors, 1), errors + 2]
    return _advisers(rng, table[: (1, 3, 4)[size % 3]])


def best_only_overall(rng: Generator, size: int) -> Problem:
    """The best hypothesis overall is not the best on most examples, or only catches up late."""
    return misleading_shortcuts(rng, size) if size % 2 else comeback(rng, size)


def misleading_shortcuts(rng: Generator, size: int) -> Problem:
    """Return a problem whose winner is not the best on most examples, or on the first or last."""
    # The first wins. The second has the smallest worst error; the others are right more often.
    errors = np.array([[6, 0, 6], [4, 5, 4], [-5, 0, 0], [0, 0, -5]])
    padded = np.insert(errors, [1] * (size // 3), 1, axis=1)
    return _advisers(rng, list(rng.permutation(padded)))


def comeback(rng: Generator, size: int) -> Problem:
    """Return a problem whose winner takes the lead only on the last example."""
    lead = size if size <= 3 else 3 * size
    early = np.array([0] * lead + [2] * (lead + 1))
    return _advisers(rng, [early, 2 - early][:: rng.choice([1, -1])])


def rivals(rng: Generator, size: int) -> list[Problem]:
    """Return two problems with opposite winners, where the second's losses drown the first's."""
    right = np.zeros(2 + size // 4)
    first = _advisers(rng, [right, right + 1])
    if size % 2:
        return [first, _advisers(rng, [right + 9, right])]
    others = [hypothesis("x[0] - 1"), hypothesis("x[1] + 1")]
    second = _advisers(rng, [right - 2, right])
    return [first, second._replace(hypotheses=others, loss=loss("9 * (y_true - y_pred)"))]


def _rows(size: int) -> int:
    return 2 + size // 2


def _regression(rng: Generator, size: int, rows: int | None = None) -> Problem:
    rows, features = rows or _rows(size), min(1 + size // 2, 3)
    terms = [f"{slope}x[{j}]" for slope in ("", "2 * ", "-", "-2 * ") for j in range(features)]
    lines = [term + offset for term in terms for offset in ("", " + 1", " + 2", " + 3")]
    hypotheses = [hypothesis(lines[i]) for i in rng.permutation(len(lines))[: 3 + size // 6]]
    X = rng.integers(0 if size <= 3 else -4, 5, (rows, features)).astype(float)
    y = rng.integers(0 if size <= 3 else -6, 7, rows).astype(float)
    return Problem(hypotheses, X if size <= 8 else X / 2, y, loss())


def _advisers(rng: Generator, errors: list[np.ndarray]) -> Problem:
    """Return a problem where hypothesis j predicts feature j, which is off by `errors[j]`."""
    y = rng.integers(5, 10, len(errors[0])).astype(float)
    X = np.column_stack([y + error for error in errors])
    return Problem([hypothesis(f"x[{j}]") for j in range(len(errors))], X, y, loss())


def _one_winner(problem: Problem, turn: int) -> Problem | None:
    """Put the only minimiser first, second or last, so that no fixed position earns points."""
    winner, *tied = minimisers(*problem).options
    if tied:
        return None
    others = [h for h in problem.hypotheses if h is not winner]
    place = (0, len(others), 1)[turn % 3]
    best = [h for h in problem.hypotheses if h is winner]
    return problem._replace(hypotheses=others[:place] + best + others[place:])
