"""Keeping access times still in a folder of our own, where it cannot be mounted read-only."""

import os
import time
from pathlib import Path

_SAMPLE = ".access-time"
_YEAR_2100_NS = 4_102_444_800 * 10**9


def add_sample(folder: Path) -> None:
    """Add the file that shows how this folder's access times behave."""
    (folder / _SAMPLE).write_text(".")
    os.utime(folder / _SAMPLE, (0, 0))


def hold_still(folder: Path) -> bool:
    """Pin the access times if reading moves them, and return whether they now stay put."""
    if _reading_moves(folder / _SAMPLE):
        pin(folder)
    return not _reading_moves(folder / _SAMPLE)


def pin(folder: Path, leave_out: Path | None = None) -> None:
    """Put every access time in the future, where Linux's default `relatime` leaves it alone.

    Every file is set, moved or not. Otherwise its change time would show which had been read.
    """
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name) != leave_out]
        for path in parent, *(f"{parent}/{name}" for name in folders + files):
            os.utime(path, ns=(_YEAR_2100_NS, os.lstat(path).st_mtime_ns), follow_symlinks=False)


def _reading_moves(file: Path) -> bool:
    before = file.stat().st_atime_ns
    time.sleep(0.011)  # File times advance in ticks of up to 10 ms.
    file.read_bytes()
    return file.stat().st_atime_ns != before
