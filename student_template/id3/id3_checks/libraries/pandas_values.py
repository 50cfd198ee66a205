"""pandas' frames, series and scalars. They cross with their dtypes, index and column order."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from ..adapter import Adapter, Array, Convert, LabelledRows

_EXTENSION_DTYPE = re.compile(r"str|string|boolean|U?Int(8|16|32|64)|Float(32|64)")
_LEAVES = frozenset({type(None), int, float, str, bytes})  # Each is its own node.
_LONGEST_CATEGORY = 200  # A code of one byte stands for it, so it must not be huge.


class PandasAdapter(Adapter):
    package = "pandas"
    tags = ("pandas",)

    def comparable(self, value: Any) -> Any:
        import pandas as pd

        match value:
            case pd.DataFrame() | pd.Series():
                labels, is_numbered = value.index.tolist(), _is_numbered(value.index)
                names = value.columns.tolist() if isinstance(value, pd.DataFrame) else None
                columns = [value] if names is None else list(_columns(value))
                dtypes = [column.dtype for column in columns]
                return LabelledRows(labels, names, list(map(_array, columns)), is_numbered, dtypes)
            case pd.Index() | pd.api.extensions.ExtensionArray():
                return _array(value)
            case pd.Timestamp():
                return value.to_pydatetime(warn=False)
            case pd.Timedelta():
                return value.to_pytimedelta()
        return math.nan if value is pd.NA or value is pd.NaT else value

    def pack(self, value: Any, pack: Convert) -> Any:
        parts = _take_apart(value)
        return ["pandas", *map(pack, parts)] if parts else NotImplemented

    def unpack(self, tag: str, nodes: list[Any], unpack: Convert) -> Any:
        kind, *parts = [unpack(each) if type(each) not in _LEAVES else each for each in nodes]
        return _builders()[kind](*parts)

    def source(self, value: Any, write: Callable[[Any], str]) -> str | None:
        import pandas as pd

        match value:
            case pd.Index():
                name = "" if value.name is None else f", name={write(value.name)}"
                if _has_plain_frequency(value):
                    kind, frequency = type(value).__name__, value.freqstr  # type: ignore[attr-defined]
                    return f"pd.{kind}({write(value.tolist())}, freq={frequency!r}{name})"
                return f"pd.Index({write(value.tolist())}{name})"
            case pd.Series():
                index = _index_source(value.index, write)
                return f"pd.Series({write(value.tolist())}{index}{_dtype_source(value)})"
            case pd.DataFrame():
                columns = (
                    f"{write(name)}: {write(column if _dtype_source(column) else column.tolist())}"
                    for name, column in value.items()
                )
                return f"pd.DataFrame({{{', '.join(columns)}}}{_index_source(value.index, write)})"
            case pd.Timestamp() | pd.Timedelta() | pd.Interval() | pd.Period():
                return f"pd.{value!r}"
        return "pd.NA" if value is pd.NA else "pd.NaT" if value is pd.NaT else None

    def epsilon(self, value: Any) -> float:
        import pandas as pd

        columns = _columns(value) if isinstance(value, pd.DataFrame) else [value]
        dtypes = (getattr(column, "dtype", None) for column in columns)
        floats = (getattr(d, "numpy_dtype", d) for d in dtypes if getattr(d, "kind", "") == "f")
        return max((float(np.finfo(d).eps) for d in floats if isinstance(d, np.dtype)), default=0)


def _columns(frame: Any) -> Iterator[Any]:
    """Yield the array of each column. `frame.items()` is slow, since it makes a Series of each."""
    yield from frame._iter_column_arrays()


def _array(column: Any) -> Array:
    """Return a column's values, with NaN for each of pandas' ways to say that one is missing."""
    import pandas as pd

    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufc":
        return np.asarray(column)
    items = np.fromiter(column.tolist(), object, len(column))
    items[pd.isna(items)] = math.nan
    return items


def _is_numbered(index: Any) -> bool:
    """The classes 0, 1 and 2 of a `groupby` look like the numbers of rows, but are not a range."""
    import pandas as pd

    is_range = isinstance(index, pd.RangeIndex) and index.name is None
    return not len(index) or (is_range and (index.start, index.step) == (0, 1))


def _index_source(index: Any, write: Callable[[Any], str]) -> str:
    if index.name is not None or getattr(index, "freq", None):
        return f", index={write(index)}"
    return "" if _is_numbered(index) else f", index={write(index.tolist())}"


def _dtype_source(column: Any) -> str:
    inferred = str(column.dtype) in ("float64", "int64", "bool", "str", "object")
    return "" if inferred else f", dtype={str(column.dtype)!r}"


def _take_apart(value: object) -> tuple[Any, ...] | None:
    """Return a kind and the parts that its builder needs, or None if it cannot cross."""
    import pandas as pd

    match value:
        case pd.DataFrame():
            return "frame", value.index, value.columns, *map(_values, _columns(value))
        case pd.Series():
            return "series", _values(value), value.index, value.name
        case pd.RangeIndex():
            # Padded with a byte for each item, so that a short message cannot ask for a huge index.
            return "range", value.start, value.stop, value.step, value.name, bytes(len(value))
        case pd.MultiIndex():
            levels = (value.get_level_values(level) for level in range(value.nlevels))
            return "levels", *levels
        case pd.Index() if _has_plain_frequency(value):
            return "regular", value._with_freq(None), value.freqstr  # type: ignore[attr-defined]
        case pd.Index():
            return "index", _values(value), value.name
        case pd.arrays.PeriodArray():
            return "periods", value.asi8, value.freqstr  # type: ignore[attr-defined]
        case pd.arrays.IntervalArray():
            return "intervals", value.left, value.right, value.closed
        case pd.Categorical():
            return "categories", value.codes, value.categories, bool(value.ordered)
        case pd.arrays.DatetimeArray() if value.tz is not None:
            return "zoned", np.asarray(value.tz_convert(None)), str(value.tz)
        case pd.api.extensions.ExtensionArray():
            known = _EXTENSION_DTYPE.fullmatch(str(value.dtype))
            items = value.to_numpy(dtype=object, na_value=None).tolist()  # type: ignore[arg-type]
            return "extension", str(value.dtype) if known else None, *items
        case pd.Timestamp() | pd.Timedelta():
            return "item", pd.Index([value])
        case pd.Interval():
            return "interval", value.left, value.right, value.closed
        case pd.Period():
            return "period", value.ordinal, value.freqstr
    return ("missing",) if value is pd.NA else ("no time",) if value is pd.NaT else None


def _has_plain_frequency(index: Any) -> bool:
    """Say whether it has one whose name tells all, as that of a `DateOffset` does not."""
    import pandas as pd

    if not isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) or not index.freqstr:
        return False
    try:
        return pd.tseries.frequencies.to_offset(index.freqstr) == index.freq
    except ValueError:
        return False


@cache
def _builders() -> dict[str, Callable[..., Any]]:
    """Return what puts each kind together. The parts are untrusted, and a runner builds many."""
    import pandas as pd

    column_types = np.ndarray, pd.api.extensions.ExtensionArray

    def is_column(values: object) -> bool:
        return isinstance(values, column_types) and values.ndim == 1

    def frame(index: Any, names: Any, *columns: Any) -> Any:
        _require(isinstance(index, pd.Index) and isinstance(names, pd.Index))
        rows = len(index)
        _require(all(is_column(column) and len(column) == rows for column in columns))
        # The usual constructor is several times slower, and takes objects for strings.
        return pd.DataFrame._from_arrays(  # type: ignore[attr-defined]
            columns, names, index, verify_integrity=False
        )

    def series(values: Any, index: Any, name: Any) -> Any:
        _require(is_column(values) and isinstance(index, pd.Index))
        return pd.Series(values, index=index, name=name, dtype=values.dtype, copy=False)

    def range_index(start: Any, stop: Any, step: Any, name: Any, padding: Any) -> Any:
        _require(type(padding) is bytes and len(range(start, stop, step)) <= len(padding))
        return pd.RangeIndex(start, stop, step, name=name)

    def levels(*indexes: Any) -> Any:
        _require(all(isinstance(each, pd.Index) for each in indexes))
        return pd.MultiIndex.from_arrays(indexes)

    def index(values: Any, name: Any) -> Any:
        _require(is_column(values))
        if name is None and isinstance(values.dtype, pd.StringDtype):  # As most frames' columns.
            return pd.Index._simple_new(values)  # type: ignore[attr-defined]
        return pd.Index(values, name=name, dtype=values.dtype, copy=False, tupleize_cols=False)

    def categories(codes: Any, known: Any, ordered: Any) -> Any:
        _require(isinstance(codes, np.ndarray) and isinstance(known, pd.Index))
        _require(all(len(repr(each)) <= _LONGEST_CATEGORY for each in known))
        return pd.Categorical.from_codes(codes, known, ordered is True)

    def zoned(times: Any, zone: Any) -> Any:
        _require(isinstance(times, np.ndarray) and re.fullmatch(r"[A-Z][\w/+:-]*", zone))
        return pd.DatetimeIndex(times, tz="UTC").tz_convert(zone).array

    def extension(dtype: Any, *items: Any) -> Any:
        if dtype is None:
            return np.fromiter(items, dtype=object, count=len(items))
        return _array_maker(dtype)(items)

    def item(single: Any) -> Any:
        _require(isinstance(single, pd.Index))
        return single[0]

    def regular(times: Any, frequency: Any) -> Any:
        _require(isinstance(times, pd.DatetimeIndex | pd.TimedeltaIndex) and _is_short(frequency))
        return type(times)(times, freq=frequency)

    def periods(ordinals: Any, frequency: Any) -> Any:
        _require(is_column(ordinals) and _is_short(frequency))
        return pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype(frequency))

    def intervals(left: Any, right: Any, closed: Any) -> Any:
        _require(isinstance(left, pd.Index) and isinstance(right, pd.Index))
        return pd.arrays.IntervalArray.from_arrays(left, right, closed)

    def period(ordinal: Any, frequency: Any) -> Any:
        _require(isinstance(ordinal, int) and _is_short(frequency))
        return pd.Period(ordinal=ordinal, freq=frequency)

    return {
        "frame": frame,
        "series": series,
        "range": range_index,
        "levels": levels,
        "index": index,
        "categories": categories,
        "zoned": zoned,
        "extension": extension,
        "item": item,
        "interval": lambda left, right, closed: pd.Interval(left, right, closed),
        "intervals": intervals,
        "period": period,
        "periods": periods,
        "regular": regular,
        "no time": lambda: pd.NaT,
        "missing": lambda: pd.NA,
    }


def _is_short(name: object) -> bool:
    return isinstance(name, str) and len(name) < 20


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("not the parts of a pandas object")


@cache
def _array_maker(name: str) -> Callable[[tuple[Any, ...]], Any]:
    """Return what `pd.array` would call for this dtype, after much slower checks."""
    import pandas as pd

    _require(_EXTENSION_DTYPE.fullmatch(name))
    dtype: Any = pd.api.types.pandas_dtype(name)
    kind = dtype.construct_array_type()
    holds_python_strings = kind is pd.arrays.StringArray

    def make(items: tuple[Any, ...]) -> Any:
        if holds_python_strings and set(map(type, items)) == {str}:
            return kind._simple_new(np.fromiter(items, object, len(items)), dtype)
        return kind._from_sequence(list(items), dtype=dtype)

    return make


def _values(column: Any) -> object:
    """Return a Series, an Index or one of a frame's `_columns` as the array that crosses."""
    array = getattr(column, "_values", column)
    return np.asarray(array) if isinstance(array.dtype, np.dtype) else array


ADAPTER = PandasAdapter()
