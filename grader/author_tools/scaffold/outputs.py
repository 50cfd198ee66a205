"""Finding the files that a solution writes, which are its answers and not its data."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from grader.syntax import last_name, parse

_WRITES = re.compile(r"save|write|dump|to_|output")


def names_written(sources: Iterable[str]) -> set[str]:
    """Return the name of each file that the code only ever mentions as a place to write."""
    nodes = [node for source in sources for node in ast.walk(parse(source) or ast.Pass())]
    targets = {each for node in nodes if isinstance(node, ast.Call) for each in _targets(node)}
    texts = (each for each in nodes if isinstance(each, ast.Constant))
    names = {each: PurePosixPath(each.value).name for each in texts if isinstance(each.value, str)}
    mentioned = {name for each, name in names.items() if each not in targets}
    return set(names.values()) - mentioned


def _targets(call: ast.Call) -> Iterator[ast.expr]:
    yield from (each.value for each in call.keywords if _WRITES.match(each.arg or ""))
    match call.args:
        case [path, ast.Constant(str(mode)), *_] if last_name(call.func) == "open":
            yield from [path] if "w" in mode else []
        case paths if _WRITES.match(last_name(call.func)):
            yield from paths
