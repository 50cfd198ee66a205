"""Instances of the course's own classes as inputs.

One crosses as the statements that make it: a call of its class, then any attributes that differ.
The judge writes them and a runner carries them out, never the other way round.
"""

from __future__ import annotations

import contextlib
import copy
import enum
import inspect
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import FrameType
from typing import Any, Literal

import msgspec

from grader.values.address import Address
from grader.values.codec import Export, Handle, Malformed, Resolve, decode, encode
from grader.values.literal import literal
from grader.values.script import evaluate

_WEIGHTS, _BUFFERS = "use_weights", "load_state_dict"
Arguments = tuple[tuple[Any, ...], dict[str, Any]]
Constructions = dict[int, tuple[object, Arguments]]  # By `id`. It keeps each object alive.
_Action = Literal["name", "call", "blank", "set", "fill"]
_SentStep = tuple[str, _Action, Address, str, bytes]
_Sent = list[_SentStep]


@contextlib.contextmanager
def noting_constructions(noted: Constructions, owns: Callable[[str], bool]) -> Iterator[None]:
    """Note the arguments that each object of these modules is made with."""

    def note(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if code.co_name == "__init__" and code.co_argcount:
            made = frame.f_locals[code.co_varnames[0]]
            init: Any = type(made).__init__
            if owns(type(made).__module__) and getattr(init, "__code__", None) is code:
                noted[id(made)] = made, _arguments(init, frame.f_locals)

    before = sys.gettrace()
    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(before)


def _arguments(init: Callable[..., None], values: Mapping[str, Any]) -> Arguments:
    signature = inspect.signature(init, follow_wrapped=False)
    given = {n: values[n] for n, p in signature.parameters.items() if values[n] is not p.default}
    if any(p.kind is p.VAR_POSITIONAL and values[n] for n, p in signature.parameters.items()):
        given = {name: values[name] for name in signature.parameters}
    bound = signature.bind_partial()
    bound.arguments.update(given)
    return bound.args[1:], bound.kwargs


@dataclass(frozen=True)
class _Making:
    """One statement that makes an object, or completes it."""

    variable: str
    action: _Action
    address: Address
    attribute: str = ""
    data: Any = None

    def as_sent(self, export: Export) -> _SentStep:
        data = encode(self.data, export, exact=True)
        return self.variable, self.action, self.address, self.attribute, data

    def source(self, names: Mapping[int, str]) -> str:
        variable, path = self.variable, self.address.path
        write = partial(literal, names=names, exact=True)
        match self.action:
            case "name":
                return ""
            case "blank":
                return f"{variable} = {path}.__new__({path})"
            case "call":
                args, kwargs = self.data
                parts = [write(each) for each in args]
                parts += [f"{key}={write(each)}" for key, each in kwargs.items()]
                return f"{variable} = {path}({', '.join(parts)})"
            case "set":
                return f"{variable}.{self.attribute} = {write(self.data)}"
        if self.attribute == _WEIGHTS:
            lines = (f"    {name!r}: {literal(each)},\n" for name, each in self.data.items())
            return _filling(variable, _WEIGHTS, f"{{\n{''.join(lines)}}}")
        return _filling(variable, self.attribute, write(self.data))


def _filling(variable: str, how: str, value: str) -> str:
    """Return the call that puts a value into an object. This very text is both run and shown."""
    if how == _WEIGHTS:
        return f"{how}({variable}, {value})"
    return f"{variable}.{how}({value}{', strict=False' * (how == _BUFFERS)})"


@dataclass(frozen=True, eq=False)
class Instance:
    """Stands for an object in a case's arguments. Within another's making, it has no `steps`."""

    variable: str
    steps: list[_Making] = field(default_factory=list)

    def __repr__(self) -> str:
        return self.variable

    def handle(self, export: Export) -> Handle:
        sent = [each.as_sent(export) for each in self.steps]
        return Handle("instance", self.variable, "", msgspec.msgpack.encode(sent))


class Unmade(Malformed):
    """Carries out of `decode` the error that making an instance raised, as its cause."""


def building(resolve: Resolve, find: Callable[[Address], Any]) -> Resolve:
    """Return a `resolve` for one play of a case, in which each instance is made once."""
    made: dict[str, Any] = {}

    def resolve_instance(handle: Handle) -> Any:
        if handle.owner != "instance":
            return resolve(handle)
        steps = msgspec.msgpack.decode(handle.parts, type=_Sent)
        try:
            carry_out([step for step in steps if step[0] not in made])
        except Exception as error:
            raise Unmade(f"making an input raised {type(error).__name__}") from error
        return made[handle.key]

    def carry_out(steps: _Sent) -> None:
        for variable, action, address, attribute, data in steps:
            value = decode(data, resolve_instance, exact=True)
            if action == "set":
                object.__setattr__(made[variable], attribute, value)
            elif action == "fill":
                fill = evaluate(f"lambda made, value: {_filling('made', attribute, 'value')}")
                fill(made[variable], value)
            elif action == "call":
                made[variable] = as_if_pasted(address)(*value[0], **value[1])
            else:
                found = as_if_pasted(address)
                made[variable] = found if action == "name" else found.__new__(found)

    def as_if_pasted(address: Address) -> Any:
        try:
            return find(address)
        except AttributeError:
            if address.module:
                raise ImportError(f"cannot import name {address.top!r}") from None
            raise NameError(f"name {address.top!r} is not defined", name=address.top) from None

    return resolve_instance


class Instances:
    """Those of one case. `address` says where students have a class or function, if they do."""

    def __init__(self, address: Callable[[Any], Address | None], noted: Constructions) -> None:
        self._address, self._noted = address, noted
        self._found: dict[int, Instance] = {}
        self._variables: dict[int, str] = {}
        self._counts: Counter[str] = Counter()

    def replace(self, value: Any) -> Any:
        """Return the value with an `Instance` in place of each object of the course's."""

        def describe(found: Any) -> Instance:
            if id(found) not in self._found:
                steps: list[_Making] = []
                self._found[id(found)] = Instance(self._add(found, steps, set()).variable, steps)
            return self._found[id(found)]

        return self._mapped(value, describe)

    def names(self) -> dict[int, str]:
        return dict(self._variables)

    def addresses(self) -> list[Address]:
        return [step.address for step in self._steps()]

    def statements(self, names: Mapping[int, str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (step.source(names) for step in self._steps()))))

    def _steps(self) -> Iterator[_Making]:
        return (step for instance in self._found.values() for step in instance.steps)

    def _mapped(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        kind = type(value)
        if kind in (float, int, str):
            return value
        if kind in (list, tuple, set, frozenset):
            return kind(self._mapped(item, convert) for item in value)
        if kind is dict:
            return {self._mapped(k, convert): self._mapped(v, convert) for k, v in value.items()}
        return convert(value) if self._address(value) or self._address(kind) else value

    def _add(self, value: Any, steps: list[_Making], started: set[int]) -> Instance:
        """Add the steps that make the value, after those of the objects that it is made from."""
        own = self._address(value)
        address = own or self._address(type(value))
        assert address
        if id(value) not in self._variables:
            self._variables[id(value)] = own.path if own else self._new_variable(type(value))
        variable = self._variables[id(value)]
        if id(value) in started:
            return Instance(variable)
        started.add(id(value))

        def step(action: _Action, attribute: str = "", data: Any = None) -> None:
            data = self._mapped(data, lambda part: self._add(part, steps, started))
            steps.append(_Making(variable, action, address, attribute, data))

        if own:
            step("name")
        elif isinstance(value, enum.Enum):
            step("call", data=((value.value,), {}))
        elif isinstance(value, tuple):
            step("call", data=(tuple(value) if hasattr(value, "_fields") else (tuple(value),), {}))
        else:
            arguments, fresh = self._construction(value)
            step("call" if arguments else "blank", data=arguments)
            for name, part in _state(value).items():
                if name not in fresh or _content(part, {id(value): 0}) != fresh[name]:
                    step("fill" if name[-1] == "(" else "set", name.rstrip("("), part)
        return Instance(variable)

    def _new_variable(self, kind: type) -> str:
        stem = re.sub("(?<=[a-z])(?=[A-Z])", "_", kind.__name__).lower()
        self._counts[stem] += 1
        return f"{stem}_{self._counts[stem]}"

    def _construction(self, value: Any) -> tuple[Arguments | None, dict[str, bytes]]:
        """Return how to call its class, if that is known, and the state that the call gives."""
        _, arguments = self._noted.get(id(value), (None, ((), {})))
        reached: dict[int, int] = {}
        _content(arguments, reached)
        is_known = id(value) in self._noted or type(value).__init__ is object.__init__
        if not is_known or id(value) in reached:
            return None, {}
        try:
            args, kwargs = copy.deepcopy(arguments)
            twin = type(value)(*args, **kwargs)
        except Exception:  # Its arguments were used up, or have changed since.
            return None, {}
        fresh = {name: _content(part, {id(twin): 0}) for name, part in _state(twin).items()}
        return arguments, fresh


def attributes_of(value: Any) -> dict[str, Any]:
    state = object.__getstate__(value)
    parts: Any = state if isinstance(state, tuple) else [state]  # A tuple, where it has slots.
    return {name: part for each in parts for name, part in (each or {}).items()}


def _state(value: Any) -> dict[str, Any]:
    """Return the attributes and, for a subclass of a container, the call that would fill it."""
    state = attributes_of(value)
    if hasattr(type(value), "named_parameters"):  # A network keeps its layers, with our weights.
        state = {"train(" if n == "training" else n: v for n, v in state.items() if n[0] != "_"}
        weights = {name: each.detach() for name, each in value.named_parameters()}
        tied = dict(value.named_parameters(remove_duplicate=False))
        buffers = {name: each for name, each in value.state_dict().items() if name not in tied}
        return state | {f"{_WEIGHTS}(": weights, f"{_BUFFERS}(": buffers}
    for kind, fill in (dict, "update("), (set, "update("), (list, "extend("):
        if isinstance(value, kind):
            state[fill] = kind(value)
    return state


def _content(value: Any, seen: dict[int, int]) -> bytes:
    """Return bytes that are equal for equal states, however the objects refer to each other."""
    alive = []

    def export(other: Any) -> Handle:
        label = getattr(other, "__qualname__", type(other).__qualname__)
        if inspect.isroutine(other) or inspect.isclass(other) or inspect.ismodule(other):
            return Handle("judge", "", label)
        if id(other) in seen:
            return Handle("judge", str(seen[id(other)]), label)
        seen[id(other)] = len(seen)
        alive.append(other)
        try:
            state = attributes_of(other)
        except TypeError:  # A file or a lock, say.
            state = {}
        return Handle("judge", "", label, encode(state, export))

    return encode(value, export)
