"""Learning problems, drawn for the three exercises on risk.

Data are whole numbers or halves, so two risks either tie or lie well apart. Where a bug shows only
in one variant of a problem, the size picks the variant, so that no seed can miss it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from grader import Function

from .rules import minimisers, risks

# Students see these, so none is a loss that they have to write. All are lopsided, which shows up
# swapped arguments.
_LOPSIDED = "max(y_pred - y_true, 3 * (y_true - y_pred))"
_MAIL_COSTS = "{('spam', 'ham'): 5, ('ham', 'spam'): 2}.get((y_pred, y_true), 0)"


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


def one_example(rng: Generator, size: int) -> Problem | None:
    """There is only one example."""
    return _one_winner(_regression(rng, size, rows=1), size)


def many_examples(rng: Generator, size: int) -> Problem | None:
    """There are many examples."""
    return _one_winner(_regression(rng, 2, rows=7 * size - 4), size)


def word_labels(rng: Generator, size: int) -> Problem | None:
    """The labels are strings, and some errors cost more than others."""
    _, X, _, _ = _regression(rng, size)
    rules = [f"x[{j}] {sign} {cut}" for j in range(X.shape[1]) for sign in "<>" for cut in (1, 3)]
    filters = [hypothesis(f"'spam' if {rule} else 'ham'") for rule in rng.permutation(rules)[:3]]
    y = rng.choice(["spam", "ham"], len(X))
    return _one_winner(Problem(filters, X, y, loss(_MAIL_COSTS)), size)


def fractional_losses(rng: Generator, size: int) -> Problem | None:
    """The data are integers, but the losses are fractions."""
    hypotheses, X, y, _ = _regression(rng, size)
    scaled = loss(f"{_LOPSIDED} / 100")
    return _one_winner(Problem(hypotheses, X.astype(int), y.astype(int), scaled), size)


def huge_losses(rng: Generator, size: int) -> Problem | None:
    """Every loss is huge."""
    scaled = loss(f"1e{15 * size} * (1 + {_LOPSIDED})")
    return _one_winner(_regression(rng, size)._replace(loss=scaled), size)


def tiny_losses(rng: Generator, size: int) -> Problem | None:
    """Every loss is tiny."""
    # With so few rows, risks that differ do so by over ten times the width of a tie.
    problem = _regression(rng, min(size, 8))
    return _one_winner(problem._replace(loss=loss(f"1e-7 * {_LOPSIDED}")), size)


def negative_losses(rng: Generator, size: int) -> Problem | None:
    """Losses can be negative, even for a prediction that is right."""
    hypotheses, X, y, _ = _regression(rng, size)
    # A risk of 0 comes first: it is the nearest to zero, and yet not the least.
    problem = Problem([hypothesis("0"), *hypotheses], X, y, loss("y_pred * (1 - y_true)"))
    scores = risks(*problem)
    return problem if min(scores) < 0 and len(set(scores)) == len(scores) else None


def perfect_fit(rng: Generator, size: int) -> Problem | None:
    """A hypothesis makes no error at all."""
    hypotheses, X, _, cost = _regression(rng, size)
    y = np.array([hypotheses[0](x) for x in X])
    return _one_winner(Problem(hypotheses, X, y, cost), size)


def repeated_rows(rng: Generator, size: int) -> Problem:
    """The same row occurs several times, and not always with the same label."""
    low = int(rng.integers(0, 9))
    copies = 4 + size // 4
    y = np.array([low + 1, *[low] * copies], dtype=float)
    X = np.full((len(y), 1), float(rng.integers(1, 9)))
    # Counting each distinct example once, or only the first, would favour the higher guess.
    guesses = [hypothesis(f"{low + 1}"), hypothesis(f"{low}")]
    return Problem(guesses, X, y if size % 2 else y[::-1].copy(), loss())


def one_hypothesis(rng: Generator, size: int) -> Problem:
    """There is only one hypothesis."""
    problem = _regression(rng, size)
    return problem._replace(hypotheses=problem.hypotheses[:1])


def tied_hypotheses(rng: Generator, size: int) -> Problem:
    """Several hypotheses tie for the least risk."""
    errors = rng.integers(0, 4, _rows(size))
    return _advisers(rng, [errors + 1, errors, np.roll(errors, 1), errors + 2][: 3 + size % 2])


def misleading_shortcuts(rng: Generator, size: int) -> Problem:
    """The best hypothesis overall is not the best on most examples, nor on the first or last."""
    # The first wins. The second has the smallest worst error; the others are right more often.
    errors = np.array([[6, 0, 6], [4, 5, 4], [-5, 0, 0], [0, 0, -5]])
    padded = np.insert(errors, [1] * (size // 3), 1, axis=1)
    return _advisers(rng, list(rng.permutation(padded)))


def comeback(rng: Generator, size: int) -> Problem:
    """A hypothesis that starts badly takes the lead only on the last example."""
    lead = size if size <= 3 else 3 * size
    early = np.array([0] * lead + [1] * lead + [1])
    return _advisers(rng, [early, 1 - early][:: rng.choice([1, -1])])


def _rows(size: int) -> int:
    return 2 + size // 2


def _regression(rng: Generator, size: int, rows: int | None = None) -> Problem:
    rows, features = rows or _rows(size), min(1 + size // 2, 3)
    lines = [(slope, j, b) for slope in (1, 2, -1, -2) for j in range(features) for b in range(4)]
    chosen = [lines[i] for i in rng.permutation(len(lines))[: 3 + size // 6]]
    hypotheses = [hypothesis(f"{slope} * x[{j}] + {b}") for slope, j, b in chosen]
    X = rng.integers(0 if size <= 3 else -4, 5, (rows, features)).astype(float)
    y = rng.integers(0 if size <= 3 else -6, 7, rows).astype(float)
    return Problem(hypotheses, X if size <= 8 else X / 2, y, loss())


def _advisers(rng: Generator, errors: list[np.ndarray]) -> Problem:
    """Return a problem where hypothesis j predicts feature j, which is off by `errors[j]`."""
    y = rng.integers(5, 10, len(errors[0])).astype(float)
    X = np.column_stack([y + error for error in errors])
    return Problem([hypothesis(f"x[{j}]") for j in range(len(errors))], X, y, loss())


def _one_winner(problem: Problem, size: int) -> Problem | None:
    """Put the only minimiser first, second or last, so that no fixed position earns points."""
    winner, *tied = minimisers(*problem).options
    if tied:
        return None
    others = [h for h in problem.hypotheses if h is not winner]
    place = (0, len(others), 1)[size % 3]
    best = [h for h in problem.hypotheses if h is winner]
    return problem._replace(hypotheses=others[:place] + best + others[place:])
