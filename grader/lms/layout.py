"""The top-level entries of a download, which an LMS has named."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from grader.intake.recogniser import Unplaced


def by_folder(members: Iterable[str]) -> defaultdict[str, dict[str, str]]:
    """Return the members of each top-level entry, with their paths inside it."""
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for member in members:
        folder, _, path = member.partition("/")
        folders[folder][member] = path or member
    return folders


def strays(members: Iterable[str], placed: Collection[str], lms: str) -> list[Unplaced] | None:
    """Return the top-level entries with no `placed` member. None means: not this LMS's ZIP."""
    named = {member.partition("/")[0] for member in placed}
    others = {member.partition("/")[0] for member in members} - named
    if not named or len(named) < len(others):
        return None
    reason = f"not named as {lms} names a submission. If it is one, grade it on its own"
    return [Unplaced(entry, reason) for entry in sorted(others)]
