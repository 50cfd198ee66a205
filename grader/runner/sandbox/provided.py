"""The course's data: one read-only copy for all runners, linked into each scratch folder."""

import contextlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

# SQLite does not say whether it will write. A larger database stays read-only.
_WRITABLE_DATABASE_BYTES = 16 * 2**20


def link_or_copy(source: str, target: str) -> None:
    """Put a file at `target` that any user may read, and only its owner may write."""
    if Path(source).stat().st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
        with contextlib.suppress(OSError):  # It is on another file system.
            os.link(Path(source).resolve(), target)
            return
    shutil.copyfile(source, target)
    shutil.copystat(source, target)  # Bytecode is valid for one modification time.
    Path(target).chmod(0o755)


def gather(
    files: Mapping[str, str], folder: Path, place: Callable[[str, str], object] = link_or_copy
) -> None:
    """Fill `folder` with these files alone, so that nothing beside them has to be readable."""
    folder.mkdir()
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        place(source, str(folder / name))


def link_into(scratch: Path, provided: Path, names: Iterable[str]) -> None:
    """Link each file by itself, so that the folders around it are the runner's to write in."""
    for name in names:
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).symlink_to(provided / name)
    _copy_on_write(provided.resolve())


def _copy_on_write(provided: Path) -> None:
    """Have a link replaced by a file of the runner's own, just before it is opened for writing."""

    def provided_link(path: object) -> Path | None:
        if isinstance(path, str | bytes | os.PathLike):
            with contextlib.suppress(OSError, ValueError):  # Opening it will report the error.
                link = Path(os.fsdecode(path))
                if link.is_symlink() and link.resolve().is_relative_to(provided):
                    return link
        return None

    def before(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = args
            if flags & (os.O_WRONLY | os.O_RDWR) and (link := provided_link(path)):
                _replace_link(link, keep_content=not flags & os.O_TRUNC)
        elif event == "sqlite3.connect":
            link = provided_link(args[0])
            if link and link.stat().st_size <= _WRITABLE_DATABASE_BYTES:
                _replace_link(link, keep_content=True)

    sys.addaudithook(before)


def _replace_link(link: Path, *, keep_content: bool) -> None:
    own = link.with_name(f".{os.urandom(8).hex()}")
    try:
        if keep_content:
            shutil.copyfile(link, own)
        else:
            own.touch()
        own.replace(link)
    finally:
        own.unlink(missing_ok=True)
