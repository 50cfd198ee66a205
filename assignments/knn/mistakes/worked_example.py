"""Mistakes in the example that is worked by hand."""

from ..exercises import (
    label_a,
    label_b,
)

for label, wrong in (label_a, "+"), (label_b, "-"):
    label.mistake(
        "miscounted_neighbours",
        wrong,
        "Measure the distance to all eight points, keep the three nearest, and count their labels.",
    )
