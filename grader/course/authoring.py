"""The exercises that an author declares in `exercises.py`."""

from __future__ import annotations

import inspect
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import Any, Literal, TypeVar, overload

import numpy as np

from grader.course import code_rules
from grader.course.declarations import check_amounts, register, tell_apart, title_of
from grader.course.loading.home import Home, current_home
from grader.course.mistakes import Raised, Symptom, WrongValue, WrongVersion
from grader.rules.kinds import CodeRule
from grader.values.address import Address
from grader.values.tiny import default_for_typed

Generator = Callable[[np.random.Generator, int], Any]
Role = Literal["example", "typical", "edge"]
F = TypeVar("F", bound=Callable[..., Any])
K = TypeVar("K", WrongVersion, Symptom)


@dataclass(frozen=True)
class CaseGroup:
    """Cases that earn their share of the points only together."""

    name: str
    title: str
    role: Role
    generator: Generator
    cases: int


@dataclass(eq=False)
class Exercise:
    """A function, class or method to write. Made by `@exercise`; its methods add to it."""

    reference: Callable[..., Any]
    title: str
    points: float
    cpu_seconds: float | None
    groups: list[CaseGroup]
    order_matters: bool = False
    any_row_order: bool = False
    dtypes: bool | None = None
    rtol: float | None = None
    atol: float | None = None
    examples: list[Any] = field(default_factory=list)
    mistakes: list[WrongVersion] = field(default_factory=list)
    symptoms: list[Symptom] = field(default_factory=list)
    pattern: Callable[..., Any] | None = None
    rule: Callable[..., bool | str] | None = None
    rule_is_public: bool = False
    code_rules: list[CodeRule] = field(default_factory=list)
    drawing: Callable[..., str | None] | None = None
    home: Home = field(default_factory=current_home)
    qualifier: str = ""  # Such as `svm.`, where another module has an exercise of the same name.

    @property
    def name(self) -> str:
        return self.qualifier + self.address.path

    @cached_property
    def address(self) -> Address:
        return self.home.address_of(self.reference)

    @property
    def subject(self) -> Any:
        """What cases are played on: for a method, its class."""
        return self.home.find(self.address.subject) if self.address.method else self.reference

    @cached_property
    def is_property(self) -> bool:
        method = self.address.method
        return bool(method and isinstance(inspect.getattr_static(self.subject, method), property))

    @property
    def accepts_one_answer(self) -> bool:
        return not (self.rule or self.pattern)

    @property
    def takes_instances(self) -> bool:
        """Whether students have any class of the reference's, so that one can be an input."""
        return self.home.is_marked or self.address.method is not None

    def hints(self) -> list[str]:
        return [each.hint for each in self.mistakes] + [each.hint for each in self.symptoms]

    def example(self, *args: Any) -> None:
        """Add a worked example, as arguments or one `Script`. It is scored and never shown."""
        self.examples.append(args)

    @overload
    def edge(self, generator: F, /) -> F: ...
    @overload
    def edge(self, /, *, cases: int = 8) -> Callable[[F], F]: ...
    def edge(self, generator: Any = None, /, *, cases: int = 8) -> Any:
        """Add a group from another `generator(rng, size)`. Students see its docstring."""

        def add(generator: F) -> F:
            if any(group.name == generator.__name__ for group in self.groups):
                raise ValueError(f"{self.name} already has a group named {generator.__name__}")
            self.groups.append(_group(generator, title_of(generator), "edge", cases))
            return generator

        return add(generator) if generator else add

    def expects(self, pattern: F) -> F:
        """Accept several answers: `pattern(*inputs)` describes them all, with `OneOf` and kin."""
        self.pattern = pattern
        return pattern

    @overload
    def accepts(self, rule: F, /) -> F: ...
    @overload
    def accepts(self, /, *, public: bool = False) -> Callable[[F], F]: ...
    def accepts(self, rule: Any = None, /, *, public: bool = False) -> Any:
        """Accept what no pattern can describe, by `rule(answer, *inputs)`.

        The answer comes as built-in lists, dicts and scalars. The rule returns True, or else False
        or a sentence for the student. The source of a `public` rule goes into the public tests.
        """

        def add(rule: F) -> F:
            self.rule, self.rule_is_public = rule, public
            return rule

        return add(rule) if rule else add

    def forbid(self, *things: str | Exercise, costs: float = 1) -> None:
        """Forbid "loops", or calls of a function, class or module, such as "numpy.linalg.norm".

        With each rule, `costs` is the share of the points that breaking it loses.
        """
        self.code_rules.append(code_rules.forbid(self, things, costs))

    def keeps_inputs(self, *, costs: float = 0.5) -> None:
        """Require that the arguments are as they were after the call."""
        self.code_rules.append(code_rules.keeps_inputs(costs))

    def must_call(self, other: Exercise | Callable[..., Any] | str, *, costs: float = 0.5) -> None:
        """Require a call of another exercise, or function of the reference, in some case."""
        self.code_rules.append(code_rules.must_call(self, other, costs))

    def within(self, times: float, *, on: Generator, costs: float = 0.5) -> None:
        """Allow `times` the reference's CPU time, on a large input that `on(rng, size)` draws."""
        self.code_rules.append(code_rules.within(times, on, costs))

    def mistake(self, hint: str) -> Callable[[F], F]:
        """Add a wrong version of the reference, named where a student matches it on every case.

        It may return patterns, to allow for the ties that it could break either way, or `...` on
        a case where it could end in any way at all.
        """
        return self._adder(self.mistakes, WrongVersion, hint)

    def symptom(self, hint: str) -> Callable[[F], F]:
        """Add `predicate(answer, *inputs)`, named where it holds on every case that failed.

        The answer comes as for `accepts`, or is a `Raised`.
        """
        return self._adder(self.symptoms, Symptom, hint)

    def crash(self, name: str, pattern: str, hint: str) -> None:
        """Add the symptom of raising an exception whose "KIND: MESSAGE" the `pattern` finds."""
        compiled = re.compile(pattern)  # A faulty one is refused now, not on a student's crash.

        def raises(answer: object, *inputs: object) -> bool:
            if not isinstance(answer, Raised):
                return False
            return compiled.search(f"{answer.kind}: {answer.message}") is not None

        self.symptoms.append(Symptom(name, hint, raises))

    def picture(self, drawing: F) -> F:
        """Draw counterexamples: `drawing(answer, expected, *inputs)` returns SVG, or None.

        Both answers come as for `accepts`. The docstring is the picture's description.
        """
        self.drawing = drawing
        return drawing

    def _adder(self, known: list[K], kind: type[K], hint: str) -> Callable[[F], F]:
        if not isinstance(hint, str):
            raise TypeError(f'a mistake in {self.name} needs its hint: @….mistake("the hint")')

        def add(function: F) -> F:
            known.append(kind(function.__name__, hint, function))
            return function

        return add


@dataclass(eq=False)
class TypedIn:
    """A variable whose value the student works out. Made by `typed_in`."""

    name: str
    title: str
    points: float
    value: Any
    tolerance: float
    module: str  # Where the right value is.
    mistakes: list[WrongValue] = field(default_factory=list)

    def hints(self) -> list[str]:
        return [each.hint for each in self.mistakes]

    def mistake(self, name: str, value: object, hint: str) -> None:
        """Add a wrong value, or a pattern of them. The hint must not give the right one away."""
        self.mistakes.append(WrongValue(name, hint, value))


def exercise(
    reference: Callable[..., Any] | property,
    *,
    points: float,
    cases: int = 16,
    cpu_seconds: float | None = None,
    order_matters: bool = False,
    any_row_order: bool = False,
    dtypes: bool | None = None,
    rtol: float | None = None,
    atol: float | None = None,
) -> Callable[[Generator], Exercise]:
    """Make an exercise of `reference`, from a `generator(rng, size)` of typical cases.

    `size` runs from 1, a case to work by hand, to 20. The generator returns the arguments as a
    tuple, one argument alone, a `Script`, or None to be asked again. Its docstring is the title.
    `order_matters` says that the answer rightly changes when an input's rows are reordered.
    `any_row_order` accepts the rows of a Series or DataFrame in any order. `dtypes` says whether
    those of arrays and columns count. `rtol` and `atol` replace the tolerance that follows from the
    float types in each case.
    """
    function: Any = reference.fget if isinstance(reference, property) else reference
    check_amounts(function.__name__, cpu_seconds=cpu_seconds, rtol=rtol, atol=atol)

    def declare(generator: Generator) -> Exercise:
        typical = _group(generator, "Typical inputs", "typical", cases)
        is_nameless = generator.__name__ == "<lambda>" and not generator.__doc__
        title = title_of(function if is_nameless else generator)
        options = order_matters, any_row_order, dtypes, rtol, atol
        made = Exercise(function, title, points, cpu_seconds, [typical], *options)
        tell_apart(made)
        register(made)
        if not made.address.method:
            made.home.graded.append(function)
        return made

    return declare


def typed_in(
    module: ModuleType, name: str, title: str, *, points: float, tolerance: float | None = None
) -> TypedIn:
    """Make an exercise of the variable `name`, whose right value is in the reference `module`."""
    value = getattr(module, name)
    tolerance = default_for_typed(value) if tolerance is None else tolerance
    check_amounts(name, tolerance=tolerance)
    made = TypedIn(name, title, points, value, tolerance, module.__name__)
    register(made)
    return made


def _group(generator: Generator, title: str, role: Role, cases: int) -> CaseGroup:
    if not isinstance(cases, numbers.Integral) or cases < 1:
        raise ValueError(f"{generator.__name__} needs a whole number of cases, at least one")
    return CaseGroup(generator.__name__, title, role, generator, cases)
