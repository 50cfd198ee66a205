"""Choosing, for each name that the assignment asks for, the definition to grade."""

import ast
import inspect
import linecache
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from grader.blanks import essence, is_blank
from grader.records.result import Excerpt
from grader.runner.failure import Failure, Obstacle, sendable
from grader.runner.loading.history import History
from grader.runner.loading.statements import ANY_NAME, Statement
from grader.runner.loading.stubs import is_as_written, is_stub
from grader.runner.protocol import Definition, PassedOver, Redefined
from grader.syntax import definitions_in, first_line_of
from grader.values.address import Address

_MAX_EXCERPT_LINES = 120
_METHOD = re.compile(r"[ \t]*def +(\w+) *\( *self\b")
_UNSET = object()


class _Binding(NamedTuple):
    value: Any
    statement: Statement
    banned_use: str

    def is_stub(self) -> bool:
        return is_stub(self.statement, self.value)


class Definitions:
    """The last definition counts, as in Python, unless it plainly was not meant as the answer."""

    def __init__(
        self,
        functions: set[str],
        variables: set[str],
        namespace: dict[str, Any],
        file: str,
        history: History,
        is_banned: Callable[[Any], bool],
    ) -> None:
        """`file` is empty for the graded file, whose cells and imports may all define a name."""
        self._functions, self._variables, self._file = functions, variables, file
        self._namespace, self._history, self._is_banned = namespace, history, is_banned
        self._seen = {name: namespace.get(name, _UNSET) for name in self.names()}
        self._bindings: dict[str, list[_Binding]] = {name: [] for name in self._seen}

    def names(self) -> list[str]:
        return sorted(self._functions | self._variables)

    def unset(self) -> list[str]:
        return [name for name, bindings in self._bindings.items() if not bindings]

    def lacks(self, name: str) -> bool:
        """Return whether the name is asked for, and has at most the template's blank so far."""
        return name in self._bindings and all(map(_Binding.is_stub, self._bindings[name]))

    def record(self, statement: Statement, banned_use: str) -> None:
        """Take note of the names that the statement has just changed."""
        # Code that runs can change any name.
        for name in statement.binds & self._seen.keys() if statement.is_instant else self._seen:
            seen = self._seen[name]
            value = self._seen[name] = self._namespace.get(name, _UNSET)
            if value is seen or value is _UNSET:
                continue
            # A banned library's `import *` happens to bring names. It answers nothing.
            if ANY_NAME not in statement.binds or not self._is_banned(value):
                self._bindings[name].append(_Binding(value, statement, banned_use))

    def settle(self) -> None:
        """Put the chosen definitions in place, for the code that calls them by name."""
        for name, bindings in self._bindings.items():
            if not (chosen := self._chosen(name)):
                if self._is_banned(self._namespace.get(name)):
                    del self._namespace[name]
                continue
            self._namespace[name], place = chosen.value, chosen.statement.place
            first = next((n for n, each in enumerate(bindings) if not each.is_stub()), 0)
            others = [e.statement.place for e in bindings[first:] if e.statement.place != place]
            if others and not chosen.is_stub():
                self._history.note(PassedOver(others[-1], name, place))

    def describe(
        self, address: Address, encode: Callable[[Any], bytes | Failure], untouched: str | None
    ) -> Definition:
        """`untouched` is the `essence` of what the template has there, if it has starter code."""
        name, chosen = address.top, self._chosen(address.top)
        definition = self._describe(name, chosen, encode)
        if definition.defined and name in self._functions and chosen:
            definition = _narrowed(definition, chosen, address, untouched)
        if not definition.is_stub:
            definition.obstacles = self._history.obstacles_to(name, self._functions)
            definition.skipped = self._history.skipped_for(name, self._functions)
            if name in self._functions and chosen:
                definition.skipped += self._history.broken_end_of(chosen.statement)
                clashes = list(self._history.clashes(chosen.statement, self._seen))
                definition.obstacles += [*_methods_outside(chosen), *clashes]
                definition.obstacles += self._in_earlier_cells(name, chosen.statement)
                definition.later_changes = self._history.later_changes(chosen.statement, self._seen)
                for clash in {each.subject: each for each in reversed(clashes)}.values():
                    self._history.note(Redefined(clash.place, clash.subject))
            elif chosen and not definition.obstacles:
                definition.obstacles += self._set_again(name, chosen.statement)
        return definition

    def _describe(
        self, name: str, chosen: _Binding | None, encode: Callable[[Any], bytes | Failure]
    ) -> Definition:
        attempts = self._history.binders(name, self._file)
        if not chosen:
            known = [key for key in self._namespace if isinstance(key, str)]
            problem = self._history.why_missing(name, known, self._seen, self._file)
            return Definition(
                False, code=_excerpt(attempts[-1]) if attempts else None, problem=problem
            )
        value, statement, banned_use = chosen
        lost = self._history.lost(name, self._file)
        if chosen.is_stub() and lost:
            return Definition(False, code=_excerpt(attempts[-1]), problem=lost)
        if name in self._functions and not callable(value) and not chosen.is_stub():
            kind = sendable(type(value).__name__)
            cause = f"`{name}` should be a function, but at {statement.place} it is a `{kind}`."
            problem = lost or Failure("TypeError", cause=cause, about=name)
            return Definition(False, code=_excerpt(statement), problem=problem)
        if isinstance(statement.node, ast.ImportFrom):  # Show it where it is written.
            everywhere = self._history.binders(name)
            written = [each for each in everywhere if not (each.is_main or each.is_import())]
            statement = written[-1] if written else statement
        found = Definition(True, code=_excerpt(statement), is_stub=is_stub(statement, value))
        if name in self._variables:
            found.is_stub &= value is None or value is ...
            found.is_literal = statement.is_instant
            encoded = encode(value)
            if isinstance(encoded, Failure):
                found.problem = encoded
            else:
                found.value, found.banned = encoded, banned_use
        return found

    def _in_earlier_cells(self, name: str, graded: Statement) -> list[Obstacle]:
        """A lab may reuse a name for a second task, so the first version may be the answer."""
        written = (each.statement for each in self._bindings[name] if not each.is_stub())
        first = next((each for each in written if each.defines_code()), graded)
        is_other = first.is_main and first.file != graded.file and first.lines() != graded.lines()
        return [Obstacle("other version", name, first.place)] if is_other else []

    def _set_again(self, name: str, graded: Statement) -> list[Obstacle]:
        """Later code may use an answer's name for something else, as `for K in ...` does."""
        written = (each.statement for each in self._bindings[name] if not each.is_stub())
        is_first = next(written, graded) is graded
        return [] if is_first else [Obstacle("set again", name, graded.place)]

    def _chosen(self, name: str) -> _Binding | None:
        bindings = self._bindings[name]
        if len(bindings) == 1:
            return bindings[0]
        written = [each for each in bindings if not each.is_stub()]
        meant = [each for each in written if not self._is_accident(name, each.value)]
        return next(iter(meant[-1:] or written[:1] or bindings[-1:]), None)

    def _is_accident(self, name: str, value: Any) -> bool:
        """Such as `accuracy = accuracy(a, b)`, or a banned library's function to compare with."""
        return name in self._functions and (not callable(value) or self._is_banned(value))


def _methods_outside(chosen: _Binding) -> Iterator[Obstacle]:
    """Code that slips to the margin may still be valid Python. The class then ends there."""
    statement = chosen.statement
    if isinstance(statement.node, ast.ClassDef):
        below = linecache.getlines(statement.file)[statement.last_line :]
        until_next = takewhile(lambda line: not line.startswith("class "), below)
        for number, line in enumerate(until_next, statement.last_line + 1):
            found = _METHOD.match(line)
            if found and inspect.getattr_static(chosen.value, found[1], _UNSET) is _UNSET:
                yield Obstacle("margin", found[1], f"{statement.file}, line {number}")
                return


def _narrowed(
    whole: Definition, chosen: _Binding, address: Address, untouched: str | None
) -> Definition:
    """Return the definition of a method in place of its class's, and tell if it is untouched."""
    statement = chosen.statement
    node = dict(definitions_in([statement.node] if statement.node else [])).get(address.path)
    value = chosen.value
    for part in address.path.split(".")[1:]:
        if (value := inspect.getattr_static(value, part, _UNSET)) is _UNSET:
            cause = f"`{address.top}` has no method `{address.method}`."
            return Definition(
                False, code=whole.code, problem=Failure("AttributeError", cause=cause)
            )
    if node is None:  # It is imported, inherited or assigned.
        return whole
    is_starter = untouched is not None and essence(node) == untouched
    is_untouched = is_starter or (bool(address.method) and is_blank(node))
    if address.method:
        first = first_line_of(node)
        statement = Statement(statement.file, first, node.end_lineno or first, node)
    is_left = whole.is_stub or (is_untouched and is_as_written(chosen.statement, value))
    return Definition(True, code=_excerpt(statement), is_stub=is_left)


def _excerpt(statement: Statement) -> Excerpt:
    source = "".join(line[:500] for line in statement.lines()[:_MAX_EXCERPT_LINES]).rstrip()
    return Excerpt(statement.file, statement.first_line, sendable(source))
