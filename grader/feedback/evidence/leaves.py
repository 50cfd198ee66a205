"""The numbers and strings inside a value, whatever its shape."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from grader.values.patterns import OneOf
from grader.values.plain import plain


def leaves_of(value: Any) -> Iterator[Any]:
    """Yield all that is not a container in plain data."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves_of(item)
    else:
        yield value


def each_number(value: Any, change: Callable[[Any], Any]) -> Any:
    """Return the value or pattern as plain data, with every number changed."""
    if isinstance(value, OneOf):
        return OneOf(*(each_number(option, change) for option in value.options))
    value = plain(value)
    if isinstance(value, dict):
        return {key: each_number(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [each_number(item, change) for item in value]
    return change(value) if isinstance(value, int | float) else value


def is_finite(value: Any) -> bool:
    return all(math.isfinite(n) for n in leaves_of(plain(value)) if isinstance(n, float))


def are_all_alike(values: list[Any]) -> bool:
    """Say whether the values, whatever their shapes, hold just one number or string."""
    leaves = (leaf for value in values for leaf in leaves_of(plain(value)))
    first = next(leaves, None)
    return all(is_scalar(leaf) and leaf == first for leaf in leaves) and first is not None


def is_ordinary_number(value: Any) -> bool:
    """Truth values, NaN and numbers that arithmetic would overflow on are not."""
    return type(value) in (int, float) and abs(value) < 1e300


def is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, int | float | str)
