"""What the names and ids that people type say about who is who."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

_PLACEHOLDER = re.compile(r"0*|n ?a|nan|nil|none|null|tb[ad]|unknown")


def is_placeholder(cell: str) -> bool:
    """Say whether a cell holds what people type where they have no value, such as "N/A"."""
    return bool(_PLACEHOLDER.fullmatch(re.sub(r"[-#/.?_]", " ", cell.casefold()).strip()))


class ClassNames:
    """The names of a class, to check a match that rests on a number alone."""

    def __init__(self, names: Iterable[str | None]) -> None:
        self._names = list(filter(None, names))

    def is_anothers(self, name: str, listed: str) -> bool:
        """Say whether `name` is a classmate's, and not the one that is `listed` for its number."""
        return name != listed and _letters(listed) != _letters(name) in self._all

    def contradicts(self, name: str, listed: str) -> bool:
        """Say so too if they share no word. Names in different scripts may still be one's own."""
        if name == listed:
            return False
        one, other = latin_words(name), latin_words(listed)
        return bool(one and other and not one & other) or self.is_anothers(name, listed)

    @cached_property
    def _all(self) -> set[str]:
        return set(map(_letters, self._names)) - {""}


def name_key(name: str) -> str:
    """Return its words in their order, without case or punctuation."""
    words = re.sub(r"['\u2019]", "", unicodedata.normalize("NFKC", name)).casefold()
    return " ".join(re.sub(r"[-,._]", " ", words).split())


def latin_words(name: str) -> set[str]:
    """Return its words without their accents. A wrong code page spares only such letters."""
    return set(re.findall("[a-z]{2,}", _without_accents(name).casefold()))


def spellings_of(name: str) -> list[str]:
    """Return its words run together, from each in turn: "zoelind" and "lindzoe" for "Zoë Lind"."""
    words = re.findall(r"[^\W_]+", _without_accents(name).casefold())
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def _without_accents(name: str) -> str:
    return "".join(e for e in unicodedata.normalize("NFKD", name) if not unicodedata.combining(e))


def _letters(name: str) -> str:
    """Return what "Zoë Lind", "Lind, Zoe" and Canvas's "lindzoe" have in common."""
    return "".join(sorted(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())))
