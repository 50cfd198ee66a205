"""Facts about how one argument stands to another."""

import itertools
import math
from collections.abc import Iterator

from grader.feedback.evidence.leaves import is_ordinary_number, is_scalar
from grader.feedback.facts.fact import Claim, PlainArgument, Rank
from grader.feedback.facts.one_argument import of_items
from grader.values.adapter import LabelledRows
from grader.values.plain import comparable, plain


def of_pairs(arguments: list[PlainArgument]) -> Iterator[Claim]:
    for first, second in itertools.permutations(arguments, 2):
        yield from _of_table_and_name(first, second)
        yield from _of_item_and_container(first, second)
    for first, second in itertools.combinations(arguments, 2):
        yield from _of_pair(first, second)


def _of_table_and_name(table: PlainArgument, key: PlainArgument) -> Iterator[Claim]:
    rows = comparable(table.given)
    names = rows.names if isinstance(rows, LabelledRows) else None
    if names and isinstance(key.value, str) and key.value in names:
        yield True, Rank.UNSAID, f"{key.name} names a column of {table.name}"
        is_last = key.value == names[-1]
        yield not is_last, Rank.PLAIN, f"{key.name} is not the last column of {table.name}"
        items = plain(rows.columns[names.index(key.value)])
        if all(map(is_scalar, items)):
            yield from of_items(f"{table.name[:-1]}[{key.name[1:-1]}]`", items)


def _of_item_and_container(one: PlainArgument, many: PlainArgument) -> Iterator[Claim]:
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
    if not (items and is_scalar(value)):
        return
    yield value in items, Rank.SPECIAL, f"{name} equals an item of {many.name}"
    yield value not in items, Rank.PLAIN, f"{name} does not occur in {many.name}"
    yield items.count(value) > 1, Rank.PLAIN, f"{name} occurs more than once in {many.name}"
    yield value == items[0], Rank.PLAIN, f"{name} equals the first item of {many.name}"
    yield value == items[-1], Rank.PLAIN, f"{name} equals the last item of {many.name}"
    if is_ordinary_number(value) and all(map(is_ordinary_number, items)):
        low, high = min(items), max(items)
        yield value > high, Rank.SPECIAL, f"{name} is greater than every item of {many.name}"
        yield value < low, Rank.SPECIAL, f"{name} is less than every item of {many.name}"
        yield value >= high, Rank.PLAIN, f"no item of {many.name} is greater than {name}"
        yield value <= low, Rank.PLAIN, f"no item of {many.name} is less than {name}"
        yield low < value < high, Rank.BROAD, f"{many.name} has items on both sides of {name}"


def _of_pair(first: PlainArgument, second: PlainArgument) -> Iterator[Claim]:
    a, b, both = first.value, second.value, f"{first.name} and {second.name}"
    if is_scalar(a) and is_scalar(b):
        yield a == b, Rank.SPECIAL, f"{both} are equal"
        yield a != b, Rank.BROAD, f"{both} differ"
        is_mixed = a == b and type(a) is not type(b)
        yield is_mixed, Rank.SPECIAL, f"{both} are equal, but of different types"
    if is_ordinary_number(a) and is_ordinary_number(b):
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
    if is_ordinary_number(a) and is_ordinary_number(b):
        a, b = [a], [b]
    if all(
        isinstance(each, list) and each and all(map(is_ordinary_number, each)) for each in (a, b)
    ):
        pairs = zip(a, b, strict=False)
        is_near = any(x != y and math.isclose(x, y, rel_tol=1e-4, abs_tol=1e-6) for x, y in pairs)
        yield is_near, Rank.SPECIAL, f"{both} have values that are nearly equal, but not quite"
