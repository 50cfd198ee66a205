"""How right solutions write things, with their variables' names taken out."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations
from typing import Literal, NamedTuple

from grader.feedback.edits.editable import Editable
from grader.syntax import last_name, names_in

Role = Literal["condition", "range", "returned", "assigned", "statement", "guard"]

_LARGEST_SHAPE = 30  # In tokens.
_MOST_BLANKS = 3
_BLANK = re.compile(r"\$(\d+)")
_TOKEN = re.compile(r"\$?[\w.]+?\b|[^\w\s(),:\]]+")


class Shape(NamedTuple):
    text: str  # `$0` stands for the first parameter of `function`, and so on.
    function: str
    parameters: int  # A higher number stands for any variable.
    is_whole_answer: bool  # It would make the rest of a function needless.

    def filled(self, function: Editable, near: list[str]) -> Iterator[str]:
        """Yield it with the function's variables. All but one of those are among the `near`."""
        given = function.parameters[: self.parameters] if function.path == self.function else []
        blanks = [n for n in dict.fromkeys(map(int, _BLANK.findall(self.text))) if n >= len(given)]
        others = [name for name in function.variables if name not in given]
        if len(blanks) > _MOST_BLANKS or len(others) ** len(blanks) > 2_000:
            return
        for chosen in permutations(others, len(blanks)):
            if sum(name not in near for name in chosen) <= 1:
                names = dict(enumerate(given)) | dict(zip(blanks, chosen, strict=True))
                yield _BLANK.sub(lambda blank: names[int(blank[1])], self.text)  # noqa: B023


class Shapes:
    """The dicts are sets that keep their order, so that every run tries the same edits."""

    def __init__(self, right: Iterable[Editable]) -> None:
        self.by_role: defaultdict[Role, dict[Shape, None]] = defaultdict(dict)
        self.keywords: defaultdict[str, dict[str, None]] = defaultdict(dict)  # By function.
        self.functions: dict[str, None] = {}  # Such as `np.sqrt`, called with one argument.
        self.methods: dict[str, None] = {}
        self.constants: dict[str, None] = {}
        self._outlines: set[tuple[str, ...]] = set()
        self._pairs: set[tuple[str, str]] = set()
        for function in right:
            self._pairs.update(_pairs(function))
            self._outlines.update(_outlines(function))
            for node in function.source.nodes:
                self._note_words(function, node)
                for role, part in _parts(function, node):
                    self._note_shape(function, role, part)

    def filled(self, role: Role, function: Editable, near: list[str]) -> Iterator[str]:
        return (text for shape in self.by_role[role] for text in shape.filled(function, near))

    def familiar(self, function: Editable) -> int:
        """Return how many of its statements are written as a right solution has them."""
        return len(self._outlines.intersection(_outlines(function)))

    def foreign(self, function: Editable) -> int:
        """Return how often it has two tokens side by side that no right solution has so."""
        return sum(pair not in self._pairs for pair in _pairs(function))

    def _note_words(self, function: Editable, node: ast.AST) -> None:
        match node:
            case ast.Constant(int() | float() | str() as value):
                self.constants[repr(value)] = None
            case ast.Call(called, arguments, keywords):
                for keyword in keywords:
                    if keyword.arg and not _free_variables(keyword, function):
                        self.keywords[last_name(called)][ast.unparse(keyword)] = None
                if _free_variables(called, function):
                    self.methods[last_name(called)] = None
                elif len(arguments) == 1:
                    self.functions[ast.unparse(called)] = None

    def _note_shape(self, function: Editable, role: Role, node: ast.AST) -> None:
        text = _blanked(node, function)
        if len(tokens(text)) > _LARGEST_SHAPE:
            return
        returns = [each for each in function.source.nodes if isinstance(each, ast.Return)]
        is_whole = [each.value for each in returns] == [node] and all(
            name in function.parameters for name in _free_variables(node, function)
        )
        self.by_role[role][Shape(text, function.path, len(function.parameters), is_whole)] = None


def tokens(source: str) -> list[str]:
    return _TOKEN.findall(source)


def _parts(function: Editable, node: ast.AST) -> Iterator[tuple[Role, ast.AST]]:
    match node:
        case ast.If(test, body) | ast.While(test, body):
            yield "condition", test
            # A `return` inside a loop is the solution itself, so it is not borrowed as a guard.
            exits = (ast.Return, ast.Continue) if node in function.node.body else ast.Continue
            if isinstance(node, ast.If) and isinstance(body[0], exits):
                yield "guard", ast.If(test, body[:1], [])
        case ast.IfExp(test):
            yield "condition", test
        case ast.For(iter=values) | ast.comprehension(iter=values):
            yield "range", values
        case ast.Return(ast.expr() as value):
            yield "returned", value
        case ast.Assign(value=value) | ast.AugAssign(value=value):
            yield "assigned", value
            yield "statement", node
        case ast.Expr(ast.Call()):
            yield "statement", node


def _free_variables(node: ast.AST, function: Editable) -> list[str]:
    """Return the function's variables in the node, but not a comprehension's or a lambda's own."""
    nodes = list(ast.walk(node))
    own = {each.arg for each in nodes if isinstance(each, ast.arg)}
    targets = (each.target for each in nodes if isinstance(each, ast.comprehension))
    own |= names_in(*targets)
    names = (each.id for each in nodes if isinstance(each, ast.Name))
    return [name for name in names if name in function.variables and name not in own]


def _blanked(node: ast.AST, function: Editable) -> str:
    variables, node = _free_variables(node, function), copy.deepcopy(node)
    order = list(dict.fromkeys([*function.parameters, *variables]))
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and each.id in variables:
            each.id = f"${order.index(each.id)}"
    return ast.unparse(node)


def _outlines(function: Editable) -> Iterator[tuple[str, ...]]:
    """Yield each line with its parameters numbered, and its other variables all alike."""
    names = dict.fromkeys(function.variables, "$")
    names |= {name: f"${number}" for number, name in enumerate(function.parameters)}
    for line in function.sent.text.split("\n"):
        words = tokens(line.partition("#")[0].replace("elif ", "if "))
        yield tuple(names.get(word, word) for word in words)


def _pairs(function: Editable) -> Iterator[tuple[str, str]]:
    return (pair for line in _outlines(function) for pair in pairwise(line))
