"""For each kind of object that crosses: how its state is read, and how it is made and filled."""

import io
import pickle
import sys
from collections import defaultdict, deque
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from grader.runner.by_value.classes import is_plain
from grader.runner.substitutes import JudgeFunction
from grader.values import generators
from grader.values.calls import content_of
from grader.values.codec import holds_handles
from grader.values.in_place import overwrite
from grader.values.instances import attributes_of

Convert = Callable[[Any], Any]  # Packs or unpacks a part that may refer to other objects.


class Form:
    """This one is for what the codec sends: data, or a handle."""

    def state(self, value: Any, pack: Convert) -> Any:
        return value

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return state

    def fill(self, value: Any, state: Any, unpack: Convert) -> None:
        if value is not state and self.can_change(value):
            overwrite(value, state)

    def can_change(self, value: Any) -> bool:
        return is_array(value)

    def turn(self, value: Any) -> int:
        """Objects are filled in this order, so that none looks into one that is still blank."""
        return 0


class _Fixed(Form):
    def can_change(self, value: Any) -> bool:
        return False


class _Class(_Fixed):
    def state(self, value: Any, pack: Convert) -> Any:
        return None

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return kind


class _NamedTuple(_Fixed):
    def state(self, value: Any, pack: Convert) -> Any:
        return pack(tuple(value))

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return tuple.__new__(kind, unpack(state))


class _Items(_Fixed):
    """What an iterator yields, such as a network's parameters. They arrive as a list."""

    def state(self, value: Any, pack: Convert) -> Any:
        return pack(tuple(value))

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return list(unpack(state))


class _Pickled(_Fixed):
    """Any other object of a library's. Only a student's runner may unpickle."""

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return pickle.loads(state)


class _Changing(Form):
    def can_change(self, value: Any) -> bool:
        return True


class _Generator(_Changing):
    def state(self, value: Any, pack: Convert) -> Any:
        return generators.kind_of(value), generators.state_of(value)

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return generators.new(state[0])

    def fill(self, value: Any, state: Any, unpack: Convert) -> None:
        generators.restore(value, state[1])


class _Tensor(_Changing):
    """A tensor is sent with gradients attached if `call_remote` is to link it to its graph."""

    def __init__(self, *, links_leaves: bool) -> None:
        self._links_leaves = links_leaves

    def state(self, value: Any, pack: Convert) -> Any:
        is_linked = value.requires_grad and (self._links_leaves or not value.is_leaf)
        is_parameter = isinstance(value, sys.modules["torch"].nn.Parameter)
        numbers = value if is_linked else value.detach().clone()
        gradient = pack(value.grad) if value.is_leaf else None
        return numbers, is_parameter, value.requires_grad, value.is_leaf, gradient

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        torch = sys.modules["torch"]
        numbers, is_parameter, requires_grad, is_leaf, _ = state
        if not is_leaf:
            with torch.enable_grad():
                return numbers.clone()
        if is_parameter:  # A new parameter would not be linked.
            numbers.__class__ = torch.nn.Parameter
        return numbers.requires_grad_(requires_grad)

    def fill(self, value: Any, state: Any, unpack: Convert) -> None:
        numbers, _, requires_grad, is_leaf, gradient = state
        is_alike = (value.shape, value.dtype) == (numbers.shape, numbers.dtype)
        if not is_alike:
            value.data = numbers.detach()
        elif not value.equal(numbers):
            (value.detach() if is_leaf else value).copy_(numbers)
        if is_leaf and value.is_leaf:
            value.requires_grad_(requires_grad).grad = unpack(gradient)


class _Object(_Changing):
    """Its attributes and, for a container, its items."""

    def state(self, value: Any, pack: Convert) -> Any:
        if type(value) is list:
            return (), tuple(map(pack, value)), None
        attributes = value.__getstate__() if _restores_itself(value) else attributes_of(value)
        items = value if isinstance(value, list | set | deque) else ()
        if isinstance(value, dict):
            items = [part for pair in value.items() for part in pair]
        setting: Any = value.maxlen if isinstance(value, deque) else None
        if isinstance(value, defaultdict):
            setting = value.default_factory
        return pack(tuple(attributes.items())), tuple(map(pack, items)), pack(setting)

    def make(self, kind: Any, state: Any, unpack: Convert) -> Any:
        return next(filter(is_plain, kind.__mro__)).__new__(kind)

    def fill(self, value: Any, state: Any, unpack: Convert) -> None:
        named, items, setting = unpack(state)
        attributes = {name: part for name, part in named if not name.startswith("__")}
        if _restores_itself(value):
            value.__setstate__(attributes)
        elif type(value) not in (list, dict):
            getattr(value, "__dict__", {}).clear()
            for name, part in attributes.items():
                object.__setattr__(value, name, part)
        if isinstance(value, defaultdict):
            value.default_factory = setting
        if isinstance(value, deque):
            deque.__init__(value, items, setting)
        elif isinstance(value, list | set | dict):
            base: Any = next(filter(is_plain, type(value).__mro__))
            base.clear(value)
            if isinstance(value, dict):
                for key, item in zip(items[::2], items[1::2], strict=True):
                    base.__setitem__(value, key, item)
            else:
                base.__init__(value, items)

    def turn(self, value: Any) -> int:
        return 2 if _restores_itself(value) else int(isinstance(value, dict | set))


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or hasattr(type(value), "iloc")


def is_sendable(value: Any) -> bool:
    """Say whether the codec sends all that matters of it: its data, or the right to call it."""
    if isinstance(value, io.IOBase):
        return False
    if isinstance(value, FunctionType | JudgeFunction):
        return True
    return not holds_handles(content_of(value))


def _restores_itself(value: Any) -> bool:
    """A recurrent layer or an optimiser leaves out of its state what it can work out again."""
    return is_plain(type(value)) and hasattr(type(value), "__setstate__")


FORMS: dict[str, Form] = {
    "value": Form(),
    "class": _Class(),
    "named tuple": _NamedTuple(),
    "items": _Items(),
    "pickled": _Pickled(),
    "remote": _Fixed(),
    "generator": _Generator(),
    "input tensor": _Tensor(links_leaves=True),
    "output tensor": _Tensor(links_leaves=False),
    "object": _Object(),
}


def pickled(value: Any, is_own: Callable[[Any], bool]) -> bytes | None:
    """Return None unless the value is made of libraries' objects alone."""

    class LibraryPickler(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            owner = part if isinstance(part, type | FunctionType) else type(part)
            if is_own(owner) or str(owner.__module__).startswith("grader."):
                raise pickle.PicklingError
            return NotImplemented

    try:
        LibraryPickler(file := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    return file.getvalue()
