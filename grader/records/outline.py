"""What the stages after the judge know of an assignment."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from grader.records.lateness import Lateness

ItemKind = Literal["code", "scored", "typed", "concept", "written", "plot"]


class RubricItem(Struct, frozen=True):
    """Points that a TA can give, or take away, with one key."""

    id: str
    text: str
    points: float


class Item(Struct, frozen=True, omit_defaults=True):
    """An exercise or a question."""

    name: str
    kind: ItemKind
    title: str
    points: float
    fingerprint: str  # A result with another one is stale.
    prompt: str = ""  # Markdown.
    right_answer: str | None = None  # Withheld until the answers are released.
    rubric: list[RubricItem] = []
    curve: list[tuple[float, float]] = []  # For a scored one: rising figures, with their credit.

    @property
    def lower_is_better(self) -> bool:
        return self.curve[0][1] > self.curve[-1][1]


class Outline(Struct, frozen=True, omit_defaults=True):
    name: str
    title: str
    items: list[Item]  # In order, without the dropped ones.
    answers_released: bool = False
    lateness: Lateness | None = None
    # If either of these two changes, a result keeps its score until `grade` runs it again.
    grading_version: int = 0
    feedback: str = ""  # A fingerprint of the hints and other wording.
    slip_days: int = 0  # The course's budget for each student.
    teams: bool | str = False  # See `Teams`.
    dropped: list[str] = []
    course: str = ""  # A digest of its seed, which tells a moved course from one that is like it.

    @property
    def max_score(self) -> float:
        return round(sum(round(item.points, 2) for item in self.items), 2)

    @property
    def deadline(self) -> datetime | None:
        return self.lateness.terms.deadline if self.lateness else None

    def fingerprints(self) -> dict[str, str]:
        return {item.name: item.fingerprint for item in self.items}
