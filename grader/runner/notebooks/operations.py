"""What the tests of a master may ask of a runner, besides using the student's objects."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from grader.runner.notebooks.cell_test import TestCode, run_test
from grader.runner.notebooks.magics import to_python
from grader.runner.notebooks.tool_modules import provide_tool_modules


def _test(module: ModuleType, encoded: bytes, shares_names: bool) -> bytes:
    """Run a whole test here, where the student's code can interfere with it."""
    test = msgspec.msgpack.decode(encoded, type=TestCode)
    test = msgspec.structs.replace(test, source=to_python(test.source))
    provide_tool_modules(test.source)
    scope = vars(module) if shares_names else dict(vars(module))
    return msgspec.msgpack.encode(run_test(test, scope))


def _run_quietly(module: ModuleType, statements: list[str]) -> None:
    for statement in statements:
        provide_tool_modules(statement)
        with contextlib.suppress(Exception):
            exec(statement, vars(module))


def _imported(imports: str, expression: str) -> Any:
    scope: dict[str, Any] = {}
    exec(imports, scope)
    return eval(expression, scope)


def _written(module: ModuleType) -> list[str]:
    """Provided data is linked into the scratch folder, so a real file there is a new one."""
    scratch = Path(str(module.__file__)).parent
    paths = (Path(folder, name) for folder, _, names in os.walk(scratch) for name in names)
    return [path.relative_to(scratch).as_posix() for path in paths if not path.is_symlink()]


NOTEBOOK_OPERATIONS: dict[str, Callable[..., Any]] = {
    "test": _test,
    "run quietly": _run_quietly,
    "imported": _imported,
    "written": _written,
}
