"""Getting PyTorch ready, alike in the judge and in the fork server."""

import copy
import sys
from functools import cache
from importlib import import_module
from typing import Any

# PyTorch imports these at the first optimiser step or `backward(gradient)`, in about a second.
_IMPORTED_LATE = (
    "torch._dynamo",
    "torch.fx.experimental.symbolic_shapes",
    "torch.profiler._cupti_monitor",
    "torch.utils.serialization",
)


@cache
def set_up_torch() -> None:
    torch = import_module("torch")
    # More threads would round differently, and would not survive a fork.
    torch.set_num_threads(1)
    loader = torch.utils.data.DataLoader
    iterator_of = loader._get_iterator

    def without_workers(self: Any) -> Any:
        """No process can be started. Loading in turn gives the same batches in the same order."""
        alone = copy.copy(self)
        vars(alone).update(num_workers=0, timeout=0)
        return iterator_of(alone)

    loader._get_iterator = without_workers


@cache
def import_late_parts() -> None:
    for name in _IMPORTED_LATE:
        try:
            import_module(name)
        except ImportError:  # They differ between versions.
            continue


def has_drawn() -> bool:
    """Say whether PyTorch's generator has been used since it was seeded."""
    if (torch := sys.modules.get("torch")) is None:
        return False
    unused = torch.Generator().manual_seed(torch.initial_seed())
    return not unused.get_state().equal(torch.get_rng_state())
