"""Lists of true and predicted labels, drawn for the exercises that count them.

Where a bug shows only in one variant of a case, the size picks the variant, so that no seed can
miss it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.random import Generator

Predictions = tuple[list[Any], list[Any], Any]  # y_true, y_pred, positive

# The positive label comes first. It sorts first in some and last in others.
YES_NO = [(1, 0), ("yes", "no"), ("fraud", "honest")]
LOOK_ALIKES = [("spam", "not spam"), ("unsafe", "safe"), ("A", "a")]
FALSY = [("", "x"), (0, 1), (False, True)]
CODES = [(True, False), (1, -1), (-1, 1), (2000, 1000)]
CLASSES = [(1, 2, 0, 3), ("cat", "dog", "bird", "cow", "ant"), (2, 0, 1), (0, 7, 3, 12)]


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int


def in_turn(options: Sequence[Any], size: int) -> Any:
    return options[size % len(options)]


def with_counts(rng: Generator, counts: Counts, labels: Sequence[Any]) -> Predictions:
    """Return shuffled examples with these counts, for the first label against the others."""
    positive, *others = labels
    a, b = ([others[i] for i in row] for row in rng.integers(len(others), size=(2, max(counts))))
    # Where there are several negative labels, one true negative mixes two of them up.
    negatives = [(others[0], others[-1]), *zip(a, b, strict=True)]
    pairs = [
        *[(positive, positive)] * counts.tp,
        *[(true, positive) for true in a[: counts.fp]],
        *[(positive, predicted) for predicted in b[: counts.fn]],
        *negatives[: counts.tn],
    ]
    order = rng.permutation(len(pairs)).tolist()
    return [pairs[i][0] for i in order], [pairs[i][1] for i in order], positive


def typical(rng: Generator, size: int) -> Predictions:
    return with_counts(rng, _telling_counts(rng, size), in_turn(YES_NO, size))


def look_alike_labels(rng: Generator, size: int) -> Predictions:
    """The labels are strings that look alike."""
    return with_counts(rng, _telling_counts(rng, size), in_turn(LOOK_ALIKES, size))


def falsy_positive(rng: Generator, size: int) -> Predictions:
    """The positive label is 0, False or the empty string."""
    return with_counts(rng, _telling_counts(rng, size), in_turn(FALSY, size))


def other_codes(rng: Generator, size: int) -> Predictions:
    """The labels are True and False, or numbers other than 0 and 1."""
    return with_counts(rng, _telling_counts(rng, size), in_turn(CODES, size))


def many_classes(rng: Generator, size: int) -> Predictions:
    """There are three or more classes."""
    counts = _telling_counts(rng, size)
    return with_counts(rng, counts._replace(tn=counts.tn or 1), in_turn(CLASSES, size))


def positive_is_missing(rng: Generator, size: int) -> Predictions:
    """The positive label is never predicted, never true, or in neither list."""
    return only(rng, size, *in_turn([("fp", "tn"), ("fn", "tn"), ("tn",)], size))


def extremes(rng: Generator, size: int) -> Predictions:
    """Every prediction is right, or every one is wrong, or a list holds only one label."""
    cells = [("tp", "fp"), ("fp", "fn"), ("tp", "fn"), ("tp", "tn")]
    return only(rng, size, *in_turn(cells, size))


def one_or_many_examples(rng: Generator, size: int) -> Predictions:
    """There is only one example, or there are hundreds."""
    if size >= 20:
        # Counts past 255 overflow a byte, and such low scores show a padded denominator.
        return with_counts(rng, Counts(1, 270, 280, 260), (1, 0))
    counts = in_turn([Counts(0, 1, 0, 0), Counts(1, 0, 0, 0), Counts(0, 0, 1, 0)], size)
    return with_counts(rng, counts, _any_two_labels(rng))


def _telling_counts(rng: Generator, size: int) -> Counts:
    """Return counts on which the usual mix-ups give different scores."""
    if size > 3:
        return Counts(*(rng.permutation(3 + size // 4 + 1)[:4] + 1).tolist())
    small = [(1, 2, 1, 0), (1, 1, 2, 0), (2, 1, 0, 1), (2, 0, 1, 1), (1, 2, 0, 1), (1, 0, 2, 1)]
    return Counts(*small[rng.integers(len(small))])


def only(rng: Generator, size: int, *cells: str) -> Predictions:
    """Return examples of just these kinds, such as "fp" and "tn"."""
    counts = {cell: int(rng.integers(1, 3 + size // 4)) for cell in cells}
    return with_counts(rng, Counts(0, 0, 0, 0)._replace(**counts), _any_two_labels(rng))


def _any_two_labels(rng: Generator) -> Sequence[Any]:
    options = [*YES_NO, (True, False), ("spam", "ham"), ("ill", "well")]
    return options[rng.integers(len(options))]
