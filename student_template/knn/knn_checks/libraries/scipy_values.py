"""SciPy's sparse matrices, which count as the dense arrays that they stand for."""

import math
from typing import Any

import numpy as np

from ..adapter import Adapter

_LARGEST_DENSE = 10**7


class ScipyAdapter(Adapter):
    package = "scipy"

    def comparable(self, value: Any) -> Any:
        fits = hasattr(value, "toarray") and math.prod(value.shape) <= _LARGEST_DENSE
        return value.toarray() if fits else value

    def epsilon(self, value: Any) -> float:
        is_float = hasattr(value, "toarray") and value.dtype.kind in "fc"
        return float(np.finfo(value.dtype).eps) if is_float else 0.0


ADAPTER = ScipyAdapter()
