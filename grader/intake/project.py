"""Finds a project's modules among a student's files, however these are wrapped or scattered."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from grader.blanks import definitions_in, essence, parse
from grader.intake.evidence import imports
from grader.intake.files import SentFile
from grader.intake.limits import (
    MAX_CANDIDATES,
    MAX_KEPT_BYTES,
    MAX_KEPT_FILES,
    MAX_SOURCE_BYTES,
    MB,
    Unreadable,
)
from grader.intake.names import (
    DOCUMENT_FORMATS,
    copy_number,
    folded,
    is_usable_path,
    listed,
    original_stem,
    shown,
)
from grader.intake.program import encode_module, parse_program
from grader.intake.unpack import Unpacked
from grader.records.skeleton import ANSWERS_FILE, Skeleton
from grader.records.submission import Cell, Work

_DEFINED = re.compile(r"^[ \t]*(?:def|class) +(\w+)", re.MULTILINE)
_PYTHON_NAME = re.compile(r"\.py(\.txt)?$", re.IGNORECASE)
_FOR_TAS = ".md", ".txt", *DOCUMENT_FORMATS


@dataclass(frozen=True, eq=False)
class _Copy:
    """A file that may be a student's version of the module at `path`."""

    file: SentFile
    source: str
    path: str
    untouched: Mapping[str, str]

    @cached_property
    def written(self) -> dict[str, str]:
        """The `essence` of each definition to write that it has. It is empty if untouched."""
        found = _essences(self.source)
        if found is None:  # After a syntax error, only the names can be made out.
            names = set(_DEFINED.findall(self.source))
            found = {p: self.source for p in self.untouched if names >= {*p.split(".")}}
        return {
            p: found[p] * (found[p] != left) for p, left in self.untouched.items() if p in found
        }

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
            _stem(file.path) == _stem(self.path),
            -file.age,
            ".zip/" not in file.path,  # Beside a folder, a ZIP of it was made earlier.
            len(self.answers),
            _shared_folders(file.path, self.path),
            -file.path.count("/"),
            copy_number(file.name),
        )


def project_work(unpacked: Unpacked, skeleton: Skeleton) -> Work:
    """Return the modules that students edit, at their paths in the project, with what they need."""
    problems: list[str] = []
    copies = _copies(unpacked, skeleton, problems)
    chosen = {path: found[0] for path, found in copies.items()}
    roots = Counter(each.root for each in chosen.values() if each.root is not None)
    root = max(roots, key=roots.__getitem__, default="")
    given = {*skeleton.edited, *skeleton.provided}
    kept = _Kept({path: encode_module(each.source) for path, each in chosen.items()}, given)
    used = {each.file.path for found in copies.values() for each in found if _is_named(each)}
    used |= {each.file.path for each in chosen.values()}
    spare = {each.root for found in copies.values() for each in found} - roots.keys()
    backups = tuple(each for each in spare if each and not root.startswith(each))
    others = {
        _path_in_project(path, chosen.values(), root): file
        for path, file in sorted(unpacked.files.items(), key=lambda pair: pair[0].startswith(root))
        if path not in used and not path.startswith(backups)
    }
    answers = None if ANSWERS_FILE in given else others.pop(ANSWERS_FILE, None)
    sent_back = {path: file for path, file in others.items() if path in skeleton.provided}
    kept.add_needed({p: file for p, file in others.items() if p not in given})

    cells = [Cell("code", text)] if answers and (text := _source(answers, problems)) else []
    if not chosen and not cells:
        wanted = f"This project is graded on {listed(skeleton.edited)}"
        sent = f"only {listed(unpacked.files)}" if unpacked.files else "nothing"
        causes = [*unpacked.problems[:3], *problems[:3], f"{wanted}, but {sent} was sent."]
        return Work(files=kept.files, unreadable=" ".join(causes))
    flags = [*problems, *kept.left_out(), *filter(None, map(_rivalry, copies.values()))]
    notes = [
        f"{shown(each.file.path)} was graded as {path}."
        for path, each in chosen.items()
        if each.file.name != path.rpartition("/")[2]
    ]
    if carried := [each.file.path for each in chosen.values() if each.file.age]:
        notes.append(f"Taken from an earlier upload: {listed(carried)}.")
    if absent := [path for path in skeleton.edited if path not in chosen]:
        notes.append(f"Not sent, so taken as it was handed out: {listed(absent)}.")
        flags += unpacked.problems[:3]
        if notebooks := [path for path in unpacked.files if path.endswith(".ipynb")]:
            notes.append(f"Notebooks are not graded in this project: {listed(notebooks)}.")
    return Work(
        main=ANSWERS_FILE if cells else "",
        cells=cells,
        files=dict(sorted(kept.files.items())),
        notes=[*flags, *notes],
        flags=flags,
        sent_back={
            path: module_essence(_source(file, []) or "")
            for path, file in sorted(sent_back.items())
            if path.endswith(".py")
        },
    )


def written_in(unpacked: Unpacked, skeleton: Skeleton) -> dict[str, bool]:
    """Return the definitions to write that these files have, each with whether it is answered."""
    return {
        f"{path}:{name}": bool(text)
        for path, found in _copies(unpacked, skeleton, []).items()
        for name, text in found[0].written.items()
    }


def takes_place_of(path: str, given: Collection[str]) -> bool:
    """Say whether a file would replace one of these, on the disk or when it is imported."""
    module = path.removesuffix("/__init__.py").removesuffix(".py")
    is_module = path.endswith(".py")
    return any(
        each == path
        or each.startswith(f"{path}/")
        or path.startswith(f"{each}/")
        or (is_module and each == f"{module}.py")
        or (path == f"{module}.py" and each.startswith(f"{module}/"))
        for each in given
    )


@lru_cache(maxsize=256)
def module_essence(source: str) -> str:
    """Most of a class sends back the same text, so each is parsed once."""
    tree = parse(source)
    return essence(tree) if tree else ""


@lru_cache(maxsize=256)
def _essences(source: str) -> dict[str, str] | None:
    tree = parse(source)
    return {path: essence(node) for path, node in definitions_in(tree.body)} if tree else None


def _copies(unpacked: Unpacked, skeleton: Skeleton, problems: list[str]) -> dict[str, list[_Copy]]:
    """Return the versions that were sent of each module that students edit, the best first."""
    modules = [*skeleton.edited, *(path for path in skeleton.provided if path.endswith(".py"))]
    by_stem: dict[str, list[str]] = {}
    for path in modules:
        by_stem.setdefault(_stem(path), []).append(path)
    sent = [file for file in unpacked.files.values() if _PYTHON_NAME.search(file.name)]
    sent.sort(key=lambda file: file.path.count("/"))
    found: dict[str, list[_Copy]] = {path: [] for path in skeleton.edited}

    def best_of(file: SentFile, paths: list[str], problems: list[str]) -> _Copy | None:
        paths = [path for path in paths if path in found and len(found[path]) < MAX_CANDIDATES]
        source = _source(file, problems) if paths else None
        fits = [_Copy(file, source, p, skeleton.edited[p]) for p in paths if source is not None]
        return max(fits, key=lambda each: len(each.written), default=None)

    for file in sent:
        if alike := by_stem.get(_stem(file.path)):
            # Such as `svm/model.py` and `softmax/model.py`. Folders decide, and then the content.
            shared = {p: _shared_folders(unpacked.wrapper + file.path, p) for p in alike}
            nearest = [path for path in alike if shared[path] == max(shared.values())]
            copy = best_of(file, nearest, problems)
            if copy and (copy.written or all(path in found for path in nearest)):
                found[copy.path].append(copy)
    # A file under another name, such as `ada_layers.py`, stands for a module that lacks answers.
    lacking = [path for path, copies in found.items() if not any(each.answers for each in copies)]
    imported = {name for each in found.values() for c in each for name in _imported(c.source)}
    for file in [f for f in sent if _stem(f.path) not in {*by_stem, *imported}][:MAX_CANDIDATES]:
        if (copy := best_of(file, lacking, [])) and copy.answers:
            found[copy.path].append(copy)
    return {p: sorted(each, key=_Copy.rank, reverse=True) for p, each in found.items() if each}


class _Kept:
    """The files of a work, within the limits."""

    def __init__(self, modules: dict[str, bytes], given: Collection[str]) -> None:
        self.files, self._given = modules, given
        self._room = MAX_KEPT_BYTES
        self._left_out: list[str] = []

    def add_needed(self, others: dict[str, SentFile]) -> None:
        """Add the helpers and data that the code names, and what a TA may want to read."""
        queue = [content.decode() for content in self.files.values()]
        while queue:
            code = queue.pop()
            imported = _imported(code)
            for path, file in list(others.items()):
                is_module = file.suffix == ".py"
                if file.name in code or (is_module and _stem(path) in imported):
                    del others[path]
                    if self._add(path, file) and is_module:
                        queue.append(self.files[path].decode())
        for path, file in sorted(others.items(), key=lambda pair: pair[1].size()):
            is_picture = file.suffix in (".png", ".jpg", ".jpeg") and "/" not in path
            if (file.suffix in _FOR_TAS and path.count("/") < 2) or is_picture:
                self._add(path, file)

    def left_out(self) -> list[str]:
        needed = [p for p in self._left_out if p.lower().endswith((".py", *DOCUMENT_FORMATS))]
        limit = f"{MAX_KEPT_FILES} other files or {MAX_KEPT_BYTES // MB} MB"
        return [f"Left out (unreadable, or past {limit}): {listed(needed)}."] if needed else []

    def _add(self, path: str, file: SentFile) -> bool:
        has_room = len(self.files) < MAX_KEPT_FILES and is_usable_path(path)
        with suppress(Unreadable):
            if has_room and not takes_place_of(path, [*self.files, *self._given]):
                content = file.read(self._room)
                if file.suffix == ".py":
                    content = encode_module(parse_program(path, content).code)
                self._room -= len(content)
                self.files[path] = content
                return True
        self._left_out.append(path)
        return False


def _path_in_project(path: str, chosen: Collection[_Copy], root: str) -> str:
    """A file that was sent beside a module stays beside it."""
    for copy in chosen:
        home = copy.file.path.removesuffix(copy.file.name)
        is_answers = path == home + ANSWERS_FILE
        if copy.root is None and path.startswith(home) and not is_answers:
            return copy.path[: copy.path.rfind("/") + 1] + path.removeprefix(home)
    return (
        ANSWERS_FILE
        if _stem(path) == _stem(ANSWERS_FILE) and path.endswith(".py")
        else path.removeprefix(root)
    )


def _rivalry(copies: list[_Copy]) -> str | None:
    best, *others = copies
    rivals = [
        each.file.path
        for each in others
        if each.file.age <= best.file.age and each.answers.items() - best.answers.items()
    ]
    graded = shown(best.file.path)
    return f"{graded} was graded, but there is other work in {listed(rivals)}." if rivals else None


def _source(file: SentFile, problems: list[str]) -> str | None:
    try:
        return parse_program(file.name, file.read(MAX_SOURCE_BYTES)).code
    except Unreadable as error:
        problems.append(f"{shown(file.path)} {error}.")
        return None


def _imported(code: str) -> set[str]:
    """Return every word that may name a module which the code imports."""

    def words() -> Iterator[str]:
        for module, names in imports(code).items():
            yield from (*module.split("."), *names)

    return set(map(folded, words()))


def _is_named(copy: _Copy) -> bool:
    return _stem(copy.file.path) == _stem(copy.path)


def _stem(path: str) -> str:
    """Return the name that a module is imported by. A package's code is in its `__init__.py`."""
    return folded(original_stem(path.removesuffix("/__init__.py").rpartition("/")[2]))


def _shared_folders(one: str, other: str) -> int:
    """Count the folders that two paths have in common, from the innermost outward."""
    pairs = zip(one.split("/")[-2::-1], other.split("/")[-2::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
