"""The rules that an exercise can have. A new kind of rule is a new class here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from grader.rules.sightings import Focus, Sighting, path_of


@dataclass(frozen=True)
class CodeRule:
    costs: float  # The share of the exercise's points.

    @property
    def statement(self) -> str:
        """The rule, as words to follow "It must"."""
        raise NotImplementedError

    def widen(self, focus: Focus) -> Focus:
        """Add what has to be watched for this rule."""
        return focus

    def objects_to(self, sighting: Sighting) -> bool:
        return False

    def breaches(self, sightings: Collection[Sighting], *, is_whole: bool) -> list[Sighting]:
        """`is_whole` says that every case was watched to its end."""
        return list(filter(self.objects_to, sightings))

    def rules_out(self, helper: Collection[Sighting]) -> bool:
        """Tell whether calling a function that does these things would break the rule."""
        return any(map(self.objects_to, helper))


@dataclass(frozen=True)
class Forbid(CodeRule):
    loops: bool = False
    names: tuple[str, ...] = ()  # Those of Python and of libraries.
    functions: tuple[str, ...] = ()  # Those of the assignment.

    @property
    def statement(self) -> str:
        things = ["loops", "comprehensions"] * self.loops
        things += [f"`{path_of(name)}`" for name in (*self.names, *self.functions)]
        return "work without " + " or ".join(filter(None, [", ".join(things[:-1]), things[-1]]))

    def widen(self, focus: Focus) -> Focus:
        functions = focus.functions + self.functions
        return replace(focus, forbidden=focus.forbidden + self.names, functions=functions)

    def objects_to(self, sighting: Sighting) -> bool:
        if sighting.kind == "loop":
            return self.loops
        if sighting.kind == "forbidden":
            return sighting.subject in self.names
        return sighting.kind == "call" and sighting.subject in self.functions


@dataclass(frozen=True)
class KeepsInputs(CodeRule):
    @property
    def statement(self) -> str:
        return "leave its arguments as they were"

    def widen(self, focus: Focus) -> Focus:
        return replace(focus, inputs=True)

    def objects_to(self, sighting: Sighting) -> bool:
        return sighting.kind == "change"

    def rules_out(self, helper: Collection[Sighting]) -> bool:
        return False  # It may be given a copy.


@dataclass(frozen=True)
class MustCall(CodeRule):
    function: str

    @property
    def statement(self) -> str:
        return f"call `{path_of(self.function)}`"

    def widen(self, focus: Focus) -> Focus:
        return replace(focus, functions=(*focus.functions, self.function))

    def breaches(self, sightings: Collection[Sighting], *, is_whole: bool) -> list[Sighting]:
        called = {each.subject for each in sightings if each.kind == "call"}
        is_broken = is_whole and self.function not in called
        return [Sighting("no call", self.function)] if is_broken else []


@dataclass(frozen=True)
class Within(CodeRule):
    """Whoever times the code adds the sighting that it is slow, or wrong on the large input."""

    times: float
    # Draws the large input, as `on(rng, size)`. The public tests do not have it.
    on: Any = field(default=None, repr=False)

    @property
    def statement(self) -> str:
        return f"answer a large input within {self.times:g} times the time of our solution"

    def objects_to(self, sighting: Sighting) -> bool:
        return sighting.kind in ("slow", "wrong")

    def rules_out(self, helper: Collection[Sighting]) -> bool:
        return any(each.kind == "loop" for each in helper)
