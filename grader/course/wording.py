"""Telling the words and points in a course's module from the code that decides credit."""

import ast
from collections.abc import Iterator

from grader.syntax import last_name

_TAKE_POINTS = "exercise", "scored", "typed_in"
_TAKE_A_HINT = "mistake", "symptom", "crash"


def take_out_wording(tree: ast.Module, hints: set[str]) -> list[str]:
    """Remove points, docstrings, titles and these hints from the tree, and return the texts."""
    wording = []
    for text in dict.fromkeys([*_whole_texts(tree, hints), *_parts_of_hints(tree, hints)]):
        wording.append(str(text.value))
        text.value = None
    for node in ast.walk(tree):
        match node:
            case ast.Call(function) if last_name(function) in _TAKE_POINTS:
                node.keywords = [each for each in node.keywords if each.arg != "points"]
            case ast.Call(ast.Attribute(owner, "points")) if last_name(owner) == "mark":
                node.args = []
    return wording


def _whole_texts(tree: ast.Module, hints: set[str]) -> Iterator[ast.Constant]:
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as docstring):
                yield docstring
            case ast.Constant(str(text)) if text in hints and " " in text:
                yield node
            case ast.Call(f, [_, _, ast.Constant() as title]) if last_name(f) == "typed_in":
                yield title


def _parts_of_hints(tree: ast.Module, hints: set[str]) -> list[ast.Constant]:
    """A part counts only where it is given as a hint and as nothing else. It may be a label."""
    calls = (each for each in ast.walk(tree) if isinstance(each, ast.Call) and each.args)
    given = (e.args[-1] for e in calls if last_name(e.func) in _TAKE_A_HINT and not e.keywords)
    parts = [node for hint in given for node in ast.walk(hint)]
    reads = {e for e in ast.walk(tree) if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Load)}
    only_in_hints = {each.id for each in reads} - {each.id for each in reads.difference(parts)}
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if name in only_in_hints:
                parts.append(value)
    texts = (each for each in parts if isinstance(each, ast.Constant))
    return [e for e in texts if isinstance(e.value, str) and any(e.value in h for h in hints)]
