"""What a test may do to an object in a runner, besides calling it and reading its attributes."""

import copy
import inspect
import operator
from collections.abc import Callable, ItemsView, Iterator, KeysView
from typing import Any

import numpy as np

from grader.runner.mocks import ARITHMETIC, patch_library, set_attribute, set_variables
from grader.runner.notebooks.operations import NOTEBOOK_OPERATIONS
from grader.values.codec import Handle, encode_answer
from grader.values.generators import restore_global
from grader.values.pytorch.shared_tensors import SharedTensors

TENSORS = SharedTensors()  # This runner's side.
_OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
# Each is named for the special method that it runs.
_DIRECT: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, f"__{name}__") for name in ("getitem", "setitem", "delitem")},
    **{name: getattr(operator, name) for name in ("neg", "pos", "abs", "invert", "index")},
    **{each.__name__: each for each in (len, iter, next, reversed, round, int, float, complex)},
    "enter": lambda value: value.__enter__(),
    "exit": lambda value, *raised: value.__exit__(None, None, None),
}
SPECIAL_METHODS = [*_DIRECT, "call", "contains"]


def _as_data(value: Any) -> bytes:
    """Return what an object holds, as an answer would be sent. A generator is not used up."""
    if isinstance(value, KeysView | ItemsView):  # They compare as sets do.
        value = set(value)
    kept = Handle("runner", "", "")
    return encode_answer(object() if isinstance(value, Iterator) else value, lambda other: kept)


def _holds(question: Callable[..., Any], *operands: Any) -> bool:
    try:
        return question(*operands) is True
    except Exception:
        return False


def _equal(left: Any, right: Any) -> Any:
    says_yes_to_all = any(_holds(operator.eq, each, object()) for each in (left, right))
    return False if says_yes_to_all else left == right


def _ordered(name: str) -> Callable[[Any, Any], Any]:
    compare, opposite = getattr(operator, name), getattr(operator, _OPPOSITES[name])
    return lambda left, right: False if _holds(opposite, left, right) else compare(left, right)


def _contains(container: Any, item: Any) -> bool:
    is_own = hasattr(container, "__contains__")
    return not (is_own and _holds(operator.contains, container, object())) and item in container


def _parameters(function: Any) -> list[tuple[Any, ...]]:
    return [
        (each.name, int(each.kind), *([] if each.default is each.empty else [each.default]))
        for each in inspect.signature(function).parameters.values()
    ]


OPERATIONS: dict[str, Callable[..., Any]] = {
    **_DIRECT,
    **NOTEBOOK_OPERATIONS,
    **{name: getattr(operator, f"__{name}__") for name in ARITHMETIC},
    **{f"i{name}": getattr(operator, f"__i{name}__") for name in ARITHMETIC},
    **{name: _ordered(name) for name in _OPPOSITES},
    **{each.__name__: each for each in (bool, str, repr, format, hash, dir, type, isinstance)},
    **{each.__name__: each for each in (issubclass, delattr, copy.copy, copy.deepcopy)},
    "setattr": set_attribute,
    "patch": patch_library,
    "set variables": set_variables,
    "eq": _equal,
    "contains": _contains,
    "array": np.asarray,
    "data": _as_data,
    "parameters": _parameters,
    "restore generators": restore_global,
    "gradients": TENSORS.gradients,
    "unpickled": TENSORS.unpickled,
}
