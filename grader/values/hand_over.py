"""What a helper hands on to the code that calls it, beyond the values that its exercise checks."""

import dis
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from grader.values.calls import Call, content_of
from grader.values.compare import compare
from grader.values.containers import Containers, containers_of
from grader.values.instances import attributes_of
from grader.values.libraries import adapter_for
from grader.values.plain import comparable, is_number, plain
from grader.values.tolerance import Tolerance

# Plays a case, given what to do with each checked result and how to make each call.
Player = Callable[[Callable[[Any], Any], Callable[..., Any]], Any]

RESULTS, ARGUMENTS = "<results>", "<arguments>"  # A caller has these without naming them.
_CHECKED = object()
_MOST_ITEMS, _MOST_PARTS, _DEEPEST = 24, 1000, 16
_ROUGHLY = Tolerance(rtol=1e-4, atol=1e-5)
_OF_A_NETWORK = "_parameters", "_buffers", "_modules"


class HandOver(NamedTuple):
    containers: dict[str, Containers]  # Of each method's result, or under "" of a function's.
    # Samples of all that the calls leave behind, by the attribute or global variable that holds it.
    parts: dict[str, tuple[Any, ...]]

    def differences(self, references: "HandOver") -> set[str]:
        """Return the names of the parts that are not checked, and not as the reference's."""
        ours = references.parts
        checked = {name for name in ours if all(each is _CHECKED for each in ours[name])}
        return {n for n, own in self.parts.items() if _differs(own, ours.get(n, ()))} - checked

    def unchecked(self) -> set[str]:
        """Return the names under which the reference leaves something that is not checked."""
        return {name for name, samples in self.parts.items() if _has_unchecked(samples)}


def hand_over(subject: Any, calls: list[Call], play: Player, *, is_reference: bool) -> HandOver:
    """Play a case, and look at what the subject's calls return, are given and change."""
    steps, every_result, checked = iter(calls), list[Any](), list[Any]()
    containers: dict[str, Containers] = {}
    results: list[Any] = []
    arguments: list[Any] = []
    before = {name: content_of(value) for name, value in _variables_of(subject).items()}

    def make(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        call = next(steps)
        every_result.append(result := function(*args, **kwargs))
        owner = None if call.target is None else every_result[call.target]
        is_method = isinstance(subject, type) and isinstance(owner, subject)
        if not call.operation and (call.target is None or is_method):
            containers.setdefault(call.method or "__call__" * is_method, containers_of(result))
            results.append(result)
            arguments.append((owner, args, kwargs))
        return result

    play(checked.append, make)
    sampler = _Sampler(checked if is_reference else [])
    sampler.add(RESULTS, results)
    sampler.add(ARGUMENTS, arguments)
    # The reference's variables hold what the case before left, so a change may not show.
    assigned = _assigned_by(subject)
    for name, value in _variables_of(subject).items():
        may_change = name in assigned or isinstance(value, dict | list | set | deque)
        if (is_reference and may_change) or content_of(value) != before.get(name):
            sampler.add(name, [value])
    return HandOver(containers, dict(sampler.parts))


def _functions_of(subject: Any) -> list[FunctionType]:
    members = vars(subject).values() if isinstance(subject, type) else [subject]
    return [each for each in members if hasattr(each, "__code__")]


def _variables_of(subject: Any) -> dict[str, Any]:
    """Return the global variables that a function, or a class's methods, mention."""
    return {
        name: function.__globals__[name]
        for function in _functions_of(subject)
        for name in function.__code__.co_names
        if _is_data(function.__globals__.get(name, NotImplemented))
    }


def _assigned_by(subject: Any) -> set[str]:
    steps = (step for each in _functions_of(subject) for step in dis.get_instructions(each))
    return {step.argval for step in steps if step.opname == "STORE_GLOBAL"}


class _Sampler:
    """Gives small data that is equal for equal values. Objects are taken apart by attribute."""

    def __init__(self, checked: list[Any]) -> None:
        self.parts: defaultdict[str, tuple[Any, ...]] = defaultdict(tuple)
        self._checked = {id(part) for each in checked for part in _with_items(each)}
        self._objects: set[int] = set()
        self._room = _MOST_PARTS

    def add(self, name: str, values: Iterable[Any], depth: int = 0, checked: bool = False) -> None:
        samples = tuple(self._sample(value, depth, checked) for value in values)
        self.parts[name] += samples

    def _sample(self, value: Any, depth: int, checked: bool) -> Any:
        checked, self._room = checked or id(value) in self._checked, self._room - 1
        sample: Any = None
        if self._room < 0 or depth > _DEEPEST:
            pass
        elif not _is_data(value):
            self._take_apart(value, depth, checked)
        elif isinstance(value, Mapping | list | tuple | deque):
            items = sorted(value.items(), key=_by_key) if isinstance(value, Mapping) else value
            sample = tuple(self._sample(v, depth + 1, checked) for v in islice(items, _MOST_ITEMS))
        elif isinstance(data := comparable(value), np.ndarray):
            sample = [list(data.shape), plain(data.flat[:: data.size // _MOST_ITEMS + 1])]
        elif isinstance(value, set | frozenset):
            sample = sorted(map(repr, value))[:_MOST_ITEMS]
        else:
            sample = data if is_number(data) else repr(data)[:200]
        return _CHECKED if checked else sample

    def _take_apart(self, value: Any, depth: int, checked: bool) -> None:
        is_code = isinstance(value, type | ModuleType) or hasattr(value, "__name__")
        if is_code or id(value) in self._objects:
            return
        self._objects.add(id(value))
        has_attributes = hasattr(value, "__dict__") or hasattr(value, "__slots__")
        attributes = attributes_of(value) if has_attributes else {}
        for name in _OF_A_NETWORK if hasattr(type(value), "named_parameters") else ():
            attributes |= attributes.pop(name)
        for name, part in attributes.items():
            self.add(name, [part], depth + 1, checked)


def _is_data(value: Any) -> bool:
    kinds = Mapping, list, tuple, deque, set, frozenset, str, bytes, np.ndarray
    if value is None or is_number(value) or isinstance(value, kinds):
        return True
    return adapter_for(value) is not None and comparable(value) is not value  # Not a network.


def _by_key(item: tuple[Any, Any]) -> str:
    return repr(item[0])


def _with_items(value: Any) -> list[Any]:
    """A script may gather what it checks in a new list."""
    return [value, *value] if isinstance(value, list | tuple) else [value]


def _has_unchecked(sample: Any) -> bool:
    if type(sample) is tuple:
        return any(map(_has_unchecked, sample))
    return sample is not _CHECKED and sample is not None


def _differs(own: Any, ours: Any) -> bool:
    if type(ours) is tuple:
        return type(own) is not tuple or len(own) != len(ours) or any(map(_differs, own, ours))
    return ours is not _CHECKED and compare(own, ours, _ROUGHLY) is not None
