"""Turns a student's files into their work on a project."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

from grader.blanks import essence
from grader.intake.files import SentFile
from grader.intake.kept_files import KeptFiles
from grader.intake.names import (
    PICTURE_SUFFIXES,
    WRITING_SUFFIXES,
    folder_of,
    listed,
    name_of,
    shown,
)
from grader.intake.program import encode_module
from grader.intake.project_modules import (
    SentModule,
    imported_words,
    module_stem,
    sent_modules,
    source_of,
)
from grader.intake.project_notebooks import notebook_cells, notebooks_defining
from grader.intake.scanning import damage_in
from grader.intake.unpack import Unpacked
from grader.records.skeleton import ANSWERS_FILE, Skeleton
from grader.records.submission import Cell, Work
from grader.syntax import parse

_Copies = dict[str, list[SentModule]]  # Of each module that students edit, the best first.
_ENDING_OF_MANY = re.compile(r"""(?:[*}"']|%\d*[sd])(\.\w+)["']""")  # As in `glob("*.json")`.


def project_work(unpacked: Unpacked, skeleton: Skeleton) -> Work:
    """Return the modules that students edit, at their paths in the project, with what they need."""
    problems: list[str] = []
    copies = sent_modules(unpacked, skeleton, problems)
    chosen = {path: found[0] for path, found in copies.items()}
    root, others = _other_files(unpacked, copies)
    given = {*skeleton.edited, *skeleton.provided}
    answers = None if ANSWERS_FILE in given else others.pop(ANSWERS_FILE, None)
    kept = _kept_files(chosen, {p: file for p, file in others.items() if p not in given}, skeleton)
    notebooks = notebook_cells(unpacked, root, skeleton, problems)

    cells = [Cell("code", text)] if answers and (text := source_of(answers, problems)) else []
    if not (chosen or cells or (notebooks and skeleton.written_in)):
        wanted = f"This project is graded on {listed(skeleton.edited)}"
        sent = f"only {listed(unpacked.files)}" if unpacked.files else "nothing"
        causes = [*unpacked.problems[:3], *problems[:3], f"{wanted}, but {sent} was sent."]
        return Work(files=kept.files, unreadable=" ".join(causes), notebooks=notebooks)
    problems += (what for e in chosen.values() for what in damage_in(e.file.path, e.source))
    flags = [*problems, *kept.flags(), *filter(None, map(_rivalry, copies.values()))]
    absent = [path for path in skeleton.edited if path not in chosen]
    if absent:
        flags += unpacked.problems[:3]
        if holders := notebooks_defining(notebooks, absent, skeleton):
            flags.append(
                f"A module is missing, and its code is in {listed(holders)}, which is not run."
            )
    return Work(
        main=ANSWERS_FILE if cells else "",
        cells=cells,
        files=kept.in_order(),
        notes=list(dict.fromkeys([*flags, *kept.notes(), *_notes(chosen, absent)])),
        flags=flags,
        sent_back={
            path: module_essence(source_of(file, []) or "")
            for path, file in sorted(others.items())
            if path in skeleton.provided and path.endswith(".py")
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


def _other_files(unpacked: Unpacked, copies: _Copies) -> tuple[str, dict[str, SentFile]]:
    """Return where the project's folder is, and the remaining files by their path in it.

    Other copies of the folder are backups, and are left out.
    """
    chosen = [found[0] for found in copies.values()]
    every = [each for found in copies.values() for each in found]
    roots = Counter(each.root for each in chosen if each.root is not None)
    root = max(roots, key=roots.__getitem__, default="")
    other_roots = {each.root for each in every} - roots.keys()
    backups = tuple(each for each in other_roots if each and not root.startswith(each))
    used = {each.file.path for each in every if each.is_named or each in chosen}
    # Where two files get one path, the one from inside the project's folder wins.
    paths = sorted(unpacked.files, key=lambda path: path.startswith(root))
    return root, {
        _path_in_project(path, chosen, root): unpacked.files[path]
        for path in paths
        if path not in used and not path.startswith(backups)
    }


def _kept_files(
    chosen: dict[str, SentModule], others: dict[str, SentFile], skeleton: Skeleton
) -> KeptFiles:
    """Keep the edited modules, the helpers and data that they name, and what a TA may read."""
    kept = KeptFiles()
    kept.files |= {path: encode_module(each.source) for path, each in chosen.items()}

    def add(path: str, file: SentFile) -> bool:
        if takes_place_of(path, [*kept.files, *skeleton.edited, *skeleton.provided]):
            kept.leave_out(file.path, "it would take the place of another file")
            return False
        return kept.add(path, file)

    queue = [each.source for each in chosen.values()]
    while queue:
        code = queue.pop()
        imported, endings = imported_words(code), _ENDING_OF_MANY.findall(code.lower())
        for path, file in list(others.items()):
            is_module = file.suffix == ".py"
            is_meant = module_stem(path) in imported if is_module else file.suffix in endings
            if is_meant or file.name in code:
                del others[path]
                if add(path, file) and path.endswith(".py"):
                    queue.append(kept.files[path].decode())
    asked = {name_of(path) for path in skeleton.written_in if not path.endswith(".ipynb")}
    for path, file in sorted(others.items(), key=lambda pair: pair[1].size()):
        is_picture = file.suffix in PICTURE_SUFFIXES and "/" not in path
        is_writing = file.suffix in WRITING_SUFFIXES and path.count("/") < 2
        if is_writing or is_picture or file.name in asked:
            add(path, file)
    return kept


def _notes(chosen: dict[str, SentModule], absent: list[str]) -> Iterator[str]:
    for path, each in chosen.items():
        if each.file.name != name_of(path):
            yield f"{shown(each.file.path)} was graded as {path}."
    if carried := [each.file.path for each in chosen.values() if each.file.age]:
        yield f"Taken from an earlier upload: {listed(carried)}."
    if absent:
        yield f"Not sent, so taken as it was handed out: {listed(absent)}."


def _path_in_project(path: str, chosen: Collection[SentModule], root: str) -> str:
    """A file that was sent beside a module stays beside it."""
    for copy in chosen:
        home = folder_of(copy.file.path)
        is_answers = path == home + ANSWERS_FILE
        if copy.root is None and path.startswith(home) and not is_answers:
            return folder_of(copy.path) + path.removeprefix(home)
    if path.endswith(".py") and module_stem(path) == module_stem(ANSWERS_FILE):
        return ANSWERS_FILE
    return path.removeprefix(root)


def _rivalry(copies: list[SentModule]) -> str | None:
    best, *others = copies
    rivals = [
        each.file.path
        for each in others
        if each.file.age <= best.file.age and each.answers.items() - best.answers.items()
    ]
    graded = shown(best.file.path)
    return f"{graded} was graded, but there is other work in {listed(rivals)}." if rivals else None
