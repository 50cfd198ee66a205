"""Facts about a single argument."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.feedback.evidence.leaves import is_ordinary_number, is_scalar
from grader.feedback.facts.fact import Claim, PlainArgument, Rank
from grader.sentences import ORDINALS
from grader.values.adapter import LabelledRows
from grader.values.plain import comparable

_COUNTS = 2, 3, 4, 5, 10, 20, 50, 100, 1000
_LONGEST_QUOTED = 20


def of_one(argument: PlainArgument) -> Iterator[Claim]:
    name, value, given = argument.name, argument.value, argument.given
    if callable(given):
        return
    kinds = (list, "a list"), (tuple, "a tuple"), (str, "a string"), (Mapping, "a dict")
    for kind, words in kinds:
        yield isinstance(given, kind), Rank.PLAIN, f"{name} is {words}"
    yield not isinstance(given, Mapping), Rank.BROAD, f"{name} is not a dict"
    yield value in ([], {}, ""), Rank.SPECIAL, f"{name} is empty"
    yield value not in ([], {}, ""), Rank.UNSAID, f"{name} is not empty"
    if value is None or isinstance(value, bool):
        yield True, Rank.SPECIAL, f"{name} is `{value}`"
    elif isinstance(value, str):
        yield from _of_text(name, value)
    elif is_ordinary_number(value):
        yield from _of_number(name, value)
    elif isinstance(value, dict):
        is_nested = any(isinstance(item, dict) for item in value.values())
        yield is_nested, Rank.BROAD, f"{name} holds another dict"
        yield len(value) > 1, Rank.SIZE, f"{name} has 2 or more keys"
        flat = list(filter(is_scalar, value.values()))
        yield _repeats(flat), Rank.PLAIN, f"two keys of {name} have the same value"
    elif argument.items is not None:
        yield from of_items(name, argument.items)
    elif argument.rows:
        yield from _of_rows(name, argument.rows)
    elif isinstance(value, list):
        yield from _of_count(name, len(value), "item")
    if isinstance(value, list | dict):
        yield from _of_contents(name, argument.leaves)
    if isinstance(table := comparable(given), LabelledRows):
        is_plain = table.labels == list(range(len(table.labels)))
        yield not is_plain, Rank.SPECIAL, f"the index of {name} is not 0, 1, 2 and so on"


def _of_text(name: str, text: str) -> Iterator[Claim]:
    is_word = text.isidentifier() and len(text) <= _LONGEST_QUOTED
    yield is_word, Rank.PLAIN, f'{name} is `"{text[:_LONGEST_QUOTED]}"`'
    yield text != text.lower(), Rank.BROAD, f"{name} has a capital letter"
    yield text != " ".join(text.split()), Rank.PLAIN, f"{name} has extra white space"
    has_marks = any(not (each.isalnum() or each.isspace()) for each in text)
    yield has_marks, Rank.BROAD, f"{name} has punctuation"


def _of_number(name: str, number: float) -> Iterator[Claim]:
    yield number == 0, Rank.SPECIAL, f"{name} is 0"
    yield number != 0, Rank.PLAIN, f"{name} is not 0"
    yield number == 1, Rank.PLAIN, f"{name} is 1"
    yield number < 0, Rank.PLAIN, f"{name} is negative"
    yield number > 1, Rank.SIZE, f"{name} is more than 1"
    yield number % 1 > 0, Rank.BROAD, f"{name} is not a whole number"
    yield abs(number) >= 1000, Rank.PLAIN, f"{name} is large (1,000 or more in size)"
    yield 0 < abs(number) < 0.001, Rank.PLAIN, f"{name} is tiny (below 0.001 in size)"
    if isinstance(number, int):
        yield True, Rank.BROAD, f"{name} is {'odd' if number % 2 else 'even'}"
        is_round = number != 0 and number % 100 == 0
        yield is_round, Rank.PLAIN, f"{name} is a multiple of 100"
        for least in _COUNTS[1:-1]:
            yield number >= least, Rank.SIZE, f"{name} is {least} or more"


def _of_count(name: str, count: int, noun: str) -> Iterator[Claim]:
    yield count == 1, Rank.SPECIAL, f"{name} has just one {noun}"
    for least in _COUNTS:
        yield count >= least, Rank.SIZE, f"{name} has {least} or more {noun}s"


def of_items(name: str, items: list[Any]) -> Iterator[Claim]:
    yield from _of_count(name, len(items), "item")
    if not items:
        return
    counts = sorted(Counter(items).values(), reverse=True)
    parity = "an odd" if len(items) % 2 else "an even"
    yield True, Rank.BROAD, f"{name} has {parity} number of items"
    yield counts[0] > 1, Rank.PLAIN, f"a value occurs more than once in {name}"
    yield set(items) == {0}, Rank.UNIFORM, f"all the items of {name} are 0"
    yield len(counts) == 1 < len(items), Rank.UNIFORM, f"all the items of {name} are equal"
    yield len(counts) > 2, Rank.BROAD, f"{name} has three or more distinct values"
    is_tied = len(counts) > 1 and counts[0] == counts[1]
    rank = Rank.BROAD if counts[0] > 1 else Rank.UNSAID
    yield is_tied, rank, f"several values tie for the most common in {name}"
    if all(map(is_ordinary_number, items)) or all(isinstance(item, str) for item in items):
        yield items != sorted(items), Rank.BROAD, f"{name} is not in ascending order"
        for pick, words in (max, "largest"), (min, "smallest"):
            is_twice = items.count(pick(items)) > 1
            yield is_twice, Rank.BROAD, f"the {words} value of {name} occurs more than once"
    if all(map(is_ordinary_number, items)):
        yield max(items) < 0, Rank.PLAIN, f"all the items of {name} are negative"
        yield abs(sum(items) - 1) < 1e-6, Rank.UNSAID, f"{name} adds up to 1"


def _of_rows(name: str, rows: list[list[Any]]) -> Iterator[Claim]:
    yield from _of_count(name, len(rows), "row")
    yield _repeats(list(map(tuple, rows))), Rank.PLAIN, f"{name} has two equal rows"
    if len(set(map(len, rows))) > 1:
        yield True, Rank.PLAIN, f"the rows of {name} differ in length"
        return
    columns = list(zip(*rows, strict=True))
    yield from _of_count(name, len(columns), "column")
    yield len(rows) != len(columns), Rank.PLAIN, f"{name} is not square"
    is_constant = any(len(set(column)) == 1 for column in columns)
    yield is_constant, Rank.PLAIN, f"a column of {name} is constant"
    if (
        len({isinstance(column[0], str) for column in columns}) > 1
    ):  # Text and numbers: they are records.
        for column, ordinal in zip(columns, ORDINALS, strict=False):
            yield _repeats(column), Rank.PLAIN, f"two rows of {name} have the same {ordinal} item"
    numeric = (column for column in columns if all(map(is_ordinary_number, column)))
    is_narrow = any(0 < max(column) - min(column) < 0.001 for column in numeric)
    yield is_narrow, Rank.PLAIN, f"a column of {name} varies by less than 0.001"
    yield any(set(row) == {0} for row in rows), Rank.UNIFORM, f"a row of {name} is all zeros"
    yield rows == list(map(list, columns)), Rank.UNSAID, f"{name} is symmetric"
    if all(is_ordinary_number(item) for row in rows for item in row):
        is_shares = all(abs(sum(row) - 1) < 1e-6 for row in rows)
        yield is_shares, Rank.UNSAID, f"each row of {name} adds up to 1"


def _of_contents(name: str, leaves: list[Any]) -> Iterator[Claim]:
    numbers = [leaf for leaf in leaves if is_ordinary_number(leaf)]
    texts = {leaf for leaf in leaves if isinstance(leaf, str)}
    yield bool(texts), Rank.PLAIN, f"{name} holds strings"
    yield "" in texts, Rank.SPECIAL, f"{name} holds an empty string"
    is_alike = len({text.lower() for text in texts}) < len(texts)
    yield is_alike, Rank.PLAIN, f"{name} holds strings that differ only in their capitals"
    is_missing = any(leaf is None or (isinstance(leaf, float) and leaf != leaf) for leaf in leaves)
    yield is_missing, Rank.SPECIAL, f"{name} has a missing value"
    if not numbers:
        return
    yield 0 in numbers, Rank.BROAD, f"{name} holds a 0"
    yield min(numbers) < 0, Rank.PLAIN, f"{name} holds a negative number"
    yield all(isinstance(n, int) for n in numbers), Rank.PLAIN, f"{name} holds integers"
    yield any(n % 1 for n in numbers), Rank.BROAD, f"{name} holds a number that is not whole"
    yield from of_sizes(name, numbers, Rank.PLAIN)


def of_sizes(name: str, numbers: list[float], rank: Rank) -> Iterator[Claim]:
    largest = max(map(abs, numbers), default=0)
    for least in 100, 1_000_000:
        yield largest >= least, rank, f"{name} holds a large number ({least:,} or more in size)"
    is_tiny = any(0 < abs(number) < 0.001 for number in numbers)
    yield is_tiny, rank, f"{name} holds a tiny number (below 0.001 in size)"


def _repeats(items: Sequence[Any]) -> bool:
    return len(set(items)) < len(items)
