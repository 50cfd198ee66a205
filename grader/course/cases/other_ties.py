"""Asking the reference again with its ties broken in other ways, wherever its values come from."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType
from typing import Any
from weakref import WeakKeyDictionary

from grader.course.cases.case import Case
from grader.course.cases.reached_code import codes_in, functions_reached
from grader.course.cases.tie_breaker import BREAKER, TieBreaker, handing_over_ties

_known: WeakKeyDictionary[Case, bool] = WeakKeyDictionary()


def hangs_on_a_tie(case: Case) -> bool:
    """Say whether the first, or the last, of the values that tie gives an answer that fails."""
    if case not in _known:
        _known[case] = any(_fails(case, TieBreaker(step)) for step in (-1, 1)) and _repeats(case)
    return _known[case]


def hangs_on_a_sign(case: Case) -> bool:
    """Say whether it fails once the vectors of each decomposition are negated."""
    return _fails(case, TieBreaker(sign=-1)) and not hangs_on_a_tie(case)


def _repeats(case: Case) -> bool:
    """A reference that keeps a count, say, gives another answer whatever it does with ties."""
    return case.difference(case.ask_the_reference()) is None


def _fails(case: Case, breaker: TieBreaker) -> bool:
    if not case.exercise.accepts_one_answer:
        return False
    with suppress(Exception), _breaking_ties(case.exercise.reference, breaker):
        return case.difference(case.ask_the_reference()) is not None
    return False


@contextmanager
def _breaking_ties(reference: Any, breaker: TieBreaker) -> Iterator[None]:
    originals = {each: each.__code__ for each in functions_reached(reference)}
    try:
        for function, code in originals.items():
            rewritten = _rewritten("".join(inspect.findsource(function)[0]))
            function.__code__ = rewritten.get((code.co_qualname, code.co_firstlineno), code)
            function.__globals__[BREAKER] = breaker
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code
            function.__globals__.pop(BREAKER, None)


@lru_cache(maxsize=16)
def _rewritten(source: str) -> dict[tuple[str, int], CodeType]:
    module = compile(handing_over_ties(source), "<reference>", "exec")
    return {(code.co_qualname, code.co_firstlineno): code for code in codes_in(module)}
