"""Writing files so that a kill, a full disk or a second writer leaves each one whole."""

import fcntl
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path

from msgspec import msgpack

from grader.errors import GraderError
from grader.files import write_whole

_STAMP_START = b"\n<!-- grader "
_STAMP_LENGTH = len(_STAMP_START) + 32 + len(b" -->\n")


@contextmanager
def writing_to(folder: Path) -> Iterator["Writer"]:
    """Be the only writer of `folder`, after waiting for any other."""
    partial = folder / ".partial"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder.parent / ".reports.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield Writer(partial)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise GraderError(
            f"{error.filename2 or folder}: could not be written ({error.strerror}), so files in "
            f"{folder} may be out of date. The gradebook is safe. Run the command again."
        ) from error


class Writer:
    def __init__(self, partial: Path) -> None:
        self._partial = partial

    def text(self, path: Path, text: str) -> None:
        content = text.encode(errors="replace")
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content, self._partial)

    def page(self, path: Path, facts: object, render: Callable[[], str]) -> None:
        """Render the page only if it was not made from these facts, by this version of us."""
        digest = sha256(_renderer() + msgpack.encode(facts)).hexdigest()
        stamp = _STAMP_START + digest[:32].encode() + b" -->\n"
        if _stamp_of(path) != stamp:
            write_whole(path, render().encode(errors="replace") + stamp, self._partial)

    def keep_only(self, folder: Path, names: Collection[str]) -> None:
        """Remove the other pages of ours from `folder`. Files that people put there stay."""
        folder.mkdir(exist_ok=True)
        for path in folder.iterdir():
            if path.name not in names and _stamp_of(path).startswith(_STAMP_START):
                path.unlink()


def _stamp_of(path: Path) -> bytes:
    """The stamp comes last, so a page that a power cut left short has none."""
    try:
        with path.open("rb", buffering=0) as file:
            file.seek(-_STAMP_LENGTH, os.SEEK_END)
            return file.read(_STAMP_LENGTH)
    except OSError:
        return b""


@cache
def _renderer() -> bytes:
    package = Path(__file__).parent
    sources = sorted([*package.glob("*.py"), *package.glob("templates/*/*")])
    return sha256(b"".join(map(Path.read_bytes, sources))).digest()
