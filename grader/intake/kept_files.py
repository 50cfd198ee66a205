"""The files that are stored with a student's work, within the limits on their number and size."""

import re

from grader.intake.files import SentFile
from grader.intake.limits import MAX_KEPT_BYTES, MAX_KEPT_FILES, MB, Unreadable
from grader.intake.names import DOCUMENT_FORMATS, is_usable_path, listed
from grader.intake.program import encode_module, read_program

_PAST_THE_LIMIT = f"is past the limit of {MAX_KEPT_FILES} other files or {MAX_KEPT_BYTES // MB} MB"
_QUOTED_PATH = re.compile(r"""["']([^"'\s]+)["']""")
_MAY_HOLD_WORK = ".py", *DOCUMENT_FORMATS


class KeptFiles:
    """They can all be written into one folder, beside the graded file, whose name is `main`."""

    def __init__(self, main: str = "") -> None:
        self.files: dict[str, bytes] = {}
        self._main = main
        self._folders: set[str] = set()
        self._room = MAX_KEPT_BYTES
        self._left_out: dict[str, list[str]] = {}  # Paths by reason.

    def add(self, path: str, file: SentFile) -> bool:
        """Keep the file at this path, unless another has it. Return whether it was kept."""
        if path in self.files or path == self._main:
            return False
        folders = {path[: slash.start()] for slash in re.finditer("/", path)}
        try:
            self._check(path, folders, file)
            is_module = path.endswith(".py")
            content = encode_module(read_program(file).code) if is_module else file.read(self._room)
        except Unreadable as error:
            self.leave_out(file.path, f"it {error}")
            return False
        self._room -= len(content)
        self._folders |= folders
        self.files[path] = content
        return True

    def leave_out(self, path: str, reason: str) -> None:
        self._left_out.setdefault(reason, []).append(path)

    def in_order(self) -> dict[str, bytes]:
        return dict(sorted(self.files.items()))

    def notes(self) -> list[str]:
        """Say what was left out, and why."""
        return list(map(self._note, self._left_out))

    def flags(self, code: str = "") -> list[str]:
        """Return the notes that are about code or documents, or about data that `code` names."""
        quoted = _QUOTED_PATH.findall(code) if self._left_out else []
        words = {part for path in quoted for part in re.split(r"[/\\]", path)}
        return [
            self._note(reason)
            for reason, paths in self._left_out.items()
            if any(path.lower().endswith(_MAY_HOLD_WORK) for path in paths)
            or any(part in words for path in paths for part in path.split("/"))
        ]

    def _note(self, reason: str) -> str:
        return f"Left out ({reason}): {listed(dict.fromkeys(self._left_out[reason]))}."

    def _check(self, path: str, folders: set[str], file: SentFile) -> None:
        if not is_usable_path(path):
            raise Unreadable("has a name that cannot be used here")
        if path in self._folders or self._main in folders or self.files.keys() & folders:
            raise Unreadable("needs a folder and a file of the same name")
        if len(self.files) >= MAX_KEPT_FILES or file.size() > self._room:
            raise Unreadable(_PAST_THE_LIMIT)
