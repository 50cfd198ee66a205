"""Pictures for counterexamples."""

from html import escape
from typing import Any

from grader import Function

from .exercises import minimiser
from .rules import minimisers, risks

WIDTH, ROW, BAR = 360, 46, 250
INK, RIGHT, WRONG, OTHER = "#1b1f24", "#2e7d4f", "#c0392b", "#9aa4af"


@minimiser.picture
def risk_bars(
    answer: Any, expected: Any, hypotheses: list[Function], X: Any, y: Any, loss: Function
) -> str | None:
    """The empirical risk of each hypothesis, with the least and your choice marked."""
    if not any(answer is h for h in hypotheses):
        return None
    scores = risks(hypotheses, X, y, loss)
    best = minimisers(hypotheses, X, y, loss).options
    low, high = min(0, *scores), max(0, *scores)
    scale = BAR / (high - low or 1)
    parts = []
    for row, (h, score) in enumerate(zip(hypotheses, scores, strict=True)):
        colour, note = (RIGHT, " (least)") if h in best else (OTHER, "")
        if h is answer:
            colour, note = WRONG, " (yours)"
        top, left = row * ROW + 20, 10 + (min(score, 0) - low) * scale
        length = max(abs(score) * scale, 2)
        parts.append(
            f'<text x="10" y="{top}">{escape(h.source)}{note}</text>'
            f'<rect x="{left:.0f}" y="{top + 6}" width="{length:.0f}" height="14" fill="{colour}"/>'
            f'<text x="{left + length + 6:.0f}" y="{top + 18}">{score:.4g}</text>'
        )
    height = len(hypotheses) * ROW + 10
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="{INK}">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )
