"""Telling a value from rounding noise: on nudged inputs, noise moves by about its own size."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.values.adapter import LabelledRows
from grader.values.plain import comparable

Floats = np.ndarray[Any, np.dtype[np.float64]]

LARGE = 1e4  # The rounding errors of smaller inputs stay well within the default tolerance.
TINY = 1e-6  # For a smaller answer, the default tolerance is more than `_TINY_SHARE` of it.
_TINY_SHARE = 1e-3
_LARGE_SHARE = 1e-12  # An answer that moves by more of the largest input has jumped, as at a tie.
_MARGIN = 100  # Another right solution may round this many times worse than the reference.
_SCRAMBLERS = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xFF51AFD7ED558CCD


def sizes_in(value: Any, kinds: str = "f") -> Floats:
    return np.abs(np.nan_to_num(_numbers_in(value, kinds), posinf=0, neginf=0))


def largest_in(value: Any, kinds: str = "f") -> float:
    """Return the largest finite size among the numbers of these NumPy kinds."""
    numbers = np.abs(_numbers_in(value, kinds))
    return float(numbers.max(initial=0, where=numbers < math.inf))


def noise_in(answer: Any, ask_again: Callable[[Callable[..., Any]], Any]) -> Floats:
    """Return how far each float of the answer moves when the inputs' last digits change.

    `ask_again(make)` works the answer out with each call made by `make(function, *args)`.
    """
    floats = _numbers_in(answer)
    noise = np.zeros_like(floats)
    for scrambler in _SCRAMBLERS:

        def make(function: Any, /, *args: Any, _by: int = scrambler, **kwargs: Any) -> Any:
            return function(*_nudged(args, _by), **_nudged(kwargs, _by))

        try:
            with np.errstate(all="ignore"):
                again = _numbers_in(ask_again(make)).reshape(floats.shape)
                noise = np.fmax(noise, np.abs(again - floats))
        except Exception:  # The nudged inputs may not be valid ones, and then they tell nothing.
            continue
    return noise


def tiny_atol(answer: Any, noise: Floats) -> float | None:
    """Return the tolerance for a tiny answer, unless it is noise or the nudges did not reach it."""
    atol = _TINY_SHARE * largest_in(answer)
    return _power_of_ten(atol) if 0 < _MARGIN * noise.max(initial=0) < atol else None


def most_noise(largest_input: float) -> float:
    return min(_LARGE_SHARE * largest_input, 0.1)


def large_atol(answer: Any, noise: Floats, largest_input: float, rtol: float) -> float:
    """Return the tolerance that covers the noise which `rtol` does not."""
    most = most_noise(largest_input)
    is_uncovered = (noise <= most) & (noise > rtol * sizes_in(answer) / _MARGIN)
    atol = min(_MARGIN * float(noise.max(initial=0, where=is_uncovered)), most)
    return atol and _power_of_ten(atol)


def _power_of_ten(number: float) -> float:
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


def _nudged(value: Any, scrambler: int) -> Any:
    """Change the value in place where possible, since a changed argument may be the answer."""
    if isinstance(value, float):
        return type(value)(_nudged_array(np.array([value]), scrambler)[0])
    if type(value) is tuple:
        return tuple(_nudged(item, scrambler) for item in value)
    if type(value) is list:
        if all(type(item) is int for item in value):
            value[:] = _nudged_array(np.array(value), scrambler).tolist()
        else:
            value[:] = [_nudged(item, scrambler) for item in value]
    elif type(value) is dict:
        value.update({key: _nudged(item, scrambler) for key, item in value.items()})
    elif isinstance(data := comparable(value) if hasattr(value, "shape") else None, np.ndarray):
        data[...] = _nudged_array(data, scrambler)
    elif isinstance(data, LabelledRows):
        for number, column in enumerate(data.columns):
            if isinstance(column, np.ndarray) and column.dtype.kind in "fi":
                where = slice(None) if data.names is None else (slice(None), number)
                value.iloc[where] = _nudged_array(column, scrambler)
    return value


def _nudged_array(array: Any, scrambler: int) -> Any:
    """Equal numbers stay equal. Small whole ones may be labels or counts, so they do not move."""
    if array.dtype not in (np.float64, np.int64):
        return array
    steps = (array.view(np.uint64) * np.uint64(scrambler) >> np.uint64(61)).astype(array.dtype)
    moved = array - steps * (array * 2.0**-52 if array.dtype.kind == "f" else 1)
    stays = ~np.isfinite(array) | ((array % 1 == 0) & (np.abs(array) <= LARGE))
    return np.where(stays, array, moved)
