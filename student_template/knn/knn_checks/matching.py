"""Pairing off two collections, where an item may fit several of the other's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

import numpy as np

from .plain import comparable


def first_unmatched(
    wanted: list[int], given: list[int], fits: Callable[[int, int], bool]
) -> int | None:
    """Return a kind of wanted item that is left over however the given ones are shared out.

    The lists hold how many items there are of each kind, and `fits(wanted, given)` takes places
    in them. This takes linear time where the two are in the same order.
    """
    left = list(given)
    free = deque(range(len(given)))
    owners: defaultdict[int, Counter[int]] = defaultdict(Counter)  # Who has each given kind.

    def take_free(kind: int) -> int | None:
        for _ in range(len(free)):
            if fits(kind, found := free[0]):
                left[found] -= 1
                return found if left[found] else free.popleft()
            free.rotate(-1)
        return None

    for start in (kind for kind, count in enumerate(wanted) for _ in range(count)):
        # Look for a chain: each item takes what the next one has, and the last takes a free one.
        asked_by: dict[int, tuple[int, int] | None] = {start: None}
        queue = deque([start])
        while queue and (found := take_free(kind := queue.popleft())) is None:
            for taken, holders in owners.items():
                others = [each for each, held in holders.items() if held and each not in asked_by]
                if others and fits(kind, taken):
                    asked_by |= dict.fromkeys(others, (kind, taken))
                    queue += others
        if found is None:
            return start
        owners[found][kind] += 1
        while link := asked_by[kind]:
            owners[link[1]][kind] -= 1
            kind, taken = link
            owners[taken][kind] += 1
    return None


def alike(rows: list[Any]) -> list[list[Any]]:
    """Group identical rows, and sort the groups. Both only serve to make matching quick."""
    groups = defaultdict(list)
    for row in rows:
        groups[sort_key(row, exact=True)].append(row)
    return sorted(groups.values(), key=lambda group: sort_key(group[0]))


def sort_key(value: Any, *, exact: bool = False) -> tuple[Any, ...]:
    """Return a key that sorts close values alike or, if `exact`, that only equal ones share."""
    value = comparable(value)
    if isinstance(value, int | float):
        return (1,) if value != value else (0, value if exact else round(value, 9))
    if isinstance(value, str | date | None):
        return 2, str(value), type(value).__name__ if exact else ""
    if isinstance(value, Mapping):
        pairs = [sort_key(pair, exact=exact) for pair in value.items()]
        return 3, *(pairs if exact else sorted(pairs))
    if isinstance(value, list | tuple | np.ndarray):
        return 4, *(sort_key(item, exact=exact) for item in value)
    return 5, object() if exact else 0
