"""Making PyTorch's random numbers the same in whatever order they are drawn."""

import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def in_any_order() -> Iterator[None]:
    """Within this, a draw follows from the seed, its arguments, and how many like it came first."""
    torch: Any = sys.modules["torch"]
    counts: Counter[str] = Counter()

    class SeededByShape(torch.utils._python_dispatch.TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = ()) -> Any:
            if torch.Tag.nondeterministic_seeded not in op.tags:
                return op(*args, **dict(kwargs))
            kind = f"{torch.initial_seed()} {op} {[getattr(a, 'shape', a) for a in args]}"
            counts[kind] += 1
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(zlib.crc32(f"{kind}{counts[kind]}".encode()))
                return op(*args, **dict(kwargs))

    with SeededByShape():
        yield
