"""Finding what separates the inputs that fail from those that pass, and confirming it."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.neighbours import neighbours
from grader.feedback.evidence.study import LARGEST_STUDIED, Study
from grader.feedback.facts.fact import Fact, Rank
from grader.judge.case_set import CaseSet
from grader.judge.trial import Reply
from grader.values.shown import shown

_TRIED = 4  # Conditions put to the new draws. Among many, one would fit by chance.
_FEWEST_RIGHT = 5  # On the other side of a condition, in each set of draws.
_FEWEST_WRONG = 2
_VARIED = 6  # How many of the failing inputs are changed a little, to see what matters.
_WIDEST = 0.6  # The share of all inputs that meet a condition.
_BY_CHANCE = 0.01  # The highest probability that all the failures meet it by chance.
_LEAST_SHARE = 0.25  # Of the inputs that meet a condition, for it to explain anything.
_MOST_LEFT = 0.5  # The share of other inputs that may fail, where a condition is one of several.


@dataclass(frozen=True)
class Condition:
    facts: tuple[Fact, ...]
    needs_all: bool = True  # Otherwise any one of the facts is enough.
    is_whole: bool = True  # No input fails without it.

    def holds(self, facts: frozenset[Fact]) -> bool:
        return (all if self.needs_all else any)(fact in facts for fact in self.facts)

    def __str__(self) -> str:
        return (" and " if self.needs_all else ", or where ").join(f.words for f in self.facts)


def failing_condition(evidence: Evidence) -> Cause | None:
    """Return the condition under which the code fails, if new draws bear it out on both sides.

    Failing inputs are also tried with one part changed, to part facts that are drawn together.
    """
    study = evidence.study
    pool = _studied(evidence.unscored[: len(study.pool.cases)])
    if sum(reply.is_right for reply in pool) < _FEWEST_RIGHT:
        return None
    varied = cache(partial(_varied, evidence, pool))
    fitting = (each for each in _candidates(study, pool) if _fits(study, each, pool))
    candidates = (each for each in fitting if _survives(study, each, varied()))
    for condition in itertools.islice(candidates, _TRIED):
        further = _studied(evidence.further)
        # Scored cases may refute the condition, but never suggest one.
        replies = [*pool, *further, *varied(), *evidence.scored.replies]
        if _fits(study, condition, further) and _survives(study, condition, replies):
            inside = _sides(study, condition, replies)[0]
            return _in_words(study, condition, inside)
    return None


def _survives(study: Study, condition: Condition, replies: list[Reply]) -> bool:
    """Say whether no reply contradicts what the student would be told."""
    inside, outside = _sides(study, condition, replies)
    is_always = all(not reply.is_right for reply in inside)
    if not condition.is_whole:
        return is_always
    # Sizes and uniform inputs go with many causes, so they count only if all such inputs fail.
    is_vague = any(fact.rank in (Rank.UNIFORM, Rank.SIZE) for fact in condition.facts)
    is_telling = is_always or not is_vague
    return is_telling and all(reply.is_right for reply in outside)


def _varied(evidence: Evidence, pool: list[Reply]) -> list[Reply]:
    """Return replies to inputs that differ from a failing one in a single part."""
    wrong = [reply for reply in pool if not reply.is_right]
    chosen = wrong[:: len(wrong) // _VARIED + 1]
    cases = [case for reply in chosen for case in neighbours(evidence.study, reply.case)]
    replies = evidence.search.replies(CaseSet(cases), evidence.scored)
    # To fail in a new way may only show that the input was not valid.
    ways = {reply.failure and reply.failure.kind for reply in wrong}
    return [r for r in replies if r.is_right or (r.failure and r.failure.kind) in ways]


def _studied(replies: list[Reply]) -> list[Reply]:
    return [reply for reply in replies if reply.case.size <= LARGEST_STUDIED]


def _sides(
    study: Study, condition: Condition, replies: list[Reply]
) -> tuple[list[Reply], list[Reply]]:
    """Return the replies whose inputs meet the condition, and then the others."""
    inside: list[Reply] = []
    outside: list[Reply] = []
    for reply in _studied(replies):
        (inside if condition.holds(study.facts(reply.case)) else outside).append(reply)
    return inside, outside


def _fits(study: Study, condition: Condition, replies: list[Reply]) -> bool:
    """Say whether enough replies on both sides bear the condition out."""
    inside, outside = _sides(study, condition, replies)
    wrong = sum(not reply.is_right for reply in inside)
    right = [reply for reply in outside if reply.is_right]
    # Code that is right only where the answer is always the same is right by luck.
    if len(right) < _FEWEST_RIGHT or len({shown(reply.value) for reply in right[:40]}) < 2:
        return False
    # One wrong answer is enough for a boundary such as the empty list, which has no other input.
    is_boundary = wrong == len(inside) and all(f.rank is Rank.SPECIAL for f in condition.facts)
    if wrong < (1 if is_boundary else _FEWEST_WRONG):
        return False
    if not condition.is_whole:
        return _is_a_mistake_of_its_own(inside, outside)
    if len(right) < len(outside):
        return False
    return wrong == len(inside) or _is_telling_in_part(condition, inside, len(replies))


def _is_a_mistake_of_its_own(inside: list[Reply], outside: list[Reply]) -> bool:
    """Say whether the inputs inside fail in a way that sets them apart from other failures."""
    others = [reply for reply in outside if not reply.is_right]
    # Wrong answers can fill a small group by chance, so only crashes and None count.
    gives_nothing = all(not reply.is_right and reply.value is None for reply in inside)
    is_apart = set(map(_way, inside)).isdisjoint(map(_way, others))
    is_narrow = len(inside) <= _WIDEST * (len(inside) + len(outside))
    return gives_nothing and is_apart and is_narrow and len(others) <= _MOST_LEFT * len(outside)


def _is_telling_in_part(condition: Condition, inside: list[Reply], total: int) -> bool:
    """Where some inputs meet a condition and still pass, it has to be narrow to tell anything."""
    fact, *others = condition.facts
    if others or fact.rank is Rank.SIZE:
        return False
    wrong, width = sum(not reply.is_right for reply in inside), len(inside) / total
    is_narrow = width <= _WIDEST and width**wrong <= _BY_CHANCE
    is_common = wrong >= _LEAST_SHARE * len(inside)
    return is_narrow and is_common and (fact.rank is Rank.SPECIAL or _is_spread(inside))


def _way(reply: Reply) -> object:
    """Return how it fails: by which exception at which line, or else whether it gives None."""
    if failure := reply.failure:
        return failure.kind, failure.traceback.partition("\n  ")[0]
    return reply.value is None


def _is_spread(inside: list[Reply]) -> bool:
    """Where whole groups meet a condition and pass, it only marks the group that fails."""
    failing = {reply.case.group for reply in inside if not reply.is_right}
    return sum(reply.case.group in failing for reply in inside) >= 0.75 * len(inside)


def _candidates(study: Study, pool: list[Reply]) -> Iterator[Condition]:
    """Yield the conditions that the pool suggests, the tightest and simplest first."""
    wrong = {number for number, reply in enumerate(pool) if not reply.is_right}
    where: dict[Fact, set[int]] = defaultdict(set)
    for number, reply in enumerate(pool):
        for fact in study.facts(reply.case):
            if fact.rank is not Rank.UNSAID:
                where[fact].add(number)
    # A needed fact holds of every failing input. One that is enough holds of no passing input.
    needed = [fact for fact in where if wrong <= where[fact]]
    needed.sort(key=lambda fact: (len(where[fact]), fact.order))
    enough = [fact for fact in where if where[fact] <= wrong and fact.rank <= Rank.PLAIN]
    enough.sort(key=lambda fact: (-len(where[fact]), fact.order))

    yield from (Condition((fact,)) for fact in needed if where[fact] == wrong)
    for a, b in itertools.combinations(enough[:8], 2):
        if where[a] | where[b] == wrong and wrong not in (where[a], where[b]):
            yield Condition((a, b), needs_all=False)
    for a, b in itertools.combinations([f for f in needed[:8] if where[f] != wrong], 2):
        if where[a] & where[b] == wrong and max(a.rank, b.rank) <= Rank.PLAIN:
            yield Condition((a, b))
    yield from (
        Condition((fact,)) for fact in needed if where[fact] != wrong and fact.rank < Rank.SIZE
    )
    for fact in enough:
        if where[fact] != wrong and (fact.rank < Rank.PLAIN or 2 * len(where[fact]) >= len(wrong)):
            yield Condition((fact,), is_whole=False)


def _in_words(study: Study, condition: Condition, inside: list[Reply]) -> Cause:
    if not condition.is_whole:
        hint = (
            f"Your code fails on every input that we tried where {condition}, and on some others."
        )
    elif not any(reply.is_right for reply in inside):
        hint = f"Your code fails on every input that we tried where {condition}, and on no other."
    else:
        hint = f"Of the inputs that we tried, your code fails only on some where {condition}."
    name = "_".join(["fails_where", *re.findall(r"\w+", str(condition))])
    return Cause(name, hint, is_shown_by=lambda reply: condition.holds(study.facts(reply.case)))
