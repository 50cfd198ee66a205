"""The user's private cache of what is slow to work out. Deleting it changes no result."""

import contextlib
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

_MOST_ENTRIES = 500
LARGEST_ENTRY = 2**22
_SEAL_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return platformdirs.user_cache_path("grader") / "derived"


def remembered(key: str, work_out: Callable[[], bytes]) -> bytes:
    """`key` is a file name that covers all that the content depends on, the code included."""
    if (content := recall(key)) is None:
        remember(key, content := work_out())
    return content


def recall(key: str) -> bytes | None:
    """Return None unless the entry is whole, and was written by this user."""
    try:
        with _entry(key).open("rb") as file:
            if sys.platform != "win32" and os.fstat(file.fileno()).st_uid != os.geteuid():
                return None
            seal, content = file.read(_SEAL_BYTES), file.read()
    except OSError:
        return None
    return content if seal == _seal(key, content) else None


def remember(key: str, content: bytes) -> None:
    """Do nothing where the cache cannot be written."""
    if len(content) > LARGEST_ENTRY:
        return
    folder = cache_folder()
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(dir=folder)
        with os.fdopen(descriptor, "wb") as file:
            file.write(_seal(key, content) + content)
        Path(partial).replace(_entry(key))
        _drop_oldest(folder)


def _entry(key: str) -> Path:
    return cache_folder() / f"{key}.entry"


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def _drop_oldest(folder: Path) -> None:
    entries = list(folder.glob("*.entry"))
    if len(entries) > _MOST_ENTRIES:
        for entry in sorted(entries, key=lambda each: each.stat().st_mtime)[: len(entries) // 2]:
            entry.unlink(missing_ok=True)
