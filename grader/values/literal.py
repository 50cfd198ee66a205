"""Values written as Python that can be pasted, given `np`, `pd` and `torch`."""

import math
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from functools import partial
from itertools import islice
from typing import Any

from grader.values import exact_types
from grader.values.libraries import adapter_for
from grader.values.patterns import AnyOrder, Between, Maybe, OneOf
from grader.values.script import Function


def literal(
    value: Any,
    names: Mapping[int, str] | None = None,
    *,
    most: int | None = None,
    exact: bool = False,
) -> str:
    """Return source that evaluates to `value`. `names` stand in for objects, by their `id`.

    With `most`, only that many characters are sure to be right, and a large value costs little.
    With `exact`, a container such as a `Counter` keeps its type, and may need a `preamble`.
    """
    names = names or {}
    if most and adapter_for(value) and math.prod(getattr(value, "shape", ())) > most:
        return repr(value)

    write = partial(literal, names=names, exact=exact)

    def each(values: Iterable[object]) -> str:
        return ", ".join(write(item, most=most) for item in islice(values, most))

    if id(value) in names:
        return names[id(value)]
    if exact and (parts := exact_types.parts_of(value)):
        return exact_types.source_of(parts, write)
    adapter = adapter_for(value)
    if adapter and (source := adapter.source(value, write)):
        return source
    match value:
        case float() if not math.isfinite(value):
            return f"np.{value}" if value != -math.inf else "-np.inf"
        case int() if value.bit_length() > 10_000:  # Python refuses to write these in decimal.
            return hex(value)
        case list():
            return f"[{each(value)}]"
        case tuple():
            return f"({each(value)}{',' * (len(value) == 1)})"
        case set() | frozenset():
            return f"{{{each(sorted(value, key=literal))}}}" if value else "set()"
        case dict():
            pairs = (f"{write(key)}: {write(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case date() if getattr(value, "tzinfo", None) is None:
            return f"np.datetime64({value.isoformat()!r}).item()"
        case timedelta():
            return f"np.timedelta64({value // timedelta(microseconds=1)}, 'us').item()"
        case OneOf():
            return f"OneOf({each(value.options)})"
        case AnyOrder():
            return f"AnyOrder([{each(value.items)}])"
        case Between():
            return f"Between({each([value.low, value.high])})"
        case Maybe():
            return f"Maybe({each([value.value])})"
        case Function():
            return value.source
    return getattr(value, "__name__", None) or repr(value)
