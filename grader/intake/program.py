"""Reads a file as a notebook or a module, whatever it is named."""

import io
import re
from dataclasses import dataclass
from importlib.util import decode_source

from grader.intake.files import SentFile
from grader.intake.limits import MAX_NOTEBOOK_BYTES, MAX_SOURCE_BYTES, MB, Unreadable
from grader.intake.names import FOREIGN_FORMATS, is_usable_path, name_of, stem_of
from grader.intake.notebook import read_notebook
from grader.records.submission import Cell

_SIGNATURES = {
    b"%pdf-": FOREIGN_FORMATS[".pdf"],
    b"{\\rtf": FOREIGN_FORMATS[".rtf"],
    b"<!doctype html": FOREIGN_FORMATS[".html"],
    b"<html": FOREIGN_FORMATS[".html"],
    b"pk\3\4": "a ZIP or an Office document",
    b"version https://git-lfs": "a Git LFS pointer",
}
_CODING_LINE = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
# NUL bytes are allowed between the characters, for a notebook saved as UTF-16.
_JSON_START = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{[\s\0]*("|\Z)')
_PYTHON_LINE = re.compile(
    r"^(def \w+ ?\(|class \w+ ?[(:]|import [\w.]+( as \w+)?$|from [\w.]+ import )", re.MULTILINE
)


@dataclass(frozen=True)
class CodeFile:
    path: str
    cells: list[Cell]
    is_notebook: bool
    age: int = 0  # That of its `SentFile`.

    @property
    def suffix(self) -> str:
        """The extension that the content calls for."""
        return ".ipynb" if self.is_notebook else ".py"

    @property
    def name(self) -> str:
        """The file's name, corrected so that it can be written to a disk."""
        name = name_of(self.path)
        if not name.lower().endswith(self.suffix):
            name = stem_of(name) + self.suffix
        return name if is_usable_path(name) else f"submission{self.suffix}"

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")


def read_program(file: SentFile) -> CodeFile:
    """Return the notebook or module in a file, or raise Unreadable."""
    return parse_program(file.path, file.read(MAX_NOTEBOOK_BYTES), file.age)


def parse_program(path: str, data: bytes, age: int = 0) -> CodeFile:
    start = data[:200].lstrip().lower()
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise Unreadable(f"is {kind}, not a notebook or a Python module")
    if _JSON_START.match(start):
        return CodeFile(path, read_notebook(data), is_notebook=True, age=age)
    if len(data) > MAX_SOURCE_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_SOURCE_BYTES // MB} MB for a module")
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unreadable("is saved as UTF-16, which Python cannot run; save it as UTF-8")
    if b"\0" in data:
        raise Unreadable("holds binary data, not a notebook or a Python module")
    source = decode_module(data)
    if not path.lower().endswith(".py") and not _PYTHON_LINE.search(source):
        raise Unreadable("is neither a notebook nor a Python module" if start else "is empty")
    return CodeFile(path, [Cell("code", source)], is_notebook=False, age=age)


def decode_module(data: bytes) -> str:
    """Read a module as Python does. Where Python would refuse, a stray byte spoils only itself."""
    try:
        source = decode_source(data)
        source.encode()  # Codecs such as UTF-7 can give half a character, which cannot be stored.
    except (SyntaxError, ValueError, LookupError):
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()
    return source


def encode_module(source: str) -> bytes:
    """Return UTF-8 that Python reads back as this text, with any `coding:` line set to match."""
    return _CODING_LINE.sub(r"\1utf-8", source).encode(errors="replace")
