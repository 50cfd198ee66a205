"""GitHub Classroom's repositories, cloned side by side as `<assignment>-<username or team>`."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from os.path import commonprefix

from grader.intake.names import CODE_SUFFIXES, mentions
from grader.intake.recogniser import Delivery, Download, Recognised, Unplaced
from grader.lms.layout import by_folder
from grader.records.submission import Sender

_CLONED = "-submissions"  # `gh classroom clone student-repos` adds this to the folder's name.
_TITLE = re.compile(
    r"(?:^|[-_])(?:hw|homework|assignment|lab|project|pset|ps|pa|exercise|ex|week|[ap])[-_]?\d",
    re.IGNORECASE,
)


def recognise(assignments: Collection[str], download: Download) -> Recognised | None:
    folders = by_folder(member for member in download.members if "/" in member)
    loose = [member for member in download.members if "/" not in member]
    prefix = download.name.removesuffix(_CLONED) + "-"
    is_cloned = download.name.endswith(_CLONED) and any(f.startswith(prefix) for f in folders)
    if not is_cloned:
        prefix = _shared_title(folders, assignments)
    if not prefix or any(name.lower().endswith((*CODE_SUFFIXES, ".zip")) for name in loose):
        return None
    return Recognised(
        [Delivery(Sender(name.removeprefix(prefix)), files) for name, files in folders.items()],
        [Unplaced(name, "It is not a student's repository.") for name in loose],
    )


def _shared_title(folders: Mapping[str, Mapping[str, str]], assignments: Collection[str]) -> str:
    """Return the "hw1-" that all start with, if they are copies of one starter repository."""
    shared = commonprefix(list(folders))  # noqa: RUF071 - these are names, not paths
    prefix = re.sub(r"(?i)(?<=-)(team|group)-$", "", shared[: shared.rfind("-") + 1])
    is_title = _TITLE.search(prefix) or any(mentions(prefix, name) for name in assignments)
    # "hw1-knn" and "hw1-id3" are two classes, even if ada.py is in both.
    are_classes = any(name.removeprefix(prefix) in assignments for name in folders)
    paths = (path for files in folders.values() for path in files.values())
    copies = Counter(path for path in paths if path.endswith(CODE_SUFFIXES))
    has_starter = max(copies.values(), default=0) >= max(2, len(folders) / 2)
    return prefix if is_title and has_starter and not are_classes else ""
