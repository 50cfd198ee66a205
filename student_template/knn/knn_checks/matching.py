"""Pairing off two collections, where an item may fit several of the other's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable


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
