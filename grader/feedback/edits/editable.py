"""The functions and methods in a piece of work, each as a text that can be edited alone."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import decode_source

from grader.feedback.edits.source_text import SourceText, TextEdit
from grader.records.submission import Cell, Work
from grader.runner.loading.parsing import split
from grader.runner.protocol import FunctionText
from grader.syntax import first_line_of, lines_of, names_in_order

_LONGEST_FILE = 200_000
_LONGEST_FUNCTION = 10_000
_BINDS = re.compile(r"(?m)^(?:def|class) +\w+|^\w[\w, ]*(?=[=:])|\bimport .*")


@dataclass(frozen=True, eq=False)
class Editable:
    path: str  # `fit`, or `Model.fit`.
    sent: FunctionText  # A method's text starts with a bare `class` line.
    span: range  # The lines of its file that it takes up.
    origins: tuple[int, ...]  # For each line of the text, the line of the file that it came from.

    @cached_property
    def source(self) -> SourceText:
        return SourceText(self.sent.text)

    @cached_property
    def node(self) -> ast.FunctionDef:
        return next(node for node in self.source.nodes if isinstance(node, ast.FunctionDef))

    @cached_property
    def parameters(self) -> list[str]:
        arguments = self.node.args
        return [
            each.arg for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
        ]

    @cached_property
    def variables(self) -> list[str]:
        """Its parameters and its local names."""
        stored = [name.id for name in self.source.names if isinstance(name.ctx, ast.Store)]
        inner = [node.arg for node in self.source.nodes if isinstance(node, ast.arg)]
        return list(dict.fromkeys([*self.parameters, *stored, *inner]))

    @cached_property
    def words(self) -> set[str]:
        attributes = {node.attr for node in self.source.nodes if isinstance(node, ast.Attribute)}
        return attributes | {name.id for name in self.source.names}

    def variables_in(self, node: ast.AST) -> list[str]:
        return [name for name in names_in_order(node) if name in self.variables]

    def is_part_of(self, path: str) -> bool:
        return f"{self.path}.".startswith(f"{path}.")

    def edited(self, edit: TextEdit) -> "Editable":
        sent = self.sent._replace(text=self.source.edited(edit))
        first = self.source.between(0, edit.start).count("\n")
        old = range(first, self.source.between(0, edit.end).count("\n") + 1)
        lines = self.sent.text.split("\n")
        # A line that only moved keeps its origin. A new one counts as the line that is edited.
        kept = {lines[number].strip(): self.origins[number] for number in old}
        new = sent.text.split("\n")[first : first + edit.new.count("\n") + 1]
        origins = list(self.origins)
        origins[old.start : old.stop] = [kept.get(e.strip(), origins[edit.line - 1]) for e in new]
        return replace(self, sent=sent, origins=tuple(origins))


def texts_of(work: Work) -> dict[str, str]:
    """Return each cell and module by the name that tracebacks give it."""
    texts = {
        work.place_of(number): cell.source
        for number, cell in enumerate(work.cells, 1)
        if cell.kind == "code"
    }
    for name, content in work.files.items():
        if name.endswith(".py"):
            with suppress(SyntaxError, UnicodeError):  # Then it cannot be imported either.
                texts[name] = decode_source(content)
    return texts


def global_names(texts: dict[str, str]) -> list[str]:
    """Return the words that are imported, or that a line at the margin defines."""
    found = (each for text in texts.values() for each in _BINDS.findall(text))
    return sorted({word for each in found for word in re.findall(r"\w+", each)})


def functions_in(texts: dict[str, str]) -> list[Editable]:
    return [
        function
        for file, text in texts.items()
        if len(text) <= _LONGEST_FILE and "def" in text
        for function in _functions(file, text)
    ]


def used_by(path: str, functions: list[Editable]) -> list[Editable]:
    """Return the functions that the one at `path` may call, itself included."""
    found = [each for each in functions if each.is_part_of(path)]
    for function in found:
        owner = function.path.rpartition(".")[0]
        for each in functions:
            is_mentioned = not function.words.isdisjoint(each.path.split("."))
            if each not in found and (is_mentioned or (owner and each.is_part_of(owner))):
                found.append(each)
    return found


def with_functions(work: Work, edited: list[Editable]) -> Work:
    """Return the work with these functions in place of those that they were made from."""
    texts = texts_of(work)
    for function in sorted(edited, key=lambda each: -each.span.start):
        lines = texts[function.sent.file].split("\n")
        new = function.sent.text.split("\n")[function.path.count(".") :]
        lines[function.span.start - 1 : function.span.stop - 1] = new
        texts[function.sent.file] = "\n".join(lines)
    changed = {each.sent.file: texts[each.sent.file] for each in edited}
    cells = [
        Cell("code", changed[work.place_of(number)]) if work.place_of(number) in changed else cell
        for number, cell in enumerate(work.cells, 1)
    ]
    files = {name: text.encode() for name, text in changed.items() if name in work.files}
    return Work(work.main, cells, work.files | files)


def _functions(file: str, text: str) -> Iterator[Editable]:
    lines = text.split("\n")
    for statement in split(text, file):
        owner = statement.node if isinstance(statement.node, ast.ClassDef) else None
        for node in owner.body if owner else [statement.node]:
            if not isinstance(node, ast.FunctionDef):
                continue
            span = lines_of(node)
            heading = [f"class {owner.name}:"] if owner else []
            source = "\n".join([*heading, *lines[span.start - 1 : span.stop - 1]])
            function = Editable(
                f"{owner.name}.{node.name}" if owner else node.name,
                FunctionText(file, first_line_of(node), node.name, source),
                span,
                (*[node.lineno] * len(heading), *span),
            )
            try:
                if len(source) <= _LONGEST_FUNCTION and function.node:
                    yield function
            except (SyntaxError, ValueError, RecursionError):  # It holds a notebook's magic.
                continue
