"""How numbers, times and statuses read."""

import re
from datetime import datetime, timedelta

from grader.records.grade import Grade, ItemScore, SlipDays
from grader.records.result import FailedCall, Figures, Status

VERDICTS: dict[Status, str] = {
    "passed": "Passed",
    "failed": "Not right yet",
    "error": "Stopped with an error",
    "timeout": "Ran out of time",
    "missing": "Missing",
    "manual": "Marked by a person",
}


def verdict_of(scored: ItemScore) -> str:
    """Return how an item stands, in words that agree with its score."""
    if scored.unmarked:
        return "Waiting for a TA" if scored.pending else "Not marked"
    if scored.verdict != scored.status:
        return "Accepted by a TA" if scored.verdict == "passed" else "Marked down by a TA"
    if scored.outcome.figures and scored.status == "failed":
        return "Below full marks"
    return VERDICTS[scored.status]


def points(value: float) -> str:
    """Return at most two decimals, with no trailing zero."""
    return f"{value:z.2f}".rstrip("0").rstrip(".")


def figure(value: float) -> str:
    return f"{value:z.0f}" if 10**4 <= abs(value) < 10**12 else f"{value:z.4g}"


def figures(both: Figures) -> str:
    """Return the sentences that give a metric's figures, as far as they are known."""
    public = "" if both.public is None else f"On the public data: {figure(both.public)}. "
    if both.private is None:
        known = public or "Your answers have been measured. "
        return f"{known}The figure on the private data decides the score, and is not released yet."
    return f"{public}On the private data, which decides the score: {figure(both.private)}."


def curve(marks: list[tuple[float, float]]) -> str:
    steps = ", ".join(f"{percent(credit)} at {figure(value)}" for value, credit in marks)
    return f"The share of the points is {steps}, and in proportion between them."


def signed(value: float) -> str:
    return ("\N{MINUS SIGN}" if value < 0 else "+") + points(abs(value))


def percent(fraction: float) -> str:
    """Return a whole percentage, which is 0% or 100% only where that is exact."""
    whole = round(100 * fraction)
    return f"{min(max(whole, 1), 99) if 0 < fraction < 1 else whole}%"


def counted(number: float, noun: str) -> str:
    return f"{points(number)} {noun}{'' if number == 1 else 's'}"


def moment(time: datetime) -> str:
    return f"{time.day} {time:%B %Y, %H:%M %Z}".rstrip()


def duration(span: timedelta) -> str:
    """Return the two largest units, rounded up to a minute."""
    hours, minutes = divmod(-(-span // timedelta(minutes=1)), 60)
    parts = [(hours // 24, "day"), (hours % 24, "hour"), (minutes, "minute")]
    return " and ".join([counted(*part) for part in parts if part[0]][:2])


def slip_days(days: SlipDays) -> str:
    return f"This work used {counted(days.used, 'slip day')}, which leaves {days.left}."


def difference(failure: FailedCall) -> str:
    """Return the first difference, unless it only repeats the two values."""
    repeats = re.fullmatch(r"got \S+, expected \S+", failure.difference)
    return "" if repeats else failure.difference


def standing(grade: Grade) -> str:
    """Return one word for where the score comes from, or for why there is none."""
    if grade.excused:
        return "excused"
    if grade.override is not None:
        return "overridden"
    return "unmarked" if grade.pending else grade.state
