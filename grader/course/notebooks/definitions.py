"""A master's functions as `reference.NAME`, for the exercises that an author adds to its tests."""

import ast
import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.course.notebooks.master import MASTER_FOLDER
from grader.course.notebooks.names import MasterNames, globals_in, statements_in
from grader.course.notebooks.reading import read_master
from grader.syntax import is_import


def definitions_in_master(namespace: dict[str, Any]) -> Callable[[str], Any]:
    """Return the `__getattr__` of a reference module. It runs only what a name needs."""
    file = Path(namespace["__file__"])
    folder = file.parent.parent / "assignments" / file.stem / MASTER_FOLDER

    def define(name: str) -> Any:
        for notebook in () if name.startswith("__") else read_master(folder).notebooks:
            names = MasterNames(notebook)
            if name not in names.bound:
                continue
            needed, scope = names.behind({name}), {"__name__": namespace["__name__"]}
            for each in (s for cell in notebook.code() for s in statements_in(cell.source)):
                if is_import(each) or needed & globals_in(each)[0]:
                    code = compile(ast.Module([each], []), str(folder / notebook.file), "exec")
                    with contextlib.suppress(ImportError), contextlib.chdir(folder):
                        exec(code, scope)
            namespace[name] = scope[name]
            return scope[name]
        raise AttributeError(f"the master of {file.stem} does not define {name}")

    return define
