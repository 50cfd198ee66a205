"""Making and answering the calls, with the gradients and random numbers that they involve."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from types import FunctionType
from typing import Any

import numpy as np

from grader.runner.by_value.classes import ReferencesClasses, SharedClasses, StudentsClasses
from grader.runner.by_value.crossing import Crossing, Packed
from grader.runner.loading.homes import Homes
from grader.runner.loading.imports import is_students
from grader.runner.protocol import CALLER, GLOBAL, SUBSTITUTE, Invoke, Load
from grader.runner.substitutes import CallJudge
from grader.values import generators
from grader.values.containers import in_containers
from grader.values.pytorch.gradients import call_remote

BY_VALUE = "<by value>"  # The keyword of such a call, with its method. No real one has this name.
_BACKWARD = "<backward>"  # For a method: pass a gradient on through the caller's graph.
_USED_ONCE = "input tensor", "remote", "items"  # A call with one of these cannot be repeated.


def axes_of_arguments(call: Any) -> list[int]:
    """Return how many axes each positional argument has, in a call as the judge decodes it."""
    (((args, _), table), *_), _ = call
    return [np.ndim(table[each[0]][2]) if type(each) is list else 0 for each in args]


class CallsByValue:
    """One runner's side. It calls and answers, since the reference may call a student's method."""

    def __init__(self, request: Load, homes: Homes, scratch: str, send: CallJudge) -> None:
        self._request, self._homes, self._scratch, self._send = request, homes, scratch, send
        self._drawing: set[tuple[str, str]] = set()  # What is known to draw random numbers.
        self._under_way: list[Crossing] = []
        self._references_classes = cache(self._classes_for)

    def call(self, name: str, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Have the reference answer for a function, or for a method of a class."""
        result = self._call(self._students_classes, SUBSTITUTE + name, method, args, kwargs)
        by_method = self._request.containers.get(name, {})
        containers = by_method.get(method or self._request.address(name).method or "")
        return in_containers(result, containers) if containers else result

    def answerer(self, request: Invoke, method: str) -> Callable[..., Any]:
        """Return what answers a call from the other side."""
        if request.key == CALLER:
            if method == _BACKWARD:
                return self._pass_gradient_on
            return partial(self._answer, self._students_classes, self._use_member)
        name = request.key.removeprefix(GLOBAL)
        function = self._homes.find(self._request.address(name))
        if method:
            if method not in self._request.classes[name].methods:
                raise TypeError("the reference does not answer for this method")
            function = getattr(function, method)
        function = getattr(function, "fget", function)  # A property answers through its getter.
        return partial(self._answer, self._references_classes(name, request.during), function)

    def _is_own(self, definition: Any) -> bool:
        module = sys.modules.get(definition.__module__)
        return is_students(getattr(module, "__dict__", {}), self._scratch)

    @cached_property
    def _students_classes(self) -> SharedClasses:
        return StudentsClasses(self._request, self._homes, self._is_own)

    def _classes_for(self, name: str, during: str) -> SharedClasses:
        def borrow(*details: Any) -> Any:
            return self._call(classes, CALLER, "", details, {})

        classes = ReferencesClasses(self._request, self._homes, self._is_own, name, during, borrow)
        return classes

    def _call(
        self, classes: SharedClasses, key: str, method: str, args: Any, kwargs: dict[str, Any]
    ) -> Any:
        crossing, torch = Crossing(classes, is_caller=True), sys.modules.get("torch")
        packed = crossing.packed((args, tuple(kwargs.items())))
        # The generators' states are large, and a function of plain data can be called again.
        is_plain = not any(form in _USED_ONCE for form, _, _ in packed[1].values())
        draws = not is_plain or key == CALLER or (key, method) in self._drawing
        setting = (
            generators.global_states() if draws else None,
            not torch or torch.is_grad_enabled(),
            self._request.lent,
        )
        self._under_way.append(crossing)
        try:
            send = partial(self._send, key)
            reply, states = call_remote(send, (packed, *setting), {BY_VALUE: method})
        finally:
            self._under_way.remove(crossing)
        if states and not draws:
            self._drawing.add((key, method))
            return self._call(classes, key, method, args, kwargs)
        if states:
            generators.restore_global(states)
        return crossing.unpacked(*reply)

    def _answer(
        self,
        classes: SharedClasses,
        function: Callable[..., Any],
        packed: Packed,
        states: generators.States | None,
        tracks_gradients: bool,
        lent: list[str],
    ) -> tuple[Packed, generators.States | None]:
        crossing, torch = Crossing(classes, is_caller=False), sys.modules.get("torch")
        args, kwargs = crossing.unpacked(*packed)
        with (
            generators.drawing_from(states) as drawn,
            torch.set_grad_enabled(tracks_gradients) if torch else contextlib.nullcontext(),
            self._passing_gradients_on(crossing, packed),
            self._borrowing(lent, classes, function),
        ):
            result = function(*args, **dict(kwargs))
        return crossing.packed(result), drawn or None

    @contextlib.contextmanager
    def _borrowing(self, lent: list[str], classes: SharedClasses, function: Any) -> Iterator[None]:
        """Meanwhile, the reference's calls to these exercises go to the student's functions."""

        def borrowed(name: str) -> Callable[..., Any]:
            return lambda *args, **kwargs: self._call(
                classes, CALLER, "", (None, name, args, kwargs), {}
            )

        with contextlib.ExitStack() as undoing:
            for name in set(lent).intersection(self._request.functions):
                if not isinstance(
                    own := self._homes.find(self._request.address(name)), FunctionType
                ):
                    continue
                # The answering function's module may have imported it.
                for namespace in own.__globals__, getattr(function, "__globals__", {}):
                    for key in [key for key, value in namespace.items() if value is own]:
                        undoing.callback(namespace.__setitem__, key, own)
                        namespace[key] = borrowed(name)
            yield

    @contextlib.contextmanager
    def _passing_gradients_on(self, crossing: Crossing, packed: Packed) -> Iterator[None]:
        """The graph behind an argument stays with the caller, so `backward` goes on there."""

        def pass_on(number: int, gradient: Any) -> None:
            message = crossing.packed((number, gradient))
            crossing.unpacked(*self._send(CALLER, (message,), {BY_VALUE: _BACKWARD}))

        with contextlib.ExitStack() as hooks:
            for number, (form, _, state) in packed[1].items():
                if form == "input tensor" and not crossing.objects[number].is_leaf:
                    hooks.enter_context(state[0].register_hook(partial(pass_on, number)))
            yield

    def _pass_gradient_on(self, message: Packed) -> Packed:
        crossing = self._under_way[-1]
        number, gradient = crossing.unpacked(*message)
        crossing.objects[number].backward(gradient, retain_graph=True)
        return crossing.packed(None)

    def _use_member(self, owner: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
        """With no owner, it is a function that was lent. With no arguments, it is only read."""
        lent = owner is None
        member = self._homes.find(self._request.address(name)) if lent else getattr(owner, name)
        return member if args is None else member(*args, **kwargs)
