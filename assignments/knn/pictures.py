"""Draws a failing neighbour case: the points, the query, the k nearest."""

from html import escape
from typing import Any

import numpy as np

from . import rules
from .exercises import classify, regress, weighted

SIDE, MARGIN, CAPTION_LINE = 300, 36, 18
# Colours that stay apart for colour-blind readers. Each point carries its label as text too.
COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#6b6b6b"
MOST_POINTS = 12


def neighbourhood(
    answer: Any,
    expected: Any,
    X: np.ndarray,
    y: np.ndarray,
    x: np.ndarray,
    k: int,
    metric: str = "euclidean",
) -> str | None:
    """The training points with their labels, and lines from the query to its k nearest."""
    if X.shape[1] > 2 or len(X) > MOST_POINTS:
        return None
    *places, query = _places(np.vstack([X, x]))
    if len({*places}) < len(np.unique(X, axis=0)):
        return None  # The scales are too far apart to tell the points from each other.
    near = rules.neighbours(rules.distances(X, x, metric), k)
    optional = near.tied if len(near.tied) > near.places else []
    shapes = [_line(query, places[row], dashed=row in optional) for row in near.sure + near.tied]

    labels = y.tolist()
    above: list[tuple[int, int]] = []
    for place in dict.fromkeys(places):
        here = [label for label, other in zip(labels, places, strict=True) if other == place]
        kind = sorted(set(labels)).index(here[0]) if len(set(here)) == 1 else -1
        colour = COLOURS[kind % len(COLOURS)]
        shapes.append(f'<circle cx="{place[0]}" cy="{place[1]}" r="6" fill="{colour}"/>')
        is_crowded = any(abs(place[0] - u) < 56 and abs(place[1] - v) < 14 for u, v in above)
        above += [] if is_crowded else [place]
        baseline = place[1] + (21 if is_crowded else -11)
        shapes.append(_text(place[0], baseline, ", ".join(map(repr, here))))
    cross = f"M{query[0] - 6} {query[1] - 6}l12 12m0 -12l-12 12"
    shapes.append(f'<path d="{cross}" stroke="#111" stroke-width="3"/>')
    shapes.append(_text(query[0], query[1] + 21, "x"))
    # Short lines, since SVG does not wrap text and the reader's font may be wide.
    caption = [f"k = {k}, {metric} distance", "Lines lead to the neighbours."]
    if optional:
        caption.append(f"Dashed ones tie: any {near.places} will do.")
    for number, line in enumerate(caption):
        shapes.append(_text(SIDE // 2, SIDE + 12 + CAPTION_LINE * number, line))
    height = SIDE + CAPTION_LINE * len(caption) + 8
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE}" height="{height}" '
        f'viewBox="0 0 {SIDE} {height}" font-family="sans-serif" font-size="13" '
        'text-anchor="middle"><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(shapes)}</svg>"
    )


def _places(points: np.ndarray) -> list[tuple[int, int]]:
    """Fit the points into the picture, with both axes to one scale so that distances are true."""
    plane = np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
    centred = plane - (plane.min(axis=0) + plane.max(axis=0)) / 2
    fitted = centred / (abs(centred).max() or 1) * (SIDE / 2 - MARGIN)
    return [(round(SIDE / 2 + right), round(SIDE / 2 - up)) for right, up in fitted]


def _line(start: tuple[int, int], end: tuple[int, int], *, dashed: bool) -> str:
    dashes = ' stroke-dasharray="5 4"' if dashed else ""
    return f'<path d="M{start[0]} {start[1]}L{end[0]} {end[1]}" stroke="#888"{dashes}/>'


def _text(centre: int, baseline: int, text: str) -> str:
    # Moved inwards where it would stick out, and outlined in white to stand clear of the lines.
    half = min(4 * len(text), SIDE // 2)
    return (
        f'<text x="{min(max(centre, half), SIDE - half)}" y="{baseline}" stroke="#fff" '
        f'stroke-width="3" paint-order="stroke">{escape(text)}</text>'
    )


for exercise in classify, regress, weighted:
    exercise.picture(neighbourhood)
