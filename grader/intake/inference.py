"""Works out which assignment each entry is for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.intake.assignments import Assignments, only_one
from grader.intake.entries import Entry
from grader.intake.layout import Batch, Layout
from grader.intake.names import listed, mentions, shown


def split_by_folder(layout: Layout, course: Assignments) -> Iterator[Batch]:
    """Split up a download in which each student has a folder for each assignment.

    A folder that is for none of the course's assignments gets a notice.
    """
    for batch in layout.batches:
        folders: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in batch.entries:
            folders[entry.folder].append(entry)
        for folder, entries in folders.items():
            owner = _owner(folder, course) if folder else batch.assignment
            is_for_another = bool(folder and owner and course.chosen not in (None, owner))
            if len(folders) == 1 and not is_for_another:
                yield Batch(batch.place, owner or batch.assignment, entries)
            elif owner is None:
                layout.notices.append(
                    f"The folders named {shown(folder)} were left out: no assignment has that name."
                )
            elif course.chosen in (None, owner):
                yield Batch(batch.place, owner, entries)


def _owner(folder: str, course: Assignments) -> str | None:
    names = [course.chosen] if course.chosen else course.names
    claimed = [name for name in names if f"{folder}/" in course.names[name]()]
    if len(claimed) > 1:
        raise GraderError(
            f"The folders named {shown(folder)} could be for {listed(claimed)}. Say which with -a."
        )
    return claimed[0] if claimed else course.called(folder)


def infer(entries: Sequence[Entry], label: str, course: Assignments) -> list[str]:
    """Return the assignment of each entry, by its file names or its code, or raise GraderError."""
    if len(course.names) == 1:
        return [*course.names] * len(entries)
    fits = [
        [named] if (named := course.named_by_files(entry)) else course.fitting(entry)
        for entry in entries
    ]
    found = Counter(fit[0] for fit in fits if len(fit) == 1)
    if not found:
        tied = sorted({name for fit in fits for name in fit})
        return [_from_label(label, tied, course)] * len(entries)

    usual = max(sorted(found), key=found.__getitem__)
    # A few odd files are wrong uploads. Filed under their own assignment, they would replace
    # what those students really handed in for it.
    is_mixed = 4 * found[usual] < 3 * found.total() and not entries[0].is_delivery
    if is_mixed:
        for entry in (entry for entry, fit in zip(entries, fits, strict=True) if len(fit) != 1):
            entry.flags.append(f"Its assignment is unclear, so it was taken as {usual}.")
        return [only_one(fit) or usual for fit in fits]
    for entry, fit in zip(entries, fits, strict=True):
        if fit and usual not in fit:
            entry.flags.append(
                f"It was graded as {usual}, like the rest of the class, but looks like {fit[0]}."
            )
    return [usual] * len(entries)


def check_choice(entries: Sequence[Entry], path: Path, course: Assignments) -> None:
    """Keep a slip in `-a` from burying a class's real attempts under zeros."""
    if any(course.defined(entry, course.chosen) for entry in entries):
        return
    fits = [(entry, fit[0]) for entry in entries if (fit := course.fitting(entry))]
    if len(fits) > 2 or (
        fits and path.is_dir() and course.called(path.resolve().name) == fits[0][1]
    ):
        raise GraderError(
            f"{path}: this looks like {fits[0][1]}, and defines nothing that {course.chosen} asks "
            "for. Check -a."
        )
    for entry, other in fits:
        entry.flags.append(f"It was graded as {course.chosen}, but looks like {other}.")


def _from_label(label: str, tied: list[str], course: Assignments) -> str:
    if hinted := only_one([name for name in tied or course.names if mentions(label, name)]):
        return hinted
    cause = (
        f"the code fits each of {listed(tied)}"
        if tied
        else "no readable code defines a name that one of them asks for"
    )
    raise GraderError(
        f"{label}: cannot tell which assignment this is, since {cause}. "
        f"Name it with -a: {', '.join(course.names)}."
    )
