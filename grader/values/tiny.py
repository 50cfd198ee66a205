"""Whether the size of a tiny answer matters, as the reference shows on changed inputs.

A product of probabilities is tiny and must be right. Rounding noise, or the far end of a sigmoid,
is just as tiny, but right code may well give 0 for it.
"""

import contextlib
import itertools
import math
import sys
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from grader.values.rounding import (
    LARGE,
    NUDGES,
    AskAgain,
    Change,
    answer_after,
    is_whole,
    largest_in,
    power_of_ten,
)

_UNDERFLOW, _TINY = 1e-300, 1e-6  # For a larger answer, the default `atol` is fine enough.
_SHARE = 1e-3  # Of a tiny answer, which it may be off by.
_STEADY = 1e-5  # A true value moves by a smaller share when the inputs' last digits change.
_LEAST_NOISE, _MOST_NOISE = 1e-19, 1e-13  # Of arithmetic on numbers of ordinary size.
_MOST_ARGUMENTS = 6
_MOST_STEPS = 200_000


class TinySize(IntEnum):
    IRRELEVANT = 0
    IN_DOUBT = 1
    MATTERS = 2


def tiny_atol(answer: Any) -> float | None:
    """Return the tolerance under which the answer's size counts, if all of it is tiny."""
    size = largest_in(answer)
    return power_of_ten(_SHARE * size) if _UNDERFLOW < size < _TINY else None


def tiny_size(answer: Any, ask_again: AskAgain, arguments: int) -> TinySize | None:
    """Return what one tiny answer shows, if anything. No call has more than these `arguments`."""
    size, places = largest_in(answer), range(min(arguments, _MOST_ARGUMENTS))

    def sizes_after(changes: Iterable[Change], place: int | None = None) -> list[float]:
        sizes = []
        for change in changes:
            with contextlib.suppress(Exception), _step_limit():  # The inputs may now be invalid.
                sizes.append(largest_in(answer_after(change, ask_again, place)))
        return sizes

    def moves(nudges: list[Change], place: int | None = None) -> float:
        return max((abs(each / size - 1) for each in sizes_after(nudges, place)), default=0)

    # Whole numbers may be labels or counts, so they are nudged only if nothing else has an effect.
    moved = moves([partial(_sparing_whole, nudge) for nudge in NUDGES]) or min(
        filter(None, (moves(NUDGES, place) for place in (None, *places))), default=0
    )
    if moved > _STEADY:
        return TinySize.IRRELEVANT
    if not moved and _LEAST_NOISE < size < _MOST_NOISE:
        return None
    # As with a sigmoid, right code may work it out from the other side, which is of ordinary size.
    if any(0.99 < each < LARGE for place in places for each in sizes_after([np.negative], place)):
        return TinySize.IRRELEVANT
    # What falls off as exp(-x) may be a sigmoid's slope or a softmax, but also a plain decay.
    halfway = (each for place in places for each in sizes_after([_floats_halved], place))
    if any(each and 0.4 < math.log(each, size) < 0.6 for each in halfway):
        return TinySize.IN_DOUBT
    return TinySize.MATTERS


def _sparing_whole(nudge: Change, array: Any) -> Any:
    return np.where(is_whole(array), array, nudge(array)) if array.dtype.kind == "f" else array


def _floats_halved(array: Any) -> Any:
    return array / 2 if array.dtype.kind == "f" else array


@contextlib.contextmanager
def _step_limit() -> Iterator[None]:
    """Stop a reference that would loop for ever, as it may on a negative count or tolerance."""
    steps, before = itertools.count(), sys.gettrace()

    def count(*_: object) -> Any:
        if next(steps) > _MOST_STEPS:
            raise TimeoutError
        return count

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)
