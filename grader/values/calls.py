"""A case as it travels, and how it is played: alike on the reference and on a student's code."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from grader.values.codec import Handle, Resolve, decode


class Call(Struct, array_like=True, frozen=True, gc=False):
    """An encoded `Step`."""

    target: int | None
    method: str | None
    args: bytes
    kwargs: bytes | None
    checked: bool


def reseed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def play(
    subject: Any, calls: list[Call], resolve: Resolve, keep: Callable[[Any], Any]
) -> list[Any]:
    """Make the calls, each on its own copy of the inputs. Return `keep` of each checked result."""
    results: list[Any] = []
    kept = []

    def resolve_step(handle: Handle) -> Any:
        return results[int(handle.key)] if handle.owner == "step" else resolve(handle)

    for call in calls:
        function = subject if call.target is None else results[call.target]
        if call.method:
            function = getattr(function, call.method)
        kwargs = decode(call.kwargs, resolve_step) if call.kwargs else {}
        results.append(function(*decode(call.args, resolve_step), **kwargs))
        if call.checked:
            kept.append(keep(results[-1]))
    return kept
