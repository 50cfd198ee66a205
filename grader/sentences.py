"""Lists of names, as a message gives them."""

from collections.abc import Iterable, Sequence


def first_few(names: Sequence[str], most: int) -> str:
    """Return such as "a, b and 7 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def code_names(names: Iterable[str]) -> str:
    """Return such as "`fit`, `predict` and `score`"."""
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
