"""Giving two networks the same random weights, in whatever order they make their layers.

Draws of one kind and shape are alike: only their order tells them apart. To match a student's with
the reference's, all of them first get one value. Then each of the reference's in turn gets a value
of its own, and the student's match is the draw at which that value gives the same answer.
"""

# `grader release` copies this file for students, so it imports only what is copied with it.

from __future__ import annotations

import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple

Draw = tuple[str, int]  # Its kind, and how many of that kind came before it.
Weights = dict[str, Any]

_MOST_TRIES = 400
# The kinds of draw that make weights. More alike draws than this are not searched for an order.
_MOST_ALIKE = {"loaded": 400, "aten.uniform_": 400, "aten.normal_": 400}
_MOST_ALIKE |= {"aten.normal": 48, "aten.rand": 48, "aten.randn": 48}


class Order(NamedTuple):
    """Which value each draw gets."""

    is_loaded: bool  # The draws are the weights that `use_weights` loads, and not PyTorch's own.
    alike: list[Draw]  # The reference's. Those that are not matched yet share one value.
    matches: list[int]  # For each of the first few, the number of the draw that gets its value.

    def with_first(self, count: int) -> Order:
        """Return the reference's own order, for that many draws."""
        return self._replace(matches=[number for _, number in self.alike[:count]])


class Draws:
    """Counts the draws of one play of a case."""

    def __init__(self, order: Order) -> None:
        self.order, self.counts = order, Counter[str]()
        self._alike = set(order.alike)

    def next_value(self, kind: str) -> int | None:
        """Return the number of the value that the next draw gets, or None for the shared one."""
        number = self.counts[kind]
        self.counts[kind] += 1
        for (of_kind, value), match in zip(self.order.alike, self.order.matches, strict=False):
            if (of_kind, match) == (kind, number):
                return value
        return None if (kind, number) in self._alike else number

    def alike(self, *, however_many: bool = False) -> list[Draw]:
        return [
            (kind, number)
            for kind, count in self.counts.items()
            if (most := _MOST_ALIKE.get(kind.partition(" ")[0]))
            if count > 1 and (however_many or count <= most)
            for number in range(count)
        ]


under_way: ContextVar[Draws | None] = ContextVar("under_way", default=None)


@contextmanager
def in_order(order: Order) -> Iterator[Draws]:
    """Within this, a draw follows from the seed, its arguments and the order."""
    token = under_way.set(draws := Draws(order))
    try:
        with nullcontext() if order.is_loaded else _seeded_by_kind(draws):
            yield draws
    finally:
        under_way.reset(token)


def arranged(weights: Weights) -> Weights:
    """Return the weights to load: within `in_order`, those of one shape may change places."""
    if not ((draws := under_way.get()) and draws.order.is_loaded):
        return weights
    result, load = {}, sum(draws.counts.values())  # A case may load several networks.
    for name, weight in weights.items():
        alike = [each for each in weights.values() if each.shape == weight.shape]
        value = draws.next_value(f"loaded {load} {tuple(weight.shape)}")
        result[name] = sum(alike) / len(alike) if value is None else alike[value]
    return result


def _seeded_by_kind(draws: Draws) -> Any:
    torch: Any = sys.modules["torch"]

    class SeededByKind(torch.utils._python_dispatch.TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = ()) -> Any:
            if torch.Tag.nondeterministic_seeded not in op.tags:
                return op(*args, **dict(kwargs))
            kind = f"{op.overloadpacket} {[_rough(each) for each in args]}"
            seed = f"{torch.initial_seed()} {kind} {draws.next_value(kind)}"
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(zlib.crc32(seed.encode()))
                return op(*args, **dict(kwargs))

    return SeededByKind()


def _rough(argument: Any) -> Any:
    """Right code may work out a bound in another way, and so differ in its last digit."""
    return f"{argument:.6g}" if type(argument) is float else getattr(argument, "shape", argument)


class Undecided(Exception):
    """The search for an order was given up."""


class OrderSearch:
    """For the cases of one exercise. The order that fitted one case is tried first on the next."""

    def __init__(self) -> None:
        self._tries_left = _MOST_TRIES
        self._latest: list[int] = []

    def finds(self, start: Order, is_right: Callable[[Order], bool]) -> bool:
        """`is_right` compares with the reference's answer for as many matches as it is given."""
        kinds = [kind for kind, _ in start.alike]
        fits = len(self._latest) == len(kinds) == len({*zip(kinds, self._latest, strict=False)})
        if is_right(start._replace(matches=self._latest) if fits else start.with_first(len(kinds))):
            return True
        # Most bugs show even while the draws share one value, and are spared the search.
        found = self._completed(start, is_right) if kinds and is_right(start) else None
        self._latest = found.matches if found else self._latest
        return found is not None

    def _completed(self, order: Order, is_right: Callable[[Order], bool]) -> Order | None:
        if len(order.matches) == len(order.alike):
            return order
        for number in _unmatched(order.alike, order.matches):
            self._tries_left -= 1
            if self._tries_left < 0:
                raise Undecided
            longer = order._replace(matches=[*order.matches, number])
            if is_right(longer) and (found := self._completed(longer, is_right)):
                return found
        return None


def _unmatched(alike: Sequence[Draw], matches: Sequence[int]) -> list[int]:
    """Return the draws that the next of the reference's may match."""
    wanted = alike[len(matches)][0]
    taken = {(kind, match) for (kind, _), match in zip(alike, matches, strict=False)}
    return [number for kind, number in alike if kind == wanted and (kind, number) not in taken]
