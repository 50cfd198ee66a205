"""Asking the reference again with its ties broken in other ways, wherever its values come from."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from grader.course.cases.case import Case

_DIGITS = 10  # Values that agree this far are tied, and only rounding puts one first.
_known: WeakKeyDictionary[Case, bool] = WeakKeyDictionary()


def hangs_on_a_tie(case: Case) -> bool:
    """Say whether the first, or the last, of the values that tie gives an answer that fails."""
    if case not in _known:
        has_one_answer = not (case.exercise.pattern or case.exercise.rule)
        _known[case] = has_one_answer and any(_fails(case, step) for step in (-1, 1))
    return _known[case]


def _fails(case: Case, step: int) -> bool:
    with suppress(Exception), _going_through(case.exercise.reference, step):
        return case.difference(case.ask_the_reference()) is not None
    return False


@contextmanager
def _going_through(reference: Any, step: int) -> Iterator[None]:
    """Have its module look for the best forwards, with a `step` of 1, or else backwards."""
    members = vars(reference).values() if isinstance(reference, type) else [reference]
    scope = next(inspect.unwrap(each).__globals__ for each in members if inspect.isfunction(each))
    own = {pick.__name__: partial(_by_key, pick, step) for pick in (max, min, sorted)}
    changes: dict[str, Any] = {name: each for name, each in own.items() if name not in scope}
    aliases = [name for name, each in scope.items() if each is np]
    scope.update(changes | dict.fromkeys(aliases, _NumPy(step)))
    try:
        yield
    finally:
        for name in changes:
            del scope[name]
        scope.update(dict.fromkeys(aliases, np))


def _by_key(pick: Any, step: int, items: Iterable[Any], *others: Any, **options: Any) -> Any:
    if others or not (key := options.get("key")):  # The values that tie are then alike.
        return pick(items, *others, **options)
    return pick(list(items)[::step], **options | {"key": lambda item: _rounded(key(item))})


def _rounded(value: Any) -> Any:
    return float(f"{value:.{_DIGITS}g}") if isinstance(value, float) else value


class _NumPy:
    def __init__(self, step: int) -> None:
        self.argmax, self.argmin = (partial(_position, f, step) for f in (np.argmax, np.argmin))

    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)


def _position(pick: Callable[..., Any], step: int, values: Any, axis: int | None = None) -> Any:
    values = np.asarray(values)
    if values.dtype == float:
        fractions, exponents = np.frexp(values)
        values = np.ldexp(fractions.round(_DIGITS), exponents)
    if step == 1 or values.dtype == bool:  # The first True is looked for, and ties with none.
        return pick(values, axis)
    length = values.size if axis is None else values.shape[axis]
    return length - 1 - pick(np.flip(values, axis), axis)
