"""Digests of a course's files. A large one is read again only once it has changed."""

import contextlib
import hashlib
import os
import time
from pathlib import Path

from grader.cache import recall, remember

_LARGE_FILE_BYTES = 2**20
_CLOCK_TICK_SECONDS = 3  # More than that of any file system.

_known: dict[Path, tuple[str, bytes]] = {}  # The state and digest of each large file seen.


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        # A second write within one tick of the clock would leave the file's times as they are.
        is_settled = time.time() - status.st_mtime > _CLOCK_TICK_SECONDS
        is_worth_keeping = is_settled and status.st_size >= _LARGE_FILE_BYTES
        found = recall(_key(status)) if is_worth_keeping else None
        found = found or hashlib.file_digest(file, "sha256").digest()
    if is_worth_keeping:
        _known[path] = _state(status), found
        remember(_key(status), found)
    return found.hex()


def keep_digests() -> None:
    """Call this once the sandbox is done with the data, since linking a file moves its `ctime`."""
    while _known:
        path, (state, found) = _known.popitem()
        with contextlib.suppress(OSError):
            if _state(status := path.stat()) == state:
                remember(_key(status), found)


def _state(status: os.stat_result) -> str:
    return f"{status.st_dev}-{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"


def _key(status: os.stat_result) -> str:
    # A copy can keep its source's `mtime`, but every write moves `ctime`.
    return f"sha256-{_state(status)}-{status.st_ctime_ns}"
