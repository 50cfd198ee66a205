"""A top-level statement, with what its text shows about the names that it touches."""

import ast
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from grader.blanks import is_blank
from grader.splitting import with_failing_methods
from grader.syntax import owner_of

ANY_NAME = "*"  # Stands for the names that `import *`, `%run` or the like binds.

_MAGICS_THAT_BIND = "run", "load", "store", "aimport", "cython"
_BINDING = re.compile(r"^(?:(?:async\s+)?def|class)\s+(\w+)|^(\w+)\s*(?::[^=\n]+)?=", re.MULTILINE)
_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


@dataclass(eq=False)
class Statement:
    file: str
    first_line: int
    last_line: int
    node: ast.stmt | None  # None if it has a syntax error.
    error: SyntaxError | None = None
    broken_text: str = ""
    is_main: bool = False  # It runs in the graded module, and not in one that is imported.
    code: CodeType | None = None  # Once it has been compiled.
    shown_as: frozenset[str] = frozenset()  # Such as `_`, if its value is the result of a cell.

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.first_line}"

    def lines(self) -> list[str]:
        return linecache.getlines(self.file)[self.first_line - 1 : self.last_line]

    @cached_property
    def binds(self) -> set[str]:
        """The names that it would define."""
        if self.node is None:
            return {a or b for a, b in _BINDING.findall(self.broken_text)}
        return set(_bound_names(self.node))

    @cached_property
    def reads(self) -> set[str]:
        """The global names that it mentions, in the bodies of its functions too."""
        return {node.id for node in self._global_names if isinstance(node.ctx, ast.Load)}

    @cached_property
    def calls(self) -> set[str]:
        called = {node.func for node in self._nodes if isinstance(node, ast.Call)}
        return {node.id for node in self._global_names if node in called}

    @cached_property
    def attributes(self) -> set[str]:
        """Such as the `build` of `helpers.build()`, which another file may define."""
        return {node.attr for node in self._nodes if isinstance(node, ast.Attribute)}

    @cached_property
    def changes(self) -> set[str]:
        """The global names that it may assign, or whose objects it may change."""
        match self.node:
            case ast.Assign([ast.Name(name)]):  # The usual case needs no walk.
                return {name}
        changed: set[ast.AST] = set()
        for node in self._nodes:
            match node:
                case ast.Name(ctx=ast.Store() | ast.Del()):
                    changed.add(node)
                case ast.Attribute(ctx=use) | ast.Subscript(ctx=use) if type(use) is not ast.Load:
                    changed.add(owner_of(node))
                # A call whose result is dropped is made for its effect.
                case ast.Expr(ast.Call(ast.Attribute() as method)):
                    changed.add(owner_of(method))
                case ast.Expr(ast.Call(ast.Name(name), arguments)) if name != "print":
                    changed.update(arguments)
        return {node.id for node in self._global_names if node in changed}

    def is_string(self) -> bool:
        return isinstance(self.node, ast.Expr) and isinstance(self.node.value, ast.Constant)

    def is_shown(self) -> bool:
        """Return whether Jupyter would show its value at the end of a cell."""
        if not isinstance(self.node, ast.Expr):
            return False
        rest = "".join(self.lines()[-1:]).encode()[self.node.end_col_offset :]
        return not rest.lstrip().startswith(b";")

    def isolate_errors(self) -> bool:
        """If this is a class that parses but does not compile, have only its bad methods fail."""
        lines = [""] * (self.first_line - 1) + [line.rstrip("\n") for line in self.lines()]
        if nodes := with_failing_methods(lines):
            self.node = nodes[0]
        return bool(nodes)

    def lookup_of(self, name: str) -> "Statement":
        """Return a statement, in this one's place, that asks the module's `__getattr__`."""
        source = f"try: {name} = __getattr__({name!r})\nexcept AttributeError: pass"
        (node,) = ast.parse(source).body
        for part in ast.walk(node):
            ast.copy_location(part, self.node or node)
        lookup = Statement(self.file, self.first_line, self.last_line, node, is_main=self.is_main)
        lookup.binds = {ANY_NAME}  # Only running it tells whether it sets the name.
        return lookup

    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def imported_as(self, name: str) -> str | None:
        """Return the full name of what this statement imports under `name`, if anything."""
        if isinstance(self.node, ast.Import | ast.ImportFrom):
            module = getattr(self.node, "module", None)
            for alias in self.node.names:
                bound = alias.name if alias.asname else alias.name.partition(".")[0]
                if name == (alias.asname or bound):
                    return f"{module}.{bound}" if module else bound
        return None

    def configured(self) -> str:
        """Return the `np` of `np.seterr(all="raise")`, or the `cfg` of `cfg.P = 1`."""
        match self.node:
            case ast.Assign([ast.Attribute(owner)]):
                return getattr(owner_of(owner), "id", "")
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method.startswith("set"):
                return getattr(owner_of(owner), "id", "")
        return ""

    def is_function(self) -> bool:
        return isinstance(self.node, ast.FunctionDef)

    def is_definition(self) -> bool:
        return isinstance(self.node, _SCOPES) or self.is_import()

    def defines_code(self) -> bool:
        value = self.node.value if isinstance(self.node, ast.Assign) else self.node
        return isinstance(value, (*_SCOPES, ast.Lambda))

    def is_call_free_assignment(self) -> bool:
        return isinstance(self.node, ast.Assign | ast.AnnAssign) and (
            isinstance(self.node.value, ast.Lambda | ast.Dict)
            or not any(isinstance(node, ast.Call) for node in self._nodes)
        )

    @cached_property
    def is_blank(self) -> bool:
        return self.node is not None and is_blank(self.node)

    @cached_property
    def is_instant(self) -> bool:
        """Whether running it runs none of the student's code."""
        match self.node:
            case ast.FunctionDef(decorator_list=[], args=args, returns=returns):
                named = *args.posonlyargs, *args.args, *args.kwonlyargs, args.vararg, args.kwarg
                annotations = [each.annotation for each in named if each]
                evaluated = filter(None, [*args.defaults, *args.kw_defaults, *annotations, returns])
                return not any(map(_has_call, evaluated))
            case ast.Expr(ast.Constant()) | ast.Assign([ast.Name()], ast.Constant()) | None:
                return True
        return False

    def has_annotation_at(self, line: int) -> bool:
        annotations = (
            getattr(node, field, None)
            for node in self._nodes
            for field in ("annotation", "returns")
        )
        return any(each and each.lineno <= line <= each.end_lineno for each in annotations)

    def catches_errors_at(self, line: int) -> bool:
        """Return whether the line is in the body of a `try` with handlers, or of a `suppress`."""
        return any(
            node.body[0].lineno <= line <= (node.body[-1].end_lineno or 0)
            for node in self._nodes
            if (isinstance(node, ast.Try) and node.handlers)
            or (isinstance(node, ast.With) and "suppress" in self.reads | self.attributes)
        )

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @cached_property
    def _global_names(self) -> list[ast.Name]:
        found = []
        waiting: list[tuple[ast.AST, set[str]]] = [(self.node, set())] if self.node else []
        while waiting:
            node, local = waiting.pop()
            if isinstance(node, ast.Name) and node.id not in local:
                found.append(node)
            # Defaults and decorators belong to the scope around a function.
            outside = [getattr(node, "args", None), *getattr(node, "decorator_list", ())]
            inside = local | own if (own := _local_names(node)) else local
            for child in ast.iter_child_nodes(node):
                waiting.append((child, local if child in outside else inside))
        return found


def _has_call(node: ast.expr) -> bool:
    is_plain = isinstance(node, ast.Constant | ast.Name)
    return not is_plain and any(isinstance(part, ast.Call) for part in ast.walk(node))


def _local_names(scope: ast.AST) -> set[str]:
    if isinstance(scope, _COMPREHENSIONS):
        return {name for loop in scope.generators for name in _bound_names(loop.target)}
    if not isinstance(scope, _FUNCTIONS):
        return set()
    names = {node.arg for node in ast.walk(scope.args) if isinstance(node, ast.arg)}
    names.update(name for child in ast.iter_child_nodes(scope) for name in _bound_names(child))
    declared = (node.names for node in ast.walk(scope) if isinstance(node, ast.Global))
    return names.difference(*declared)


def _bound_names(start: ast.AST) -> Iterator[str]:
    waiting = [start]  # Not by recursion: a long sum is a deep tree.
    while waiting:
        node = waiting.pop()
        if isinstance(node, _SCOPES):
            yield node.name
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id
        elif isinstance(node, ast.comprehension):  # Its target is its own.
            waiting += [node.iter, *node.ifs]
        else:
            match node:
                case ast.Call(
                    ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                    [ast.Constant(magic), *_],
                ) if magic in _MAGICS_THAT_BIND:
                    yield ANY_NAME
            waiting += ast.iter_child_nodes(node)
