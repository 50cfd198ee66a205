"""Inventing a call from a docstring that gives shapes, as in `X: An array of shape (N, D)`."""

import ast
import re
import sys
from collections import ChainMap
from typing import Any

import numpy as np

from grader.author_tools.scaffold.observed import Observed
from grader.sentences import first_paragraph
from grader.syntax import definitions_in

_SHAPE = re.compile(r"(?i:shape|size|^\W*)\W{0,3}[(\[]([\w ,.*]+)[)\]]")
_WHOLE = re.compile(r"(?i)\b(labels?|indices|integers?|int|time ?step)\b")
_REAL = re.compile(r"(?i)\b(float|scalar)\b")
_NO_NUMBER = re.compile(r"(?i)\b(str(ing)?|dict(ionary)?|list|(nd)?array|tensor)\b")
_SECTION = re.compile(r"(?i)\n\W*(?:returns?|yields?|raises|outputs?|examples?)\b")
_CLASSES = 3  # No axis is shorter, so that a label can index any.


def documented_calls(module: str) -> Observed:
    """Return a call of each function. What one leaves unsaid, a namesake parameter may tell."""
    functions = {
        path: node
        for path, node in definitions_in(ast.parse(module).body)
        if isinstance(node, ast.FunctionDef)
    }
    lengths: dict[str, int] = {}
    described = {path: _described(node, lengths) for path, node in functions.items()}
    anywhere = ChainMap(*described.values())
    known = {path: {**anywhere, **own} for path, own in described.items()}
    return {
        path: [{a.arg: known[path][a.arg] for a in node.args.args if a.arg in known[path]}]
        for path, node in functions.items()
    }


def _described(function: ast.FunctionDef, lengths: dict[str, int]) -> dict[str, Any]:
    """Return a value for each parameter that is described. `lengths` gathers those of the axes."""
    names = [each.arg for each in function.args.args]
    if not names:
        return {}
    # An entry runs up to the next parameter's, an empty line, or a heading such as `Returns:`.
    heading = rf"(?m)^[ \t]*(?:[-*] |:param |@param )?({'|'.join(names)})\b ?(?=[:(]|--)"
    _, *parts = re.split(heading, ast.get_docstring(function) or "")
    entries = reversed(list(zip(parts[::2], parts[1::2], strict=True)))
    values = {
        name: _value(first_paragraph(_SECTION.split(text)[0]), lengths) for name, text in entries
    }
    return {name: values[name] for name in names if values.get(name) is not None}


def _value(text: str, lengths: dict[str, int]) -> Any:
    shapes = (each[1] for each in _SHAPE.finditer(text.replace(" x ", ", ")) if "," in each[1])
    if not (shape := next(shapes, None)):
        if _NO_NUMBER.search(text):
            return None
        if _REAL.search(text) and "number of" not in text:
            return 0.5
        return 2 if _WHOLE.search(text) or "number of" in text else None
    axes = (axis.strip() for axis in shape.split(",") if axis.strip(" ."))
    sizes = [
        int(axis) if axis.isdigit() else lengths.setdefault(axis, _CLASSES + len(lengths) % 5)
        for axis in axes
    ]
    if np.prod(sizes) > 10_000:
        return None
    counted = np.arange(np.prod(sizes, dtype=int)).reshape(sizes)
    array = counted % _CLASSES if _WHOLE.search(text) else np.cos(counted)
    if re.search(r"(?i)\btensor\b", text) and (torch := sys.modules.get("torch")):
        return torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None)
    return array
