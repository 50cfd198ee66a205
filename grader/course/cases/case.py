"""One case, and what the reference says that it expects."""

from __future__ import annotations

import hashlib
import inspect
import io
import operator
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.course.authoring import Exercise, Role
from grader.course.cases.tolerance import near_tolerance, tolerance_of, widest_tolerance
from grader.course.loading.importing import instructors_code
from grader.course.loading.usage import own_seconds
from grader.errors import GraderError
from grader.values.address import Address
from grader.values.calls import Argument, Call, effects, play
from grader.values.codec import Handle, Resolve, decode, encode, encode_answer, libraries_in
from grader.values.compare import compare
from grader.values.difference import Difference, read_verdict
from grader.values.generators import drew_since_reseed
from grader.values.instances import Constructions, Instance, Instances, building
from grader.values.patterns import AnyOrder, Between, Maybe, OneOf
from grader.values.plain import plain, without_read_keys
from grader.values.precision import coarsest_epsilon, copy_of
from grader.values.pytorch.setup import has_drawn
from grader.values.rounding import largest_in
from grader.values.script import Function, Placeholder, Script, Step, StudentsOwn
from grader.values.seeding import repeatable, reseed
from grader.values.tiny import TinySize
from grader.values.tolerance import Tolerance

UNCHANGED = Difference("value", "the call changed nothing: it has to change its argument in place")


class _ReturnsAnExercise(Exception):
    """A function in an answer can be compared only if the judge has handed it over."""


@dataclass(eq=False)
class Case:
    """One question to put to a student's code."""

    exercise: Exercise
    key: str  # Unique in the assignment, and the same in every process.
    group: str  # The group's title.
    role: Role
    script: Script
    is_script: bool  # Otherwise one call, whose result is the answer.
    handles: dict[str, Any] = field(default_factory=dict)  # The inputs that are not data.
    constructions: Constructions = field(default_factory=dict)  # Of the objects among them.
    weights: list[Any] = field(default_factory=list)  # A one in the type of each loaded weight.
    placeholders: list[Placeholder] = field(default_factory=list)  # Earlier results, as inputs.
    reference_seconds: float = 0.0
    draws: bool = False  # Whether the reference draws random numbers of any kind.
    draws_from_torch: bool = False
    tiny_size: TinySize = TinySize.IRRELEVANT  # The same for all of an exercise's cases.
    answer_epsilon: float = 0.0  # Of the coarsest float type in the reference's answer.
    passed: set[Address] = field(default_factory=set)  # The exercises that are among the inputs.
    passes_own: bool = True  # Those are the student's own, unless the answer holds one.

    def state(self) -> dict[str, Any]:
        """Return all that it works out, for a case that holds no object of the course's."""
        _ = self.tolerance, self.largest_answer  # Every run needs them.
        tied_to_this_process = "exercise", "constructions", "instances"
        return {name: each for name, each in vars(self).items() if name not in tied_to_this_process}

    @classmethod
    def from_state(cls, exercise: Exercise, state: dict[str, Any]) -> Case:
        case = cls.__new__(cls)
        vars(case).update(state, exercise=exercise, constructions={})
        return case

    @cached_property
    def calls(self) -> list[Call]:
        return [
            Call(
                None if step.target is None else self._numbers[step.target],
                step.method,
                self._encode(step.args),
                self._encode(step.kwargs) if step.kwargs else None,
                step.checked,
                operation=step.operation,
            )
            for step in self.script.steps
        ]

    @cached_property
    def size(self) -> int:
        """The length of the encoded inputs."""
        return sum(len(call.args) + len(call.kwargs or b"") for call in self.calls)

    @cached_property
    def inputs_key(self) -> bytes:
        """Equal for cases with equal inputs."""
        return hashlib.sha256(self._sent().replace(self.key.encode(), b"")).digest()

    def libraries(self) -> set[str]:
        """Return the packages that a runner needs for the inputs."""
        return libraries_in(self._sent())

    def has_defaultdict(self) -> bool:
        """Never wrongly False. A string among the inputs can make it wrongly True."""
        return b"defaultdict" in self._sent()

    def _sent(self) -> bytes:
        return b"".join(
            call.args + (call.kwargs or b"") + (call.operation or "").encode()
            for call in self.calls
        )

    def has_other_answers(self) -> bool:
        return self.exercise.rule is not None or _has_choice(self.expected)

    @property
    def seed(self) -> int:
        return zlib.crc32(self.key.encode())

    def inputs(self) -> tuple[Any, ...]:
        """Return a copy of the inputs for a rule, a symptom or a picture."""
        return copy_of(self.script.inputs, self.handles.values())

    def answer_of(
        self,
        subject: Callable[..., Any],
        keep: Callable[[Any], Any],
        make: Callable[..., Any] = operator.call,
        seed: int | None = None,
    ) -> Any:
        """Play the case on the instructor's own code.

        Each call is made as `make(function, *args)`, and each checked result goes through `keep`.
        """
        with self._as_the_runner_would(seed), _in_place_of(self.exercise, subject) as played:
            kept = play(played, self.calls, self._resolver(), keep, make)
        return kept if self.is_script else kept[0]

    def ask_the_reference(
        self, make: Callable[..., Any] = operator.call, seed: int | None = None
    ) -> Any:
        """Return its answer afresh, as it would arrive from a runner."""
        return self.answer_of(self.exercise.reference, self._as_sent, make, seed)

    @cached_property
    def reference_answer(self) -> Any:
        start = own_seconds()
        with self.running_the_reference():
            try:
                answer = self.ask_the_reference()
            except _ReturnsAnExercise:
                self._pass_the_references()
                answer = self.ask_the_reference()
        self.reference_seconds, self.draws_from_torch = own_seconds() - start, has_drawn()
        self.draws = drew_since_reseed() or self.draws_from_torch
        return answer

    def _pass_the_references(self) -> None:
        before, self.passes_own, self.passed = self.calls, False, set()
        del self.calls, self.instances
        for number, call in enumerate(before):
            self.answer_with(number, call.changes)

    @cached_property
    def largest_answer(self) -> float:
        """The size of the largest float in the reference's answer."""
        return largest_in(self.reference_answer)

    def rests_on_chance(self) -> bool:
        """Say whether the reference would lose the case if it drew other random numbers."""
        if not self.exercise.accepts_one_answer:
            return False
        with self.running_the_reference():
            answer = self.ask_the_reference(seed=self.seed ^ 1)
        return self.difference(answer) is not None

    @cached_property
    def effects(self) -> dict[int, dict[Argument, bool]]:
        """Which arguments the reference changes, in each checked call where it returns None."""
        answers = self.reference_answer if self.is_script else [self.reference_answer]
        if all(answer is not None for answer in answers):
            return {}
        with self.running_the_reference(), self._as_the_runner_would():
            return effects(self.exercise.subject, self.calls, self._resolver())

    def answer_with(self, number: int, changes: tuple[Argument, ...]) -> None:
        """Make these arguments, as the call leaves them, the answer of the call of this number."""
        self.calls[number] = replace(self.calls[number], changes=changes)
        vars(self).pop("reference_answer", None)

    @cached_property
    def tolerance(self) -> Tolerance:
        return tolerance_of(self)

    @cached_property
    def near_tolerance(self) -> Tolerance | None:
        return near_tolerance(self)

    @cached_property
    def widest_tolerance(self) -> Tolerance:
        """It takes several runs of the reference, so it is used only for an answer that is near."""
        return widest_tolerance(self)

    @property
    def is_noisy(self) -> bool:
        return self.widest_tolerance != self.tolerance

    def is_near(self, answer: Any) -> bool:
        near = self.near_tolerance
        return near is not None and self.compare(answer, self.expected, near) is None

    def compare(
        self, answer: Any, expected: Any, tolerance: Tolerance | None = None
    ) -> Difference | None:
        """Compare with any answer or pattern, by default at this case's tolerance."""
        # As a tuple, a script's results do not count as one array with a common scale.
        is_results = self.is_script and isinstance(expected, list)
        expected = tuple(expected) if is_results else expected
        return compare(answer, expected, tolerance or self.tolerance)

    @cached_property
    def expected(self) -> Any:
        """The reference's answer or, where several are right, a pattern of them."""
        if self.exercise.pattern is None:
            return self.reference_answer
        return self._apply_rule(self.exercise.pattern)

    def difference(self, answer: Any) -> Difference | None:
        """Return what is wrong with `answer`, if anything."""
        if (rule := self.exercise.rule) is None:
            if (given := self._given_to_change()) is not None:
                answer = without_read_keys(answer, given, given, self.reference_answer)
            found = self.compare(answer, self.expected)
            if found and found.kind == "value" and self.is_near(answer):
                found = self.compare(answer, self.expected, self.widest_tolerance)
            is_unchanged = found and given is not None and compare(answer, given) is None
            return UNCHANGED if is_unchanged else found
        try:
            verdict = self._apply_rule(lambda *inputs: rule(plain(answer), *inputs))
        except GraderError:
            # A rule need not cope with an answer of the wrong form.
            if form := _difference_in_form(plain(answer), plain(self.reference_answer)):
                return form
            raise
        try:
            return read_verdict(verdict)
        except TypeError as error:
            raise GraderError(f"The rule for {self.description()} is faulty: {error}.") from None

    def names(self) -> dict[int, str]:
        """Return what `source_of` calls the callables and objects among the inputs, by `id`."""
        functions = [each for each in self.handles.values() if isinstance(each, Function)]
        names = {id(function): f"f{number}" for number, function in enumerate(functions, 1)}
        return names | self.instances.names()

    def _apply_rule(self, rule: Callable[..., Any]) -> Any:
        blame = f"The rule for {self.description()} raised"
        with instructors_code(blame), self.exercise.home.entered():
            return rule(*self.inputs())

    @property
    def has_no_arguments(self) -> bool:
        return not (self.is_script or self.script.inputs)

    @property
    def answers_in_place(self) -> bool:
        """Whether it is one call, whose changed arguments are the answer."""
        return not self.is_script and bool(self.calls[0].changes)

    def _given_to_change(self) -> Any:
        """Return the arguments that are the answer, as they were before the call, or None."""
        if not self.answers_in_place:
            return None
        given = tuple(self.script.inputs[int(key)] for _, key in self.calls[0].changes)
        return given if len(given) > 1 else given[0]

    @contextmanager
    def _as_the_runner_would(self, seed: int | None = None) -> Iterator[None]:
        reseed(self.seed if seed is None else seed)
        silence, quiet = redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore")
        with self.exercise.home.entered(), repeatable(), silence, quiet:
            yield

    def running_the_reference(self) -> AbstractContextManager[None]:
        return instructors_code(f"The reference for {self.description()} raised")

    @cached_property
    def _numbers(self) -> dict[Step, int]:
        return {step: number for number, step in enumerate(self.script.steps)}

    @cached_property
    def instances(self) -> Instances:
        exercise, home = self.exercise, self.exercise.home
        owner = exercise.subject if exercise.address.method else None

        def address(value: Any) -> Address | None:
            if (owner is not None and value is owner) or home.is_given(value):
                return home.address_of(value)
            if not self._is_their_exercise(value):
                return None
            self.passed.add(at := home.address_of(value))
            return at

        return Instances(address, self.constructions)

    def _is_their_exercise(self, value: Any) -> bool:
        """Not under a rule on how the code works, which would bind that function too."""
        exercise = self.exercise
        return self.passes_own and not exercise.code_rules and exercise.home.is_graded(value)

    def _encode(self, arguments: object) -> bytes:
        if self.exercise.takes_instances:
            arguments = self.instances.replace(arguments)
        return encode(arguments, self._export, exact=True)

    def _resolver(self) -> Resolve:
        return building(self._resolve, self.exercise.home.find)

    def _export(self, value: Any) -> Handle:
        if self._is_their_exercise(value):
            value = self.instances.replace(value)
        if isinstance(value, Instance):
            return value.handle(self._export)
        if isinstance(value, Placeholder):
            self.placeholders.append(value)
            return Handle("step", str(self._numbers[value._step]), "")
        if isinstance(value, StudentsOwn):  # With markers, it has become an `Instance`.
            raise TypeError("script.own needs a reference that has solution markers")
        if not callable(value):
            kind = type(value).__name__
            raise TypeError(
                f"a {kind} is neither data nor a callable, nor of a provided class. Define a "
                "class of your own in the reference, outside its solution markers. A Script can "
                'make a library\'s object, as in script.apply("sklearn.svm.SVC").fit(X, y)'
            )
        key = next((key for key, known in self.handles.items() if known is value), None)
        key = key or f"{self.key}/{len(self.handles)}"
        self.handles[key] = value
        if isinstance(value, Function):
            return Handle("source", key, value.source)
        return Handle("judge", key, getattr(value, "__name__", "function"))

    def _resolve(self, handle: Handle) -> Any:
        return self.handles[handle.key]

    def _as_sent(self, value: Any) -> Any:
        def export(returned: Any) -> Handle:
            if self._is_their_exercise(returned):
                raise _ReturnsAnExercise
            if not any(returned is given for given in self.handles.values()):
                raise TypeError(
                    f"a {type(returned).__name__} cannot be compared: "
                    "use a Script to call it, and check what that returns"
                )
            return self._export(returned)

        # A float32 scalar crosses as a plain float, so its type is noted here.
        self.answer_epsilon = max(self.answer_epsilon, coarsest_epsilon(value))
        return decode(encode_answer(value, export), self._resolve)

    def description(self) -> str:
        return f'{self.exercise.name}, in the group "{self.group.rstrip(".")}",'


@contextmanager
def _in_place_of(exercise: Exercise, version: Callable[..., Any]) -> Iterator[Any]:
    """Yield what to play a case on. Another version of a method is put in its class meanwhile."""
    method = exercise.address.method
    if method is None or version is exercise.reference:
        yield exercise.subject if method else version
        return
    own = inspect.getattr_static(owner := exercise.subject, method)
    is_wrapped = isinstance(own, staticmethod | classmethod | property)
    setattr(owner, method, type(own)(version) if is_wrapped else version)
    try:
        yield owner
    finally:
        setattr(owner, method, own)


def _has_choice(pattern: Any) -> bool:
    match pattern:
        case OneOf():
            return len(pattern.options) > 1 or _has_choice(pattern.options[0])
        case dict():
            return any(map(_has_choice, pattern.values()))
        case list() | tuple():
            return any(map(_has_choice, pattern))
    return isinstance(pattern, AnyOrder | Between | Maybe)


def _difference_in_form(answer: Any, model: Any) -> Difference | None:
    if isinstance(answer, list) and isinstance(model, list) and len(answer) == len(model):
        inside = map(_difference_in_form, answer, model)
        return next((found for found in inside if found), None)
    found = compare(answer, model)
    return found if found and found.kind != "value" else None
