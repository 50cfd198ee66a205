"""Building blocks for cases: tables, label columns, trees.

A table is first a sketch such as `"aaA abB"`: a word for each row, with a small letter for each
attribute's value and a capital for the label. `dressed` gives it names and shuffles its rows.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import pandas as pd
from numpy.random import Generator

from .rules import Row

T = TypeVar("T")
BY_HAND = 3  # Cases up to this size have five rows at most.


class Words(NamedTuple):
    """The names of columns, each with its values."""

    attributes: Mapping[str, Sequence[str]]
    targets: Mapping[str, Sequence[str]]


ORDINARY = Words(
    {
        "Colour": ("blue", "green", "red", "white", "yellow"),
        "Habitat": ("field", "forest", "marsh", "park", "shore"),
        "Season": ("autumn", "spring", "summer", "winter", "any"),
        "Shape": ("bell", "cone", "flat", "round", "wavy"),
        "Skin": ("dry", "hairy", "scaly", "slimy", "smooth"),
        "Smell": ("almond", "fishy", "foul", "mild", "sweet"),
    },
    {
        "Eat": ("maybe", "no", "often", "rarely", "yes"),
        "Kind": ("bolete", "cep", "morel", "oyster", "truffle"),
        "Price": ("cheap", "dear", "fair", "free", "steep"),
    },
)
# Every column has the same values, as in a survey.
LEVELS = ORDINARY._replace(
    attributes=dict.fromkeys(
        ("Acid", "Fat", "Fibre", "Iron", "Salt", "Sugar"),
        ("high", "low", "medium", "none", "trace"),
    )
)
# Every column has the same values, which look like numbers, like nothing, or like each other.
_ALIKE = ("", "0", "1", "1.0", "None")
# Long names keep these tables from being the smallest, and so the counterexample to every bug.
AWKWARD = Words(
    dict.fromkeys(
        (
            "1st choice in the survey",
            "age-group of the owner",
            "rooms in the house",
            "rooms in the house, heated",
            "size of the garden (ha)",
            "years at this address",
        ),
        _ALIKE,
    ),
    {
        "class of the customer": _ALIKE,
        "will buy within a year?": ("", "No", "None", "it's likely", "no"),
        "orders in the last year": ("0", "1", "10", "2", "NA"),
    },
)
# Of any two names one holds the other, and values differ only in case or by an ending.
_NEARLY = ("no", "No", "no ", "none", "not yet")
NESTED = Words(
    dict.fromkeys(
        (
            "hours of sleep",
            "hours of sleep lost",
            "hours of sleep lost at night",
            "hours of sleep lost at night, May",
            "hours of sleep lost at night, May 1",
            "hours of sleep lost at night, May 12",
        ),
        _NEARLY,
    ),
    {"sleep": _NEARLY, "hours of sleep lost at night, May 12, felt": _NEARLY},
)
# A "?" is a value like any other, and the spaces around a name or a value are part of it.
_MARKED = ("?", " x", "x", "x ", "NA")
UNTIDY = Words(
    {f" answer {number} of the long survey ": _MARKED for number in range(1, 7)},
    {" verdict of the survey ": (" no", "?", "no", "no ", "NA")},
)
_KEPT_IN_ORDER = AWKWARD, NESTED, UNTIDY


class Style(NamedTuple):
    """The ways in which a table may differ from the one in the lecture."""

    words: Words = ORDINARY
    any_index: bool = False
    any_columns: bool = False


PLAIN = Style()


class Table(NamedTuple):
    data: pd.DataFrame
    attributes: list[str]
    target: str
    query: Row  # A row to classify, where the sketch has one.

    def for_learning(self) -> tuple[pd.DataFrame, list[str], str]:
        return self.data, self.attributes, self.target


def in_turn(size: int, *options: T) -> T:
    """Choose by size, not by chance, so that no seed can leave an option out."""
    return options[(size - 1) % len(options)]


def random_sketch(rng: Generator, rows: int, attributes: int, classes: int) -> str:
    letters = [*("abcd"[: rng.choice([2, 2, 3, 4])] for _ in range(attributes)), "ABCDE"[:classes]]
    drawn = rng.integers(0, [len(each) for each in letters], (rows, len(letters))).tolist()
    return " ".join("".join(map(str.__getitem__, letters, row)) for row in drawn)


def sketched_rows(sketch: str) -> tuple[list[Row], list[str], str]:
    """Return rows, attributes and target for `rules`, to judge a sketch before dressing it."""
    words = sketch.split()
    *attributes, target = names = [str(position) for position in range(len(words[0]))]
    return [dict(zip(names, word, strict=True)) for word in words], attributes, target


def dressed(
    rng: Generator,
    size: int,
    sketch: str,
    style: Style = PLAIN,
    *,
    query: str = "",
    spare_says: str = "A",
) -> Table:
    rows = rng.permutation(sketch.split()).tolist()
    *attributes, spare = rng.permutation([*style.words.attributes])[: len(rows[0])].tolist()
    attributes.sort()
    target = in_turn(size, *style.words.targets)
    # The values that are the point stay with the letters that every sketch uses.
    letters = "abcde" if style.words in _KEPT_IN_ORDER else rng.permutation([*"abcde"]).tolist()
    names = {
        name: dict(zip(letters, values, strict=True))
        for name, values in style.words.attributes.items()
    }
    # Labels keep their order: a B is never the first or the last of three, however one sorts.
    names[target] = dict(zip("abcde", style.words.targets[target], strict=True))

    positions = {name: at for at, name in enumerate([*attributes, target])}
    asked = {name: names[name][letter] for name, letter in zip(attributes, query, strict=False)}
    if style.any_columns:
        # The spare column gives the label away, but is not among the attributes.
        first, *others = attributes
        order = [*rng.permutation([*others, target, spare]).tolist(), first]
        positions = {name: positions.get(name, -1) for name in order}
        attributes.reverse()
        asked = {spare: names[spare][spare_says.lower()], **asked}
    columns = {
        name: [names[name][row[at].lower()] for row in rows] for name, at in positions.items()
    }
    index = odd_index(rng, size, len(rows)) if style.any_index else None
    return Table(pd.DataFrame(columns, index=index), attributes, target, asked)


def odd_index(rng: Generator, size: int, rows: int) -> list[Any]:
    numbers = rng.permutation(rows).tolist()
    return in_turn(
        size,
        [number // 2 for number in numbers],
        [3 * number + 5 for number in numbers],
        [f"r{number // 2}" for number in numbers],
    )


def label_column(
    rng: Generator, size: int, counts: Sequence[int], labels: Sequence[Any] = ()
) -> pd.Series:
    """Return `counts[i]` times `labels[i]`, shuffled."""
    labels = labels or in_turn(size, *ORDINARY.targets.values())
    kinds = [kind for kind, count in enumerate(counts) for _ in range(count)]
    return pd.Series([labels[kind] for kind in rng.permutation(kinds)])


def random_tree(rng: Generator, size: int, depth: int, words: Words = ORDINARY) -> Any:
    """Return a tree with shallow leaves on both sides of a branch that is `depth` tests deep."""
    labels = in_turn(size, *words.targets.values())

    def grow(left: list[str], depth: int) -> Any:
        if depth == 0:
            return labels[int(rng.integers(3))]
        attribute, *rest = rng.permutation(left).tolist()
        depths = [depth - 1, 0] if size <= BY_HAND else [0, depth - 1, int(rng.integers(depth))]
        values = rng.permutation(words.attributes[attribute]).tolist()
        return {attribute: {values.pop(): grow(rest, below) for below in depths}}

    return grow([*words.attributes][: depth + 1], depth)
