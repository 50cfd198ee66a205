"""Right code with one likely slip in it, for `grader verify` to check that cases catch it."""

import ast
import warnings
from collections.abc import Callable, Iterator

from grader.feedback.edits.slips import edits_of
from grader.feedback.edits.source_text import Slip, SourceText, TextEdit
from grader.syntax import names_in


def mutants(source: str, on_line: Callable[[int], bool] = bool) -> Iterator[tuple[TextEdit, str]]:
    """Yield each slip on the chosen lines, with the whole text that it gives."""
    text, seen = SourceText(source), {source}
    idle = (node for node in text.nodes if _prints(node) or _is_overwritten(text, node))
    unseen = {part for node in idle for part in ast.walk(node)}
    for node in text.nodes:
        for edit in _slips_in(text, node):
            if node in unseen or not on_line(edit.line):
                continue
            if (changed := text.edited(edit)) not in seen and _compiles(changed):
                seen.add(changed)
                yield edit, changed


def _prints(node: ast.AST) -> bool:
    """No case compares what is printed."""
    match node:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return True
    return False


def _is_overwritten(text: SourceText, node: ast.AST) -> bool:
    """Starter code often sets a result to zeros, which the solution then replaces unread."""
    block = getattr(text.parents.get(node), "body", None)
    match node:
        case ast.Assign([ast.Name(name)]) if isinstance(block, list) and node in block:
            later = block[block.index(node) + 1 :]
            match next((each for each in later if name in names_in(each)), None):
                case ast.Assign([ast.Name(target)], value):
                    return target == name and name not in names_in(value)
    return False


def _slips_in(text: SourceText, node: ast.AST) -> Iterator[TextEdit]:
    yield from (edit for edit in edits_of(text, node) if edit.is_likely)
    match node:
        case ast.Constant(str(word)) if word.isidentifier():
            yield text.replace(node, text.of(node).replace(word, f"XX{word}XX"), Slip.CONSTANT)
        # If no case catches this mutant, no case checks the branch at all.
        case ast.Assign(value=result) | ast.Return(ast.expr() as result):
            if isinstance(text.parents[node], ast.If | ast.ExceptHandler):
                yield text.replace(result, "None", Slip.VALUE)


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<mutant>", "exec")
    except SyntaxError:
        return False
    return True
