"""Values as a report shows them."""

from collections.abc import Mapping
from typing import Any

from grader.values.literal import literal

LONGEST_SHOWN = 1500


def shown(value: Any, names: Mapping[int, str] | None = None) -> str:
    """Return `literal`, cut to a length that a report can show."""
    text = literal(value, names, most=LONGEST_SHOWN)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]} …"
