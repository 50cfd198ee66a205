"""SciPy's sparse matrices, which count as the dense arrays that they stand for."""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from ..adapter import Adapter, Convert, Malformed

_LARGEST_DENSE = 10**7
_CELLS_A_BYTE = 16
_FORMATS = "csr", "csc", "coo", "lil"
_CLASSES = {f"{each}_{kind}" for each in _FORMATS for kind in ("matrix", "array")}


class ScipyAdapter(Adapter):
    package = "scipy"
    tags = ("scipy",)

    def comparable(self, value: Any) -> Any:
        fits = hasattr(value, "toarray") and math.prod(value.shape) <= _LARGEST_DENSE
        return value.toarray() if fits else value

    def pack_input(self, value: Any, pack: Convert) -> Any:
        if (name := type(value).__name__) not in _CLASSES or value.ndim != 2:
            return NotImplemented
        cells, shape = value.tocoo(), tuple(map(int, value.shape))
        parts = map(pack, (shape, cells.data, cells.row, cells.col))
        return ["scipy", name, bytes(_padding(shape)), *parts]

    def unpack(self, tag: str, nodes: list[Any], unpack: Convert) -> Any:
        name, padding, shape, data, rows, columns = *nodes[:2], *map(unpack, nodes[2:])
        if name not in _CLASSES or len(padding) < _padding(shape):
            raise Malformed("it holds a sparse matrix of more rows than data")
        sparse = import_module("scipy.sparse")
        return getattr(sparse, name)(sparse.coo_matrix((data, (rows, columns)), shape))

    def source(self, value: Any, write: Callable[[Any], str]) -> str | None:
        if (name := type(value).__name__) not in _CLASSES:
            return None
        if (dense := self.comparable(value)) is not value:
            return f"scipy.sparse.{name}({write(dense)})"
        cells = value.tocoo()
        parts = write((cells.data, (cells.row, cells.col)))
        return f"scipy.sparse.{name}(scipy.sparse.coo_matrix({parts}, {value.shape}))"

    def epsilon(self, value: Any) -> float:
        is_float = hasattr(value, "toarray") and value.dtype.kind in "fc"
        return float(np.finfo(value.dtype).eps) if is_float else 0.0


def _padding(shape: tuple[int, ...]) -> int:
    """Bytes to send along, so that a short message cannot stand for a huge array."""
    cells = math.prod(shape)
    return max(*shape, cells // _CELLS_A_BYTE if cells <= _LARGEST_DENSE else 0)


ADAPTER = ScipyAdapter()
