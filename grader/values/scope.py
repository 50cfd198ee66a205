"""The names that a case's Python may use besides `np`: alike when it is run and when pasted."""

import re
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from grader.values.pytorch import weights

_TORCH = re.compile(r"(?<![\w.'\"/])torch\.[\w.]+(?:\(|, |\)|\]|$)")  # And not in a sentence.
_STANDARD = (
    "argparse",
    "collections",
    "fractions",
    "functools",
    "io",
    "itertools",
    "math",
    "operator",
    "types",
)
_MODULE = re.compile(rf"(?<![\w.'\"/])((?:scipy|sklearn)\.[a-z_]+|{'|'.join(_STANDARD)})\.[\w.]+\(")
KNOWN_MODULES = "np", "torch", "scipy", "sklearn", *_STANDARD


def preamble(source: str) -> list[str]:
    """Return the statements that have to come before `source`."""
    imports = [f"import {module}" for module in sorted(set(_MODULE.findall(source)))]
    if "use_weights(" in source:
        return [*imports, "import torch", weights.USE_WEIGHTS]
    return [*imports, "import torch"] if _TORCH.search(source) else imports


@cache
def _compile(statement: str) -> CodeType:
    return compile(statement, "<input>", "exec")


def scope_for(source: str) -> dict[str, Any]:
    scope: dict[str, Any] = {"np": np}
    for statement in preamble(source):
        exec(_compile(statement), scope)
    if "use_weights" in scope:
        scope["use_weights"] = weights.reporting(scope["use_weights"])
    return scope
