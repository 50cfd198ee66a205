"""Gathers the files that the graded one may need beside it."""

import re
import sys
from collections.abc import Iterable, Mapping

from grader.intake.evidence import imported_words, imports
from grader.intake.files import File
from grader.intake.limits import (
    MAX_KEPT_BYTES,
    MAX_KEPT_FILES,
    MAX_NAME_BYTES,
    MAX_PATH_BYTES,
    MAX_SOURCE_BYTES,
    MB,
    Unreadable,
)
from grader.intake.names import FOREIGN_FORMATS, copy_number, listed, original_stem, shown
from grader.intake.program import Program, decode_module

_UNSAFE_PATH = re.compile(r"[\\\x00-\x1f]|^[A-Za-z]:")
_FIRST_SUFFIXES = {".py": 0, ".md": 1, ".txt": 1}
_NEVER_NEEDED = {".ipynb", *FOREIGN_FORMATS} - {".gz", ".bz2", ".xz"}


class Companions:
    """Files by their path from the graded one, which can all be written into one folder."""

    def __init__(self, main: Program, files: Mapping[str, File], passed_over: list[str]) -> None:
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        self.flags: list[str] = []
        self._main = main.name
        self._folders: set[str] = set()
        self._room = MAX_KEPT_BYTES
        self._left_out: dict[str, list[str]] = {}  # Paths by reason.

        # Files outside the graded file's folder keep their path from the top, and give way.
        home = main.path[: main.path.rfind("/") + 1]
        wanted = [
            f for f in files.values() if f.path != main.path and f.suffix not in _NEVER_NEEDED
        ]
        self._placed = {
            file.path.removeprefix(home): file
            for file in sorted(wanted, key=lambda file: file.path.startswith(home))
        }
        self._add_imported(main.code)
        for path, file in sorted(self._placed.items(), key=_importance):
            if file.path not in passed_over or _is_named_in(main.code, file.name):
                self._add(path, file)

        self.files = dict(sorted(self.files.items()))
        for reason, paths in self._left_out.items():
            self.notes.append(f"Left out ({reason}): {listed(paths)}.")
            if any(path.endswith(".py") for path in paths):
                self.flags.append(self.notes[-1])

    def _add_imported(self, code: str) -> None:
        """Add the modules that the code imports, even those that were renamed or lie elsewhere."""
        homes = _module_homes(self._placed)
        seen = set(sys.stdlib_module_names)
        queue = [code]
        while queue and homes:
            code = queue.pop()
            tops = {module.partition(".")[0] for module in imports(code)}
            for name in sorted(tops & homes.keys() - seen):
                seen.add(name)
                for path, file in self._relocated(name, homes[name]):
                    if self._add(path, file) and path.endswith(".py"):
                        queue.append(decode_module(self.files[path]))
            for word in sorted(imported_words(code) & homes.keys() - seen - tops):
                seen.add(word)
                if module := self._placed.get(homes[word]):
                    self._add(homes[word], module)

    def _relocated(self, name: str, home: str) -> list[tuple[str, File]]:
        if not home.endswith("/"):
            if home != f"{name}.py":
                self.notes.append(f"{shown(self._placed[home].path)} was used as {name}.py.")
            return [
                (f"{name}.py", self._placed.pop(home) if "/" not in home else self._placed[home])
            ]
        return [
            (f"{name}/{path.removeprefix(home)}", file)
            for path, file in self._placed.items()
            if path.startswith(home) and file.suffix == ".py"
        ]

    def _add(self, path: str, file: File) -> bool:
        if path in self.files or path == self._main:
            return False
        folders = {path[: slash.start()] for slash in re.finditer("/", path)}
        try:
            self._check(path, folders, file)
            content = file.read(MAX_SOURCE_BYTES if file.suffix == ".py" else MAX_KEPT_BYTES)
        except Unreadable as error:
            self._left_out.setdefault(f"it {error}", []).append(file.path)
            return False
        self._room -= len(content)
        self._folders |= folders
        self.files[path] = _importable(content) if file.suffix == ".py" else content
        return True

    def _check(self, path: str, folders: set[str], file: File) -> None:
        encoded = path.encode()
        if (
            _UNSAFE_PATH.search(path)
            or len(encoded) > MAX_PATH_BYTES
            or max(map(len, encoded.split(b"/"))) > MAX_NAME_BYTES
        ):
            raise Unreadable("has a name that cannot be used here")
        if path in self._folders or self._main in folders or self.files.keys() & folders:
            raise Unreadable("needs a folder and a file of the same name")
        if len(self.files) >= MAX_KEPT_FILES or file.size() > self._room:
            raise Unreadable(
                f"is past the limit of {MAX_KEPT_FILES} other files or {MAX_KEPT_BYTES // MB} MB"
            )


def _importance(item: tuple[str, File]) -> tuple[int, int, str]:
    path, file = item
    return _FIRST_SUFFIXES.get(file.suffix, 2), file.size(), path


def _module_homes(paths: Iterable[str]) -> dict[str, str]:
    """Return the best module file, or package folder ending in "/", for each importable name."""
    found = []
    for path in paths:
        *folders, name = path.split("/")
        if not name.lower().endswith(".py"):
            continue
        found.append((len(folders), False, 0, name[:-3], path))
        found.append((len(folders), True, -copy_number(name), original_stem(name), path))
        if folders:
            found.append((0, False, 1, folders[0], f"{folders[0]}/"))
        if name == "__init__.py" and folders:
            found.append((len(folders) - 1, False, -1, folders[-1], path.removesuffix(name)))
    return {name: home for *_, name, home in sorted(found, reverse=True)}


def _is_named_in(code: str, name: str) -> bool:
    """Say whether the code may reach a module by other means than `import`."""
    return name in code or any(f"{quote}{name[:-3]}{quote}" in code for quote in "'\"")


def _importable(module: bytes) -> bytes:
    """Return the module's bytes, with any that would stop its import replaced."""
    source = decode_module(module)
    return source.encode() if "\N{REPLACEMENT CHARACTER}" in source else module
