"""Errors that are the instructor's to fix, or ours."""

from collections.abc import Iterable
from difflib import get_close_matches

_LISTED = 20


class GraderError(Exception):
    """Stops a command. The message says where, what, and what to do next; no traceback is shown."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest known word, or else lists them."""
    known = list(known)
    nearest = get_close_matches(word.lower(), [k.lower() for k in known], n=1)
    if nearest:
        return f'Did you mean "{next(k for k in known if k.lower() == nearest[0])}"?'
    listed = ", ".join(known[:_LISTED]) + ", …" * (len(known) > _LISTED)
    return f"Choose from: {listed}." if known else "There are none."
