"""NumPy's arrays, scalars and random generators."""

import itertools
import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..adapter import MAX_DEPTH, Adapter, Array, Convert, Entropy, Malformed

_DTYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|c8|c16|[US][1-9]\d{0,5}|[Mm]8\[\w{1,2}\])")


class NumpyAdapter(Adapter):
    package = "numpy"
    tags = "array", "objects", "scalar"

    def comparable(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray | np.generic):
            return value
        if type(value) is not np.ndarray and isinstance(value, np.ndarray):
            value = _base_array(value)
        if value.dtype.kind in "Mm":  # In finer units, `item` gives an integer and not a time.
            value = value.astype(f"{value.dtype.kind}8[us]")
        return value if value.ndim else value.item()

    def pack(self, value: Any, pack: Convert) -> Any:
        if isinstance(value, np.generic):
            if value.dtype.kind in "Mm":
                return ["scalar", pack(np.asarray(value))]
            return float(value.item()) if value.dtype.kind == "f" else pack(value.item())
        if not isinstance(value, np.ndarray):
            return NotImplemented
        array = _base_array(value)
        # `unpack` refuses many rows in few bytes, so an empty array is padded for each of its rows.
        if _plain_dtype(array.dtype.str) is not None:
            content = array.tobytes() or bytes(_inner_lists(array.shape))
            return ["array", array.dtype.str, array.shape, content]
        items = [pack(item) for item in array.flat]
        return ["objects", array.shape, *(items or [None] * _inner_lists(array.shape))]

    def unpack(self, tag: str, nodes: list[Any], unpack: Convert) -> Any:
        if tag == "array":
            return _unpack_array(*nodes)
        if tag == "scalar":
            return unpack(nodes[0])[()]
        shape, *items = nodes
        return np.fromiter(map(unpack, items), object, _count(shape, len(items))).reshape(shape)

    def source(self, value: Any, write: Callable[[Any], str]) -> str | None:
        if isinstance(value, np.generic):
            return write(value.item()) if value.dtype.kind in "biufUS" else None
        if not isinstance(value, np.ndarray):
            return None
        if not value.size:
            return f"np.empty({value.shape}, dtype={str(value.dtype)!r})"
        inferred = value.dtype.kind in "bU" or value.dtype in (np.float64, np.int64)
        dtype = "" if inferred else f", dtype={str(value.dtype)!r}"
        items = value.astype(str) if value.dtype.kind in "Mm" else shortest_decimals(value)
        return f"np.array({write(items.tolist())}{dtype})"

    def epsilon(self, value: Any) -> float:
        is_float = isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "fc"
        return float(np.finfo(value.dtype).eps) if is_float else 0.0

    def seed(self, seed: int) -> None:
        np.random.mtrand.seed(seed)  # A student may write `np.random.seed = 42`.

    def use_entropy(self, entropy: Entropy) -> None:
        # Every generator without a seed makes a `SeedSequence`, which calls this.
        vars(np.random.bit_generator)["randbits"] = entropy


def shortest_decimals(array: Array) -> Array:
    """Widen narrow floats so that 0.1 is not written as 0.10000000149011612."""
    is_narrow = array.dtype in (np.float16, np.float32)
    return array.astype(str).astype(float) if is_narrow else array


def _base_array(array: Array) -> Array:
    """Return a matrix or a masked array as an ordinary one, with None for what is masked."""
    if type(array) is not np.ndarray and hasattr(array, "mask") and array.mask.any():
        array = np.where(array.mask, np.array(None), array)
    return np.asarray(array)


def _unpack_array(dtype: str, shape: list[int], content: bytes) -> Array:
    if (kind := _plain_dtype(dtype)) is None:
        raise Malformed("it holds an array of an unknown type")
    # NumPy checks the shape against the buffer. Given None instead, it would allocate one.
    array: Array = np.ndarray(shape, kind, memoryview(content))
    if not array.size or array.ndim > 3:  # Only these can have far more rows than items.
        _count(shape, len(content))
    if dtype[1] == "U" and array.ravel().view(dtype[0] + "u4").max(initial=0) > 0x10FFFF:
        raise Malformed("it holds text that is not Unicode")
    return array.copy()


@lru_cache(maxsize=64)
def _plain_dtype(name: str) -> np.dtype[Any] | None:
    return np.dtype(name) if _DTYPE.fullmatch(name) else None


def _inner_lists(shape: Sequence[int]) -> int:
    return sum(itertools.accumulate(shape[:-1], operator.mul))


def _count(shape: list[int], sent: int) -> int:
    """Return the size of an array, unless it stands for much more than was sent."""
    if len(shape) > MAX_DEPTH or not all(type(n) is int and n >= 0 for n in shape):
        raise Malformed("it holds an array with no proper shape")
    if math.prod(shape) > sent or _inner_lists(shape) > 3 * sent + MAX_DEPTH:
        raise Malformed("it holds an array of more rows than data")
    return math.prod(shape)


ADAPTER = NumpyAdapter()
