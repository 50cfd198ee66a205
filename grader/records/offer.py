"""The terms on which the portal takes work on an assignment."""

from datetime import datetime, tzinfo

from msgspec import Struct

from grader.records.moments import read_zone


class Offer(Struct, frozen=True, omit_defaults=True):
    opens: datetime | None = None
    closes: datetime | None = None
    attempts_per_day: int | None = None
    time_zone: str | None = None
    names: list[str] = []  # What the assignment asks for. Intake picks the file to grade by them.

    @property
    def zone(self) -> tzinfo | None:
        return read_zone(self.time_zone) if self.time_zone else None

    def has_opened(self, now: datetime) -> bool:
        return self.opens is None or self.opens <= now
