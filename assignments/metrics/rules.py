"""Which splits are right answers."""

from grader import AnyOrder
from reference.metrics import k_fold


def folds_with_train_in_any_order(n: int, k: int) -> list[tuple[AnyOrder, list[int]]]:
    return [(AnyOrder(train), test) for train, test in k_fold(n, k)]


# The public tests carry this function's source, so it uses nothing from outside itself.
def is_random_split(answer: object, n: int, test_fraction: float, *seeds: int) -> bool | str:
    """Judge the result of one call, or the list of results of a call with each of the seeds."""
    import math

    results = answer if len(seeds) > 1 and isinstance(answer, list) else [answer]
    sizes = sorted({math.floor(n * test_fraction), math.ceil(n * test_fraction)})
    by_seed: dict[int, list[list[int]]] = {}
    for call, result in enumerate(results):
        seed = seeds[call]
        if not isinstance(result, list) or [type(part) for part in result] != [list, list]:
            return "the result should be a pair of sequences, (train, test)"
        train, test = result
        if not all(type(index) in (int, float) for index in train + test):
            return "both parts should hold indices, which are whole numbers"
        if sorted(train + test) != list(range(n)):
            return f"the two parts should hold each index from 0 to {n - 1} exactly once"
        if len(test) not in sizes:
            return f"the test part has size {len(test)}, expected {' or '.join(map(str, sizes))}"
        if by_seed.setdefault(seed, result) != result:
            return f"two calls with the seed {seed} gave different results"

    # A fair split can look like anything once. So each check below runs only where a fair one
    # would fail it less than once in a trillion times.
    tests = [frozenset(test) for _, test in by_seed.values()]
    smaller = min(sizes[0], n - sizes[-1])
    ways = math.comb(n, smaller)
    if len(set(tests)) == 1 and ways ** (len(tests) - 1) > 1e12:
        return "different seeds all gave the same test part"
    if len(set(tests)) < len(tests) - 1 and ways**2 > 1e12 * len(tests) ** 4:
        return "different seeds gave the same test part too often"
    if 2 * n * (1 - smaller / n) ** len(tests) < 1e-12:
        for index in range(n):
            if len({index in test for test in tests}) == 1:
                return f"the index {index} is in the same part for all {len(tests)} seeds"
    if smaller >= 10 and n >= 4 * smaller and len(tests) >= 4:
        parts = [sorted(test if len(test) < n / 2 else train) for train, test in by_seed.values()]
        steps = [{part[i] - part[i - 1] for i in range(1, len(part))} for part in parts]
        if all(len(different) <= 2 for different in steps):
            return "the indices form a block or are evenly spaced, so they are not drawn at random"
    return True
