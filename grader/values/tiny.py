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
    FLOAT32,
    FLOAT64,
    LARGE,
    NUDGES,
    AskAgain,
    Change,
    Floats,
    answer_after,
    is_whole,
    largest_in,
    power_of_ten,
    sizes_in,
)
from grader.values.tolerance import Tolerance

_UNDERFLOW, _TINY = 1e-300, 1e-6  # For a larger answer, the default `atol` is fine enough.
_SHARE = 1e-3  # Of a tiny answer, which it may be off by.
# A true value moves by a smaller share when the inputs' last digits change.
_STEADY, _STEADY_FLOAT32 = 1e-5, 3e-4
_UNSTEADY = 0.02  # A small difference of inputs may move by this much, and noise by more.
_UNDERFLOW_FLOAT32, _TINY_FLOAT32 = 1e-30, 1e-4
_LEAST_NOISE, _MOST_NOISE = 1e-19, 1e-13  # Of arithmetic on numbers of ordinary size.
_THREE_DECIMALS = 0.0005
_MOST_ARGUMENTS = 6
_MOST_STEPS = 200_000


class TinySize(IntEnum):
    IRRELEVANT = 0
    IN_DOUBT = 1
    MATTERS = 2


def default_for_typed(right: Any) -> float:
    """Return three decimals as the tolerance, or 5% where a small value needs no such room."""
    largest, sizes = largest_in(right), sizes_in(right)
    is_small = _UNDERFLOW < largest <= _THREE_DECIMALS and not _LEAST_NOISE < largest < _MOST_NOISE
    is_short = (size in (round(size, 3), float(f"{size:.2g}")) for size in sizes.tolist())
    if largest and all(is_short):  # Such as learning rates of 0.001 and 0.1.
        return min(float(sizes[sizes > 0].min()) / 20, _THREE_DECIMALS)
    return largest / 20 if is_small else _THREE_DECIMALS


def may_be_tiny(answer: Any) -> bool:
    """Say so quickly, whatever its float type."""
    sizes = sizes_in(answer)
    return any(_telling(sizes, each) is not None for each in (FLOAT64, FLOAT32))


def is_all_tiny(answer: Any, epsilon: float) -> bool:
    return _is_tiny(largest_in(answer), epsilon)


def tiny_atol(answer: Any, epsilon: float) -> float | None:
    """Return the tolerance under which the size of the answer's tiny floats counts, if any."""
    sizes = sizes_in(answer)
    return None if (at := _telling(sizes, epsilon)) is None else power_of_ten(_SHARE * sizes[at])


def _is_tiny(size: float, epsilon: float) -> bool:
    if epsilon == FLOAT32:
        return _UNDERFLOW_FLOAT32 < size < _TINY_FLOAT32
    return epsilon < FLOAT32 and _UNDERFLOW < size < _TINY


def _telling(sizes: Floats, epsilon: float) -> int | None:
    """Return where the largest is if all are tiny, or else the smallest that is unlike noise."""
    if _is_tiny(sizes.max(initial=0), epsilon):
        return int(sizes.argmax())
    if epsilon >= FLOAT32:  # Beside an ordinary value, a tiny one is lost in rounding.
        return None
    is_unlike_noise = (sizes < _LEAST_NOISE) | (sizes > _MOST_NOISE)
    (tiny,) = np.nonzero((sizes > _UNDERFLOW) & (sizes < Tolerance.atol) & is_unlike_noise)
    return int(tiny[sizes[tiny].argmin()]) if tiny.size else None


def tiny_size(answer: Any, epsilon: float, ask_again: AskAgain, arguments: int) -> TinySize | None:
    """Return what one answer shows, if anything. No call has more than these `arguments`."""
    at, places = _telling(sizes_in(answer), epsilon), range(min(arguments, _MOST_ARGUMENTS))
    size = float(sizes_in(answer)[at])

    def sizes_after(changes: Iterable[Change], place: int | None = None) -> list[float]:
        sizes = []
        for change in changes:
            with contextlib.suppress(Exception), _step_limit():  # The inputs may now be invalid.
                sizes.append(float(sizes_in(answer_after(change, ask_again, place))[at]))
        return sizes

    def moves(nudges: list[Change], place: int | None = None) -> float:
        return max((abs(each / size - 1) for each in sizes_after(nudges, place)), default=0)

    # Whole numbers may be labels or counts, so they are nudged only if nothing else has an effect.
    moved = moves([partial(_sparing_whole, nudge) for nudge in NUDGES]) or min(
        filter(None, (moves(NUDGES, place) for place in (None, *places))), default=0
    )
    if moved > _UNSTEADY:
        return TinySize.IRRELEVANT
    if not moved and (epsilon == FLOAT32 or _LEAST_NOISE < size < _MOST_NOISE):
        return None
    # An error between near inputs grows whichever way one moves. Right code may lose its digits.
    beside = (sizes_after([_floats_times(0.99), _floats_times(1.01)], place) for place in places)
    if moved and any(len(both) == 2 and min(both) > 2 * size for both in beside):
        return TinySize.IN_DOUBT
    if moved > (_STEADY_FLOAT32 if epsilon == FLOAT32 else _STEADY):
        return TinySize.IRRELEVANT
    # As with a sigmoid, right code may work it out from the other side, which is of ordinary size.
    if any(0.99 < each < LARGE for place in places for each in sizes_after([np.negative], place)):
        return TinySize.IRRELEVANT
    # What falls off as exp(-x) may be a sigmoid's slope or a softmax, but also a plain decay.
    halfway = (each for place in places for each in sizes_after([_floats_times(0.5)], place))
    if any(each and 0.4 < math.log(each, size) < 0.6 for each in halfway):
        return TinySize.IN_DOUBT
    return TinySize.MATTERS


def _sparing_whole(nudge: Change, array: Any) -> Any:
    return np.where(is_whole(array), array, nudge(array)) if array.dtype.kind == "f" else array


def _floats_times(factor: float) -> Change:
    return lambda array: array * factor if array.dtype.kind == "f" else array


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
