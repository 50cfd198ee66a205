"""Finding a provided file behind a path from the student's own machine."""

import builtins
import io
import operator
import os
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from grader.runner.failure import Obstacle, sendable
from grader.runner.obstacles import OBSTACLES

# These open files without going through `builtins.open`, or look at the path first.
_LIBRARY_READERS = {"numpy": ["loadtxt", "genfromtxt"], "pandas": ["read_csv", "read_table"]}


def redirect_paths(scratch: str, files: Iterable[str], note: Callable[[str, str], None]) -> None:
    """Let any path that leads nowhere, but ends in the name of one of `files`, open that file."""
    by_name = defaultdict(list)
    for file in dict.fromkeys(files):
        by_name[_parts(file)[0]].append(file)

    def found(path: Any) -> Any:
        if isinstance(path, str | os.PathLike):
            text = str(os.fspath(path))
            namesakes = by_name.get(_parts(text)[0])
            if not namesakes or text in namesakes:
                return path
            outside = text.startswith(("/", "..")) and not text.startswith(scratch)
            # The sandbox refuses most paths outside, even where they exist.
            if (outside and not _opens(text)) or not os.access(text, os.R_OK):
                note(text, known := _nearest(text, namesakes))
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


def _parts(path: str) -> list[str]:
    """Return the name first. Windows and macOS ignore case, and macOS how accents are encoded."""
    return unicodedata.normalize("NFC", path.replace("\\", "/")).casefold().split("/")[::-1]


def _nearest(path: str, namesakes: list[str]) -> str:
    """Return the one whose folders are most like the path's. Of equals, the least deep is taken."""
    shared = {each: sum(map(operator.eq, _parts(each), _parts(path))) for each in namesakes}
    best = [each for each in namesakes if shared[each] == max(shared.values())]
    if len(best) > 1:
        OBSTACLES.add(Obstacle("namesake", sendable(_parts(path)[0])))
    return min(best, key=lambda file: file.count("/"))


def _opens(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True
