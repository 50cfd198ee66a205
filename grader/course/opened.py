"""Noting which files an assignment's code opens while it is imported."""

import contextlib
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


@contextlib.contextmanager
def noting_opened(root: Path) -> Iterator[list[Path]]:
    """Yield a list that, afterwards, holds the data files under `root` that were read."""
    _install_hook()
    paths: set[Path] = set()
    found: list[Path] = []
    token = _opened.set(paths)
    try:
        yield found
    finally:
        _opened.reset(token)
    found += sorted(
        path
        for path in paths
        if path.is_relative_to(root)
        and not path.is_relative_to(sys.prefix)  # A virtual environment inside the course.
        and path.suffix not in (".py", ".pyc")
        and path.is_file()
    )


@cache
def _install_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and (paths := _opened.get()) is not None:
        path, _, flags = args
        if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            paths.add(Path(os.path.abspath(os.fsdecode(path))))  # noqa: PTH100 - links stay
