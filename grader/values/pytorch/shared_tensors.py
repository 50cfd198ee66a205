"""Tensors with gradients that a test and a student's code both hold, each side as its own copy.

A leaf, such as a weight, is one tensor to both: every message brings the other side's copy of its
numbers and its `.grad` up to date. Any other tensor keeps its graph on the side that computed it.
"""

import io
import math
import pickle
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from grader.values.codec import Malformed, decode, encode
from grader.values.pytorch.gradients import linked

_OF_TESTS, _OF_STUDENTS = "tensor/test/", "tensor/student/"  # A key says where its tensor began.
_BYTES_OF_ANY = 1000  # Roughly what it takes to hold a tensor, besides its numbers.
# Given a tensor's key, its sources' keys and its gradient, returns the gradients of the sources.
Backward = Callable[[str, list[str], Any], Any]


class _State(NamedTuple):
    numbers: Any
    is_parameter: bool
    requires_grad: bool
    gradient: Any
    sources: list[str] | None  # The leaves that it was computed from, unless it is one.


def is_shared(value: object) -> bool:
    torch = sys.modules.get("torch")
    if torch is None or type(value) not in (torch.Tensor, torch.nn.Parameter):
        return False
    return bool(value.requires_grad) or type(value) is torch.nn.Parameter  # type: ignore[attr-defined]


class SharedTensors:
    def __init__(self, backward: Backward | None = None, room: float = math.inf) -> None:
        """The judge's side has a `backward`, with which it reaches the graphs in the runner.

        It raises `MemoryError` once the runner's tensors take more bytes than `room`.
        """
        self._backward, self._room = backward, room
        self._sizes: dict[str, int] = {}
        self.by_key: dict[str, Any] = {}
        self._keys: dict[tuple[int, int], str] = {}  # By `_identity`.
        self._leaves: dict[str, Any] = {}  # In a runner, one stands for each result of the test's.
        self._as_known: dict[str, _State] = {}  # The leaves, as the other side has them.
        self._at_first: dict[str, _State] = {}  # Those that began on this side.
        self._unsent: dict[str, _State] = {}

    def key_of(self, tensor: Any) -> str:
        if key := self._keys.get(_identity(tensor)):
            return key
        sources = None
        if not tensor.is_leaf:
            sources = [] if self._backward else list(map(self.key_of, _sources_of(tensor)))
        key = f"{_OF_TESTS if self._backward else _OF_STUDENTS}{len(self.by_key)}"
        self._keys[_identity(tensor)], self.by_key[key] = key, tensor
        state = self._unsent[key] = _state(tensor, sources)
        if tensor.is_leaf:
            self._leaves[key], self._at_first[key] = tensor, state
        return key

    def news(self) -> bytes:
        """Return the tensors that are new to the other side, or have changed."""
        news, self._unsent = self._unsent, {}
        for key, leaf in self._leaves.items():
            if key in news or not _is_in_state(leaf, self._as_known[key]):
                news[key] = self._as_known[key] = _state(leaf, None)
        return encode(list(news.items()), _refuse)

    def take_in(self, news: bytes) -> None:
        if b"torch" in news:  # A student's file need not have imported it.
            import_module("torch")
        for key, fields in decode(news, _refuse):
            state = _State(*fields)
            self._make_room(key, state)
            if key not in self.by_key:
                self._add(key, state)
            if (leaf := self._leaves.get(key)) is not None:
                _update(leaf, state)
                self._as_known[key] = _state(leaf, None)

    def restore(self) -> None:
        """Undo what became of the test's own tensors, since the next student may be given them."""
        for key, state in self._at_first.items():
            _update(self._leaves[key], state)

    def gradients(self, key: str, sources: list[str], upstream: Any) -> list[Any]:
        """Answer the judge's `backward`."""
        torch, leaves = sys.modules["torch"], [self._leaves[each] for each in sources]
        options = {"retain_graph": True, "allow_unused": True}
        keeps_graph = torch.is_grad_enabled()  # As it is for a second derivative.
        return list(
            torch.autograd.grad(
                self.by_key[key], leaves, upstream, create_graph=keeps_graph, **options
            )
        )

    def pickled(self, value: Any) -> bytes | None:
        """Pickle a network or an optimiser, unless the test has defined a part of it."""
        torch, key_of = sys.modules["torch"], self.key_of

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: Any) -> str | None:
                return key_of(part) if type(part) in (torch.Tensor, torch.nn.Parameter) else None

            def reducer_override(self, part: Any) -> Any:
                owner = part if hasattr(part, "__qualname__") else type(part)
                package = str(owner.__module__).partition(".")[0]
                if package != "torch" and package not in sys.stdlib_module_names:
                    raise pickle.PicklingError
                return NotImplemented

        try:
            Pickler(file := io.BytesIO()).dump(value)
        except (pickle.PicklingError, TypeError, AttributeError):
            return None
        return file.getvalue()

    def unpickled(self, data: bytes) -> Any:
        """Only a runner may call this."""
        unpickler: Any = pickle.Unpickler(io.BytesIO(data))
        unpickler.persistent_load = self.by_key.__getitem__
        return unpickler.load()

    def _make_room(self, key: str, state: _State) -> None:
        size = _BYTES_OF_ANY + state.numbers.nbytes
        self._room -= size - self._sizes.get(key, 0)
        self._sizes[key] = size
        if self._room < 0:
            raise MemoryError

    def _add(self, key: str, state: _State) -> None:
        if self._backward and not key.startswith(_OF_STUDENTS):
            raise Malformed("it names a tensor that the test did not send")
        torch, tensor = sys.modules["torch"], state.numbers
        if state.sources is not None and self._backward:
            inputs = [self.by_key[each] for each in state.sources]
            backward = partial(self._backward, key, state.sources)
            with torch.enable_grad():
                [self.by_key[key]] = linked([tensor], inputs, backward)
            return
        leaf = torch.nn.Parameter(tensor, False) if state.is_parameter else tensor
        self._leaves[key] = leaf.requires_grad_(state.requires_grad)
        with torch.enable_grad():  # A leaf could not be changed in place, as a result can.
            self.by_key[key] = leaf if state.sources is None else leaf.clone()
        self._keys[_identity(leaf)] = self._keys[_identity(self.by_key[key])] = key


def _refuse(value: object) -> NoReturn:
    raise Malformed("it is not a tensor")


def _identity(tensor: Any) -> tuple[int, int]:
    """A result that is changed in place has another graph, and so counts as another tensor."""
    return id(tensor), 0 if tensor.is_leaf else tensor._version


def _sources_of(tensor: Any) -> list[Any]:
    nodes, seen = [tensor.grad_fn], {tensor.grad_fn, None}
    for node in nodes:
        following = dict.fromkeys(each for each, _ in node.next_functions if each not in seen)
        seen.update(following)
        nodes += following
    return [node.variable for node in nodes if hasattr(node, "variable")]


def _state(tensor: Any, sources: list[str] | None) -> _State:
    has_gradient = tensor.is_leaf and tensor.grad is not None
    gradient = tensor.grad.detach().clone() if has_gradient else None
    is_parameter = type(tensor) is sys.modules["torch"].nn.Parameter
    return _State(tensor.detach().clone(), is_parameter, tensor.requires_grad, gradient, sources)


def _are_equal(first: Any, second: Any) -> bool:
    if first is None or second is None:
        return first is second
    return bool(first.dtype == second.dtype and first.to_dense().equal(second.to_dense()))


def _is_in_state(leaf: Any, state: _State) -> bool:
    if not leaf.is_leaf:  # A buffer has been computed with in place.
        return _are_equal(leaf, state.numbers)
    is_same = leaf.requires_grad == state.requires_grad and _are_equal(leaf, state.numbers)
    return is_same and _are_equal(leaf.grad, state.gradient)


def _update(leaf: Any, state: _State) -> None:
    if (leaf.shape, leaf.dtype) != (state.numbers.shape, state.numbers.dtype):
        if leaf.is_leaf:  # Otherwise it could not take whole numbers.
            leaf.requires_grad_(False)
        leaf.data = state.numbers
    elif not _are_equal(leaf, state.numbers):
        leaf.data.copy_(state.numbers)
    if leaf.is_leaf:
        leaf.requires_grad_(state.requires_grad)
        if not _are_equal(leaf.grad, state.gradient):
            leaf.grad = state.gradient
