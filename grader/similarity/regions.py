"""Where two authors' code matches, for reading side by side."""

from collections import Counter
from typing import NamedTuple

from grader.records.result import Excerpt
from grader.similarity.authors import Author
from grader.similarity.ranking import SimilarPair
from grader.similarity.winnowing import GRAM, hashes


class Region(NamedTuple):
    excerpt: Excerpt  # A whole function, or a run of code between functions.
    marked: frozenset[int]  # The numbers of the lines that match.


class Match(NamedTuple):
    left: Region
    right: Region


class _Located(NamedTuple):
    excerpt: Excerpt
    lines: dict[int, set[int]]  # By fingerprint.

    def region(self, other: "_Located") -> Region:
        shared = self.lines.keys() & other.lines.keys()
        return Region(self.excerpt, frozenset().union(*(self.lines[value] for value in shared)))


def matches(pair: SimilarPair) -> list[Match]:
    """Return each matching passage of the left side beside its closest one, largest first."""
    rights = _locate(pair.right, pair.shared)
    homes = {value: index for index, right in enumerate(rights) for value in right.lines}
    found = []
    for left in _locate(pair.left, pair.shared):
        [(closest, _)] = Counter(homes[value] for value in left.lines).most_common(1)
        found.append(Match(left.region(rights[closest]), rights[closest].region(left)))
    return sorted(found, key=lambda match: -len(match.left.marked))


def _locate(author: Author, wanted: frozenset[int]) -> list[_Located]:
    located = []
    for piece, passage in author.passages():
        lines: dict[int, set[int]] = {}
        for start, value in enumerate(hashes(passage).tolist()):
            if value in wanted:
                run = passage.tokens[start : start + GRAM]
                lines.setdefault(value, set()).update(token.line for token in run)
        if lines:
            source = piece.source.split("\n")[passage.first_line - 1 : passage.last_line]
            excerpt = Excerpt(piece.place, passage.first_line, "\n".join(source))
            located.append(_Located(excerpt, lines))
    return located
