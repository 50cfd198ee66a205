"""Small pieces of wording that many messages share."""

from collections.abc import Iterable, Sequence

ORDINALS = "first", "second", "third", "fourth"


def first_few(names: Sequence[str], most: int) -> str:
    """Return such as "a, b and 7 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def code_names(names: Iterable[str]) -> str:
    """Return such as "`fit`, `predict` and `score`"."""
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def first_line(message: str) -> str:
    """Return the first with a word in it. Some libraries start an error with a row of stars."""
    lines = (line.strip() for line in message.split("\n"))
    return next((line for line in lines if any(map(str.isalnum, line))), "")


def first_paragraph(text: str) -> str:
    """Return it on one line, as a title."""
    return " ".join(text.split("\n\n")[0].split())
