"""Mistakes in splitting the data at random."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from grader import Raised

from ..exercises import (
    split,
)
from ..rules import is_random_split

Part = list[Any]
SplitSign = Callable[[Part, Part, int, float], bool]


def in_every_split(hint: str) -> Callable[[SplitSign], None]:
    """Add a symptom, `sign(train, test, n, test_fraction)`, that each call of a case shows."""

    def add(sign: SplitSign) -> None:
        @split.symptom(hint)
        @wraps(sign)
        def symptom(answer: Any, n: int, fraction: float, *seeds: int) -> bool:
            results = pairs_in(answer, len(seeds))
            return bool(results) and all(sign(a, b, n, fraction) for a, b in results)

    return add


def pairs_in(answer: Any, count: int) -> list[list[Part]]:
    """Return the `[train, test]` pairs of an answer, or none if it has another form."""
    results = answer if count > 1 and isinstance(answer, list) else [answer]
    paired = all(isinstance(r, list) and [*map(type, r)] == [list, list] for r in results)
    return results if paired else []


def is_partition(train: Part, test: Part, n: int) -> bool:
    return len(train + test) == n and all(index in train + test for index in range(n))


def _complaint(answer: Any, *inputs: Any) -> str:
    return "" if isinstance(answer, Raised) else str(is_random_split(answer, *inputs))


@in_every_split(
    "When the test size rounds to 0, everything lands in your test part. "
    "Counting 0 from the end of a list is the same as counting 0 from its start."
)
def sliced_from_minus_zero(train: Part, test: Part, n: int, fraction: float) -> bool:
    return n * fraction < 1 and not train and len(test) == n


@in_every_split(
    "Your first part has the size of the test set. Training comes first, "
    "and `test_fraction` is the share of the second."
)
def swapped_train_and_test(train: Part, test: Part, n: int, fraction: float) -> bool:
    wanted = n * fraction
    return is_partition(train, test, n) and abs(len(train) - wanted) < 1 <= abs(len(test) - wanted)


@in_every_split(
    "Some index is in neither part. Check where one part ends and the other starts: "
    "two sizes that are rounded separately need not add up to n."
)
def lost_an_index(train: Part, test: Part, n: int, fraction: float) -> bool:
    return n - 2 <= len(train + test) < n


@split.symptom("An index occurs twice in one part. Draw without replacement.")
def drew_with_replacement(answer: Any, n: int, fraction: float, *seeds: int) -> bool:
    parts = [part for pair in pairs_in(answer, len(seeds)) for part in pair]
    return any(part.count(index) > 1 for part in parts for index in range(n))


@split.symptom(
    "The size of your test part is left to chance, or does not follow `test_fraction`. "
    "Settle how many to take, then which."
)
def wrong_test_size(answer: Any, *inputs: Any) -> bool:
    return "test part has size" in _complaint(answer, *inputs)


@split.symptom("Only the seed 0 fails to repeat. Do you mistake 0 for no seed at all?")
def ignored_seed_zero(answer: Any, *inputs: Any) -> bool:
    return "with the seed 0 gave" in _complaint(answer, *inputs)


@split.symptom(
    "The same seed gives different splits. Is `seed` given, on every call, to the very generator "
    "that you draw from? Python's and NumPy's generators are separate."
)
def not_reproducible(answer: Any, *inputs: Any) -> bool:
    return "gave different results" in _complaint(answer, *inputs)


@split.symptom(
    "Your test part is always one end of the data. Shuffle before you cut, "
    "and cut the indices that were shuffled."
)
def never_shuffled(answer: Any, n: int, fraction: float, *seeds: int) -> bool:
    tests = [test for _, test in pairs_in(answer, len(seeds))]
    return "all gave the same" in _complaint(answer, n, fraction, *seeds) and any(
        set(tests[0]) == {*range(start, start + len(tests[0]))} for start in (0, n - len(tests[0]))
    )


@split.symptom(
    "Every seed gives the same split. Do you seed with a fixed number instead of `seed`?"
)
def ignored_the_seed(answer: Any, *inputs: Any) -> bool:
    return "all gave the same" in _complaint(answer, *inputs)


@split.symptom("Only where your test part starts is random. Draw each of its indices at random.")
def took_a_block(answer: Any, *inputs: Any) -> bool:
    return "evenly spaced" in _complaint(answer, *inputs)
