"""What can be said of a case's inputs, in words that complete "It goes wrong where ..."."""

import inspect
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from grader.course.cases.case import Case
from grader.feedback.evidence.arguments import Named, named_arguments
from grader.values.adapter import LabelledRows
from grader.values.plain import comparable, plain

_COUNTS = 2, 3, 4, 5, 10, 20, 50, 100, 1000
_LONGEST_QUOTED = 20
ORDINALS = "first", "second", "third", "fourth"


class Rank(IntEnum):
    """Of two facts that fit equally well, the lower is the likelier cause."""

    SPECIAL = 0  # A boundary that code is known to miss.
    UNIFORM = 1  # Such as all zeros, which generators also use as a handy starting point.
    PLAIN = 2
    BROAD = 3  # True of many inputs by chance.
    SIZE = 4
    UNSAID = 5  # Never shown. It only tells valid inputs from others.


class Fact(NamedTuple):
    rank: Rank
    words: str

    @property
    def order(self) -> tuple[Rank, int, str]:
        """Within a rank, what is said of one argument comes before what is said of two."""
        return self.rank, self.words.count("`"), self.words


Statement = tuple[bool, Rank, str]  # Whether it holds, and the fact.


@dataclass
class _Argument:
    name: str  # In backticks.
    given: Any

    @cached_property
    def value(self) -> Any:
        return plain(self.given)

    @cached_property
    def leaves(self) -> list[Any]:
        return list(leaves_of(self.value))

    @cached_property
    def items(self) -> list[Any] | None:
        """The items of a flat sequence."""
        is_flat = isinstance(self.value, list) and all(map(_is_scalar, self.value))
        return self.value if is_flat else None

    @cached_property
    def rows(self) -> list[list[Any]] | None:
        """The rows of a table, or of a list of lists."""
        value = self.value if isinstance(self.value, list) else []
        flat = all(isinstance(row, list) and all(map(_is_scalar, row)) for row in value)
        return value if value and flat else None


def facts_of_inputs(case: Case) -> frozenset[Fact]:
    """Return what holds for the arguments of any of the case's calls."""
    statements: list[Statement] = []
    for step in case.script.steps:
        statements += _of_call(named_arguments(case, step))
    if case.is_script:
        statements += _of_script(case)
    return _holding(statements)


def facts_of_answer(case: Case) -> frozenset[Fact]:
    is_tie = case.exercise.rule is None and case.has_other_answers()
    answer: Any = None if case.has_other_answers() else plain(case.reference_answer)
    statements = [(is_tie, Rank.PLAIN, "more than one answer is right, as in a tie")]
    statements.append((answer in ([], {}, ""), Rank.PLAIN, "the right answer is empty"))
    if isinstance(answer, bool):
        statements.append((True, Rank.BROAD, f"the right answer is `{answer}`"))
    if isinstance(answer, list):
        is_negative = any(_is_number(leaf) and leaf < 0 for leaf in leaves_of(answer))
        statements.append((is_negative, Rank.BROAD, "the right answer holds a negative number"))
    if _is_number(answer):
        statements += [
            (answer == 0, Rank.BROAD, "the right answer is 0"),
            (answer < 0, Rank.BROAD, "the right answer is negative"),
            (answer % 1 > 0, Rank.BROAD, "the right answer is not a whole number"),
        ]
    return _holding(statements)


def leaves_of(value: Any) -> Iterator[Any]:
    """Yield all that is not a container in plain data."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves_of(item)
    else:
        yield value


def is_finite(value: Any) -> bool:
    return all(math.isfinite(n) for n in leaves_of(plain(value)) if isinstance(n, float))


def are_all_alike(values: list[Any]) -> bool:
    """Say whether the values, whatever their shapes, hold just one number or string."""
    leaves = (leaf for value in values for leaf in leaves_of(plain(value)))
    first = next(leaves, None)
    return all(_is_scalar(leaf) and leaf == first for leaf in leaves) and first is not None


def _holding(statements: list[Statement]) -> frozenset[Fact]:
    return frozenset(Fact(rank, words) for holds, rank, words in statements if holds)


def _of_call(named: list[Named]) -> Iterator[Statement]:
    arguments = [_Argument(f"`{each.name}`", each.value) for each in named]
    for each, argument in zip(named, arguments, strict=True):
        if each.default is not inspect.Parameter.empty and _is_scalar(argument.value):
            yield (
                argument.value != each.default,
                Rank.SPECIAL,
                f"{argument.name} is not its default",
            )
        yield from _of_one(argument)
    holders = [each for each in arguments if isinstance(each.value, list | dict)]
    if len(holders) > 1:
        numbers = [leaf for each in holders for leaf in each.leaves if _is_number(leaf)]
        yield from _of_sizes("an argument", numbers, Rank.BROAD)
    for first, second in itertools.permutations(arguments, 2):
        yield from _of_table_and_name(first, second)
        yield from _of_item_and_container(first, second)
    for first, second in itertools.combinations(arguments, 2):
        yield from _of_pair(first, second)


def _of_script(case: Case) -> Iterator[Statement]:
    steps = case.script.steps
    for method, count in Counter((id(s.target), s.method) for s in steps).items():
        if name := method[1]:
            yield count > 1, Rank.PLAIN, f"`{name}` is called more than once on one object"
    made = sum(step.calls_the_exercise for step in steps)
    yield made > 1, Rank.PLAIN, f"`{case.exercise.name}` is called more than once"


def _of_one(argument: _Argument) -> Iterator[Statement]:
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
    elif _is_number(value):
        yield from _of_number(name, value)
    elif isinstance(value, dict):
        is_nested = any(isinstance(item, dict) for item in value.values())
        yield is_nested, Rank.BROAD, f"{name} holds another dict"
        yield len(value) > 1, Rank.SIZE, f"{name} has 2 or more keys"
        flat = list(filter(_is_scalar, value.values()))
        yield _repeats(flat), Rank.PLAIN, f"two keys of {name} have the same value"
    elif argument.items is not None:
        yield from _of_items(name, argument.items)
    elif argument.rows:
        yield from _of_rows(name, argument.rows)
    elif isinstance(value, list):
        yield from _of_count(name, len(value), "item")
    if isinstance(value, list | dict):
        yield from _of_contents(name, argument.leaves)
    if isinstance(table := comparable(given), LabelledRows):
        is_plain = table.labels == list(range(len(table.labels)))
        yield not is_plain, Rank.SPECIAL, f"the index of {name} is not 0, 1, 2 and so on"


def _of_text(name: str, text: str) -> Iterator[Statement]:
    is_word = text.isidentifier() and len(text) <= _LONGEST_QUOTED
    yield is_word, Rank.PLAIN, f'{name} is `"{text[:_LONGEST_QUOTED]}"`'
    yield text != text.lower(), Rank.BROAD, f"{name} has a capital letter"
    yield text != " ".join(text.split()), Rank.PLAIN, f"{name} has extra white space"
    has_marks = any(not (each.isalnum() or each.isspace()) for each in text)
    yield has_marks, Rank.BROAD, f"{name} has punctuation"


def _of_number(name: str, number: float) -> Iterator[Statement]:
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


def _of_count(name: str, count: int, noun: str) -> Iterator[Statement]:
    yield count == 1, Rank.SPECIAL, f"{name} has just one {noun}"
    for least in _COUNTS:
        yield count >= least, Rank.SIZE, f"{name} has {least} or more {noun}s"


def _of_items(name: str, items: list[Any]) -> Iterator[Statement]:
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
    if all(map(_is_number, items)) or all(isinstance(item, str) for item in items):
        yield items != sorted(items), Rank.BROAD, f"{name} is not in ascending order"
        for pick, words in (max, "largest"), (min, "smallest"):
            is_twice = items.count(pick(items)) > 1
            yield is_twice, Rank.BROAD, f"the {words} value of {name} occurs more than once"
    if all(map(_is_number, items)):
        yield max(items) < 0, Rank.PLAIN, f"all the items of {name} are negative"
        yield abs(sum(items) - 1) < 1e-6, Rank.UNSAID, f"{name} adds up to 1"


def _of_rows(name: str, rows: list[list[Any]]) -> Iterator[Statement]:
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
    if len({isinstance(column[0], str) for column in columns}) > 1:  # They are records.
        for column, ordinal in zip(columns, ORDINALS, strict=False):
            yield _repeats(column), Rank.PLAIN, f"two rows of {name} have the same {ordinal} item"
    numeric = (column for column in columns if all(map(_is_number, column)))
    is_narrow = any(0 < max(column) - min(column) < 0.001 for column in numeric)
    yield is_narrow, Rank.PLAIN, f"a column of {name} varies by less than 0.001"
    yield any(set(row) == {0} for row in rows), Rank.UNIFORM, f"a row of {name} is all zeros"
    yield rows == list(map(list, columns)), Rank.UNSAID, f"{name} is symmetric"
    if all(_is_number(item) for row in rows for item in row):
        is_shares = all(abs(sum(row) - 1) < 1e-6 for row in rows)
        yield is_shares, Rank.UNSAID, f"each row of {name} adds up to 1"


def _of_contents(name: str, leaves: list[Any]) -> Iterator[Statement]:
    numbers = [leaf for leaf in leaves if _is_number(leaf)]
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
    yield from _of_sizes(name, numbers, Rank.PLAIN)


def _of_sizes(name: str, numbers: list[float], rank: Rank) -> Iterator[Statement]:
    largest = max(map(abs, numbers), default=0)
    for least in 100, 1_000_000:
        yield largest >= least, rank, f"{name} holds a large number ({least:,} or more in size)"
    is_tiny = any(0 < abs(number) < 0.001 for number in numbers)
    yield is_tiny, rank, f"{name} holds a tiny number (below 0.001 in size)"


def _of_table_and_name(table: _Argument, key: _Argument) -> Iterator[Statement]:
    rows = comparable(table.given)
    names = rows.names if isinstance(rows, LabelledRows) else None
    if names and isinstance(key.value, str) and key.value in names:
        yield True, Rank.UNSAID, f"{key.name} names a column of {table.name}"
        is_last = key.value == names[-1]
        yield not is_last, Rank.PLAIN, f"{key.name} is not the last column of {table.name}"
        items = plain(rows.columns[names.index(key.value)])
        if all(map(_is_scalar, items)):
            yield from _of_items(f"{table.name[:-1]}[{key.name[1:-1]}]`", items)


def _of_item_and_container(one: _Argument, many: _Argument) -> Iterator[Statement]:
    value, name, items = one.value, one.name, many.items
    if one.items and many.rows:
        yield one.items in many.rows, Rank.SPECIAL, f"{name} equals a row of {many.name}"
    if one.items and items:
        is_new = not set(one.items) <= set(items)
        yield is_new, Rank.BROAD, f"{name} holds a value that {many.name} does not"
    if type(value) is int and isinstance(many.value, list) and many.value:
        length = f"the length of {many.name}"
        yield value == len(many.value), Rank.PLAIN, f"{name} equals {length}"
        yield value > len(many.value), Rank.BROAD, f"{name} is more than {length}"
        is_uneven = value > 0 and len(many.value) % value > 0
        yield is_uneven, Rank.BROAD, f"{length} is not a multiple of {name}"
    if many.rows and isinstance(value, str) and any(isinstance(e, str) for e in many.leaves):
        count = sum(value in row for row in many.rows)
        yield count == 0, Rank.PLAIN, f"{name} is in no row of {many.name}"
        yield count == 1, Rank.PLAIN, f"{name} is in just one row of {many.name}"
        yield count > 1, Rank.PLAIN, f"{name} is in more than one row of {many.name}"
    if not (items and _is_scalar(value)):
        return
    yield value in items, Rank.SPECIAL, f"{name} equals an item of {many.name}"
    yield value not in items, Rank.PLAIN, f"{name} does not occur in {many.name}"
    yield items.count(value) > 1, Rank.PLAIN, f"{name} occurs more than once in {many.name}"
    yield value == items[0], Rank.PLAIN, f"{name} equals the first item of {many.name}"
    yield value == items[-1], Rank.PLAIN, f"{name} equals the last item of {many.name}"
    if _is_number(value) and all(map(_is_number, items)):
        low, high = min(items), max(items)
        yield value > high, Rank.SPECIAL, f"{name} is greater than every item of {many.name}"
        yield value < low, Rank.SPECIAL, f"{name} is less than every item of {many.name}"
        yield value >= high, Rank.PLAIN, f"no item of {many.name} is greater than {name}"
        yield value <= low, Rank.PLAIN, f"no item of {many.name} is less than {name}"
        yield low < value < high, Rank.BROAD, f"{many.name} has items on both sides of {name}"


def _of_pair(first: _Argument, second: _Argument) -> Iterator[Statement]:
    a, b, both = first.value, second.value, f"{first.name} and {second.name}"
    if _is_scalar(a) and _is_scalar(b):
        yield a == b, Rank.SPECIAL, f"{both} are equal"
        yield a != b, Rank.BROAD, f"{both} differ"
        is_mixed = a == b and type(a) is not type(b)
        yield is_mixed, Rank.SPECIAL, f"{both} are equal, but of different types"
    if _is_number(a) and _is_number(b):
        yield a < b, Rank.PLAIN, f"{first.name} is less than {second.name}"
        yield a > b, Rank.PLAIN, f"{first.name} is greater than {second.name}"
        yield a < 0 < b or b < 0 < a, Rank.PLAIN, f"{both} have opposite signs"
        if type(a) is type(b) is int and b > 0:
            yield a % b > 0, Rank.PLAIN, f"{first.name} is not a multiple of {second.name}"
    if isinstance(a, list) and isinstance(b, list):
        yield len(a) != len(b), Rank.PLAIN, f"{both} differ in length"
    if first.items and second.items:
        yield a == b, Rank.SPECIAL, f"{both} are equal"
        yield not set(a).isdisjoint(b), Rank.PLAIN, f"{both} have a value in common"
        yield len({*a, *b}) > 2, Rank.PLAIN, f"{both} hold three or more distinct values"
    if _is_number(a) and _is_number(b):
        a, b = [a], [b]
    if all(isinstance(each, list) and each and all(map(_is_number, each)) for each in (a, b)):
        pairs = zip(a, b, strict=False)
        is_near = any(x != y and math.isclose(x, y, rel_tol=1e-4, abs_tol=1e-6) for x, y in pairs)
        yield is_near, Rank.SPECIAL, f"{both} have values that are nearly equal, but not quite"


def _repeats(items: Sequence[Any]) -> bool:
    return len(set(items)) < len(items)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, int | float | str)
