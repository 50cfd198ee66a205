"""Finding the files that a solution writes, which are its answers and not its data."""

import ast
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.syntax import last_name, parse

_WRITES = re.compile(r"save|write|dump|output_|to_(csv|json|pickle|excel|parquet)$")


def names_written(sources: Iterable[str]) -> set[str]:
    """Return the name of each file that the code only ever mentions as a place to write."""
    nodes = [node for source in sources for node in ast.walk(parse(source) or ast.Pass())]
    targets = {each for node in nodes if isinstance(node, ast.Call) for each in _targets(node)}
    written, others = set[str](), set[str]()
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            (written if node in targets else others).add(PurePosixPath(node.value).name)
    # A name that is put together, as in f"{split}.csv", may be that of any such file.
    endings = tuple(
        re.sub(r".*[}*]|%\w", "", each) for each in others if re.search(r"\.\w+$", each)
    )
    return {name for name in written - others if not name.endswith(endings)}


def _targets(call: ast.Call) -> list[ast.expr]:
    named = [each.value for each in call.keywords if _WRITES.match(each.arg or "")]
    match call.args:
        case [path, ast.Constant(str(mode)), *_] if last_name(call.func) == "open" and "w" in mode:
            return [path]
        case paths if _WRITES.match(last_name(call.func)):
            return [*paths, *named]
    return named
