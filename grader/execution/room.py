"""Raising the default limits, where the reference itself uses much of them."""

import contextlib
import math
import os
import tempfile
from pathlib import Path

import msgspec
import platformdirs
from msgspec.structs import replace

from grader.course.config import Limits
from grader.course.usage import Usage

_TIME_FACTOR = 10
_MEMORY_FACTOR = 4
_DEFAULT = Limits()


def with_room(limits: Limits, loading: Usage, answering: Usage, fingerprint: str) -> Limits:
    """Return the limits to grade with. One that the course has changed stays as it is.

    `answering` has the time of the slowest exercise.
    """
    needed = {
        "cpu_seconds": math.ceil(_TIME_FACTOR * max(loading.seconds, answering.seconds)),
        "load_seconds": math.ceil(_TIME_FACTOR * loading.seconds),
        "memory_mb": math.ceil(_MEMORY_FACTOR * (loading.megabytes + answering.megabytes)),
    }
    defaults = {n: getattr(limits, n) for n in needed if getattr(limits, n) == getattr(_DEFAULT, n)}
    if any(needed[name] > default / 2 for name, default in defaults.items()):
        needed = _as_first_measured(needed, fingerprint)
    return replace(limits, **{name: max(each, needed[name]) for name, each in defaults.items()})


def _as_first_measured(needed: dict[str, int], fingerprint: str) -> dict[str, int]:
    """Measurements vary, so every worker and every later run takes the first on this machine."""
    file = platformdirs.user_cache_path("grader") / "limits" / f"{fingerprint}.json"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            Path(folder, "new").write_bytes(msgspec.json.encode(needed))
            with contextlib.suppress(FileExistsError):
                os.link(Path(folder, "new"), file)
        return needed | msgspec.json.decode(file.read_bytes(), type=dict[str, int])
    except (OSError, msgspec.DecodeError):
        return needed
