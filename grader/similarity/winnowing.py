"""Choosing the fingerprints of code (Schleimer, Wilkerson and Aiken, 2003)."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from grader.similarity.tokens import Passage

GRAM = 12  # Tokens in a fingerprint: a shorter match is noise.
WINDOW = 4  # A match of GRAM + WINDOW - 1 tokens is always found.

_PLACES = np.arange(GRAM, dtype=np.uint64)
_WEIGHTS = np.uint64(0x9E3779B97F4A7C15) ** (_PLACES + 1)


def hashes(passage: Passage) -> NDArray[np.uint64]:
    """Return a hash for each run of GRAM tokens, the same under any consistent renaming.

    A variable counts as the distance back to its last use within the run (Baker, 1993), so
    `a * a + b` matches `x * x + y` but not `x * y + z`.
    """
    if len(passage.tokens) < GRAM:
        return np.empty(0, np.uint64)
    last_use: dict[str, int] = {}
    fixed, distances = [], []
    for index, (text, is_variable, _) in enumerate(passage.tokens):
        fixed.append(0 if is_variable else crc32(text.encode()))
        distances.append(index - last_use.get(text, index) if is_variable else 0)
        if is_variable:
            last_use[text] = index
    runs, back = sliding_window_view(np.array([fixed, distances], np.uint64), GRAM, axis=1)
    hashed: NDArray[np.uint64] = (runs + back * (back <= _PLACES)) @ _WEIGHTS
    return hashed


def every_hash(passages: Iterable[Passage]) -> set[int]:
    return {value for passage in passages for value in hashes(passage).tolist()}


def fingerprints(passages: Iterable[Passage]) -> frozenset[int]:
    """Return the least hash of each window."""
    chosen: set[int] = set()
    for hashed in map(hashes, passages):
        if len(hashed):
            windows = sliding_window_view(hashed, min(WINDOW, len(hashed)))
            chosen.update(windows.min(axis=1).tolist())
    return frozenset(chosen)
