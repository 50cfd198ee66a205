"""The source of public rules, with all that they need to run."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.course.assignment import Assignment
from grader.errors import GraderError
from grader.syntax import definition_of, names_in, needs_only
from grader.values import patterns
from grader.values.literal import literal

_STUDENTS_HAVE = {"numpy", "pandas", *sys.stdlib_module_names}


class PublicRules:
    """Collects Python that defines each rule added."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._values: dict[str, Any] = {}
        self.imports: set[str] = set()
        self.definitions: dict[str, str] = {}

    def add(self, exercise: str, rule: Callable[..., Any]) -> str:
        """Return the name that the rule has in the source."""
        try:
            self._add(rule.__name__, rule)
        except ValueError as error:
            raise GraderError(
                f"{self._assignment.folder}: the rule of {exercise} cannot be public: {error}. "
                "Change that, or leave out public=True."
            ) from None
        return rule.__name__

    def _add(self, name: str, value: Any) -> None:
        if name in self._values:
            if self._values[name] is not value:
                raise ValueError(f'another public rule means something else by "{name}"')
            return
        self._values[name] = value
        is_module = isinstance(value, ModuleType)
        home = value.__name__ if is_module else getattr(value, "__module__", None) or ""
        package = home.partition(".")[0]
        own_name = getattr(value, "__name__", "")
        alias = f" as {name}" * (name != own_name)
        if package == "reference":
            raise ValueError(f'it uses "{name}" of the reference, which would leak')
        if is_module and package in _STUDENTS_HAVE:
            self.imports.add(f"import {home}{alias}")
        elif home == patterns.__name__ and own_name and not is_module:
            self.imports.add(f"from .patterns import {own_name}{alias}")
        elif package in _STUDENTS_HAVE and own_name:
            self.imports.add(f"from {home} import {own_name}{alias}")
        elif inspect.isfunction(value) and self._is_the_authors(value) and not alias:
            self._add_function(value)
        else:
            self.definitions[name] = f"{name} = {_constant(name, value)}"

    def _is_the_authors(self, function: Callable[..., Any]) -> bool:
        return Path(inspect.getfile(function)) in self._assignment.sources

    def _add_function(self, function: Callable[..., Any]) -> None:
        if not (found := definition_of(function)):
            raise ValueError("it must be written with def")
        node, source = found
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        used = {*_globals_in(function.__code__), *names_in(*defaults)}
        needed = {name: function.__globals__[name] for name in used & function.__globals__.keys()}
        for name, value in sorted({**needed, **inspect.getclosurevars(function).nonlocals}.items()):
            self._add(name, value)
        undecorated = source.splitlines()[node.lineno - 1 :]
        self.definitions[function.__name__] = "\n".join(undecorated)


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)


def _constant(name: str, value: Any) -> str:
    source = literal(value)
    if not callable(value) and needs_only(source, ("np", "pd")):
        return source
    raise ValueError(f'it uses "{name}", which students do not have')
