"""Files, wherever they are stored."""

import hashlib
import os
import stat
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO

from msgspec import Struct, structs

from grader.intake.limits import MB, Unreadable

# What `zipfile` raises on damaged input.
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
    *(ValueError, OverflowError, RuntimeError),
)
_MAX_DIGESTED_BYTES = 4 * MB


class Member(Struct, frozen=True):
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo


class SentFile(Struct, frozen=True):
    """A row of a listing. A path that is empty or ends in "/" only marks a folder."""

    path: str
    source: str | Member | None = None  # A string is a path on the disk.
    skipped: str = ""  # Why it is never opened, such as "is a link".
    escape: str = ""  # The name of an archive member that would climb out of this folder.
    age: int = 0  # How many uploads ago it was sent, where an upload adds to earlier ones.

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        _, dot, suffix = self.name.rpartition(".")
        return dot + suffix.lower() if dot else ""

    def moved(self, path: str) -> "SentFile":
        return structs.replace(self, path=path)

    def size(self) -> int:
        if isinstance(self.source, Member):
            return self.source.info.file_size
        try:
            return os.lstat(self.source).st_size if self.source else 0
        except OSError:
            return 0  # `read` will report the error.

    def read(self, max_bytes: int) -> bytes:
        """Return the content, or raise Unreadable."""
        if (size := self.size()) > max_bytes:
            raise Unreadable(f"is larger than the limit of {max_bytes / MB:g} MB")
        if isinstance(self.source, Member):
            return _read_member(self.source)
        try:
            with self.open_on_disk() as stream:
                return stream.read(size)
        except OSError as error:
            raise Unreadable(f"cannot be read ({error.strerror})") from None

    def open_on_disk(self) -> BinaryIO:
        if not isinstance(self.source, str):
            raise Unreadable(self.skipped)
        try:
            stream = open(self.source, "rb", opener=_open_in_place)  # noqa: SIM115
        except OSError as error:
            raise Unreadable(f"cannot be opened ({error.strerror})") from None
        if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            stream.close()
            raise Unreadable("is not an ordinary file")
        return stream


def digest_of(files: Iterable[SentFile]) -> str:
    """Return what the same files have in common, zipped or not."""
    rows = sorted((file.path, file.size(), _checksum(file)) for file in files if file.name)
    return hashlib.sha256(ascii(rows).encode()).hexdigest()[:32]


def _checksum(file: SentFile) -> int:
    if isinstance(file.source, Member):
        return file.source.info.CRC
    with suppress(Unreadable):
        return zlib.crc32(file.read(_MAX_DIGESTED_BYTES))
    with suppress(OSError):  # Large data is not read for this, so a copy of it passes for new.
        return os.lstat(file.source).st_mtime_ns if file.source else 0
    return 0


def _open_in_place(path: str, flags: int) -> int:
    # The file may have become a link or a FIFO since it was listed. Windows has neither flag.
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def _read_member(member: Member) -> bytes:
    if member.info.flag_bits & 1:
        raise Unreadable("is protected by a password")
    # `zipfile` puts no bound on the memory that its other methods take.
    if member.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is compressed with a method other than ZIP's usual Deflate")
    try:
        with member.archive.open(member.info) as stream:
            # The stated size may be false. Asking for one more byte makes `zipfile` test the CRC.
            return stream.read(member.info.file_size + 1)
    except ZIP_ERRORS:
        raise Unreadable("is damaged inside its ZIP") from None


def by_first_part(files: Iterable[SentFile]) -> tuple[list[SentFile], dict[str, list[SentFile]]]:
    """Return the rows at the top of a listing, then the listing of each folder there."""
    loose: list[SentFile] = []
    folders: dict[str, list[SentFile]] = {}
    for file in files:
        first, slash, rest = file.path.partition("/")
        if slash:
            folders.setdefault(first, []).append(file.moved(rest))
        else:
            loose.append(file)
    return loose, folders
