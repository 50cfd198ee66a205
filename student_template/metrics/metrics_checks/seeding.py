"""Making code that draws random numbers give the same answers on every run."""

import hashlib
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .libraries import ADAPTERS


class _Entropy:
    """Stands in for the system's entropy: each draw differs, and each run draws the same."""

    def __init__(self) -> None:
        self.is_fixed = False
        self.seed = self.draws = 0

    def __call__(self, bits: int) -> int:
        if not self.is_fixed:
            return random.SystemRandom().getrandbits(bits)
        return int.from_bytes(random_bytes(bits // 8 + 1)) % (1 << bits)


ENTROPY = _Entropy()
_seed_generator = random.Random.seed
_global_generator: random.Random = vars(random)["_inst"]


def random_bytes(size: int, /) -> bytes:
    """Return the next draw of those that follow from `reseed`."""
    ENTROPY.draws += 1
    return hashlib.shake_128(b"%d/%d" % (ENTROPY.seed, ENTROPY.draws)).digest(size)


def reseed(seed: int) -> None:
    """Seed the global generators, and those that `repeatable` code makes without a seed."""
    ENTROPY.seed, ENTROPY.draws = seed, 0
    _seed_generator(_global_generator, seed)
    for adapter in ADAPTERS:
        if adapter.package in sys.modules:
            adapter.seed(seed)


@contextmanager
def repeatable() -> Iterator[None]:
    """Within this, `default_rng()`, `random.Random()` and their kin follow from `reseed`."""
    random.Random.seed = _seed  # type: ignore[method-assign]
    random.seed = _global_generator.seed
    for adapter in ADAPTERS:
        adapter.use_entropy(ENTROPY)
    was_fixed, ENTROPY.is_fixed = ENTROPY.is_fixed, True
    try:
        yield
    finally:
        ENTROPY.is_fixed = was_fixed


def _seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_generator(self, ENTROPY(128) if a is None else a, version)
