"""Raising the default limits, where the reference itself uses much of them."""

import contextlib
import os
import tempfile
from pathlib import Path

import msgspec
import platformdirs
from msgspec.structs import replace

from grader.course.config import Limits
from grader.course.loading.usage import Usage

_TIME_FACTOR = 10
_MEMORY_FACTOR = 4
_NOISE = 4  # No load changes a measurement by this much.
_DEFAULT = Limits()


def with_room(limits: Limits, loading: Usage, answering: Usage, fingerprint: str) -> Limits:
    """Return the limits to grade with. One that the course has changed stays as it is.

    `answering` has the time of the slowest exercise.
    """
    needed = {
        "cpu_seconds": _TIME_FACTOR * max(loading.seconds, answering.seconds),
        "load_seconds": _TIME_FACTOR * loading.seconds,
        "memory_mb": _MEMORY_FACTOR * (loading.megabytes + answering.megabytes),
    }
    defaults = {n: getattr(limits, n) for n in needed if getattr(limits, n) == getattr(_DEFAULT, n)}
    grown = {name: _doubled_to_reach(each, needed[name]) for name, each in defaults.items()}
    if any(needed[name] > default / _NOISE for name, default in defaults.items()):
        grown = _as_first_measured(grown, fingerprint)
    return replace(limits, **grown)


def _doubled_to_reach(limit: float, needed: float) -> int:
    """In steps this coarse, most machines and loads arrive at the same limit."""
    while limit < needed:
        limit *= 2
    return int(limit)


def _as_first_measured(grown: dict[str, int], fingerprint: str) -> dict[str, int]:
    """Every worker and every later run takes the limits of the first on this machine."""
    file = platformdirs.user_cache_path("grader") / "limits" / f"{fingerprint}.json"
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                Path(folder, "new").write_bytes(msgspec.json.encode(grown))
                with contextlib.suppress(FileExistsError):
                    os.link(Path(folder, "new"), file)
        first = msgspec.json.decode(file.read_bytes(), type=dict[str, int])
    except (OSError, msgspec.DecodeError):
        return grown
    return {name: first.get(name, limit) for name, limit in grown.items()}
