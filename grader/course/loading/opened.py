"""Noting which files an assignment's code opens as it runs."""

import contextlib
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

_opened: ContextVar[set[str] | None] = ContextVar("opened", default=None)


@contextlib.contextmanager
def noting_opened() -> Iterator[list[Path]]:
    """Yield a list that, afterwards, holds the data files that were read, libraries' aside."""
    _install_hook()
    paths: set[str] = set()
    found: list[Path] = []
    token = _opened.set(paths)
    try:
        yield found
    finally:
        _opened.reset(token)
    not_data = f"{sys.prefix}/", "/proc/", "/sys/"
    files = (
        Path(p) for p in paths if not p.startswith(not_data) and not p.endswith((".py", ".pyc"))
    )
    found += sorted(file for file in files if file.is_file())


@cache
def _install_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and (paths := _opened.get()) is not None:
        path, _, flags = args
        if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            paths.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100 - links stay
