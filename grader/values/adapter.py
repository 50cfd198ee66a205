"""What the grader needs to know about a library's values. See `libraries/` for each library."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Convert = Callable[[Any], Any]
Entropy = Callable[[int], int]  # Returns so many random bits.

MAX_DEPTH = 64


class Malformed(Exception):
    """The bytes are not a value, or the value is past a limit."""


@dataclass(frozen=True)
class LabelledRows:
    """Labelled rows as they are compared: a data frame, or a series if it has no `names`."""

    labels: list[Any]
    names: list[Any] | None
    columns: list[Array]
    is_numbered: bool  # The labels are only the rows' positions.
    dtypes: list[Any]  # The library's own, which a column's array may not have.

    def rows(self) -> Array:
        if self.names is None:
            return self.columns[0]
        is_uniform = len({column.dtype for column in self.columns}) == 1
        kind = self.columns[0].dtype if is_uniform else object
        rows = np.empty((len(self.labels), len(self.columns)), kind)
        for position, column in enumerate(self.columns):
            rows[:, position] = column
        return rows


class Adapter:
    """Handles the types that one package defines, and their subclasses."""

    package: str
    tags: tuple[str, ...] = ()  # What `pack` starts its lists with: as a rule, the package's name.

    def comparable(self, value: Any) -> Any:
        """Return `value` as built-in data, an array or `LabelledRows`, or else unchanged."""
        return value

    def copy(self, value: Any) -> Any:
        """Return what stays as it is when `value` is changed."""
        return deepcopy(value)

    def pack(self, value: Any, pack: Convert) -> Any:
        """Return a msgpack scalar, a list that starts with a tag, or `NotImplemented`."""
        return NotImplemented

    def pack_input(self, value: Any, pack: Convert) -> Any:
        """Like `pack`, for a value that goes as its `comparable` where it is an answer."""
        return NotImplemented

    def unpack(self, tag: str, nodes: list[Any], unpack: Convert) -> Any:
        """Undo `pack`. The nodes are untrusted: none may stand for more data than it holds."""
        raise Malformed("it holds an unknown kind of value")

    def source(self, value: Any, write: Callable[[Any], str]) -> str | None:
        """Return Python that makes `value`, if there is any. `write` does so for its parts."""
        return None

    def epsilon(self, value: Any) -> float:
        """Return the machine epsilon of the coarsest float type in `value`, or 0 if it has none."""
        return 0.0

    def seed(self, seed: int) -> None:
        """Seed the library's global generator."""

    def use_entropy(self, entropy: Entropy) -> None:
        """Make generators that are given no seed take one from `entropy`."""
