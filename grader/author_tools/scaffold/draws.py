"""How to draw an argument, from a value that it was given or from its annotation.

Each draw is a Python expression in `rng` and `n`, the number of rows.
"""

import math
import sys
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from grader.syntax import needs_only
from grader.values.literal import literal
from grader.values.plain import comparable

_MOST_CHOICES = 8
_LONGEST_LITERAL = 200
_FLAG = "bool(rng.integers(2))"
_NUMBER = "round(rng.normal(scale=3), 2)"
_NEAR = "0.5, 1.1"  # The range of a factor.
_OTHER_SCALE = 10
_COUNT = "int(rng.integers(1, n + 1))"
_WORD = 'str(rng.choice(["a", "cat", "Dog", "level", "the"]))'
_BY_TYPE = {bool: _FLAG, int: _COUNT, float: _NUMBER, str: _WORD}


def like(value: Any, rows: int | None) -> str | None:
    """Draw values of the kind and shape of `value`. Each axis as long as `rows` has `n` instead."""
    match value:
        case bool() | np.bool_():
            return _FLAG
        case int() | np.integer():
            # Beside data, it may count classes or columns, which stay as they are.
            return "n" if value == rows else _COUNT if rows is None else literal(value)
        case float() | np.floating() if math.isfinite(value):
            if not value:
                return _NUMBER
            digits = max(2, 2 - math.floor(math.log10(abs(float(value)))))
            return f"round({value:.3g} * rng.uniform({_NEAR}), {digits})"
        case str() if " " in value.strip():
            return f'" ".join({_among(value.split(), "n")})'
        case pd.DataFrame() if len(value):
            columns = {name: _like_column(column, rows) for name, column in value.items()}
            return _filled("pd.DataFrame({})", _dict(columns))
        case pd.Series() if len(value):
            return _filled("pd.Series({})", _like_column(value, rows))
        case np.ndarray():
            return _like_array(value, rows) if value.ndim else like(value.item(), rows)
        case _ if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            options = f", dtype={value.dtype}" + ", requires_grad=True" * value.requires_grad
            data = comparable(value)
            draw = like(
                data.astype(float) if value.ndim and value.is_floating_point() else data, rows
            )
            return _filled(f"torch.tensor({{}}{options})", draw)
        case _ if hasattr(value, "toarray") and isinstance(dense := comparable(value), np.ndarray):
            is_kept = _like_array(np.resize([False, True], dense.shape), rows)  # Half are zeros.
            template = f"scipy.sparse.{type(value).__name__}({{}} * {is_kept})"
            return _filled(template, _like_array(dense, rows))
        case list() if (array := _as_array(value)) is not None:
            return _filled("{}.tolist()", _like_array(array, rows))
        case tuple() | list() if 0 < len(value) <= _MOST_CHOICES:
            items = [like(item, rows) for item in value]
            joined = None if None in items else ", ".join(map(str, items))
            return _filled("[{}]" if isinstance(value, list) else "({},)", joined)
        case dict() if 0 < len(value) <= _MOST_CHOICES:
            return _dict({key: like(item, rows) for key, item in value.items()})
    return as_given([value])


def like_numbers(values: list[Any]) -> str | None:
    """Draw near each of several floats, such as a penalty of 0 and one of 1e11."""
    are_numbers = all(isinstance(each, int | float) and math.isfinite(each) for each in values)
    if not (are_numbers and any(isinstance(each, float) for each in values)):
        return None
    distinct = sorted({float(f"{each:.3g}") for each in values})
    chosen = distinct[:: math.ceil(len(distinct) / _MOST_CHOICES)]
    draw = f"rng.choice({chosen}) * rng.uniform({_NEAR})"
    return f'float(f"{{{draw}:.3g}}")' if distinct[1:] else None


def as_given(values: Iterable[Any]) -> str | None:
    """Draw one of these values, if they can be written out."""
    sources = sorted({literal(value, most=_LONGEST_LITERAL) for value in values})[:_MOST_CHOICES]
    if not all(len(each) < _LONGEST_LITERAL and needs_only(each, ["np", "pd"]) for each in sources):
        return None
    if len(sources) == 1:
        return sources[0]
    return f"[{', '.join(sources)}][rng.integers({len(sources)})]"


def of_type(annotation: Any) -> str | None:
    """Draw values of a type that says all about them. `np.ndarray` does not: it has no shape."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return as_given(parts)
    if origin in (list, Sequence, Iterable) and parts:
        return _filled("[{} for _ in range(n)]", of_type(parts[0]))
    if origin in (dict, Mapping) and parts:
        key, item = map(of_type, parts)
        return f"{{{key}: {item} for _ in range(n)}}" if key and item else None
    return _BY_TYPE.get(annotation) if isinstance(annotation, type) else None


def rows_of(value: Any) -> int | None:
    if isinstance(value, list):
        return len(value)
    shape = getattr(value, "shape", None)
    return shape[0] if isinstance(shape, tuple) and shape else None


def _like_column(column: "pd.Series[Any]", rows: int | None) -> str | None:
    draw = _like_array(np.asarray(column.ffill().bfill().tolist()), rows)
    if not column.hasnans:
        return draw
    return draw and f"pd.Series({draw}).mask({_missing(_axes(column.shape, rows))})"


def _missing(axes: list[str]) -> str:
    return f"rng.random({_shape(axes)}) < 0.25"


def _axes(shape: tuple[int, ...], rows: int | None) -> list[str]:
    return ["n" if length == rows else str(length) for length in shape]


def _shape(axes: list[str]) -> str:
    return axes[0] if len(axes) == 1 else f"({', '.join(axes)})"


def _like_array(array: np.ndarray[Any, Any], rows: int | None) -> str | None:
    if not array.size or array.dtype.kind not in "biufU":
        return None
    axes = _axes(array.shape, rows)
    shape, distinct = _shape(axes), np.unique(array)
    if array.dtype.kind in "bU" or distinct.tolist() in ([0, 1], [-1, 1]):
        return _among(distinct.tolist(), shape)
    if array.ndim == 2 and len(array) > 2 and array.shape[1] > 1 and (array[:, 0] == 1).all():
        ones = f"np.ones({axes[0]}, {str(array.dtype)!r})"  # The intercept of a design matrix.
        return _filled(f"np.column_stack([{ones}, {{}}])", _like_array(array[:, 1:], rows))
    if array.dtype.kind in "iu":
        draw = f"rng.integers({distinct[0]}, {int(distinct[-1]) + 1}, size={shape})"
    elif distinct[0] >= 0 and np.allclose(array.sum(axis=-1), 1):  # Probabilities.
        others = f", size=({', '.join(axes[:-1])},)" if axes[:-1] else ""
        draw = f"rng.dirichlet(np.ones({axes[-1]}){others})"
    elif "n" not in axes and _are_on_other_scales(array):
        weights = [float(f"{each:.3g}") for each in array]
        draw = f"np.multiply({weights}, rng.uniform({_NEAR}, {shape}).round(2))"
    elif len(finite := distinct[np.isfinite(distinct)]) > 1:
        low, high = float(finite[0]), float(finite[-1])
        digits = max(2, 2 - math.floor(math.log10(high - low)))
        draw = f"rng.uniform({low:.6g}, {high:.6g}, size={shape}).round({digits})"
    else:
        draw = f"rng.normal(size={shape}).round(2)"
    if array.dtype.kind == "f" and np.isnan(array).any():
        draw = f"np.where({_missing(axes)}, np.nan, {draw})"
    is_default = array.dtype in (np.float64, np.int64)
    return draw if is_default else f"{draw}.astype({str(array.dtype)!r})"


def _are_on_other_scales(weights: np.ndarray[Any, Any]) -> bool:
    """An intercept and a slope that were drawn from one range would fit no data."""
    sizes = abs(weights)
    is_short = weights.ndim == 1 and len(weights) <= _MOST_CHOICES and np.isfinite(sizes).all()
    return bool(is_short and sizes[0] > _OTHER_SCALE * sizes[1:].max(initial=0) > 0)


def _as_array(items: list[Any]) -> np.ndarray[Any, Any] | None:
    """Return a list of numbers or of strings, perhaps in rows of one length, as an array."""
    try:
        array = np.asarray(items)
    except ValueError:  # Rows of different lengths.
        return None
    is_same = array.dtype.kind != "O" and not any(isinstance(i, np.ndarray) for i in items)
    return array if is_same and array.tolist() == items else None


def _among(values: list[Any], shape: str) -> str:
    return f"rng.choice({literal(sorted(set(values))[:_MOST_CHOICES])}, size={shape})"


def _dict(draws: Mapping[Any, str | None]) -> str | None:
    pairs = (f"{literal(key)}: {draw}" for key, draw in draws.items())
    return f"{{{', '.join(pairs)}}}" if all(draws.values()) else None


def _filled(template: str, draw: str | None) -> str | None:
    return draw and template.format(draw)
