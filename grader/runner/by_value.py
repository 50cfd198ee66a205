"""Passing a student's objects to the reference that answers for a failed function or method.

The two run in different runners. So an object of a class that both have crosses as its attributes,
which are plain data, and what the reference does to them, or to any argument, is copied back.
"""

import contextlib
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from grader.runner.loading.homes import Homes
from grader.runner.protocol import Load
from grader.values.address import Address
from grader.values.in_place import Original, apply_changes
from grader.values.instances import attributes_of

OBJECTS = "<objects>"  # The keyword that carries them. No real one has such a name.
METHOD = "<method>"  # The keyword that says which method of a failed class is called.
_OBJECT = "<object>"
# The reference has to index these and loop over them. Any other layer it only calls.
_LAYER_HOLDERS = {
    Address("torch.nn.modules.container", name)
    for name in ("Sequential", "ModuleList", "ModuleDict", "ParameterList", "ParameterDict")
}

Table = list[tuple[tuple[str, str], dict[str, Any]]]  # The class and attributes of each object.


class Crossing:
    """One side's objects in one call. Both sides number them alike."""

    def __init__(
        self, address_of: Callable[[type], Address | None], find: Callable[[Address], Any]
    ) -> None:
        self._own_address_of, self._find_own = address_of, find
        self._objects: list[Any] = []
        self._numbers: dict[int, int] = {}

    def call(self, send: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Make the call from the student's side."""
        result, changes = self._unpacked(*send(self._packed((args, kwargs)), {OBJECTS: True}))
        apply_changes((args, kwargs), changes)
        return result

    def answer(self, function: Callable[..., Any], packed: Any, table: Table) -> Any:
        """Answer it on the reference's side."""
        args, kwargs = self._unpacked(packed, table)
        original = Original((args, kwargs))
        result = function(*args, **kwargs)
        return self._packed((result, original.changes()))

    def _address_of(self, kind: type) -> Address | None:
        address = Address(kind.__module__, kind.__qualname__)
        return address if address in _LAYER_HOLDERS else self._own_address_of(kind)

    def _find(self, address: Address) -> Any:
        if address in _LAYER_HOLDERS:
            return address.within(import_module(address.module))
        return self._find_own(address)

    def _packed(self, value: Any) -> tuple[Any, Table]:
        packed, table = self._pack(value), []
        for each in self._objects:  # The list grows as we go.
            address = self._address_of(type(each))
            assert address
            table.append(((address.module, address.path), self._pack(attributes_of(each))))
        return packed, table

    def _unpacked(self, packed: Any, table: Table) -> Any:
        for address, _ in table[len(self._objects) :]:
            self._number(object.__new__(self._find(Address(*address))))
        for each, (_, attributes) in zip(self._objects, table, strict=True):
            before = attributes_of(each)
            for name, value in self._unpack(attributes).items():
                object.__setattr__(each, name, _updated(before.get(name), value))
        return self._unpack(packed)

    def _number(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return self._numbers[id(value)]

    def _pack(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind in (list, tuple):
            return kind(map(self._pack, value))
        if kind is dict:
            return {key: self._pack(item) for key, item in value.items()}
        # A subclass of a built-in type, such as a named tuple, crosses as that type.
        is_ours = kind.__new__ is object.__new__ and self._address_of(kind)
        return {_OBJECT: self._number(value)} if is_ours else value

    def _unpack(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return kind(map(self._unpack, value))
        if kind is dict and _OBJECT in value:
            return self._objects[value[_OBJECT]]
        return {key: self._unpack(item) for key, item in value.items()} if kind is dict else value


def class_for(request: Load, homes: Homes, name: str, during: str, address: Address) -> type:
    """Return the reference's class for an object that was passed to the exercise `name`.

    The student chose it, so it must be the course's, and must not answer the exercise `during`
    which the call is made. If that is not known, it must answer none that comes after `name`.
    """
    allowed = {each.removesuffix(".py").removesuffix("/__init__") for each in request.files}
    kind = homes.find(address) if address.module.replace(".", "/") in {"", *allowed} else None
    if not isinstance(kind, type) or homes.address_of(kind) != address:
        raise TypeError(f"the reference has no class {address.path}")
    own = homes.find(request.address(name).subject)
    if name in request.methods and own in kind.__mro__:
        kind = own  # What a subclass overrides may be the answer to a later exercise.
    for later in [during] if during else request.functions[request.functions.index(name) + 1 :]:
        owner = homes.find(request.address(later).subject)
        if owner in kind.__mro__ and own not in kind.__mro__:
            raise TypeError(f"the reference takes no {address.path} here")
    return kind


def _updated(old: Any, new: Any) -> Any:
    """Keep what is unchanged, since its copy may be of a plainer type, and others may hold it."""
    if isinstance(old, dict) and isinstance(new, dict):
        merged = {key: _updated(old.get(key), value) for key, value in new.items()}
        old.clear()
        dict.update(old, merged)
        return old
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return old if old.dtype == new.dtype and np.array_equal(old, new) else new
    with contextlib.suppress(ValueError, TypeError, RuntimeError):  # It holds arrays.
        if hasattr(old, "requires_grad") and old.equal(new):  # An optimiser may hold this tensor.
            return old
        if type(old) is not type(new) and not np.isscalar(old) and list(old) == new:
            return old
    return new
