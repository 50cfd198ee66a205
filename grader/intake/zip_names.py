"""Reads the names in a ZIP, which need not say how they are encoded."""

import struct
import zlib
from contextlib import suppress
from zipfile import ZipInfo

# Windows writes code page 850 in western Europe. It has the accented letters of 437 as well.
_GUESS = "cp850"
_CODE_PAGES = """
    cp437 cp720 cp737 cp775 cp850 cp852 cp857 cp862 cp865 cp866 cp874 cp932 cp936 cp949 cp950
    cp1250 cp1251 cp1252
"""
_UTF8_FLAG = 0x800
_UNICODE_PATH = b"up"  # The tag of the extra field in which Info-ZIP, 7-Zip and WinRAR give a name.


def member_name(info: ZipInfo) -> str:
    if (name := _unicode_name(info)) is not None:
        return name.replace("\\", "/")
    guessed = _stored_name(info).decode(_GUESS)
    # Beside a slash, a backslash is half of a Japanese or Chinese character.
    return guessed if "/" in guessed else guessed.replace("\\", "/")


def is_guessed(info: ZipInfo) -> bool:
    return _unicode_name(info) is None


def other_readings(guessed: str) -> set[str]:
    """Return what a guessed name would be in the other code pages that Windows has."""
    stored = guessed.encode(_GUESS, errors="replace")
    return {stored.decode(code_page, errors="replace") for code_page in _CODE_PAGES.split()}


def _stored_name(info: ZipInfo) -> bytes:
    return info.filename.encode("cp437")  # `zipfile` reads it so, unless it is flagged as UTF-8.


def _unicode_name(info: ZipInfo) -> str | None:
    if info.flag_bits & _UTF8_FLAG:
        return info.filename
    if name := _name_in_extra_field(info):
        return name
    if info.filename.isascii():
        return info.filename
    with suppress(UnicodeError):
        return _stored_name(info).decode()  # macOS writes UTF-8 without setting the flag.
    return None


def _name_in_extra_field(info: ZipInfo) -> str | None:
    """Before Python 3.12, `zipfile` does not read this field."""
    start, extra = 0, info.extra
    while start + 4 <= len(extra):
        tag, size = struct.unpack_from("<2sH", extra, start)
        field, start = extra[start + 4 : start + 4 + size], start + 4 + size
        if tag == _UNICODE_PATH:
            # It holds a checksum of the other name, in case a later tool changed only that one.
            checksum = zlib.crc32(info.orig_filename.encode("cp437"))
            if field[:5] == struct.pack("<BI", 1, checksum):
                return field[5:].decode(errors="replace").partition("\0")[0]
    return None
