"""Writing down a metric's calls with invented inputs, which have the real ones' shapes and types.

Of the real values they keep only the range of whole numbers, and the names of a few categories.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

_MOST_CATEGORIES = 30
_ROWS_PER_CATEGORY = 5
_LONGEST = 3_000


class MetricCall(NamedTuple):
    callee: str  # Such as `Model().fit`.
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class _CannotInvent(Exception):
    pass


def practice_source(steps: Iterable[MetricCall]) -> list[str]:
    """Return statements that make these calls, or none if an input cannot be invented."""
    statements = ["rng = np.random.default_rng(0)"]
    made: dict[str, str] = {}  # The variable that holds the result of each call.
    try:
        for number, step in enumerate(steps, 1):
            owner, called, rest = step.callee.rpartition("()")
            callee = made[owner + called] + rest if called else rest
            made[f"{step.callee}()"] = f"answer{number}"
            statements.append(f"answer{number} = {callee}({_arguments(step, number)})")
    except (_CannotInvent, KeyError, ValueError):
        return []
    statements[-1] = statements[-1].partition(" = ")[2]
    if any("torch.as_tensor(" in each for each in statements):
        statements.insert(0, "import torch")
    return statements if sum(map(len, statements)) <= _LONGEST else []


def _arguments(step: MetricCall, number: int) -> str:
    values = [*step.args, *step.kwargs.values()]
    # Beside an array, a scalar is a setting. Alone, it may be a held-out input.
    makes_a_class = number == 1 and step.callee[:1].isupper()
    if values and all(map(_is_scalar, values)) and not makes_a_class:
        raise _CannotInvent
    named = (f"{name}={_invented(value)}" for name, value in step.kwargs.items())
    return ", ".join([*map(_invented, step.args), *named])


def _is_scalar(value: Any) -> bool:
    return value is None or type(value) in (bool, int, float, str)


def _invented(value: Any) -> str:
    if _is_scalar(value):
        return repr(value)
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, list):
        return f"{_array(np.asarray(value))}.tolist()"
    if type(value).__name__ == "Tensor":
        return f"torch.as_tensor({_array(value.detach().numpy())})"
    if type(value).__name__ == "Series":
        return f"pd.Series({_array(value.to_numpy())}, name={value.name!r})"
    if type(value).__name__ == "DataFrame":
        columns = (f"{name!r}: {_array(column.to_numpy())}" for name, column in value.items())
        return f"pd.DataFrame({{{', '.join(columns)}}})"
    raise _CannotInvent


def _array(array: "np.ndarray[Any, Any]") -> str:
    shape = array.shape[0] if array.ndim == 1 else array.shape
    if array.dtype.kind in "UO" and all(isinstance(each, str) for each in array.flat):
        kinds = sorted(set(array.ravel().tolist()))
        if len(kinds) > min(_MOST_CATEGORIES, array.size / _ROWS_PER_CATEGORY):
            kinds = ["some invented text", "other words entirely", "and a third line"]
        return f"rng.choice({kinds!r}, {shape})"
    if array.dtype.kind not in "biuf":
        raise _CannotInvent
    if array.dtype.kind == "f" and not np.all(np.isfinite(array) & (array == array.round())):
        drawn, dtype = f"rng.random({shape})", np.dtype(float)
    else:
        drawn = f"rng.integers({int(array.min())}, {int(array.max()) + 1}, {shape})"
        dtype = np.dtype(int)
    return drawn if array.dtype == dtype else f'{drawn}.astype("{array.dtype}")'
