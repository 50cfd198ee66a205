"""Searching for the fewest and smallest edits after which a student's code passes some cases."""

import ast
import contextlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from grader.feedback.edits.borrowed import additions, insertions
from grader.feedback.edits.editable import Editable
from grader.feedback.edits.mending import moves, small_edits
from grader.feedback.edits.shapes import Shapes, tokens
from grader.feedback.edits.source_text import Slip, TextEdit
from grader.feedback.repair.trials import EditTrials, OutOfWork, TrialCase, Version
from grader.runner.edited_code import LINES_PER_FUNCTION
from grader.syntax import lines_of

_MOST_EDITS = 2  # With more, the code may pass without the edits showing what was wrong.
_FIRST_CASES = 3  # Most edits that mend the failing case break one of these.
_CASES_AT_ONCE = 32
_BATCH = 200
_ABOUT_AS_SMALL = 1  # In tokens.
_IN_PLACE = "in this line"

_Kind = Callable[[Editable, list[ast.AST]], Iterator[TextEdit]]


@dataclass(frozen=True)
class RepairStep:
    number: int  # Of the function.
    line: int  # In the student's file.
    where: str  # Such as "just after this line".
    slip: Slip
    may_offset: bool

    @property
    def place(self) -> tuple[int, int]:
        return self.number, self.line


class _Rank(NamedTuple):
    """The lower, the likelier that an edit is in the line with the bug."""

    familiar_lines_lost: int  # Lines that were written as a right solution has them.
    may_offset: bool
    straying: int  # -1 if its wording comes nearer to a right solution's, and 1 if it strays.
    size: int  # In new tokens.

    def is_rivalled_by(self, other: "_Rank") -> bool:
        return other[:3] <= self[:3] and other.size <= self.size + _ABOUT_AS_SMALL


@dataclass(frozen=True)
class Repair:
    code: list[Editable]
    changes: tuple[RepairStep, ...] = ()
    rivals: tuple["Repair", ...] = ()  # They do as well, with their last change in another line.

    def plus(self, number: int, edit: TextEdit) -> "Repair":
        function = self.code[number]
        code = [each.edited(edit) if each is function else each for each in self.code]
        where = _IN_PLACE
        if edit.start == edit.end:
            where = "just after this line" if edit.new[0] == "\n" else "just before this line"
        line = function.origins[edit.line - 1]
        change = RepairStep(number, line, where, edit.slip, edit.may_offset)
        return Repair(code, (*self.changes, change))

    def edited(self) -> list[Editable]:
        return [self.code[number] for number in sorted({each.number for each in self.changes})]


@dataclass
class RepairSearch:
    trials: EditTrials
    shapes: Shapes
    global_names: Collection[str]
    given_lines: Collection[str]  # Of the starter code, without their indentation. They are right.
    cases: list[TrialCase] = field(default_factory=list)  # More may be added between repairs.

    def repairs(self, start: Repair, pool: list[TrialCase]) -> Iterator[Repair]:
        """Yield repairs, best first. The pool has its cheapest cases first."""
        for first in range(0, len(pool) if start.code else 0, _CASES_AT_ONCE):
            cases = pool[first : first + _CASES_AT_ONCE]
            before = self._as_it_is(start, cases)
            if len(before.passed) < len(cases):
                self.cases = cases
                yield from self._repairs(start, before)
                return

    def _repairs(self, start: Repair, before: Version) -> Iterator[Repair]:
        """Where no one edit is enough, go on from the one that mends most and breaks nothing."""
        known = len(self.cases)
        failing = [case for case in self.cases if case not in before.passed]
        if not failing:
            return
        in_part: list[tuple[Version, Repair]] = []
        for version, repair in self._best_first(start, before, failing):
            self.trials.run(start.code, [version], self.cases[known:])
            if version.passed.issuperset(self.cases):
                yield repair
            if not version.passed.issuperset(self.cases):  # Perhaps a case was just added.
                in_part.append((version, repair))
        if in_part and len(start.changes) + 1 < _MOST_EDITS:
            _, best = max(in_part, key=lambda each: len(each[0].passed))
            yield from self._repairs(best, self._as_it_is(best, self.cases))

    def _best_first(
        self, start: Repair, before: Version, failing: list[TrialCase]
    ) -> Iterator[tuple[Version, Repair]]:
        """Yield the edits that help, by kind and then by rank.

        Those that change a line which is written as a right solution has it come last of all.
        """
        last = []
        for edits in self._edits(start, self._as_it_is(start, failing[:1]).lines):
            ranked = []
            with contextlib.suppress(OutOfWork):  # What has been found by then is still good.
                for version, repair in self._improvements(start, edits, before, failing):
                    ranked.append((self._rank(start, repair), version, repair))
            ranked.sort(key=lambda each: each[0])
            whole = [(rank, each) for rank, run, each in ranked if run.passed.issuperset(failing)]
            for rank, version, found in ranked:
                repair = replace(found, rivals=_rivals(rank, found, whole))
                if rank.familiar_lines_lost > 0:
                    last.append((version, repair))
                else:
                    yield version, repair
            self.trials.check_budget()
        yield from last

    def _as_it_is(self, repair: Repair, cases: list[TrialCase]) -> Version:
        version = Version(0, repair.code[0].sent.text)
        self.trials.run(repair.code, [version], cases)
        return version

    def _edits(self, repair: Repair, lines: set[int]) -> Iterator[Iterator[tuple[int, TextEdit]]]:
        """Yield ever larger kinds of edit. To change a statement that never ran changes nothing."""

        def small(function: Editable, ran: list[ast.AST]) -> Iterator[TextEdit]:
            for node in ran:
                yield from small_edits(function, node, self.global_names)
            for statement in _statements(function, function.source.nodes):
                yield from moves(function.source, statement)

        def added(function: Editable, ran: list[ast.AST]) -> Iterator[TextEdit]:
            return (edit for node in ran for edit in additions(function, node, self.shapes))

        def inserted(function: Editable, ran: list[ast.AST]) -> Iterator[TextEdit]:
            return insertions(function, _statements(function, ran), self.shapes)

        used = [(n, each, _that_ran(each, n, lines)) for n, each in enumerate(repair.code)]

        def everywhere(kind: _Kind) -> Iterator[tuple[int, TextEdit]]:
            for number, function, ran in used:
                texts = map(str.strip, function.sent.text.split("\n"))
                given = {n for n, text in enumerate(texts, 1) if text in self.given_lines}
                for edit in kind(function, ran) if ran else ():
                    if edit.start == edit.end or edit.line not in given:
                        yield number, edit

        return map(everywhere, (small, added, inserted))

    def _improvements(
        self,
        start: Repair,
        edits: Iterator[tuple[int, TextEdit]],
        before: Version,
        failing: list[TrialCase],
    ) -> Iterator[tuple[Version, Repair]]:
        """Yield the edits that mend the first failing case, and break no case that passed."""
        passing = [case for case in self.cases if case in before.passed]
        spread = passing[:: len(passing) // _FIRST_CASES + 1]
        stages = [failing[:1], spread, [case for case in passing if case not in spread]]
        waiting = _versions(start, edits)
        while batch := dict(islice(waiting, _BATCH)):
            versions = list(batch)
            for cases in stages:
                self.trials.run(start.code, versions, cases)
                versions = [each for each in versions if each.passed.issuperset(cases)]
            self.trials.run(start.code, versions, failing[1:])
            for version in versions:
                repair = start.plus(version.number, batch[version])
                # An edit that only steers round a line hides the bug in that line.
                if _lines_run(start, before) <= _lines_run(repair, version):
                    yield version, repair

    def _rank(self, start: Repair, repair: Repair) -> _Rank:
        change, shapes = repair.changes[-1], self.shapes
        old, new = start.code[change.number], repair.code[change.number]
        matcher = SequenceMatcher(None, tokens(old.sent.text), tokens(new.sent.text))
        # A conversion is needed or not by the student's own types, whatever a solution does.
        most = 0 if change.slip in (Slip.TYPE, Slip.SHARED_VALUE) else 1
        return _Rank(
            shapes.familiar(old) - shapes.familiar(new),
            change.may_offset,
            max(-1, min(shapes.foreign(new) - shapes.foreign(old), most)),
            sum(end - first for kind, _, _, first, end in matcher.get_opcodes() if kind != "equal"),
        )


def _rivals(rank: _Rank, repair: Repair, ranked: list[tuple[_Rank, Repair]]) -> tuple[Repair, ...]:
    """Return the best repair for each other line that is as likely to hold the bug."""
    by_place = {change.place: repair for change in repair.changes}
    for other_rank, other in ranked:
        change = other.changes[-1]
        # A statement can be added in many places, and to move one out of an `if` changes the `if`.
        is_in_place = change.where == _IN_PLACE and change.slip is not Slip.INDENTATION
        if is_in_place and rank.is_rivalled_by(other_rank):
            by_place.setdefault(change.place, other)
    return tuple(each for each in by_place.values() if each is not repair)


def _versions(
    start: Repair, edits: Iterator[tuple[int, TextEdit]]
) -> Iterator[tuple[Version, TextEdit]]:
    seen = {(number, function.sent.text) for number, function in enumerate(start.code)}
    for number, edit in edits:
        if (key := (number, start.code[number].source.edited(edit))) not in seen:
            seen.add(key)
            yield Version(*key), edit


def _that_ran(function: Editable, number: int, lines: set[int]) -> list[ast.AST]:
    """Return the function's own node, then those of its statements that ran, with their parts."""
    ran = {line % LINES_PER_FUNCTION for line in lines if line // LINES_PER_FUNCTION == number}
    kept: dict[ast.AST, None] = {function.node: None} if ran else {}
    for node in function.source.nodes:
        if function.source.parents.get(node) not in kept:
            continue
        if not isinstance(node, ast.stmt) or not ran.isdisjoint(lines_of(node)):
            kept[node] = None
    return list(kept)


def _statements(function: Editable, nodes: list[ast.AST]) -> list[ast.stmt]:
    return [n for n in nodes if isinstance(n, ast.stmt) and n.lineno > function.node.lineno]


def _lines_run(repair: Repair, version: Version) -> set[tuple[int, int]]:
    """Return the lines of the student's own text that ran, each with its function's number."""
    return {
        (number, origin)
        for number, function in enumerate(repair.code)
        for line, origin in enumerate(function.origins, 1)
        if number * LINES_PER_FUNCTION + line in version.lines
    }
