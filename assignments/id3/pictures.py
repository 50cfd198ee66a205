"""Draws a student's tree beside an accepted one."""

from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import Any, NamedTuple

from .exercises import grow, one_r

ROW, INDENT, LETTER, MARGIN = 24, 22, 8, 14
MOST_ROWS, LONGEST_TEXT = 30, 18


class Line(NamedTuple):
    """One node, drawn as in a file browser: indented below its parent."""

    depth: int
    branch: str  # The value that leads to it.
    text: str
    is_leaf: bool


def two_trees(answer: Any, expected: Any, *inputs: Any) -> str | None:
    """Your tree beside an accepted one."""
    trees = [[*islice(_lines(tree), MOST_ROWS + 1)] for tree in (answer, expected)]
    rows = max(map(len, trees))
    if rows > MOST_ROWS or not all(line.text for line in trees[0]):
        return None
    left, shapes = MARGIN, []
    for title, lines in zip(("Yours", "An accepted tree"), trees, strict=True):
        shapes.append(f'<text x="{left}" y="{ROW}" font-weight="bold">{title}</text>')
        shapes += [_node(lines, number, left) for number in range(len(lines))]
        widths = (line.depth * INDENT + LETTER * len(line.branch + line.text) for line in lines)
        left += max(LETTER * len(title), *widths) + 2 * MARGIN
    height = ROW * (rows + 1) + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left}" height="{height}" '
        f'viewBox="0 0 {left} {height}" font-family="monospace" font-size="13">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}</svg>'
    )


def _lines(tree: Any, depth: int = 0, branch: str = "") -> Iterator[Line]:
    """Yield the nodes from the top. One that is neither a split nor a label has no text."""
    match [*tree.items()] if isinstance(tree, dict) else tree:
        case [(attribute, dict(branches))] if isinstance(tree, dict):
            yield Line(depth, branch, f"{str(attribute)[:LONGEST_TEXT]}?", is_leaf=False)
            for value in sorted(branches, key=str):
                yield from _lines(branches[value], depth + 1, f"{_short(value)} \u2192 ")
        case str() | float() | int() | None:
            yield Line(depth, branch, _short(tree), is_leaf=True)
        case _:
            yield Line(depth, branch, "", is_leaf=True)


def _short(value: object) -> str:
    text = repr(value)
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}\u2026"


def _node(lines: list[Line], number: int, left: int) -> str:
    line = lines[number]
    x, y = left + line.depth * INDENT, ROW * (number + 2)
    style = 'fill="#00704f"' if line.is_leaf else 'fill="#005a94" font-weight="bold"'
    text = "".join(letter if letter.isprintable() else "?" for letter in line.text)
    shape = (
        f'<text x="{x}" y="{y}">{escape(line.branch)}<tspan {style}>{escape(text)}</tspan></text>'
    )
    if line.depth == 0:
        return shape
    parent = max(above for above in range(number) if lines[above].depth < line.depth)
    elbow = f"M{x - INDENT + 6} {ROW * (parent + 2) + 5}V{y - 4}H{x - 3}"
    return f'<path d="{elbow}" fill="none" stroke="#888"/>{shape}'


for exercise in grow, one_r:
    exercise.picture(two_trees)
