"""Cases that are more than one call on plain data."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn

import numpy as np

from grader.values.scope import KNOWN_MODULES, scope_for

# Set while an assignment's modules are imported.
functions_made: ContextVar[list[Function]] = ContextVar("functions_made")
_SIGNS = {
    **{"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "floor_divide": "//"},
    **{"remainder": "%", "power": "**", "matmul": "@", "bitwise_and": "&", "bitwise_or": "|"},
    **{"less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="},
    **{"equal": "==", "not_equal": "!="},
}
INPUT_FILE = "<input>"  # Where a traceback places a `Function`.
SUBJECT = "<subject>"  # The operation that gives the student's function or class.


class Function:
    """A callable input, given as a Python expression: `Function("lambda x: x[0] > 2")`.

    Students see this source in public tests and counterexamples, so it must not solve an
    exercise. It may use `np` and `torch`. It runs inside the runner, which is much faster than
    the round trips that any other callable costs.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._call = evaluate(source)
        functions_made.get([]).append(self)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __repr__(self) -> str:
        return self.source

    def __deepcopy__(self, memo: object) -> Function:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.source,), {k: v for k, v in vars(self).items() if k != "_call"}


def evaluate(source: str) -> Callable[..., Any]:
    """Return a new callable from the source of a `Function`, which is always the instructor's."""
    function: Callable[..., Any] = eval(_compile(source), scope_for(source))
    return function


@lru_cache(maxsize=4096)
def _compile(source: str) -> CodeType:
    return compile(source, INPUT_FILE, "eval")


class StudentsOwn:
    """Among a script's arguments, what a student's code has in the place of `definition`."""

    def __init__(self, definition: Callable[..., Any]) -> None:
        self.definition = definition


@dataclass(eq=False)
class Step:
    """One call: of the exercise itself, or of the result of `target`. Or else an operation."""

    target: Step | None
    method: str | None
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    checked: bool = False
    # A Python expression with a `{}` for each argument, such as "{}[{}]". This very text is both
    # run and shown.
    operation: str | None = None
    is_needed: bool = True  # An attribute that is only called is part of that call's step.

    @property
    def calls_the_exercise(self) -> bool:
        return self.target is None and self.operation is None


class Script:
    """A case of several calls. Its answer is the list of the results that are checked.

    script = Script(stream)            # rules, symptoms and pictures get these as their inputs
    learner = script.call(hypotheses)  # calls the exercise
    learner.update(x, y)               # results can be called, passed on, or have methods called
    script.check(learner.votes[0] / 2) # or be read, indexed and computed with
    """

    def __init__(self, *inputs: Any, own_weights: bool = False) -> None:
        """With `own_weights`, an `nn.Module` keeps the weights that its own code gives it."""
        self.inputs, self.own_weights = inputs, own_weights
        self._recorded: list[Step] = []

    @property
    def steps(self) -> list[Step]:
        return [step for step in self._recorded if step.is_needed]

    def call(self, /, *args: Any, **kwargs: Any) -> Placeholder:
        """Record a call of the student's function or class."""
        return self._record(Step(None, None, args, kwargs))

    @property
    def subject(self) -> Placeholder:
        """The student's function or class itself, as in `script.subject.apply(x)`."""
        return self._record(Step(None, None, (), {}, operation=SUBJECT))

    def variable(self, value: Any) -> Placeholder:
        """Return a placeholder for one copy of `value`, to pass to calls and to read afterwards."""
        return self._operate("{}", value)

    def own(self, definition: Callable[..., Any]) -> Placeholder:
        """Return the student's version of any function or class in a reference with markers."""
        return self.variable(StudentsOwn(definition))

    def apply(
        self, function: Callable[..., Any] | str, /, *args: Any, **kwargs: Any
    ) -> Placeholder:
        """Record a call of a built-in such as `len`, a name such as "np.sum", or a `Function`."""
        places = ", ".join(["{}"] * len(args) + [f"{keyword}={{}}" for keyword in kwargs])
        name = function if isinstance(function, str) else getattr(function, "__name__", "")
        if isinstance(function, Function):
            return self._operate(f"{{}}({places})", function, *args, *kwargs.values())
        is_known = function is name or function is getattr(builtins, name, None)
        if not is_known or not all(part.isidentifier() for part in name.split(".")):
            raise TypeError(
                'apply takes a built-in, a name such as "np.sum", or a Function. '
                "To call something of the student's, write script.own(function)(...)"
            )
        if (first := name.partition(".")[0]) not in KNOWN_MODULES and not hasattr(builtins, first):
            raise TypeError(f"apply knows only the built-ins, and {', '.join(KNOWN_MODULES)}")
        return self._operate(f"{name}({places})", *args, *kwargs.values())

    def check(self, result: Any) -> None:
        """Make a result part of the answer: a call's as it is returned, any other as it is now.

        An array, list or dict that was passed to a call stands for what that call was given.
        """
        if not isinstance(result, Placeholder):
            result = self._passed_earlier(result)
        step = result._step
        if step.operation and (step.checked or step is not self._recorded[-1]):
            step = self.variable(result)._step
        step.checked = step.is_needed = True

    def follow(self, step: Step, *operations: str) -> None:
        """Insert operations just after a step. A `{}` in one stands for that step's result."""
        position, result = self._recorded.index(step) + 1, Placeholder(self, step)
        self._recorded[position:position] = [
            Step(None, None, (result,) * operation.count("{}"), {}, operation=operation)
            for operation in operations
        ]

    def _passed_earlier(self, value: Any) -> Placeholder:
        """Put a variable in the place of `value`, in the last call that was given it."""
        for step in reversed(self._recorded):
            is_given = any(value is each for each in (*step.args, *step.kwargs.values()))
            if not is_given or isinstance(value, int | float | str | None):
                continue
            if step.operation == "{}":
                return Placeholder(self, step)
            if step.operation is None:
                variable = self.variable(value)
                self._recorded.insert(self._recorded.index(step), self._recorded.pop())
                step.args = tuple(variable if each is value else each for each in step.args)
                step.kwargs = {k: variable if v is value else v for k, v in step.kwargs.items()}
                return variable
        raise TypeError(
            f"check was given a {type(value).__name__} that is no result of this script. "
            "To read an argument after a call, pass `script.variable(value)` and check that"
        )

    def _operate(self, operation: str, *args: Any) -> Placeholder:
        return self._record(Step(None, None, args, {}, operation=operation))

    def _record(self, step: Step) -> Placeholder:
        if step.target:
            step.target.is_needed = True
        for used in placeholders_in([step.args, step.kwargs]):
            used._step.is_needed = True
        self._recorded.append(step)
        return Placeholder(self, step)


def placeholders_in(value: Any) -> Iterator[Placeholder]:
    if isinstance(value, Placeholder):
        yield value
    elif isinstance(value, list | tuple | set | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from placeholders_in(item)


def _operator(operation: str, *, reflected: bool = False) -> Callable[..., Placeholder]:
    def record(self: Placeholder, *others: Any) -> Placeholder:
        return self._script._operate(
            operation, *((*others, self) if reflected else (self, *others))
        )

    return record


def _both_ways(sign: str) -> tuple[Callable[..., Placeholder], Callable[..., Placeholder]]:
    return _operator(f"{{}} {sign} {{}}"), _operator(f"{{}} {sign} {{}}", reflected=True)


def _subscript(index: Any) -> tuple[str, list[Any]]:
    """Return what stands between the brackets, with a `{}` for each of the parts."""
    parts: list[Any] = []

    def written(item: Any) -> str:
        if isinstance(item, slice):
            ends = item.start, item.stop, item.step
            return ":".join("" if e is None else written(e) for e in ends).removesuffix(":")
        if item is ...:
            return "..."
        parts.append(item)
        return "{}"

    has_axes = type(index) is tuple and len(index) > 1
    return ", ".join(map(written, index)) if has_axes else written(index), parts


class Placeholder:
    """The result that a step of a script will have."""

    def __init__(self, script: Script, step: Step) -> None:
        self._script, self._step = script, step
        self._called_as: tuple[Step, str | None] = step, None

    def __call__(self, /, *args: Any, **kwargs: Any) -> Placeholder:
        return self._script._record(Step(*self._called_as, args, kwargs))

    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith("_") or not name.isidentifier():
            raise AttributeError(name)
        attribute = self._script._operate(f"{{}}.{name}", self)
        attribute._step.is_needed, attribute._called_as = False, (self._step, name)
        return attribute

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            vars(self)[name] = value
        else:
            self._script.apply(setattr, self, name, value)

    def __getitem__(self, index: Any) -> Placeholder:
        inside, parts = _subscript(index)
        return self._script._operate(f"{{}}[{inside}]", self, *parts)

    def __setitem__(self, index: Any, value: Any) -> None:
        inside, parts = _subscript(index)
        key = inside if inside == "{}" else f"np.s_[{inside}]"
        self._script._operate(f"{{}}.__setitem__({key}, {{}})", self, *parts, value)

    __add__, __radd__ = _both_ways("+")
    __sub__, __rsub__ = _both_ways("-")
    __mul__, __rmul__ = _both_ways("*")
    __truediv__, __rtruediv__ = _both_ways("/")
    __floordiv__, __rfloordiv__ = _both_ways("//")
    __mod__, __rmod__ = _both_ways("%")
    __pow__, __rpow__ = _both_ways("**")
    __matmul__, __rmatmul__ = _both_ways("@")
    __lt__, __gt__ = _both_ways("<")
    __le__, __ge__ = _both_ways("<=")
    __and__, __rand__ = _both_ways("&")
    __or__, __ror__ = _both_ways("|")
    __eq__, __ne__ = _operator("{} == {}"), _operator("{} != {}")  # type: ignore[assignment]
    __hash__, __invert__ = object.__hash__, _operator("~{}")
    __neg__, __abs__, __next__ = _operator("-{}"), _operator("abs({})"), _operator("next({})")
    __len__ = _operator("len({})")  # `len` itself wants a number, and so ends in `__index__`.

    def _not_known_yet(self) -> NoReturn:
        raise TypeError(
            "a script is only recorded here, so its results have no value yet. Write result[0], "
            "next(result), script.apply(len, result) or script.apply(list, result). To take a "
            "pair apart, write result[0] and result[1]"
        )

    __bool__ = __index__ = __float__ = __iter__ = _not_known_yet

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        self._not_known_yet()

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **kwargs: Any) -> Placeholder:
        name = ufunc.__name__
        is_operator = method == "__call__" and not kwargs and name in _SIGNS
        if is_operator and isinstance(args[0], np.ndarray | np.generic):  # As in `array * result`.
            return self._script._operate(f"{{}} {_SIGNS[name]} {{}}", *args)
        if getattr(np, name, None) is not ufunc:
            raise TypeError(
                f'{name} is not NumPy\'s. Write script.apply("scipy.special.{name}", …)'
            )
        function = f"np.{name}.{method}".removesuffix(".__call__")
        return self._script.apply(function, *args, **kwargs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Placeholder:
        module = function.__module__.replace("numpy", "np", 1)
        return self._script.apply(f"{module}.{function.__name__}", *args, **kwargs)

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any, kwargs: Any = None) -> Any:
        name = sys.modules["torch"].overrides.resolve_name(function)
        if not name or name.startswith("torch.Tensor."):
            return NotImplemented  # An operator is then recorded as one.
        script = next(placeholders_in([args, kwargs]))._script
        return script.apply(name, *args, **(kwargs or {}))
