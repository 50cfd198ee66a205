"""What each top-level statement did to the names, and so why a name is missing or in doubt."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches

from msgspec.structs import replace

from grader.runner.failure import NO_TIME_LEFT, OVER_LIMIT, TIMEOUT, Failure, Obstacle, sendable
from grader.runner.loading.notes import why_skipped
from grader.runner.loading.statements import ANY_NAME, Statement
from grader.runner.protocol import LaterChange, Note, Restored, SkippedStatement

_MAX_NOTES = 1000
_MAX_OBSTACLES = 3
_LIMITS = {
    TIMEOUT: "time",
    NO_TIME_LEFT: "time",
    OVER_LIMIT: "disk, file or thread",
    "MemoryError": "memory",
}


class History:
    def __init__(self, is_banned_module: Callable[[str], bool]) -> None:
        self._is_banned_module = is_banned_module
        self._notes: list[Note] = []
        self._skipped: dict[Statement, SkippedStatement] = {}
        self._lost: dict[str, Failure] = {}
        self._lost_in: dict[tuple[str, str], Failure] = {}  # By file and name.
        self._binders: defaultdict[str, list[Statement]] = defaultdict(list)
        self._has_rebinding = False  # Whether any name has two binders.
        self._order: dict[Statement, int] = {}  # Of those that ran.
        self._actions: list[Statement] = []  # Those among them that do more than define a name.
        self._changes: dict[Statement, list[str]] = {}  # The names that each of those changes.
        self._hindered: dict[Statement, Obstacle] = {}

    def note(self, note: Note) -> None:
        self._notes.append(note)

    def notes(self) -> list[Note]:
        return self._notes[:_MAX_NOTES]

    def ran(self, statement: Statement, names: Iterable[str]) -> None:
        if first_try := self._skipped.pop(statement, None):
            self._notes.remove(first_try)
            self._hindered.pop(statement, None)
        self._order[statement] = len(self._order)
        if statement.is_main and not (statement.is_instant or statement.is_definition()):
            self._actions.append(statement)
        for name in names:
            self._add_binder(name, statement)
            if name != ANY_NAME:  # One `import *` does not make up for another.
                self._lost.pop(name, None)
                self._lost_in.pop((statement.file, name), None)

    def hindered(self, statement: Statement, obstacle: Obstacle) -> None:
        self._hindered.setdefault(
            statement, replace(obstacle, place=obstacle.place or statement.place)
        )

    def skipped(self, statement: Statement, reason: Failure) -> None:
        line = (statement.error and statement.error.lineno) or statement.first_line
        source = sendable(
            "".join(statement.lines()[line - statement.first_line :][:1]).strip()[:200]
        )
        note = SkippedStatement(f"{statement.file}, line {line}", source, reason)
        if statement not in self._skipped:
            self._skipped[statement] = note
            self.note(note)
        limit = _LIMITS.get(reason.kind)
        obstacle = Obstacle("limit", limit) if limit else reason.obstacle
        if ANY_NAME in statement.binds and self._is_banned_module(reason.library):
            return  # No answer may come from a banned library, so none was lost.
        if obstacle:
            self.hindered(statement, obstacle)
        why = f"{why_skipped(reason)}. {reason.cause}".strip()
        for name in statement.binds:
            self._add_binder(name, statement)
            lost = "A name may have been" if name == ANY_NAME else f"`{name}` was"
            cause = f"{lost} lost with {note.place}: {why}"
            self._lost[name] = self._lost_in[statement.file, name] = Failure(
                reason.kind,
                cause=sendable(cause[:1000]),
                about=name,
                obstacle=self._hindered.get(statement),
            )

    def explain(self, error: BaseException, failure: Failure) -> Failure:
        """Add to `failure` the skipped statement that left a name undefined."""
        if isinstance(error, NameError | ImportError | AttributeError):
            name = error.name or ""
            if type(error) is ImportError and "'" in failure.message:
                name = failure.message.split("'")[1]  # Python 3.11 gives it nowhere else.
            lost = self.lost(name) or (self.lost(ANY_NAME) if type(error) is NameError else None)
            if lost:
                failure.cause, failure.obstacle = lost.cause, lost.obstacle or failure.obstacle
        return failure

    def lost(self, name: str, file: str = "") -> Failure | None:
        """Here and below, a `file` leaves out what other files did to a name that they share."""
        return self._lost_in.get((file, name)) if file else self._lost.get(name)

    def why_missing(
        self, name: str, defined: Iterable[str], wanted: Iterable[str], file: str = ""
    ) -> Failure:
        if lost := self.lost(name, file):
            return lost
        if binders := self.binders(name, file):
            cause = (
                f"`{name}` is set at {binders[-1].place}, but in a block that does not run when "
                "the code is imported, or it is deleted later. Set it at the top level."
            )
            return Failure("NameError", cause=cause, about=name)
        others = set(wanted)
        spellings = {other.lower(): other for other in defined if other not in others}
        if near := get_close_matches(name.lower(), spellings, n=1, cutoff=0.75):
            cause = f"There is `{spellings[near[0]]}`, but the name must be exactly `{name}`."
            return Failure("NameError", cause=sendable(cause))
        return self.lost(ANY_NAME, file) or Failure("NameError")

    def binders(self, name: str, file: str = "") -> list[Statement]:
        """Return the statements that set the name, or would have."""
        return [each for each in self._binders.get(name, ()) if file in ("", each.file)]

    def obstacles_to(self, name: str, graded: Collection[str]) -> list[Obstacle]:
        """Return what hindered the statements that `name` may depend on."""
        hindered = self._bearing_on(name, graded, self._hindered)
        return [self._hindered[statement] for statement in hindered][:_MAX_OBSTACLES]

    def skipped_for(self, name: str, graded: Collection[str]) -> list[str]:
        """Return the places of the skipped statements that `name` may depend on."""
        return [self._skipped[each].place for each in self._bearing_on(name, graded, self._skipped)]

    def broken_end_of(self, definition: Statement) -> list[str]:
        """Return the place of a broken line at the margin that cuts a function's end off."""
        below = (s for s in self._skipped if s.file == definition.file and s.error)
        end = definition.last_line
        rest = (s for s in below if end < s.first_line <= end + 2 and not s.binds)
        return [self._skipped[s].place for s in rest if re.search(r"\n\s+return\b", s.broken_text)]

    def clashes(self, definition: Statement, graded: Collection[str]) -> Iterator[Obstacle]:
        """Yield each place, latest first, where a helper of a function gets another meaning."""
        if definition not in self._order or not self._has_rebinding:
            return
        restored = {note.name for note in self._notes if isinstance(note, Restored)}
        used = self._reachable([definition], Statement.defines_code)
        for name in sorted(set().union(*(each.reads for each in used)) - restored - set(graded)):
            ran = [each for each in self.binders(name) if each in self._order and each.is_main]
            earlier = [each for each in ran if self._order[each] < self._order[definition]]
            # A helper may also be written below the function that uses it.
            first = earlier[-1:] or [each for each in ran[:1] if each.defines_code()]
            if first and _is_redefined(name, first[0], ran[-1]):
                later = reversed(ran[ran.index(first[0]) + 1 :])
                for each in (s for s in later if _is_redefined(name, first[0], s)):
                    yield Obstacle("name clash", name, each.place)
            elif not first and name in vars(builtins):  # As NumPy's `max` replaces Python's.
                stars = (each for each in ran if ANY_NAME in each.binds)
                yield from (Obstacle("name clash", name, each.place) for each in stars)

    def later_changes(self, definition: Statement, graded: Collection[str]) -> list[LaterChange]:
        """Return each place after a function where code changes a global that it already had."""
        position = self._order.get(definition, len(self._order))
        later = [each for each in self._actions if self._order[each] > position]
        answers = (each for name in sorted(graded) for each in self.binders(name)[-1:])
        others = [each for each in answers if each.defines_code() and each is not definition]
        found = []
        for statement in later + others if self._actions else ():
            if statement not in self._changes:
                self._changes[statement] = sorted(self._effects(statement, ()).difference(graded))
            for name in self._changes[statement]:
                # The first value may also be set below the function.
                end = position if statement in others else self._order[statement]
                if any(self._order.get(each, end) < end for each in self.binders(name)):
                    found.append((name, statement))
        used = self._reachable([definition], Statement.defines_code) if found else ()
        return [
            LaterChange(name, "", is_by_an_answer=True)
            if statement in others
            else LaterChange(name, statement.place, name not in self._effects(statement, graded))
            for name, statement in found
            if any(name in each.reads for each in used)
        ]

    def _add_binder(self, name: str, statement: Statement) -> None:
        self._has_rebinding |= name in self._binders or name in vars(builtins)
        self._binders[name].append(statement)

    def _bearing_on(
        self, name: str, graded: Collection[str], statements: Collection[Statement]
    ) -> list[Statement]:
        if not statements:
            return []
        used = self._reachable(self.binders(name))
        needed = {name}.union(*(each.reads for each in used))
        if any(each not in self._binders and each not in vars(builtins) for each in needed):
            needed.add(ANY_NAME)
        return [
            s for s in statements if s in used or not needed.isdisjoint(self._effects(s, graded))
        ]

    def _effects(self, statement: Statement, graded: Collection[str]) -> set[str]:
        """Return the names that the statement, or a helper that it calls, would have changed."""
        helpers = self._reachable(
            [statement], lambda each: each.defines_code() and each.binds.isdisjoint(graded)
        )
        changed = set().union(*(each.changes for each in helpers))
        # `plt.plot()` is no change to the library, but `torch.set_grad_enabled(False)` is.
        libraries = {name for name in changed if all(map(Statement.is_import, self.binders(name)))}
        changed -= libraries - {statement.configured()}
        if isinstance(statement.node, ast.Expr):  # Nor does `check(cost)` change the function.
            changed = {n for n in changed if not all(map(Statement.is_function, self.binders(n)))}
        return statement.binds | statement.shown_as | changed

    def _reachable(
        self, start: list[Statement], follows: Callable[[Statement], bool] = lambda _: True
    ) -> set[Statement]:
        """Return these statements with those that define what they use, and so on."""
        found, waiting, seen = set(start), list(start), set[str]()
        while waiting:
            statement = waiting.pop()
            names = statement.reads - seen
            seen |= names
            binders = [each for name in names for each in self.binders(name)]
            elsewhere = (each for name in statement.attributes for each in self.binders(name))
            new = {*binders, *(each for each in elsewhere if not each.is_main)} - found
            waiting += filter(follows, new)
            found.update(filter(follows, new))
        return found


def _is_redefined(name: str, first: Statement, last: Statement) -> bool:
    if (origin := first.imported_as(name)) and origin == last.imported_as(name):
        return False
    is_update = not last.defines_code() and not last.binds.isdisjoint(last.reads)  # `x = f(x)`
    if first is last or first.is_blank or (is_update and not first.defines_code()):
        return False
    return list(map(str.strip, first.lines())) != list(map(str.strip, last.lines()))
