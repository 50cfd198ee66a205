"""Sorting out a download that has a folder for each assignment inside each student's."""

from collections import defaultdict
from collections.abc import Iterator

from grader.errors import GraderError
from grader.intake.entries import Entry
from grader.intake.inference import Assignments
from grader.intake.layout import Batch, Layout
from grader.intake.names import listed, shown


def split_by_folder(layout: Layout, course: Assignments) -> Iterator[Batch]:
    """Yield batches of one assignment each. A folder that is none of ours gets a notice."""
    for batch in layout.batches:
        folders: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in batch.entries:
            folders[entry.folder].append(entry)
        for folder, entries in folders.items():
            owner = _owner(folder, course) if folder else batch.assignment
            if len(folders) == 1 and (not folder or owner in (None, course.chosen or owner)):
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
