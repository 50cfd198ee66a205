"""The solution markers in a reference's file, and what is left of it without their regions."""

import ast
import copy
import re
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.blanks import essence
from grader.errors import GraderError
from grader.syntax import AnyDefinition, definitions_in, indent_of, lines_of, names_in_order

# Any way of writing one counts, since a marker that is missed would release a solution.
MARKER = re.compile(r"(?:#|//|%|<!--)[ \t]*(BEGIN|END)[ \t_]+SOLUTION\b", re.IGNORECASE)
_NAMED = re.compile(r"SOLUTION[ \t:]+([^\W\d]\w*)\W*$", re.IGNORECASE)
PROMPT = "# YOUR CODE HERE"
_PROMPTS = {"/": "// YOUR CODE HERE", "%": "% YOUR ANSWER HERE", "<": "<!-- YOUR ANSWER HERE -->"}
_UNWRITTEN = "raise NotImplementedError"


@dataclass(frozen=True)
class MarkedText:
    place: str  # For errors.
    text: str  # Line ends are `\n`.

    @cached_property
    def regions(self) -> list[range]:
        """The numbers of the lines in each region, from 1, with those of its markers."""
        regions, start = [], 0
        for number, line in enumerate(self._lines, 1):
            if not (marker := MARKER.search(line)):
                continue
            begins = marker[1].upper() == "BEGIN"
            if line[: marker.start()].strip(" \t#/%"):
                raise self._error(number, "a solution marker needs a line of its own")
            if begins and start:
                break
            if not begins and not start:
                raise self._error(number, "END SOLUTION has no BEGIN SOLUTION before it")
            if not begins:
                regions.append(range(start, number + 1))
            start = number if begins else 0
        if start:
            raise self._error(start, "BEGIN SOLUTION has no END SOLUTION of its own")
        return regions

    def is_solution(self, line: int) -> bool:
        return any(line in region for region in self.regions)

    def holds_solution(self, first: int, last: int) -> bool:
        return any(first < region.stop and region.start <= last for region in self.regions)

    def given_lines(self) -> set[str]:
        """Return the lines that stand only outside the regions, without their indentation."""
        lines = [(self.is_solution(n), line.strip()) for n, line in enumerate(self._lines, 1)]
        return {line for _, line in lines} - {line for is_own, line in lines if is_own}

    def region_names(self) -> list[str]:
        """Return the questions that its regions answer, as in `# BEGIN SOLUTION Q_WHY`."""
        found = (_NAMED.search(self._lines[region.start - 1]) for region in self.regions)
        return list(dict.fromkeys(each[1] for each in found if each))

    def without_regions(self, prompt: str | None = None) -> str:
        """Return text of any kind with a prompt, by default a comment, in place of each region."""
        starts = (region.start for region in self.regions)
        blanks = [self._indent(n) + (self._prompt(n) if prompt is None else prompt) for n in starts]
        return self._replaced(blanks)

    def starter(self, asked: Collection[str] = ()) -> str:
        """Return the module as students get it. Whatever is `asked` for keeps at least its name."""
        blanks = ["\n".join(self._blank(region, asked)) for region in self.regions]
        starter = self._replaced(blanks)
        try:
            ast.parse(starter)
        except SyntaxError as error:
            raise GraderError(
                f"{self.place}: it is not Python without its solution regions ({error.msg}, at "
                f"`{(error.text or '').strip()}`). Put the markers around whole statements."
            ) from None
        return starter

    def untouched(self, asked: Collection[str] = ()) -> dict[str, str]:
        """Return the `essence` of each definition that is left to write, by its path."""
        solved = dict(definitions_in(self._tree.body))
        left = {path: essence(n) for path, n in definitions_in(ast.parse(self.starter(asked)).body)}
        return {path: left.get(path, "") for path in solved if self._is_to_write(solved[path])}

    def public_names(self) -> list[str]:
        """Return the functions, classes and variables that it defines for others to use."""
        names = (
            n for each in self._tree.body for n in _assigned(each) or [getattr(each, "name", "")]
        )
        return [name for name in dict.fromkeys(names) if name and not name.startswith("_")]

    def _is_to_write(self, node: AnyDefinition) -> bool:
        body = (each for each in ast.walk(node) if isinstance(each, ast.stmt | ast.expr))
        return any(self.is_solution(each.lineno) for each in body)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _tree(self) -> ast.Module:
        try:
            return ast.parse(self.text)
        except SyntaxError as error:
            raise self._error(error.lineno or 1, error.msg) from None

    def _replaced(self, blanks: list[str]) -> str:
        lines = list(self._lines)
        for region, blank in reversed(list(zip(self.regions, blanks, strict=True))):
            lines[region.start - 1 : region.stop - 1] = [blank]
        return "\n".join(lines)

    def _prompt(self, line: int) -> str:
        """Return a comment in the language of the marker on this line."""
        return _PROMPTS.get(self._lines[line - 1].lstrip()[0], PROMPT)

    def _indent(self, line: int) -> str:
        return indent_of(self._lines[line - 1])

    def _blank(self, region: range, asked: Collection[str]) -> Iterator[str]:
        statements = [each for each in ast.walk(self._tree) if isinstance(each, ast.stmt)]
        inside = [each for each in statements if each.lineno in region]
        first = min((each.lineno for each in inside), default=region.start)
        indent = self._indent(first)
        yield indent + PROMPT
        if not inside:
            return
        around = [each for each in statements if first in lines_of(each)[1:]]
        if any(isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef) for each in around):
            yield indent + _UNWRITTEN
            return
        # Outside a function nothing may raise, or the module could not be imported.
        prefix = "".join(f"{each.name}." for each in around if isinstance(each, ast.ClassDef))
        outermost = [each for each in inside if each.col_offset == inside[0].col_offset]
        kept = [stub for each in outermost if (stub := _stub(each, prefix, asked))]
        for stub in dict.fromkeys(kept or ["pass"] * bool(around)):
            yield textwrap.indent(stub, indent)

    def _error(self, line: int, cause: str) -> GraderError:
        return GraderError(f"{self.place}, line {line}: {cause}.")


def _assigned(node: ast.stmt) -> list[str]:
    targets = getattr(node, "targets", [node.target] if isinstance(node, ast.AnnAssign) else [])
    return names_in_order(*targets)


def _stub(node: ast.stmt, prefix: str, asked: Collection[str]) -> str:
    """Return a blank for a statement in a region, if students need its name."""
    if not isinstance(node, AnyDefinition):
        return "\n".join(f"{name} = None" for name in _assigned(node) if prefix + name in asked)
    path = prefix + node.name
    if not any(each == path or each.startswith(f"{path}.") for each in asked):
        return ""
    body = node.body[:1] if ast.get_docstring(node) else []
    if isinstance(node, ast.ClassDef):
        methods = [each for each in node.body if isinstance(each, AnyDefinition)]
        public = [f"{path}.{m.name}" for m in methods if m.name[0] != "_" or m.name[-2:] == "__"]
        stubs = "\n".join(_stub(each, f"{path}.", [*asked, *public]) for each in methods)
        body += ast.parse(stubs).body or [ast.Pass()]
    else:
        body += ast.parse(_UNWRITTEN).body
    blank = copy.copy(node)
    blank.body = body
    return ast.unparse(blank)
