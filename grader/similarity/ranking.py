"""Ranking pairs of authors by the rare things that they share."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import cbrt, prod, sqrt
from typing import NamedTuple

from grader.similarity.authors import Author, Quirk
from grader.similarity.tokens import passages
from grader.similarity.winnowing import every_hash, fingerprints

FEWEST_SHARED = 3  # Fingerprints. Fewer are one short expression.
DOUBT = 10  # The weight of fingerprints at which wholly shared code scores a half.
LOWEST_SCORE = 0.15
RARE_SHARE = 0.01  # Of the class. An answer that more gave is an ordinary slip.

# The work for each author is bounded, so time grows in step with the class.
_LOOKUPS = 1000  # Holders of their rarest fingerprints that are counted.
_CANDIDATES = 10  # The commonest of those, which are compared in full.
_NEIGHBOURS = 3  # The best of those, which are kept.


@dataclass(frozen=True)
class SimilarPair:
    left: Author
    right: Author  # The reference is always on this side.
    score: float  # From 0 to 1. It orders the pairs, and is no probability.
    overlap: float  # The share of the smaller side's uncommon code that the other has too.
    answers: list[str]  # The rare answers that they share, described.
    alike: list[str]  # Other students who sent the same code, where these two did.
    shared: frozenset[int] = field(repr=False)  # Fingerprints.


class _Version(NamedTuple):
    """Code that is the same once normalised. However many sent it, it is compared once."""

    prints: frozenset[int]
    authors: list[Author]


def rank(authors: Sequence[Author], template: Iterable[str] = ()) -> list[SimilarPair]:
    """Return the pairs that are worth a look, most alike first."""
    teams = len({author.team for author in authors if author.student is not None})
    given = every_hash(passage for source in template for passage in passages(source))
    prints = {a: fingerprints(each for _, each in a.passages()) - given for a in authors}
    distinct = {(a.team, prints[a]) for a in authors if a.student is not None}
    holders = Counter(value for _, values in distinct for value in values)
    common = {value for value, count in holders.items() if count > max(teams / 2, 2)}
    evidence = _Evidence({a: values - common for a, values in prints.items()}, teams)

    found: dict[frozenset[object], SimilarPair] = {}
    for pair in evidence.pairs():
        if pair.score >= LOWEST_SCORE:
            found.setdefault(frozenset((pair.left.team, pair.right.team)), pair)
    return sorted(found.values(), key=lambda p: (-p.score, p.left.label, p.right.label))


class _Evidence:
    def __init__(self, prints: dict[Author, frozenset[int]], teams: int) -> None:
        self._prints = prints
        senders = defaultdict(list)
        # The reference comes first, so that it stands for those who handed it in.
        for author in sorted(prints, key=lambda author: author.student or ""):
            if len(prints[author]) >= FEWEST_SHARED:
                senders[prints[author]].append(author)
        self._versions = [_Version(*each) for each in senders.items()]
        self._holders: dict[int, list[int]] = defaultdict(list)
        for index, version in enumerate(self._versions):
            for value in version.prints:
                self._holders[value].append(index)
        # A weight falls slowly with its holders, so code that hundreds copied still stands out.
        self._weights = {v: min(1, cbrt(2 / len(held))) for v, held in self._holders.items()}
        self._totals = {values: self._weigh(values) for values in set(prints.values())}

        quirky: dict[Quirk, dict[object, Author]] = defaultdict(dict)
        for author in prints:
            for quirk in author.quirks:
                quirky[quirk].setdefault(author.team, author)
        most = max(2, min(teams / 2, 3), min(teams * RARE_SHARE, 10))
        self._rare = {q: list(held.values()) for q, held in quirky.items() if len(held) <= most}

    def pairs(self) -> Iterator[SimilarPair]:
        for version in self._versions:
            first, *rest = version.authors
            if second := next((a for a in rest if a.team != first.team), None):
                yield self._pair(first, second, version.authors)
        for version in self._versions:
            pairs = (
                self._pair(version.authors[0], other.authors[0])
                for other in self._candidates(version)
                if other.authors[0].team != version.authors[0].team
            )
            yield from heapq.nlargest(_NEIGHBOURS, pairs, key=lambda pair: pair.score)
        for holders in self._rare.values():
            for left, right in combinations(holders, 2):
                yield self._pair(left, right)

    def _candidates(self, version: _Version) -> list[_Version]:
        """Return the versions that share most of this one's rarest fingerprints."""
        votes: Counter[int] = Counter()
        room = _LOOKUPS
        for value in sorted(version.prints, key=lambda value: (-self._weights[value], value)):
            if len(holders := self._holders[value]) > 1:
                votes.update(holders[:room])
                if (room := room - len(holders)) <= 0:
                    break
        nearest = (self._versions[index] for index, _ in votes.most_common(_CANDIDATES + 1))
        return [other for other in nearest if other is not version]

    def _pair(self, one: Author, other: Author, alike: Sequence[Author] = ()) -> SimilarPair:
        left, right = sorted((one, other), key=lambda a: (a.student is None, a.label))
        shared = self._prints[left] & self._prints[right]
        if len(shared) < FEWEST_SHARED:
            shared = frozenset()
        weight = self._weigh(shared)
        smaller = min(self._totals[self._prints[left]], self._totals[self._prints[right]])
        quirks = sorted(quirk for quirk in left.quirks & right.quirks if quirk in self._rare)
        innocence = prod(1 - q.strength / sqrt(len(self._rare[q]) - 1 or 1) for q in quirks)
        return SimilarPair(
            left,
            right,
            score=1 - (1 - weight / (smaller + DOUBT)) * innocence,
            overlap=min(1, weight / smaller) if weight else 0,
            answers=[quirk.description for quirk in quirks],
            alike=[author.label for author in alike if author not in (left, right)],
            shared=shared,
        )

    def _weigh(self, values: frozenset[int]) -> float:
        return sum(self._weights.get(value, 0) for value in values)
