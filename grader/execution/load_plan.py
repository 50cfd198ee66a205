"""What each runner of one piece of work is given, with what earlier runners have taught us."""

from __future__ import annotations

from dataclasses import dataclass, field

from grader.runner.failure import Failure
from grader.runner.protocol import Load


@dataclass
class LoadPlan:
    request: Load
    preload: tuple[str, ...]
    skip: dict[str, Failure] = field(default_factory=dict)  # Why, by the statement's place.
    kills: int = 0
    hopeless: Failure | None = None  # Set once it is clear that it cannot be loaded.
    seconds: float = 0  # Roughly how long loading took.
    answers_at: set[str] = field(default_factory=set)  # The places that set a name we ask for.

    def with_second_chances(self) -> LoadPlan:
        """An answer that stalled on the student's own helper may not stall on the reference's."""
        skip = {place: why for place, why in self.skip.items() if place not in self.answers_at}
        return LoadPlan(self.request, self.preload, skip, self.kills, self.hopeless)
