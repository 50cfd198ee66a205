"""Flattens one submission's folders and archives into a single listing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.intake.files import Member, SentFile
from grader.intake.limits import MAX_ZIP_DEPTH, Budget, Unreadable, UnsafeSubmission
from grader.intake.listing import list_zip
from grader.intake.names import CODE_SUFFIXES, folded, folder_of, name_of, original_stem, shown
from grader.intake.program import read_program
from grader.syntax import top_level_definitions


@dataclass
class Unpacked:
    files: dict[str, SentFile] = field(default_factory=dict)  # By path, below any wrapper folders.
    problems: list[str] = field(default_factory=list)  # Sentences on what could not be read.
    wrapper: str = ""  # The folders that were removed from each path.


def unpack(listing: Sequence[SentFile], *, is_project: bool = False) -> Unpacked:
    """Open the archives among the files of one submission, or raise UnsafeSubmission."""
    budget = Budget(counted=(".py", ".zip") if is_project else None)
    files = sorted(_expand(listing, budget, 0), key=lambda file: file.path)
    wrapper = _wrapper(files)
    unpacked = Unpacked(wrapper=wrapper)
    for file in files:
        path = file.path.removeprefix(wrapper)
        if file.skipped:
            unpacked.problems.append(f"{shown(path)} {file.skipped}.")
            continue
        if path in unpacked.files:
            unpacked.problems.append(f"Two files are named {shown(path)}; the later one was used.")
        unpacked.files[path] = file.moved(path)
    return unpacked


def add_earlier(unpacked: Unpacked, earlier: Unpacked) -> None:
    """Add the files of earlier uploads that were not sent again."""
    sent_again = set(map(_slot, unpacked.files.values()))
    in_any_case = {folded(_slot(file)): file for file in unpacked.files.values()}
    loose = {_bare_name(file): file for file in unpacked.files.values() if "/" not in file.path}
    namesakes = Counter(map(_bare_name, earlier.files.values()))
    for path, file in earlier.files.items():
        if _slot(file) in sent_again:
            continue
        # On the student's computer "Utils.py" may be "utils.py". The code may use either name.
        newer = in_any_case.get(folded(_slot(file)))
        if not newer and namesakes[_bare_name(file)] == 1:  # An upload has no folders of its own.
            newer = loose.get(_bare_name(file))
            newer = newer if newer and _is_a_version(newer, file) else None
        unpacked.files[path] = newer.moved(path) if newer else replace(file, age=file.age + 1)


def accumulated(listing: Sequence[SentFile], earlier: Unpacked, *, is_project: bool) -> Unpacked:
    """Return the files that a student has with the LMS once this upload is added."""
    try:
        unpacked = unpack(listing, is_project=is_project)
    except UnsafeSubmission:  # That upload's own attempt reports it.
        unpacked = Unpacked()
    add_earlier(unpacked, earlier)
    return unpacked


def _slot(file: SentFile) -> str:
    """Return what a file has in common with one that replaces it: "utils (1).py" is "utils.py"."""
    if file.suffix not in CODE_SUFFIXES:
        return file.path
    return folder_of(file.path) + original_stem(file.name) + file.suffix


def _is_a_version(new: SentFile, old: SentFile) -> bool:
    """A new "utils.py" may be meant to stand beside "lib/utils.py", with other functions."""
    if new.suffix != ".py":
        return True
    try:
        codes = [read_program(each).code for each in (new, old)]
    except Unreadable:
        return True
    names = [
        {*top_level_definitions(code), *re.findall(r"(?m)^\w+(?= *=)", code)} for code in codes
    ]
    return not names[1] or not names[0].isdisjoint(names[1])


def _bare_name(file: SentFile) -> str:
    """Return "words.txt" for "data/words (1).txt". But "fold-1.csv" is no copy of "fold.csv"."""
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", name_of(_slot(file)))


def _expand(listing: Sequence[SentFile], budget: Budget, depth: int) -> Iterator[SentFile]:
    for file in listing:
        if file.escape:
            raise UnsafeSubmission(
                f"The ZIP holds a path that climbs out of it: {shown(file.escape)}."
            )
    files = [file for file in listing if file.name]
    counted = [f for f in files if budget.counted is None or f.suffix in budget.counted]
    budget.spend(len(counted), sum(f.size() for f in counted if isinstance(f.source, Member)))
    for file in files:
        if not file.path.isascii():
            file = file.moved(unicodedata.normalize("NFC", file.path))
        if file.suffix == ".zip" and not file.skipped:
            yield from _expand_zip(file, budget, depth + 1, alone=len(files) == 1)
        else:
            yield file


def _expand_zip(file: SentFile, budget: Budget, depth: int, *, alone: bool) -> list[SentFile]:
    if depth > MAX_ZIP_DEPTH:
        raise UnsafeSubmission(f"ZIPs lie within ZIPs more than the limit of {MAX_ZIP_DEPTH} deep.")
    try:
        inside = list(_expand(list_zip(file, budget), budget, depth))
    except Unreadable as error:
        return [SentFile(file.path, skipped=str(error))]
    # A ZIP that was sent alone is the submission, whatever it holds.
    if alone or any(member.suffix in CODE_SUFFIXES for member in inside):
        return [member.moved(f"{file.path}/{member.path}") for member in inside]
    return [file]  # Data, which the code may open as it is.


def _wrapper(files: Sequence[SentFile]) -> str:
    """Return the folders that all of the sorted files lie in."""
    wrapper = folder_of(files[0].path) if files else ""
    while wrapper and not files[-1].path.startswith(wrapper):
        wrapper = folder_of(wrapper[:-1])
    return wrapper
