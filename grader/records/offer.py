"""The terms on which the portal takes work on an assignment."""

from datetime import datetime, tzinfo

from msgspec import Struct

from grader.records.moments import read_zone
from grader.records.skeleton import Skeleton


class Offer(Struct, frozen=True, omit_defaults=True):
    opens: datetime | None = None
    closes: datetime | None = None
    attempts_per_day: int | None = None
    time_zone: str | None = None
    # What intake needs, to pick the files to grade.
    names: list[str] = []
    project: Skeleton | None = None

    @property
    def zone(self) -> tzinfo | None:
        return read_zone(self.time_zone) if self.time_zone else None

    def has_opened(self, now: datetime) -> bool:
        return self.opens is None or self.opens <= now
