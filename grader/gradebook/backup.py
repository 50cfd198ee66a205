"""Copying a gradebook that is in use, and putting a copy back."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path

from grader.errors import GraderError
from grader.files import GRADEBOOK_FILE
from grader.gradebook.book import Gradebook
from grader.gradebook.database import Database
from grader.gradebook.tokens import ENDED_FILE


def back_up(book: Gradebook, target: Path) -> None:
    """Write one file that holds the whole gradebook as it was at one moment."""
    if target.resolve().parent == book.out and target.name.startswith(book.database.path.name):
        raise GraderError(f"{target}: that is the gradebook itself. Name another file.")
    if target.exists():
        raise GraderError(f"{target}: it already exists. Name a new file.")
    with _appearing_whole(target) as partial:
        book.database.run("VACUUM INTO ?", str(partial))


def restore(backup: Path, out: Path) -> None:
    """Make the backup the gradebook of `out`, which must have none."""
    # A write-ahead log left by the lost gradebook would be replayed into the restored one.
    if found := sorted(path.name for path in out.glob("gradebook.db*")):
        raise GraderError(
            f"{out}: it still holds {', '.join(found)}. Stop the portal and move just "
            "that away, or choose another --out."
        )
    out.mkdir(parents=True, exist_ok=True)
    with _appearing_whole(out / GRADEBOOK_FILE) as partial:
        shutil.copyfile(backup, partial)
        if not _is_sound(partial):
            raise GraderError(f"{backup}: it is not a whole gradebook that this grader can read.")
        if (ended := out / ENDED_FILE).exists():
            _end_links(partial, ended.read_text().split())


def _end_links(gradebook: Path, digests: list[str]) -> None:
    with closing(Database(gradebook)) as database:
        for table, digest in product(["links", "reviewers"], digests):
            database.run(f"DELETE FROM {table} WHERE token_digest = ?", digest)


def _is_sound(path: Path) -> bool:
    try:
        with closing(Database(path)) as database:
            database.run("PRAGMA journal_mode = WAL")
            is_whole = database.value("PRAGMA integrity_check") == "ok"
            return is_whole and bool(database.run("SELECT 1 FROM course"))
    except GraderError:
        return False


@contextmanager
def _appearing_whole(target: Path) -> Iterator[Path]:
    """Yield a private file to fill. It takes the target's name once it is on the disk."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as folder:
        partial = Path(folder, GRADEBOOK_FILE)
        partial.touch(mode=0o600)
        yield partial
        _sync(partial)
        partial.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
