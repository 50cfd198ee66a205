"""Gathers the files that the graded one may need beside it."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.intake.choice import MainFile
from grader.intake.files import SentFile
from grader.intake.kept_files import KeptFiles
from grader.intake.names import (
    DOCUMENT_FORMATS,
    FOREIGN_FORMATS,
    PICTURE_SUFFIXES,
    WRITING_SUFFIXES,
    copy_number,
    folder_of,
    listed,
    name_of,
    original_stem,
    shown,
)
from grader.intake.program import CodeFile
from grader.intake.scanning import imported_names, imports

_Placed = list[tuple[str, SentFile]]  # Files, each with the path that it is to have.

_MAX_PACKAGE_DEPTH = 3
_CHANGES_THE_PATH = re.compile(r"(?m)^[^#\n]*?(sys\.path\.append|sys\.path\.insert|chdir|%cd)(.*)")
# Where not all files fit: code and written answers first, then data (2), then documents.
_IMPORTANCE = {".py": 0, ".md": 1, ".txt": 1, **dict.fromkeys(DOCUMENT_FORMATS, 3)}
_NEVER_NEEDED = {".ipynb", *FOREIGN_FORMATS} - {".gz", ".bz2", ".xz", *DOCUMENT_FORMATS}


class _Distance(NamedTuple):
    """Of several modules and packages that a name could mean, the lowest is taken."""

    depth: int
    is_renamed: bool
    precedence: int  # Later copies and packages come before a module, and plain folders after it.
    path: str


class Companions:
    """The other files of a work, by their path from the graded one."""

    def __init__(self, choice: MainFile, files: Mapping[str, SentFile], wrapper: str = "") -> None:
        self._choice, self._home = choice, folder_of(choice.program.path)
        self._others = {path: file for path, file in files.items() if path != choice.program.path}
        self._kept = KeptFiles(choice.program.name)
        self._stand_ins: list[tuple[str, SentFile]] = []  # Modules that were renamed or moved.
        if self._others:
            self._gather(wrapper)
        used = [f"{shown(file.path)} was used as {path}." for path, file in self._stand_ins]
        self.files = self._kept.in_order()
        self.notes = [*used, *self._kept.notes()]
        self.flags = [*self._kept.flags(choice.program.code), *self._doubts()]

    def _doubts(self) -> Iterator[str]:
        """Yield a flag for each module from another folder that the code may not have meant."""
        meant = _on_the_path(self._choice.program, self._others).values() if self._stand_ins else ()
        for path, file in self._stand_ins:
            rivals = [p for p, each in self._others.items() if each.name == file.name]
            rivals = [each for each in rivals if each != file.path]
            if rivals and file not in meant and folder_of(file.path) != self._home:
                named = f" as {path}" * (file.path != path)
                yield f"{shown(file.path)} was used{named}, but there is also {listed(rivals)}."

    def _gather(self, wrapper: str) -> None:
        choice, home, others = self._choice, self._home, self._others
        # Files outside the graded file's folder keep their path from the top. If that clashes
        # with a path from inside the folder, the file from inside wins.
        placed = {
            path.removeprefix(home): others[path]
            for path in sorted(others, key=lambda path: path.startswith(home))
            if others[path].suffix not in _NEVER_NEEDED
        }
        # `%run helpers.ipynb` and `import_ipynb` take a notebook for a module.
        notebooks = {original_stem(f.name): f for f in others.values() if f.suffix == ".ipynb"}
        chosen = {name: others[path] for name, path in choice.modules.items() if path in others}
        self._add_imported(
            self._own_package(wrapper)
            | _as_modules(notebooks)
            | _importable_files(placed)
            | _as_modules(chosen)
            | _as_modules(_on_the_path(choice.program, placed))
        )
        spare = {file.path for path, file in self._stand_ins if file.name != path}
        spare.update(path for path in choice.passed_over if path.endswith(".py"))
        for path, file in sorted(placed.items(), key=_importance):
            if file.path not in spare or _is_named_in(choice.program.code, file.name):
                self._kept.add(path, file)
        # Another notebook may hold a written answer, so it is never dropped without a word.
        for stem, file in notebooks.items():
            if f"{stem}.py" not in self._kept.files and file.path not in choice.passed_over:
                self._kept.leave_out(file.path, "only one notebook is graded")

    def _own_package(self, wrapper: str) -> dict[str, _Placed]:
        """Return the graded file's own folder, if the code imports from it as from a package."""
        home = self._home
        package = name_of((wrapper + home).removesuffix("/"))
        imported = imports(self._choice.program.code) if package else {}
        if not any(module.startswith(f"{package}.") for module in imported):
            return {}
        beside = (p for p in self._others if p.startswith(home) and p.endswith(".py"))
        return {package: [(f"{package}/{p.removeprefix(home)}", self._others[p]) for p in beside]}

    def _add_imported(self, importable: dict[str, _Placed]) -> None:
        """Add the modules that the code imports, even those that were renamed or lie elsewhere."""
        queue = [imported_names(self._choice.program.code)]
        while queue and importable:
            for name in sorted(queue.pop() - sys.stdlib_module_names):
                for path, file in importable.pop(name, []):
                    if not self._kept.add(path, file):
                        continue
                    # Within a package, a relative import finds its module where it lies.
                    source = self._kept.files[path].decode()
                    queue.append(imported_names(source, relative="/" not in path))
                    if "/" not in path and file.path != self._home + path:
                        self._stand_ins.append((path, file))


def for_reading(files: Mapping[str, SentFile]) -> dict[str, bytes]:
    """Return the documents, text and images that a TA may mark where there is no code to grade."""
    kept = KeptFiles()
    for path, file in sorted(files.items(), key=_importance):
        if file.suffix in WRITING_SUFFIXES + PICTURE_SUFFIXES:
            kept.add(path, file)
    return kept.in_order()


def _as_modules(files: Mapping[str, SentFile]) -> dict[str, _Placed]:
    return {name: [(f"{name}.py", file)] for name, file in files.items()}


def _importance(item: tuple[str, SentFile]) -> tuple[int, int, str]:
    path, file = item
    return _IMPORTANCE.get(file.suffix, 2), file.size(), path


def _importable_files(placed: Mapping[str, SentFile]) -> dict[str, _Placed]:
    """Return the files that would make each name importable: the nearest module or package."""
    options: defaultdict[str, defaultdict[_Distance, _Placed]]
    options = defaultdict(lambda: defaultdict(list))
    for path, file in placed.items():
        if not path.endswith(".py"):
            continue
        *folders, name = path.split("/")
        for stem in {name[:-3], original_stem(name)}:
            distance = _Distance(len(folders), name != f"{stem}.py", -copy_number(name), path)
            options[stem][distance].append((f"{stem}.py", file))
        start = 0
        for depth, folder in enumerate(folders[:_MAX_PACKAGE_DEPTH]):
            end = start + len(folder) + 1
            is_package = f"{path[:end]}__init__.py" in placed
            distance = _Distance(depth, False, -1 if is_package else 1, path[:end])
            options[folder][distance].append((path[start:], file))
            start = end
    return {name: ranked[min(ranked)] for name, ranked in options.items()}


def _on_the_path(program: CodeFile, placed: Mapping[str, SentFile]) -> dict[str, SentFile]:
    """Return the modules in the folders that the code puts on its path or, in Jupyter, enters."""
    found: dict[str, SentFile] = {}
    code = program.code
    has_change = any(word in code for word in ("sys.path", "chdir", "%cd"))  # The search is slow.
    for how, rest in _CHANGES_THE_PATH.findall(code) if has_change else ():
        if "sys" not in how and not program.is_notebook:
            continue
        quoted = re.findall(r"""["']([^"']*)["']""", rest) or [rest]
        named = re.findall(r"[\w-]+", quoted[-1])[-1:]
        for path, file in placed.items():
            is_behind = how.endswith("append") and (file.name in placed or file.name[:-3] in found)
            if file.suffix == ".py" and name_of(folder_of(path)[:-1]) in named and not is_behind:
                found[file.name[:-3]] = file
    return found


def _is_named_in(code: str, name: str) -> bool:
    """Say whether the code may reach a module by other means than `import`."""
    return name in code or any(f"{quote}{name[:-3]}{quote}" in code for quote in "'\"")
