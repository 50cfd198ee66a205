"""Random inputs that are worth asking: those on which a wrong method is likely to show."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from grader import Exercise
from reference import id3

from . import rules
from .tables import (
    AWKWARD,
    BY_HAND,
    ORDINARY,
    PLAIN,
    UNTIDY,
    Style,
    Words,
    dressed,
    in_turn,
    random_sketch,
    random_tree,
    sketched_rows,
)

Inputs = tuple[Any, ...] | None


def cases_to_reach(sketches: tuple[str, ...]) -> int:
    """Return how many cases a group needs for `in_turn` to choose each sketch."""
    return {2: 2, 3: 4}[len(sketches)]


def add_table_groups(exercise: Exercise, draw: Callable[[Generator, int, Style], Inputs]) -> None:
    """Add the groups that every function on a DataFrame has to cope with."""

    @exercise.edge(cases=4)
    def any_index(rng: Generator, size: int) -> Inputs:
        """An index that is out of order, has repeats or is made of strings."""
        return draw(rng, size, Style(any_index=True))

    @exercise.edge(cases=8)
    def any_columns(rng: Generator, size: int) -> Inputs:
        """Columns in any order, one of them unused, with any strings as names and values."""
        untidy = Style(UNTIDY)
        styles = Style(any_columns=True), untidy, untidy, Style(AWKWARD)
        return draw(rng, size, in_turn(size, *styles))


def uneven_split(rng: Generator, size: int, style: Style = PLAIN) -> Inputs:
    """Draw a split that gains something, into parts of different sizes and entropies."""
    sketch = random_sketch(rng, 5 if size <= BY_HAND else 2 * size, 2, in_turn(size, 2, 2, 3))
    rows, attributes, target = sketched_rows(sketch)
    parts = rules.labels_after(rows, attributes[size % 2], target)
    unweighted = np.mean([rules.entropy(part) for part in parts])
    if rules.gain(parts) < 0.01 or abs(unweighted - rules.weighted_mean(parts)) < 0.01:
        return None
    first, labels = (rules.entropy(rules.column(rows, name)) for name in (attributes[0], target))
    if abs(first - labels) < 0.01:  # Taking that column for the target would not show.
        return None
    table = dressed(rng, size, sketch, style)
    return table.data, sorted(table.attributes)[size % 2], table.target


def clear_root(rng: Generator, size: int, style: Style = PLAIN) -> Inputs:
    """Draw a table with one best root, below which there is more to split."""
    shape = (5, 2) if size <= BY_HAND else (5 + size // 3, 3)
    sketch = random_sketch(rng, *shape, in_turn(size, 2, 2, 3))
    rows, attributes, target = sketched_rows(sketch)
    best, *ties = _best(rules.gain, rows, attributes, target)
    more = any(
        rules.gain(rules.labels_after(part, attribute, target)) > 0.01
        for part in rules.split(rows, best).values()
        for attribute in attributes
    )
    # The best attribute is the first for some sizes and the last for others.
    placed = best == attributes[-(size % 2)]
    return (
        dressed(rng, size, sketch, style).for_learning() if more and placed and not ties else None
    )


def clear_rule(rng: Generator, size: int, style: Style = PLAIN) -> Inputs:
    """Draw a table with one best rule, which makes errors but beats the overall majority."""
    shape = (5, 2) if size <= BY_HAND else (4 + size, 3)
    sketch = random_sketch(rng, *shape, in_turn(size, 2, 2, 3))
    rows, attributes, target = sketched_rows(sketch)
    best, *ties = _best(rules.rows_right, rows, attributes, target)
    parts = rules.labels_after(rows, best, target)
    outvoted = any(len(rules.majority(part).options) < len(set(part)) for part in parts)
    placed = best == attributes[-(size % 2)]
    return (
        dressed(rng, size, sketch, style).for_learning()
        if outvoted and placed and not ties
        else None
    )


def close_call(rng: Generator, size: int, style: Style = PLAIN) -> Inputs:
    """Draw a table and a row whose two likeliest labels are close, though not tied."""
    shape = (5, 2) if size <= BY_HAND else (5 + size // 2, 3)
    sketch = random_sketch(rng, *shape, in_turn(size, 2, 2, 3))
    rows, attributes, target = sketched_rows(sketch)
    row = {attribute: rows[rng.integers(len(rows))][attribute] for attribute in attributes}
    scores = rules.bayes_scores(rows, attributes, target, row)
    first, *others = sorted(scores, key=lambda label: -scores[label])
    if not others or not 1.001 < scores[first] / scores[others[0]] < 1.5:
        return None
    if style.words is UNTIDY:  # Taking its "?", the letter a, for missing has to change the answer.
        known = [attribute for attribute in attributes if row[attribute] != "a"]
        if first in rules.leaders(rules.bayes_scores(rows, known, target, row)):
            return None
    if size % 2 and first in rules.majority(rules.column(rows, target)).options:
        return None
    table = dressed(rng, size, sketch, style, query="".join(row.values()), spare_says=others[0])
    return *table.for_learning(), table.query


def tree_and_row(
    rng: Generator, size: int, depth: int, words: Words = ORDINARY
) -> tuple[Any, dict[str, str], list[str]]:
    """Draw a tree, a row that reaches a deepest leaf, and the attributes tested on the way."""
    tree = random_tree(rng, size, depth, words)
    paths = [conditions for conditions, _ in id3.tree_to_rules(tree) if len(conditions) == depth]
    path = paths[rng.integers(len(paths))]
    names = [*words.attributes][: depth + 1]
    row = {name: path.get(name, str(rng.choice(words.attributes[name]))) for name in names}
    return tree, row, [*path]


def labelled_values(
    rng: Generator, size: int, sketch: str, *, unit: float = 1, start: int = -4
) -> tuple[np.ndarray, np.ndarray]:
    """Return shuffled values with their labels. In `"A AB B"`, the middle value has two rows."""
    words = sketch.split()
    steps = np.cumsum(rng.integers(1, 4, len(words))) + start
    distinct = [float(f"{step * unit:.12g}") for step in steps]
    values = np.repeat(distinct, [len(word) for word in words])
    names = in_turn(size, ("no", "yes", "maybe"), (7, 0, -1), ("low", "high", "fair"))
    labels = np.array([names["ABC".index(letter)] for letter in "".join(words)])
    order = rng.permutation(len(values))
    # Rows of one value keep their order, so that a sketch can tempt a split between them.
    order[np.argsort(values[order], kind="stable")] = np.arange(len(values))
    return values[order], labels[order]


def _best(
    merit: rules.Merit, rows: list[rules.Row], attributes: list[str], target: str
) -> list[str]:
    return rules.leaders({a: merit(rules.labels_after(rows, a, target)) for a in attributes})
