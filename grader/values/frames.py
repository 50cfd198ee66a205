"""pandas objects as plain parts, keeping dtypes, index and column order.

pandas is slow to import, so that waits until one of its objects turns up.
"""

import re
from functools import cache
from typing import Any

import numpy as np

_EXTENSION_DTYPE = re.compile(r"str|string|boolean|U?Int(8|16|32|64)|Float(32|64)")
_LONGEST_CATEGORY = 200  # Each code stands for one, at the cost of a byte.


def take_apart(value: object) -> tuple[Any, ...] | None:
    """Return a kind and the parts that `put_together` needs, or None if this is not pandas."""
    import pandas as pd

    match value:
        case pd.DataFrame():
            columns = (_values(column) for _, column in value.items())
            return "frame", value.index, value.columns, *columns
        case pd.Series():
            return "series", _values(value), value.index, value.name
        case pd.RangeIndex():
            # With a byte of filler for each item, so that no message stands for more than it holds.
            return "range", value.start, value.stop, value.step, value.name, bytes(len(value))
        case pd.MultiIndex():
            levels = (value.get_level_values(level) for level in range(value.nlevels))
            return "levels", *levels
        case pd.Index():
            return "index", _values(value), value.name
        case pd.Categorical():
            return "categories", value.codes, value.categories, bool(value.ordered)
        case pd.arrays.DatetimeArray() if value.tz is not None:
            return "zoned", np.asarray(value.tz_convert(None)), str(value.tz)
        case pd.api.extensions.ExtensionArray():
            known = _EXTENSION_DTYPE.fullmatch(str(value.dtype))
            items = value.to_numpy(dtype=object, na_value=None).tolist()  # type: ignore[arg-type]
            return "extension", items, str(value.dtype) if known else None
        case pd.Timestamp() | pd.Timedelta():
            return "item", pd.Index([value])
    return ("missing",) if value is pd.NA else None


def put_together(kind: str, *parts: Any) -> Any:
    """Undo `take_apart`. The parts are untrusted: none may stand for more data than it holds."""
    import pandas as pd

    match kind, parts:
        case "frame", (pd.Index() as index, pd.Index() as names, *columns) if all(
            _is_column(column) and len(column) == len(index) for column in columns
        ):
            # As a Series, or pandas would take a column of objects for one of strings.
            kept = [pd.Series(c, index, dtype=object) if c.dtype == object else c for c in columns]
            frame = pd.DataFrame(dict(enumerate(kept)), index=index, copy=False)
            frame.columns = names
            return frame
        case "series", (values, pd.Index() as index, name) if _is_column(values):
            return pd.Series(values, index=index, name=name, dtype=values.dtype, copy=False)
        case "range", (start, stop, step, name, bytes(paid)) if len(
            range(start, stop, step)
        ) <= len(paid):
            return pd.RangeIndex(start, stop, step, name=name)
        case "levels", levels if all(isinstance(level, pd.Index) for level in levels):
            return pd.MultiIndex.from_arrays(levels)
        case "index", (values, name) if _is_column(values):
            return pd.Index(values, name=name, dtype=values.dtype, tupleize_cols=False)
        case "categories", (np.ndarray() as codes, pd.Index() as categories, bool(ordered)) if all(
            len(repr(each)) <= _LONGEST_CATEGORY for each in categories
        ):
            return pd.Categorical.from_codes(codes, categories, ordered)
        case "zoned", (np.ndarray() as times, str(zone)) if re.fullmatch(r"[A-Z][\w/+:-]*", zone):
            return pd.DatetimeIndex(times, tz="UTC").tz_convert(zone).array
        case "extension", (list(items), None):
            return np.fromiter(items, dtype=object, count=len(items))
        case "extension", (list(items), str(dtype)) if _EXTENSION_DTYPE.fullmatch(dtype):
            return pd.array(items, dtype=_dtype(dtype))
        case "item", (pd.Index() as index,):
            return index[0]
        case "missing", ():
            return pd.NA
    raise ValueError("not the parts of a pandas object")


@cache
def _dtype(name: str) -> Any:
    from pandas.api.types import pandas_dtype

    return pandas_dtype(name)


def _values(column: Any) -> object:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _is_column(values: object) -> bool:
    from pandas.api.extensions import ExtensionArray

    return isinstance(values, np.ndarray | ExtensionArray) and values.ndim == 1
