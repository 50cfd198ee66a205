"""Students, as an LMS lists them."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.records.grade import Grade

Id = tuple[str, str]  # Its kind, as in `Sender.lms`, and its value.
EXCUSED = "EX"
# Kinds of id. Brightspace's download and its grades file share no other.
NAME_ORDERS = "given name first", "family name first"


@dataclass(frozen=True, eq=False, kw_only=True)
class Account:
    """One student's place in one assignment."""

    label: str
    ids: Sequence[Id]
    entry: str = ""  # The grade that it holds, or EXCUSED. A score is as `points` writes it.
    group: str = ""  # Set where a group has sent one submission.
    closed: str = ""  # Why no grade may be sent, if none may.


@dataclass(frozen=True)
class Skipped:
    """A student to whom nothing is sent."""

    who: str
    why: str


def label(grade: Grade) -> str:
    name = grade.sender.name
    return f"{grade.student} ({name})" if name and name != grade.student else grade.student
