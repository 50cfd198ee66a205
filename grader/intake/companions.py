"""Gathers the files that the graded one may need beside it."""

import re
import sys
from collections import defaultdict
from collections.abc import Mapping

from grader.intake.choice import MainFile
from grader.intake.evidence import imported_names, imports
from grader.intake.files import SentFile
from grader.intake.limits import (
    MAX_KEPT_BYTES,
    MAX_KEPT_FILES,
    MAX_SOURCE_BYTES,
    MB,
    Unreadable,
)
from grader.intake.names import (
    DOCUMENT_FORMATS,
    FOREIGN_FORMATS,
    copy_number,
    is_usable_path,
    listed,
    original_stem,
    shown,
)
from grader.intake.program import CodeFile, decode_module, encode_module, read_program

_Placed = list[tuple[str, SentFile]]  # Files, each with the path that it is to have.

_MAX_PACKAGE_DEPTH = 3
# Where not all files fit: code and written answers first, then data (2), then documents.
_IMPORTANCE = {".py": 0, ".md": 1, ".txt": 1, **dict.fromkeys(DOCUMENT_FORMATS, 3)}
_NEVER_NEEDED = {".ipynb", *FOREIGN_FORMATS} - {".gz", ".bz2", ".xz", *DOCUMENT_FORMATS}
_FOR_READING = (".md", ".txt", ".png", ".jpg", ".jpeg", *DOCUMENT_FORMATS)


class Companions:
    """Files by their path from the graded one, which can all be written into one folder."""

    def __init__(self, choice: MainFile, files: Mapping[str, SentFile], wrapper: str = "") -> None:
        main = choice.program
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        self.flags: list[str] = []
        self._main = main.name
        self._folders: set[str] = set()
        self._room = MAX_KEPT_BYTES
        self._renamed: set[str] = set()  # Kept under their original names alone.
        self._left_out: dict[str, list[str]] = {}  # Paths by reason.

        # Files outside the graded file's folder keep their path from the top. If that clashes
        # with a path from inside the folder, the file from inside wins.
        home = main.path[: main.path.rfind("/") + 1]
        placed = {
            path.removeprefix(home): files[path]
            for path in sorted(files, key=lambda path: path.startswith(home))
            if path != main.path and files[path].suffix not in _NEVER_NEEDED
        }
        chosen = {
            name: [(f"{name}.py", files[path])]
            for name, path in choice.modules.items()
            if path != main.path
        }
        notebooks = {  # For `%run helpers.ipynb` and `import_ipynb`.
            stem: [(f"{stem}.py", file)]
            for file in files.values()
            if file.suffix == ".ipynb" and file.path != main.path
            for stem in [original_stem(file.name)]
        }
        # The graded file's own folder may be the package that it imports from.
        package = f"/{wrapper}{home}".split("/")[-2] if wrapper or home else ""
        beside = [
            (f"{package}/{path.removeprefix(home)}", file)
            for path, file in files.items()
            if path.startswith(home) and path.endswith(".py") and path != main.path
        ]
        is_used = any(name.startswith(f"{package}.") for name in imports(main.code))
        own = {package: beside} if package and is_used else {}
        self._add_imported(main.code, own | notebooks | _importable_files(placed) | chosen, home)
        spare = self._renamed.union(path for path in choice.passed_over if path.endswith(".py"))
        for path, file in sorted(placed.items(), key=_importance):
            if file.path not in spare or _is_named_in(main.code, file.name):
                self._add(path, file)

        # Another notebook may hold a written answer, so it is never dropped without a word.
        for [(module, file)] in notebooks.values():
            if module not in self.files and file.path not in choice.passed_over:
                self._left_out.setdefault("only one notebook is graded", []).append(file.path)

        self.files = dict(sorted(self.files.items()))
        for reason, paths in self._left_out.items():
            self.notes.append(f"Left out ({reason}): {listed(dict.fromkeys(paths))}.")
            if any(path.lower().endswith((".py", *DOCUMENT_FORMATS)) for path in paths):
                self.flags.append(self.notes[-1])

    def _add_imported(self, code: str, importable: dict[str, _Placed], home: str) -> None:
        """Add the modules that the code imports, even those that were renamed or lie elsewhere."""
        queue = [imported_names(code)]
        while queue and importable:
            for name in sorted(queue.pop() - sys.stdlib_module_names):
                for path, file in importable.pop(name, []):
                    if not self._add(path, file):
                        continue
                    # Within a package, a relative import finds its module where it lies.
                    source = self.files[path].decode()
                    queue.append(imported_names(source, relative="/" not in path))
                    if "/" not in path and file.path != home + path:
                        self.notes.append(f"{shown(file.path)} was used as {path}.")
                        if file.name != path:
                            self._renamed.add(file.path)

    def _add(self, path: str, file: SentFile) -> bool:
        if path in self.files or path == self._main:
            return False
        folders = {path[: slash.start()] for slash in re.finditer("/", path)}
        try:
            self._check(path, folders, file)
            content = _read_module(file) if path.endswith(".py") else file.read(MAX_KEPT_BYTES)
        except Unreadable as error:
            self._left_out.setdefault(f"it {error}", []).append(file.path)
            return False
        self._room -= len(content)
        self._folders |= folders
        self.files[path] = content
        return True

    def _check(self, path: str, folders: set[str], file: SentFile) -> None:
        if not is_usable_path(path):
            raise Unreadable("has a name that cannot be used here")
        if path in self._folders or self._main in folders or self.files.keys() & folders:
            raise Unreadable("needs a folder and a file of the same name")
        if len(self.files) >= MAX_KEPT_FILES or file.size() > self._room:
            raise Unreadable(
                f"is past the limit of {MAX_KEPT_FILES} other files or {MAX_KEPT_BYTES // MB} MB"
            )


def for_reading(files: Mapping[str, SentFile]) -> dict[str, bytes]:
    """Return the documents, text and images that a TA may mark where there is no code to grade."""
    nothing = MainFile(CodeFile("", [], is_notebook=False))
    return Companions(nothing, {p: f for p, f in files.items() if f.suffix in _FOR_READING}).files


def _importance(item: tuple[str, SentFile]) -> tuple[int, int, str]:
    path, file = item
    return _IMPORTANCE.get(file.suffix, 2), file.size(), path


def _importable_files(placed: Mapping[str, SentFile]) -> dict[str, _Placed]:
    """Return the files that would make each name importable: the nearest module or package."""
    # By name, then by depth, whether it was renamed, a rank among equals, and where it lies.
    options: defaultdict[str, defaultdict[tuple[int, bool, int, str], _Placed]]
    options = defaultdict(lambda: defaultdict(list))
    for path, file in placed.items():
        if not path.endswith(".py"):
            continue
        *folders, name = path.split("/")
        for stem in {name[:-3], original_stem(name)}:
            rank = len(folders), name != f"{stem}.py", -copy_number(name), path
            options[stem][rank].append((f"{stem}.py", file))
        start = 0
        for depth, folder in enumerate(folders[:_MAX_PACKAGE_DEPTH]):
            end = start + len(folder) + 1
            is_package = f"{path[:end]}__init__.py" in placed
            options[folder][depth, False, -1 if is_package else 1, path[:end]].append(
                (path[start:], file)
            )
            start = end
    return {name: ranked[min(ranked)] for name, ranked in options.items()}


def _is_named_in(code: str, name: str) -> bool:
    """Say whether the code may reach a module by other means than `import`."""
    return name in code or any(f"{quote}{name[:-3]}{quote}" in code for quote in "'\"")


def _read_module(file: SentFile) -> bytes:
    """Return a module that Python is sure to decode, whatever stray bytes it had."""
    is_notebook = file.suffix == ".ipynb"
    source = read_program(file).code if is_notebook else decode_module(file.read(MAX_SOURCE_BYTES))
    return encode_module(source)
