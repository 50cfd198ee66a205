"""The `lateness` section of `assignment.yaml`."""

import re
from datetime import datetime, timedelta
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.records.moments import read_length, read_moment, read_zone

_AMOUNT = r"-?(\d+(?:[.,]\d\d?)?)\s*(%|per ?cent|points?|pts?|marks?)"
_RATE = _AMOUNT + r"\s*(?:per|an?|each|/)\s*(?:started )?(day|hour)"


class Amount(Struct, frozen=True):
    """A percentage of the score earned, or a number of points."""

    number: float
    is_percentage: bool

    def of(self, score: float) -> float:
        return score * self.number / 100 if self.is_percentage else self.number


class Terms(Struct, frozen=True):
    """What the section's text means."""

    deadline: datetime | None
    grace: timedelta
    penalty: Amount | None
    by_hour: bool
    cap: Amount | None
    extensions: dict[str, datetime]  # By case-folded id.
    excused: frozenset[str]  # Case-folded ids.


class Lateness(Struct, frozen=True, dict=True, omit_defaults=True):
    deadline: str | None = None
    time_zone: str | None = None
    grace: str = "0"
    penalty: str | None = None  # "10% per day", "2 points per hour".
    cap: str | None = None  # "50%", "20 points".
    counts: Literal["latest", "first", "best", "latest_on_time"] = "latest"
    extensions: dict[str, str] = {}  # By student: a new deadline, or extra time.
    excused: list[str] = []
    slip_days: Annotated[int, Meta(ge=0)] | None = None  # The most that can be spent here.
    checked_in_lms: bool = False  # Staff vouch for what an LMS does not tell us about lateness.

    def __post_init__(self) -> None:
        _ = self.terms  # Read now, so that an error is reported with the file's name.

    @cached_property
    def terms(self) -> Terms:
        zone = read_zone(self.time_zone) if self.time_zone else None
        deadline = read_moment(self.deadline, zone) if self.deadline else None
        if not deadline and (self.penalty or self.extensions or self.counts == "latest_on_time"):
            raise ValueError('There is no deadline. Add a line like "deadline: 2027-02-01 23:59"')
        if (grace := read_length(self.grace)) is None:
            raise ValueError(f'The grace "{self.grace}" needs a unit, as in "15 minutes"')
        return Terms(
            deadline=deadline,
            grace=grace,
            penalty=_amount(self.penalty, _RATE, '"10% per day" or "2 points per hour"'),
            by_hour=(self.penalty or "").strip().lower().endswith("hour"),
            cap=_amount(self.cap, _AMOUNT, '"50%" or "20 points"'),
            extensions={
                student.casefold(): _extended(deadline, text)
                for student, text in self.extensions.items()
                if deadline
            },
            excused=frozenset(student.casefold() for student in self.excused),
        )


def _amount(text: str | None, pattern: str, examples: str) -> Amount | None:
    if text is None:
        return None
    if not (match := re.fullmatch(pattern, text.strip().lower())):
        raise ValueError(f'"{text}" should read like {examples}')
    return Amount(float(match[1].replace(",", ".")), match[2].startswith(("%", "per")))


def _extended(deadline: datetime, text: str) -> datetime:
    if (extra := read_length(text)) is not None:
        return deadline + extra
    if re.fullmatch(r"\+?[\d.]{0,4}", text.strip()):
        raise ValueError(f'The extension "{text}" should be a date, or a length such as "2 days"')
    if (extended := read_moment(text, deadline.tzinfo)).year < deadline.year:
        raise ValueError(f'The extension "{text}" lies in a year before the deadline')
    return extended
