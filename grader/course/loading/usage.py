"""Measuring the time and memory that the reference uses, apart from importing libraries."""

import builtins
import contextlib
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Usage:
    seconds: float = 0.0
    megabytes: float = 0.0


_imports = Usage()  # By this process, while it was measuring.


def own_seconds() -> float:
    """Return a clock of CPU time. Within `measuring`, it stands still during imports."""
    return time.process_time() - _imports.seconds


@contextlib.contextmanager
def measuring(is_own: Callable[[str], bool]) -> Iterator[Usage]:
    """Yield what is filled in afterwards. Importing a package that `is_own` does count."""
    usage, plain_import = Usage(), builtins.__import__

    def import_(name: str, *args: Any, **kwargs: Any) -> Any:
        package = name.partition(".")[0]
        is_relative = len(args) > 3 and args[3]
        if is_relative or is_own(package) or _is_imported(name, *args[2:3]):
            return plain_import(name, *args, **kwargs)
        seconds, held = time.process_time(), _megabytes("VmRSS")
        vars(builtins)["__import__"] = plain_import
        try:
            return plain_import(name, *args, **kwargs)
        finally:
            vars(builtins)["__import__"] = import_
            _imports.seconds += time.process_time() - seconds
            _imports.megabytes += _megabytes("VmRSS") - held

    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    seconds, held = own_seconds(), _megabytes("VmHWM") - _imports.megabytes
    vars(builtins)["__import__"] = import_
    try:
        yield usage
    finally:
        vars(builtins)["__import__"] = plain_import
    usage.seconds = own_seconds() - seconds
    usage.megabytes = max(0, _megabytes("VmHWM") - _imports.megabytes - held)


def _is_imported(module: str, names: Iterable[str] | None = None) -> bool:
    """Libraries import inside their functions all the time, and measuring that is slow."""
    known = getattr(sys.modules.get(module), "__dict__", None)
    return known is not None and all(name in known for name in names or ())


def _megabytes(field: str) -> float:
    try:
        found = re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    except OSError:  # Authors need not be on Linux.
        return 0.0
    return int(found[1]) / 1024 if found else 0.0
