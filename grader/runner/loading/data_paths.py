"""Finding a provided file behind a path from the student's own machine."""

import builtins
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

# These open files without going through `builtins.open`, or look at the path first.
_LIBRARY_READERS = {"numpy": ["loadtxt", "genfromtxt"], "pandas": ["read_csv", "read_table"]}


def redirect_paths(scratch: str, files: Iterable[str], note: Callable[[str, str], None]) -> None:
    """Let any path that leads nowhere, but ends in the name of one of `files`, open that file."""
    by_name = {_key(file): file for file in files}

    def found(path: Any) -> Any:
        if isinstance(path, str | os.PathLike):
            text = str(os.fspath(path))
            known = by_name.get(_key(text))
            if known is None or known == text:
                return path
            outside = text.startswith(("/", "..")) and not text.startswith(scratch)
            # The sandbox refuses most paths outside, even where they exist.
            if (outside and not _opens(text)) or not os.access(text, os.R_OK):
                note(text, known)
                return f"{scratch}/{known}"
        return path

    def redirected(reader: Callable[..., Any], *, has_mode: bool = False) -> Callable[..., Any]:
        def read(*args: Any, **kwargs: Any) -> Any:
            mode = args[1] if has_mode and len(args) > 1 else kwargs.get("mode", "r")
            if args and str(mode).strip("bt") == "r":
                args = found(args[0]), *args[1:]
            return reader(*args, **kwargs)

        return read

    builtins.open = io.open = redirected(io.open, has_mode=True)
    os.stat = redirected(os.stat)
    for library, readers in _LIBRARY_READERS.items():
        if module := sys.modules.get(library):
            for name in readers:
                setattr(module, name, redirected(getattr(module, name)))


def _key(path: str) -> str:
    """Windows and macOS ignore case in a file's name, and macOS how its accents are encoded."""
    return unicodedata.normalize("NFC", path.replace("\\", "/").rpartition("/")[2]).casefold()


def _opens(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True
