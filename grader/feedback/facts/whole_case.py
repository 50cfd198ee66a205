"""All the facts about a case: its arguments, its calls and its answer."""

import inspect
from collections import Counter
from collections.abc import Iterator
from typing import Any

from grader.course.cases.case import Case
from grader.feedback.evidence.arguments import Named, named_arguments
from grader.feedback.evidence.leaves import is_ordinary_number, is_scalar, leaves_of
from grader.feedback.facts.fact import Claim, Fact, PlainArgument, Rank
from grader.feedback.facts.one_argument import of_one, of_sizes
from grader.feedback.facts.two_arguments import of_pairs
from grader.values.plain import plain


def facts_of_inputs(case: Case) -> frozenset[Fact]:
    """Return what holds for the arguments of any of the case's calls."""
    claims: list[Claim] = []
    for step in case.script.steps:
        claims += _of_call(named_arguments(case, step))
    if case.is_script:
        claims += _of_script(case)
    return _holding(claims)


def facts_of_answer(case: Case) -> frozenset[Fact]:
    is_tie = case.exercise.rule is None and case.has_other_answers()
    answer: Any = None if case.has_other_answers() else plain(case.reference_answer)
    claims = [(is_tie, Rank.PLAIN, "more than one answer is right, as in a tie")]
    claims.append((answer in ([], {}, ""), Rank.PLAIN, "the right answer is empty"))
    if isinstance(answer, bool):
        claims.append((True, Rank.BROAD, f"the right answer is `{answer}`"))
    if isinstance(answer, list):
        is_negative = any(is_ordinary_number(leaf) and leaf < 0 for leaf in leaves_of(answer))
        claims.append((is_negative, Rank.BROAD, "the right answer holds a negative number"))
    if is_ordinary_number(answer):
        claims += [
            (answer == 0, Rank.BROAD, "the right answer is 0"),
            (answer < 0, Rank.BROAD, "the right answer is negative"),
            (answer % 1 > 0, Rank.BROAD, "the right answer is not a whole number"),
        ]
    return _holding(claims)


def _holding(claims: list[Claim]) -> frozenset[Fact]:
    return frozenset(Fact(rank, words) for holds, rank, words in claims if holds)


def _of_call(named: list[Named]) -> Iterator[Claim]:
    arguments = [PlainArgument(f"`{each.name}`", each.value) for each in named]
    for each, argument in zip(named, arguments, strict=True):
        if each.default is not inspect.Parameter.empty and is_scalar(argument.value):
            is_set = argument.value != each.default
            yield is_set, Rank.SPECIAL, f"{argument.name} is not its default"
        yield from of_one(argument)
    holders = [each for each in arguments if isinstance(each.value, list | dict)]
    if len(holders) > 1:
        numbers = [leaf for each in holders for leaf in each.leaves if is_ordinary_number(leaf)]
        yield from of_sizes("an argument", numbers, Rank.BROAD)
    yield from of_pairs(arguments)


def _of_script(case: Case) -> Iterator[Claim]:
    steps = case.script.steps
    for (_, name), count in Counter((id(s.target), s.method) for s in steps).items():
        if name:
            yield count > 1, Rank.PLAIN, f"`{name}` is called more than once on one object"
    made = sum(step.calls_the_exercise for step in steps)
    yield made > 1, Rank.PLAIN, f"`{case.exercise.name}` is called more than once"
