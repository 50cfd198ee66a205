"""A mistake in using pandas, which any exercise on a table can show.

This file is loaded last, so each exercise's own symptoms are tried first.
"""

from typing import Any

from grader import Raised

from ..exercises import (
    conditional_entropy,
    entropy,
    grow,
    information_gain,
    naive_bayes,
    one_r,
    zero_r,
)


def index_taken_for_position(answer: Any, *inputs: Any) -> bool:
    return isinstance(answer, Raised) and answer.kind == "KeyError" and answer.message.isdigit()


for on_a_table in entropy, conditional_entropy, information_gain, zero_r, one_r, grow, naive_bayes:
    on_a_table.symptom(
        "You look something up by a number that is not among its labels. On a Series or a table, "
        "square brackets and `.loc` go by label, not by position."
    )(index_taken_for_position)
