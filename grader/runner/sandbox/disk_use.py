"""Measuring, from outside, the room that a runner's files take."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_MAX_DEPTH = 100
_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


class DiskUse:
    def __init__(self, pid: int, scratch: str, largest_file: int) -> None:
        self._process, self._scratch = Path(f"/proc/{pid}"), Path(scratch)
        self._largest_file = largest_file
        self._only_mapped_before: set[int] = set()

    def file_sizes(self) -> Iterator[int]:
        """Yield a size for each file and folder. Raise OSError if a folder cannot be read."""
        seen: set[int] = set()
        entries = 1  # The folder itself.
        for status in _walk(str(self._scratch)):
            entries += 1
            is_link = status.st_ino in seen or stat.S_ISLNK(status.st_mode)
            seen.add(status.st_ino)
            yield 0 if is_link else status.st_size
        # A deleted file takes up room for as long as it is open or mapped. Looking for one is
        # slow, and a file system of the runner's own tells by its count that there is none.
        if _files_on_file_system(self._scratch) == entries:
            self._only_mapped_before = set()
            return
        held, mapped = _as_owner_of(
            self._process, lambda: (dict(self._deleted_but_open()), self._deleted_but_mapped())
        )
        only_mapped = mapped - seen - held.keys()
        yield from (size for inode, size in held.items() if inode not in seen)
        # A mapping does not tell its file's size. Python's `mmap` keeps the file open as well,
        # except for an instant while it closes, so a file counts from the second look on.
        lasting, self._only_mapped_before = only_mapped & self._only_mapped_before, only_mapped
        yield from (self._largest_file for _ in lasting)

    def _deleted_but_open(self) -> Iterator[tuple[int, int]]:
        """Yield the inode and size of each."""
        with contextlib.suppress(OSError):  # The runner, or one of its threads, has ended.
            for descriptor in self._process.glob("task/*/fd/*"):
                with contextlib.suppress(OSError):
                    status = descriptor.stat()
                    if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                        yield status.st_ino, status.st_size

    def _deleted_but_mapped(self) -> set[int]:
        inside = f"/{self._scratch.name}/".encode()
        with contextlib.suppress(OSError):
            for maps in self._process.glob("task/*/maps"):  # Alike, but empty if a thread ended.
                if text := maps.read_bytes():
                    *ends, _ = text.split(b" (deleted)\n")
                    lines = (each.rpartition(b"\n")[2] for each in ends)
                    return {int(line.split()[4]) for line in lines if inside in line}
        return set()


def _walk(name: str, parent: int | None = None, depth: int = 0) -> Iterator[os.stat_result]:
    """Follow no link, even one that takes a folder's place meanwhile."""
    if depth > _MAX_DEPTH:
        raise OSError(errno.ENAMETOOLONG, "folders are nested too deeply")
    try:
        folder = os.open(name, _FOLDER, dir_fd=parent)
    except (FileNotFoundError, NotADirectoryError):
        return
    try:
        with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    yield (status := entry.stat(follow_symlinks=False))
                    if stat.S_ISDIR(status.st_mode):
                        yield from _walk(entry.name, folder, depth + 1)
    finally:
        os.close(folder)


def _files_on_file_system(folder: Path) -> int | None:
    try:
        status = os.statvfs(folder)
    except OSError:  # The runner has ended.
        return None
    return status.f_files - status.f_ffree


def _as_owner_of(process: Path, look: Callable[[], T]) -> T:
    """In a container, root may see another user's open files only by acting as that user."""
    try:
        owner = process.stat()
    except OSError:  # It has ended, or this is not Linux.
        return look()
    if owner.st_uid == os.geteuid():
        return look()

    def become_owner() -> None:
        from grader.runner.sandbox import libc

        # The bare system calls change this thread alone, unlike the functions in `os`.
        libc.syscall("setresgid", *[owner.st_gid] * 3)
        libc.syscall("setresuid", *[owner.st_uid] * 3)

    with ThreadPoolExecutor(1, initializer=become_owner) as thread:
        return thread.submit(look).result()
