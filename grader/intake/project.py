"""Turns a student's files into their work on a project."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

from grader.blanks import essence
from grader.intake.evidence import damage_in
from grader.intake.files import SentFile
from grader.intake.limits import (
    MAX_KEPT_BYTES,
    MAX_KEPT_FILES,
    MB,
    Unreadable,
)
from grader.intake.names import (
    DOCUMENT_FORMATS,
    is_usable_path,
    listed,
    shown,
)
from grader.intake.program import encode_module, parse_program
from grader.intake.project_modules import (
    SentModule,
    imported_words,
    module_stem,
    sent_modules,
    source_of,
)
from grader.intake.project_notebooks import notebook_cells, notebooks_defining
from grader.intake.unpack import Unpacked
from grader.records.skeleton import ANSWERS_FILE, Skeleton
from grader.records.submission import Cell, Work
from grader.syntax import parse

_FOR_TAS = ".md", ".txt", *DOCUMENT_FORMATS


def project_work(unpacked: Unpacked, skeleton: Skeleton) -> Work:
    """Return the modules that students edit, at their paths in the project, with what they need."""
    problems: list[str] = []
    copies = sent_modules(unpacked, skeleton, problems)
    chosen = {path: found[0] for path, found in copies.items()}
    roots = Counter(each.root for each in chosen.values() if each.root is not None)
    root = max(roots, key=roots.__getitem__, default="")
    given = {*skeleton.edited, *skeleton.provided}
    kept = _Kept({path: encode_module(each.source) for path, each in chosen.items()}, given)
    used = {each.file.path for found in copies.values() for each in found if each.is_named}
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
    kept.add_needed({p: file for p, file in others.items() if p not in given}, skeleton.written_in)
    notebooks = notebook_cells(unpacked, root, skeleton, problems)

    cells = [Cell("code", text)] if answers and (text := source_of(answers, problems)) else []
    if not (chosen or cells or (notebooks and skeleton.written_in)):
        wanted = f"This project is graded on {listed(skeleton.edited)}"
        sent = f"only {listed(unpacked.files)}" if unpacked.files else "nothing"
        causes = [*unpacked.problems[:3], *problems[:3], f"{wanted}, but {sent} was sent."]
        return Work(files=kept.files, unreadable=" ".join(causes), notebooks=notebooks)
    problems += (what for e in chosen.values() for what in damage_in(e.file.path, e.source))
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
        if holders := notebooks_defining(notebooks, absent, skeleton):
            flags.append(
                f"A module is missing, and its code is in {listed(holders)}, which is not run."
            )
    return Work(
        main=ANSWERS_FILE if cells else "",
        cells=cells,
        files=dict(sorted(kept.files.items())),
        notes=[*flags, *notes],
        flags=flags,
        sent_back={
            path: module_essence(source_of(file, []) or "")
            for path, file in sorted(sent_back.items())
            if path.endswith(".py")
        },
        notebooks=notebooks,
    )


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


class _Kept:
    """The files of a work, within the limits."""

    def __init__(self, modules: dict[str, bytes], given: Collection[str]) -> None:
        self.files, self._given = modules, given
        self._room = MAX_KEPT_BYTES
        self._left_out: list[str] = []

    def add_needed(self, others: dict[str, SentFile], written_in: Collection[str]) -> None:
        """Add the helpers and data that the code names, and what a TA may want to read."""
        asked = {path.rpartition("/")[2] for path in written_in if not path.endswith(".ipynb")}
        queue = [content.decode() for content in self.files.values()]
        while queue:
            code = queue.pop()
            imported = imported_words(code)
            for path, file in list(others.items()):
                is_module = file.suffix == ".py"
                if file.name in code or (is_module and module_stem(path) in imported):
                    del others[path]
                    if self._add(path, file) and is_module:
                        queue.append(self.files[path].decode())
        for path, file in sorted(others.items(), key=lambda pair: pair[1].size()):
            is_picture = file.suffix in (".png", ".jpg", ".jpeg") and "/" not in path
            is_document = file.suffix in _FOR_TAS and path.count("/") < 2
            if is_document or is_picture or file.name in asked:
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


def _path_in_project(path: str, chosen: Collection[SentModule], root: str) -> str:
    """A file that was sent beside a module stays beside it."""
    for copy in chosen:
        home = copy.file.path.removesuffix(copy.file.name)
        is_answers = path == home + ANSWERS_FILE
        if copy.root is None and path.startswith(home) and not is_answers:
            return copy.path[: copy.path.rfind("/") + 1] + path.removeprefix(home)
    return (
        ANSWERS_FILE
        if module_stem(path) == module_stem(ANSWERS_FILE) and path.endswith(".py")
        else path.removeprefix(root)
    )


def _rivalry(copies: list[SentModule]) -> str | None:
    best, *others = copies
    rivals = [
        each.file.path
        for each in others
        if each.file.age <= best.file.age and each.answers.items() - best.answers.items()
    ]
    graded = shown(best.file.path)
    return f"{graded} was graded, but there is other work in {listed(rivals)}." if rivals else None
