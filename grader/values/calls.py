"""A case as it travels, and how it is played: alike on the reference and on a student's code."""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from grader.values.codec import Handle, Resolve, decode, encode
from grader.values.script import SUBJECT, evaluate

Argument = tuple[int, int | str]  # The number of a call, and a position or keyword in it.
_Given = dict[Argument, Any]


class Call(Struct, array_like=True, frozen=True, gc=False):
    """An encoded `Step`."""

    target: int | None
    method: str | None
    args: bytes
    kwargs: bytes | None
    checked: bool
    changes: tuple[Argument, ...] = ()  # If any, these are its answer, and its result is not.
    operation: str | None = None


def play(
    subject: Any,
    calls: list[Call],
    resolve: Resolve,
    keep: Callable[[Any], Any],
    make: Callable[..., Any] = operator.call,
) -> list[Any]:
    """Make the calls, each on its own copy of the inputs. Return `keep` of each checked answer.

    Each is made by `make(function, *args, **kwargs)`, which may watch it or time it.
    """
    results: list[Any] = []
    given: _Given = {}
    wanted = {argument for call in calls for argument in call.changes}
    kept = []
    for number, call in enumerate(calls):
        function, args, kwargs = _prepare(subject, call, results, resolve)
        if wanted:
            given |= {key: each for key, each in _arguments(number, args, kwargs) if key in wanted}
        results.append(make(function, *args, **kwargs))
        if call.changes:
            changed = tuple(given[argument] for argument in call.changes)
            kept.append(keep(changed if len(changed) > 1 else changed[0]))
        elif call.checked:
            kept.append(keep(results[-1]))
    return kept


def effects(subject: Any, calls: list[Call], resolve: Resolve) -> dict[int, dict[Argument, bool]]:
    """For each checked call that returns None, tell which arguments it changes and which not.

    A method can also change the arguments that its object was made with.
    """
    results: list[Any] = []
    given: _Given = {}
    found = {}
    for number, call in enumerate(calls):
        function, args, kwargs = _prepare(subject, call, results, resolve)
        if not call.operation:
            given.update(_arguments(number, args, kwargs))
        in_reach = [key for key in given if call.checked and key[0] in (number, call.target)]
        before = {key: content_of(given[key]) for key in in_reach}
        results.append(function(*args, **kwargs))
        if call.checked and results[-1] is None and not call.operation:
            found[number] = {key: content_of(given[key]) != before[key] for key in in_reach}
    return found


def _prepare(
    subject: Any, call: Call, results: list[Any], resolve: Resolve
) -> tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]:
    def resolve_step(handle: Handle) -> Any:
        return results[int(handle.key)] if handle.owner == "step" else resolve(handle)

    function = subject if call.target is None else results[call.target]
    if call.operation == SUBJECT:
        return lambda: subject, (), {}
    if call.operation:
        function = _as_function(call.operation)
    elif call.method:
        function = getattr(function, call.method)
    kwargs = decode(call.kwargs, resolve_step, exact=True) if call.kwargs else {}
    return function, decode(call.args, resolve_step, exact=True), kwargs


@lru_cache(maxsize=4096)
def _as_function(operation: str) -> Callable[..., Any]:
    names = [f"_{number}" for number in range(operation.count("{}"))]
    return evaluate(f"lambda {', '.join(names)}: {operation.format(*names)}")


def _arguments(
    number: int, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Iterator[tuple[Argument, Any]]:
    yield from (((number, position), value) for position, value in enumerate(args))
    yield from (((number, keyword), value) for keyword, value in kwargs.items())


def content_of(value: Any) -> bytes:
    return encode(value, lambda other: Handle("judge", str(id(other)), ""))
