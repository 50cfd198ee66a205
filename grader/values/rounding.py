"""Telling a value from rounding noise: on nudged inputs, noise moves by about its own size."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, TypeGuard

import numpy as np

from grader.values.adapter import LabelledRows
from grader.values.plain import comparable

Floats = np.ndarray[Any, np.dtype[np.float64]]
Change = Callable[[Any], Any]  # From an array of the inputs' numbers to another.
# It works an answer out again, with each call made by `make(function, *args, **kwargs)`.
AskAgain = Callable[[Callable[..., Any]], Any]

FLOAT32, FLOAT64 = 2.0**-23, 2.0**-52  # Their machine epsilons.
LARGE = 1e4  # The rounding errors of smaller inputs stay well within the default tolerance.
# Noise is at most these shares of the largest input, or of the largest float in the answer.
_LARGE_SHARE, _ANSWER_SHARE = 1e-12, 1e-3
_BESIDE_ZERO = 1e-5  # A root makes this much of the noise in a difference that should be 0.
_MARGIN = 100  # Another right solution may round this many times worse than the reference.
_SCRAMBLERS = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xFF51AFD7ED558CCD


def sizes_in(value: Any) -> Floats:
    """Return the size of each float, with 0 for one that is not finite."""
    sizes = np.abs(_numbers_in(value))
    return np.where(sizes < math.inf, sizes, 0)


def largest_in(value: Any, kinds: str = "f") -> float:
    """Return the largest finite size among the numbers of these NumPy kinds."""
    numbers = np.abs(_numbers_in(value, kinds))
    return float(numbers.max(initial=0, where=numbers < math.inf))


def was_float32(answer: Any) -> bool:
    """Say whether its floats were widened from float32, as `.item()` and `.tolist()` widen them.

    Such a float fits that type exactly, as 0.5 does too, but it takes many digits to write.
    """
    floats = _numbers_in(answer)
    sizes = np.abs(floats)
    floats = floats[(sizes > 1e-6) & (sizes < LARGE)][:100]
    fits = (floats.astype(np.float32) == floats).all()
    return bool(fits) and any(float(f"{each:.10g}") != each for each in floats)


def answer_after(change: Change, ask_again: AskAgain, place: int | None = None) -> Any:
    """Return the answer once the numbers are changed, in all arguments or in that at one place."""

    def make(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        given = enumerate([*args, *kwargs.values()])
        new = [_changed(each, change) if place in (None, n) else each for n, each in given]
        return function(*new[: len(args)], **dict(zip(kwargs, new[len(args) :], strict=True)))

    with np.errstate(all="ignore"):
        return ask_again(make)


def most_noise(answer: Any, inputs: Any) -> float:
    """Return the most by which an answer can move for rounding. More is a jump, as at a tie."""
    return max(most for _, most in _probes(answer, inputs))


def room_for_noise(answer: Any, inputs: Any, ask_again: AskAgain) -> Floats:
    """Return how far rounding may take each float of the answer in another right solution."""
    floats = _numbers_in(answer)
    room = np.zeros_like(floats)
    for (nudge, most), scrambler in product(_probes(answer, inputs), _SCRAMBLERS):
        # The nudged inputs may not be valid ones, and then they tell nothing.
        with suppress(Exception), np.errstate(all="ignore"):
            again = answer_after(partial(nudge, scrambler), ask_again)
            moved = np.abs(_numbers_in(again).reshape(floats.shape) - floats)
            room = np.fmax(room, np.where(moved <= most, np.minimum(_MARGIN * moved, most), 0))
    return room


def _probes(answer: Any, inputs: Any) -> list[tuple[Callable[[int, Any], Any], float]]:
    """Return ways to nudge the inputs, each with the largest move that it can put down to noise."""
    of_answer = max(_ANSWER_SHARE * largest_in(answer), _BESIDE_ZERO)
    if (largest := largest_in(inputs, "fi")) <= LARGE:
        return [(_floats_nudged, of_answer)]
    of_inputs = min(_LARGE_SHARE * largest, 0.1)
    return [(_floats_nudged, max(of_answer, of_inputs)), (_integers_moved, of_inputs)]


def power_of_ten(number: float) -> float:
    """Round, so that the public tests read the same on every machine."""
    return float(f"1e{round(math.log10(number))}")


def _numbers_in(value: Any, kinds: str = "f") -> Floats:
    scalars: list[float] = []
    arrays, waiting = [], [value]
    while waiting:
        if isinstance(part := waiting.pop(), Iterator):  # Looking at it would use it up.
            continue
        part = comparable(part)
        if type(part) is float or (type(part) is int and "i" in kinds and abs(part) < 2**63):
            scalars.append(part)
        elif isinstance(part, list | tuple):
            waiting += part
        elif isinstance(part, np.ndarray) and part.dtype.kind in kinds:
            arrays.append(part.ravel())
        elif isinstance(part, Mapping):
            waiting += part.values()
        elif isinstance(part, LabelledRows):
            waiting += part.columns
    return np.concatenate([scalars, *arrays], dtype=float)


def _changed(value: Any, change: Change) -> Any:
    """Change the value in place where possible, since a changed argument may be the answer."""
    if isinstance(value, float | int | np.int64) and not isinstance(value, bool):
        (number,) = _changed(np.array([value]), change)
        return number if isinstance(value, np.generic) else np.asarray(number).item()
    if type(value) is tuple:
        return tuple(_changed(item, change) for item in value)
    if type(value) is list:
        if set(map(type, value)) in ({int}, {float}):
            value[:] = _changed(np.array(value), change).tolist()
        else:
            value[:] = [_changed(item, change) for item in value]
    elif isinstance(value, dict):
        for key, item in value.items():
            value[key] = _changed(item, change)
    elif _can_be_nudged(data := comparable(value) if hasattr(value, "shape") else None):
        if (new := change(data)).dtype != data.dtype:
            return new
        data[...] = new
    elif isinstance(data, LabelledRows):
        for number, column in enumerate(data.columns):
            if _can_be_nudged(column) and (new := change(column)).dtype == column.dtype:
                value.iloc[slice(None) if data.names is None else (slice(None), number)] = new
    return value


def _can_be_nudged(value: Any) -> TypeGuard[np.ndarray[Any, Any]]:
    return isinstance(value, np.ndarray) and value.dtype in (np.float64, np.float32, np.int64)


def is_whole(array: Any) -> Any:
    return array % 1 == 0


def _steps(scrambler: int, array: Any) -> Any:
    """Return a number from 0 to 7 for each entry. Equal entries get equal ones, so ties stay."""
    return (array.view(np.uint64) * np.uint64(scrambler) >> np.uint64(61)).astype(array.dtype)


def _nudged(scrambler: int, array: Any) -> Any:
    floats, kind = array.astype(float), array.dtype if array.dtype.kind == "f" else float
    return (floats * (1 - _steps(scrambler, floats) * np.finfo(kind).eps)).astype(kind)


def _floats_nudged(scrambler: int, array: Any) -> Any:
    """Small whole numbers may be labels or counts, so they do not move."""
    if array.dtype.kind != "f":
        return array
    return np.where(is_whole(array) & (np.abs(array) <= LARGE), array, _nudged(scrambler, array))


def _integers_moved(scrambler: int, array: Any) -> Any:
    """Large ones move by a little, which leaves a result such as a mean residue as it was."""
    if array.dtype.kind == "f":
        return array
    return np.where(np.abs(array) <= LARGE, array, array - _steps(scrambler, array))


NUDGES: list[Change] = [partial(_nudged, scrambler) for scrambler in _SCRAMBLERS]
