"""Tells which of a student's files are which of the modules that a project has them edit."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from grader.blanks import essence
from grader.intake.files import SentFile
from grader.intake.limits import MAX_CANDIDATES, MAX_SOURCE_BYTES, Unreadable
from grader.intake.names import copy_number, folded, name_of, original_stem, shown
from grader.intake.program import parse_program
from grader.intake.scanning import imports
from grader.intake.unpack import Unpacked
from grader.records.skeleton import Skeleton
from grader.syntax import definitions_in, parse

_DEFINED = re.compile(r"^[ \t]*(?:def|class) +(\w+)", re.MULTILINE)
_PYTHON_NAME = re.compile(r"\.py(\.txt)?$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class SentModule:
    """A file that may be a student's version of the module at `path`."""

    file: SentFile
    source: str
    path: str
    untouched: Mapping[str, str]  # The `essence` of each definition to write, as handed out.

    @cached_property
    def written(self) -> dict[str, str]:
        """The `essence` of each of those definitions that it has, or "" if it is untouched."""
        found = _essences(self.source)
        if found is None:  # After a syntax error, only the names can be made out.
            names = set(_DEFINED.findall(self.source))
            found = {p: self.source for p in self.untouched if names >= {*p.split(".")}}
        present = (path for path in self.untouched if path in found)
        return {p: "" if found[p] == self.untouched[p] else found[p] for p in present}

    @property
    def is_named(self) -> bool:
        return module_stem(self.file.path) == module_stem(self.path)

    @property
    def answers(self) -> dict[str, str]:
        return {path: text for path, text in self.written.items() if text}

    @property
    def root(self) -> str | None:
        """Where the project's folder is, if the file lies at its own path in it."""
        path = self.file.path
        return path.removesuffix(self.path) if f"/{path}".endswith(f"/{self.path}") else None

    def rank(self) -> tuple[int, ...]:
        file = self.file
        return (
            bool(self.answers),
            self.is_named,
            -file.age,
            ".zip/" not in file.path,  # Beside a folder, a ZIP of it was made earlier.
            len(self.answers),
            _shared_folders(file.path, self.path),
            -file.path.count("/"),
            copy_number(file.name),
        )


def sent_modules(
    unpacked: Unpacked, skeleton: Skeleton, problems: list[str]
) -> dict[str, list[SentModule]]:
    """Return the versions that were sent of each module that students edit, the best first."""
    modules = [*skeleton.edited, *(path for path in skeleton.provided if path.endswith(".py"))]
    by_stem: dict[str, list[str]] = {}
    for path in modules:
        by_stem.setdefault(module_stem(path), []).append(path)
    sent = [file for file in unpacked.files.values() if _PYTHON_NAME.search(file.name)]
    sent.sort(key=lambda file: file.path.count("/"))
    found: dict[str, list[SentModule]] = {path: [] for path in skeleton.edited}

    def best_of(file: SentFile, paths: list[str], problems: list[str]) -> SentModule | None:
        paths = [path for path in paths if path in found and len(found[path]) < MAX_CANDIDATES]
        source = source_of(file, problems) if paths else None
        fits = [
            SentModule(file, source, p, skeleton.edited[p]) for p in paths if source is not None
        ]
        return max(fits, key=lambda each: len(each.written), default=None)

    for file in sent:
        if alike := by_stem.get(module_stem(file.path)):
            # Such as `svm/model.py` and `softmax/model.py`. Folders decide, and then the content.
            shared = {p: _shared_folders(unpacked.wrapper + file.path, p) for p in alike}
            nearest = [path for path in alike if shared[path] == max(shared.values())]
            copy = best_of(file, nearest, problems)
            if copy and (copy.written or all(path in found for path in nearest)):
                found[copy.path].append(copy)
    # A file under another name, such as `ada_layers.py`, stands for a module that lacks answers.
    lacking = [path for path, copies in found.items() if not any(each.answers for each in copies)]
    imported = {name for each in found.values() for c in each for name in imported_words(c.source)}
    accounted_for = {*by_stem, *imported}
    strangers = [file for file in sent if module_stem(file.path) not in accounted_for]
    for file in strangers[:MAX_CANDIDATES]:
        if (copy := best_of(file, lacking, [])) and copy.answers:
            found[copy.path].append(copy)
    return {p: sorted(each, key=SentModule.rank, reverse=True) for p, each in found.items() if each}


def written_in(unpacked: Unpacked, skeleton: Skeleton) -> dict[str, bool]:
    """Return the definitions to write that these files have, each with whether it is answered."""
    return {
        f"{path}:{name}": bool(text)
        for path, found in sent_modules(unpacked, skeleton, []).items()
        for name, text in found[0].written.items()
    }


def source_of(file: SentFile, problems: list[str]) -> str | None:
    try:
        return parse_program(file.name, file.read(MAX_SOURCE_BYTES)).code
    except Unreadable as error:
        problems.append(f"{shown(file.path)} {error}.")
        return None


def imported_words(code: str) -> set[str]:
    """Return every word that may name a module which the code imports."""
    found = imports(code).items()
    return {folded(word) for module, names in found for word in (*module.split("."), *names)}


def module_stem(path: str) -> str:
    """Return the name that a module is imported by. A package's code is in its `__init__.py`."""
    return folded(original_stem(name_of(path.removesuffix("/__init__.py"))))


@lru_cache(maxsize=256)
def _essences(source: str) -> dict[str, str] | None:
    tree = parse(source)
    return {path: essence(node) for path, node in definitions_in(tree.body)} if tree else None


def _shared_folders(one: str, other: str) -> int:
    """Count the folders that two paths have in common, from the innermost outward."""
    pairs = zip(one.split("/")[-2::-1], other.split("/")[-2::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
