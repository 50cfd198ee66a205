"""How an LMS adapter tells intake who sent what in a download."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from grader.records.submission import Sender


@dataclass(frozen=True)
class Download:
    """A ZIP or a folder that may have come from an LMS."""

    name: str  # Of the ZIP or folder that holds the members.
    members: Sequence[str]  # Sorted POSIX paths of its files, without litter.
    # `read(member, max_bytes)` gives None for a member that is missing, damaged or larger.
    read: Callable[[str, int], bytes | None]


@dataclass(frozen=True)
class Delivery:
    """One attempt. Deliveries with an equal `sender.student` are that student's attempts."""

    sender: Sender  # Intake makes the id safe as a file name.
    files: Mapping[str, str]  # The path that each member should have. With none, it is unreadable.
    flags: Sequence[str] = ()  # For staff: why a person should look.
    adds_to_earlier: bool = False  # The LMS keeps the files of the student's earlier uploads.
    folder: str = ""  # Where a download holds several assignments, the name that it gives this one.


@dataclass(frozen=True)
class Unplaced:
    """An entry that is nobody's submission."""

    entry: str
    reason: str


@dataclass(frozen=True)
class Recognised:
    deliveries: Sequence[Delivery]  # Attempts without a time keep this order.
    unplaced: Sequence[Unplaced] = ()


class Recogniser(Protocol):
    def __call__(self, download: Download, /) -> Recognised | None:
        """Return None unless the members are laid out as this LMS does it.

        Intake asks about the given path, then about each wrapper or assignment folder in it.
        """
