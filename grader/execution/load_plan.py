"""What each runner of one piece of work is given, with what earlier runners have taught us."""

from __future__ import annotations

from dataclasses import dataclass, field

from grader.runner.failure import TIMEOUT, Failure
from grader.runner.protocol import Load, Loaded

_KILLS_BEFORE_DEFINITIONS_ONLY = 3
_MAX_KILLS = 8


@dataclass
class LoadPlan:
    request: Load
    preload: tuple[str, ...]
    skip: dict[str, Failure] = field(default_factory=dict)  # Why, by the statement's place.
    kills: int = 0
    hopeless: Failure | None = None  # Set once it is clear that it cannot be loaded.
    seconds: float = 0  # Roughly how long loading took.
    answers_at: set[str] = field(default_factory=set)  # The places that set a name we ask for.

    @property
    def definitions_only(self) -> bool:
        return self.kills >= _KILLS_BEFORE_DEFINITIONS_ONLY

    def note_load(self, loaded: Loaded, seconds: float) -> None:
        self.seconds = max(self.seconds, seconds)
        self.skip |= dict.fromkeys(loaded.timed_out, Failure(TIMEOUT))
        written = (each.code for each in loaded.definitions.values() if each.code)
        self.answers_at = {f"{code.place}, line {code.first_line}" for code in written}

    def note_kill(self, failure: Failure, place: str | None, *, is_overdue: bool) -> None:
        """The next runner leaves out that statement. After a load that `is_overdue`, it runs only
        definitions.
        """
        self.kills += 1 + is_overdue * _KILLS_BEFORE_DEFINITIONS_ONLY
        if self.kills > _MAX_KILLS or place is None or place in self.skip:
            self.hopeless = failure
        else:
            self.skip[place] = failure

    def with_second_chances(self) -> LoadPlan:
        """An answer that stalled on the student's own helper may not stall on the reference's."""
        skip = {place: why for place, why in self.skip.items() if place not in self.answers_at}
        return LoadPlan(self.request, self.preload, skip, self.kills, self.hopeless)
