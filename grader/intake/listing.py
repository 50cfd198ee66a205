"""Lists a folder or a ZIP without its litter."""

import io
import os
import re
import stat
import weakref
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from grader.errors import GraderError
from grader.intake.files import ZIP_ERRORS, Member, SentFile
from grader.intake.limits import MAX_FOLDER_DEPTH, MAX_UNPACKED_BYTES, Budget, Unreadable
from grader.intake.litter import without_litter
from grader.intake.zip_names import member_name

_TOO_DEEP = f"lies more than {MAX_FOLDER_DEPTH} folders deep"
_LINK = "is a link, and links are never followed"
_SPECIAL = "is not an ordinary file"
# A path that is absolute or holds `..`. The folder that it starts from says whose it is.
_ESCAPE = re.compile(r"/|[A-Za-z]:/|(?P<within>(?:(?!\.\./)[^/]*+/)*+)\.\.(?:/|\Z)")

_Members = list[tuple[str, zipfile.ZipInfo]]


def list_path(path: Path, ignore: Collection[Path] = ()) -> list[SentFile]:
    """List what the instructor named: a folder's content, or else the one file."""
    real = path.resolve()
    if real.is_file():
        return [SentFile(printable(path.name), str(real))]
    try:
        return list(_walk(str(real), "", {str(folder.resolve()) for folder in ignore}))
    except OSError as error:
        raise GraderError(f"{path}: {error.strerror}.") from None


def printable(name: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, so that it can be stored."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)


def _walk(folder: str, prefix: str, ignore: set[str]) -> Iterator[SentFile]:
    with os.scandir(folder) as scan:
        entries = {entry.name: entry for entry in scan if entry.path not in ignore}
    names = without_litter(entries)
    if names is None:
        return
    files: list[SentFile] = []
    for entry in map(entries.__getitem__, sorted(names)):
        path = prefix + printable(entry.name)
        if entry.is_file(follow_symlinks=False):
            files.append(SentFile(path, entry.path))
        elif not entry.is_dir(follow_symlinks=False):
            files.append(SentFile(path, skipped=_LINK if entry.is_symlink() else _SPECIAL))
        elif _is_too_deep(path):
            files.append(SentFile(path, skipped=_TOO_DEEP))
        else:
            try:
                files += _walk(entry.path, f"{path}/", ignore)
            except OSError as error:
                files.append(SentFile(path, skipped=f"cannot be opened ({error.strerror})"))
    yield from files or [SentFile(prefix)]


def list_zip(file: SentFile, budget: Budget) -> list[SentFile]:
    """List an archive, whose members are read only when they are asked for."""
    on_disk = not isinstance(file.source, Member)
    stream = file.open_on_disk() if on_disk else io.BytesIO(file.read(MAX_UNPACKED_BYTES))
    return list_archive(stream, budget)


def list_archive(stream: BinaryIO, budget: Budget) -> list[SentFile]:
    metered = _MeteredIndex(stream, budget)
    weakref.finalize(metered, stream.close)
    try:
        archive = zipfile.ZipFile(metered)
    except ZIP_ERRORS:
        raise Unreadable("is cut off, damaged or not a ZIP") from None
    metered.budget = None

    members, escapes = [], []
    for info in archive.infolist():
        name = member_name(info)
        if escape := _ESCAPE.match(name):
            escapes.append(SentFile(tidy_path(escape["within"] or ""), escape=name))
        else:
            members.append((tidy_path(name), info))
    return [*_walk_members(archive, members, "", budget), *escapes]


def tidy_path(path: str) -> str:
    """Drop the parts of a path that are empty or only dots."""
    is_tidy = "./" not in path and "//" not in path and path[:1] != "/" and path[-1:] != "."
    return path if is_tidy else re.sub(r"(?<![^/])\.{0,2}(/|\Z)", "", path)


def _walk_members(
    archive: zipfile.ZipFile, members: _Members, prefix: str, budget: Budget
) -> Iterator[SentFile]:
    budget.spend_on_index(1, 0)
    loose: defaultdict[str, list[zipfile.ZipInfo]] = defaultdict(list)
    folders: defaultdict[str, _Members] = defaultdict(list)
    start = len(prefix)
    for member in members:
        path, info = member
        if (end := path.find("/", start)) >= 0:
            folders[path[start:end]].append(member)
        elif len(path) > start:
            loose[path[start:]].append(info)
    names = without_litter(loose.keys() | folders.keys())
    if names is None:
        return
    files: list[SentFile] = []
    for name in sorted(names):
        path = prefix + name
        files += (_file_of(path, Member(archive, info)) for info in loose.get(name, ()))
        if name in folders and _is_too_deep(path):
            files.append(SentFile(path, skipped=_TOO_DEEP))
        elif name in folders:
            files += _walk_members(archive, folders[name], f"{path}/", budget)
    yield from files or [SentFile(prefix)]


def _is_too_deep(folder: str) -> bool:
    return folder.count("/") >= MAX_FOLDER_DEPTH


def _file_of(path: str, member: Member) -> SentFile:
    kind = stat.S_IFMT(member.info.external_attr >> 16)
    # Only a link is skipped. A member that claims to be a device or a FIFO is read as plain bytes.
    return SentFile(path, skipped=_LINK) if kind == stat.S_IFLNK else SentFile(path, member)


class _MeteredIndex:
    """A stream that stops `zipfile` before it builds an index that is too large for memory."""

    def __init__(self, stream: BinaryIO, budget: Budget) -> None:
        self._stream = stream
        self.budget: Budget | None = budget

    def read(self, size: int = -1, /) -> bytes:
        # Reads without a size only look for the record at the archive's end.
        if self.budget is None or size < 0:
            return self._stream.read(size)
        self.budget.spend_on_index(0, size)
        data = self._stream.read(size)
        self.budget.spend_on_index(data.count(b"PK\1\2"), 0)
        return data

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True
