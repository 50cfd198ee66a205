"""What happened to each name while loading, and what to tell the student about it."""

import linecache
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from grader.records.result import Excerpt
from grader.runner.protocol import Failure, sendable
from grader.runner.statements import Statement

_MAX_NOTES = 25
_MAX_EXCERPT_LINES = 120


class History:
    def __init__(self) -> None:
        self._notes: dict[object, str] = {}
        self._lost: dict[str, Failure] = {}
        self._binders: defaultdict[str, list[Statement]] = defaultdict(list)

    def note(self, text: str) -> None:
        self._notes[text] = sendable(text)

    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(self._notes.values()))
        more = len(notes) - _MAX_NOTES
        return [*notes[:_MAX_NOTES], f"There were {more} more like these."] if more > 1 else notes

    def ran(self, statement: Statement, names: Iterable[str]) -> None:
        self._notes.pop(statement.node, None)  # It may have failed the first time.
        for name in names:
            self._binders[name].append(statement)
            self._lost.pop(name, None)

    def failed(self, statement: Statement, place: str, reason: str, failure: Failure) -> None:
        self._notes[statement.node or place] = sendable(f"Skipped {place}: {reason}")
        origin = f" {failure.cause}" if failure.cause else ""
        for name in statement.bound_names():
            self._binders[name].append(statement)
            cause = f"`{name}` was lost with {place}: {reason}{origin}"
            self._lost[name] = Failure(
                failure.kind, cause=sendable(cause[:1000]), library=failure.library
            )

    def explain(self, error: BaseException, failure: Failure) -> Failure:
        """Add to `failure` the earlier error or the missing library that is behind it."""
        if isinstance(error, ModuleNotFoundError) and error.name:
            failure.library = sendable(error.name.partition(".")[0])
        elif isinstance(error, NameError | ImportError | AttributeError):
            name = getattr(error, "name_from", None) or error.name or ""
            if isinstance(error, ImportError) and "'" in failure.message:
                name = failure.message.split("'")[1]
            lost = self.lost(name) or (self._lost.get("*") if type(error) is NameError else None)
            if lost:
                failure.cause, failure.library = lost.cause, lost.library
        return failure

    def lost(self, name: str) -> Failure | None:
        return self._lost.get(name)

    def why_missing(self, name: str, defined: Iterable[str], wanted: Iterable[str]) -> Failure:
        if lost := self._lost.get(name):
            return lost
        if binders := self._binders.get(name):
            cause = (
                f"`{name}` is set at {binders[-1].place}, but in a block that does not run when "
                "the code is imported, or it is deleted later. Set it at the top level."
            )
            return Failure("NameError", cause=cause)
        others = set(wanted)
        spellings = {other.lower(): other for other in defined if other not in others}
        if near := get_close_matches(name.lower(), spellings, n=1, cutoff=0.75):
            cause = f"There is `{spellings[near[0]]}`, but the name must be exactly `{name}`."
            return Failure("NameError", cause=sendable(cause))
        return self._lost.get("*") or Failure("NameError")

    def definitions(self, name: str) -> list[Statement]:
        """Return the statements that set the name, or would have."""
        return self._binders.get(name, [])


def excerpt(statement: Statement) -> Excerpt:
    lines = linecache.getlines(statement.file)[statement.first_line - 1 : statement.last_line]
    source = "".join(line[:500] for line in lines[:_MAX_EXCERPT_LINES]).rstrip()
    return Excerpt(statement.file, statement.first_line, sendable(source))
