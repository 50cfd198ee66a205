"""Flattens one submission's folders and archives into a single listing."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.intake.files import File, Member
from grader.intake.limits import MAX_ZIP_DEPTH, Budget, Refused, Unreadable
from grader.intake.listing import list_zip
from grader.intake.names import CODE_SUFFIXES, shown


@dataclass
class Unpacked:
    files: dict[str, File] = field(default_factory=dict)  # By path, below any wrapper folders.
    problems: list[str] = field(default_factory=list)  # Sentences on what could not be read.


def unpack(listing: Sequence[File]) -> Unpacked:
    """Open the archives among the files of one submission, or raise Refused."""
    files = sorted(_expand(listing, Budget(), 0), key=lambda file: file.path)
    wrapper = _wrapper(files)
    unpacked = Unpacked()
    for file in files:
        path = file.path.removeprefix(wrapper)
        if file.skipped:
            unpacked.problems.append(f"{shown(path)} {file.skipped}.")
            continue
        if path in unpacked.files:
            unpacked.problems.append(f"Two files are named {shown(path)}; the later one was used.")
        unpacked.files[path] = file.moved(path)
    return unpacked


def _expand(listing: Sequence[File], budget: Budget, depth: int) -> Iterator[File]:
    for file in listing:
        if file.escape:
            raise Refused(f"The ZIP holds a path that climbs out of it: {shown(file.escape)}.")
    files = [file for file in listing if file.name]
    budget.spend(len(files), sum(f.size() for f in files if isinstance(f.source, Member)))
    for file in files:
        if not file.path.isascii():
            file = file.moved(unicodedata.normalize("NFC", file.path))
        if file.suffix == ".zip" and not file.skipped:
            yield from _expand_zip(file, budget, depth + 1, alone=len(files) == 1)
        else:
            yield file


def _expand_zip(file: File, budget: Budget, depth: int, *, alone: bool) -> list[File]:
    if depth > MAX_ZIP_DEPTH:
        raise Refused(f"ZIPs lie within ZIPs more than the limit of {MAX_ZIP_DEPTH} deep.")
    try:
        inside = list(_expand(list_zip(file, budget), budget, depth))
    except Unreadable as error:
        return [File(file.path, skipped=str(error))]
    if alone or any(member.suffix in CODE_SUFFIXES for member in inside):
        return [member.moved(f"{file.path}/{member.path}") for member in inside]
    return [file]  # Data, which the code may open as it is.


def _wrapper(files: Sequence[File]) -> str:
    """Return the folders that all of the sorted files lie in."""
    wrapper = files[0].path.removesuffix(files[0].name) if files else ""
    while wrapper and not files[-1].path.startswith(wrapper):
        wrapper = wrapper[: wrapper.rfind("/", 0, -1) + 1]
    return wrapper
