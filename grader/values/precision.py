"""The default tolerance, from the float types in a case."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from grader.values.adapter import LabelledRows
from grader.values.libraries import adapter_for
from grader.values.patterns import AnyOrder, Maybe, OneOf
from grader.values.plain import comparable, largest_float
from grader.values.tolerance import Tolerance

_SIMPLE = frozenset({int, float, str, bool, type(None)})


def coarsest_epsilon(value: Any) -> float:
    """Return the machine epsilon of the coarsest of the libraries' float types in `value`."""
    adapted = ((adapter_for(part), part) for part in _parts(value))
    return max((adapter.epsilon(part) for adapter, part in adapted if adapter), default=0.0)


def default_tolerance(epsilon: float, inputs: Any = ()) -> Tolerance:
    if Tolerance.for_floats(epsilon) == Tolerance():
        return Tolerance()
    return Tolerance.for_floats(epsilon, _largest(inputs))


def on_one_scale(tolerance: Tolerance, results: Any) -> Tolerance:
    """Allow each of these results the absolute error that the largest of them is allowed."""
    return replace(tolerance, atol=float(f"{tolerance.absolute(_largest(results)):.1e}"))


def _largest(value: Any) -> float:
    return max(map(largest_float, map(comparable, _parts(value))), default=0.0)


def typed_tolerance(right: Any, stated: float) -> Tolerance:
    """Return the tolerance for a value that a student types in, from the one that is stated."""
    default = Tolerance.for_floats(coarsest_epsilon(right))
    # The margin lets a value through that is off by exactly what is stated.
    return replace(default, atol=stated * (1 + 1e-9) + min(1e-12, stated / 10 or 1))


def tables_in(value: Any) -> list[LabelledRows]:
    return [table for table in map(comparable, _parts(value)) if isinstance(table, LabelledRows)]


def copy_of(value: tuple[Any, ...], kept: Iterable[object]) -> tuple[Any, ...]:
    """Return a deep copy, but for the `kept` objects. PyTorch's own refuses some tensors."""
    memo = {
        id(part): adapter.copy(part) for part in _parts(value) if (adapter := adapter_for(part))
    }
    return deepcopy(value, memo | {id(each): each for each in kept})


def _parts(value: Any) -> Iterator[Any]:
    """Yield `value` and every container or library value inside it."""
    if isinstance(value, Iterator):  # Looking at it would use it up.
        return
    yield value
    inside: Any = ()
    match value:
        case OneOf():
            inside = value.options
        case AnyOrder():
            inside = value.items
        case Maybe():
            inside = [value.value]
        case list() | tuple() | set() | frozenset():
            inside = value
        case _:
            data = comparable(value)
            if isinstance(data, Mapping):
                inside = data.values()
            elif isinstance(data, LabelledRows):
                inside = data.columns
            elif isinstance(data, np.ndarray) and data.dtype == object:
                inside = data.flat
    for item in inside:
        if type(item) not in _SIMPLE:
            yield from _parts(item)
