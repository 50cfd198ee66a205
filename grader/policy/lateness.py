"""What lateness costs."""

from datetime import UTC, datetime, timedelta
from math import ceil

from grader.records.grade import Late
from grader.records.lateness import Terms


def anchored(time: datetime, terms: Terms) -> datetime:
    """Give a time without a zone the deadline's."""
    if time.tzinfo:
        return time
    return time.replace(tzinfo=terms.deadline.tzinfo if terms.deadline else UTC)


def time_past(terms: Terms, due: datetime | None, sent: datetime | None) -> timedelta | None:
    """Return how long after `due` the work was sent, or None if it was in time."""
    if due is None or sent is None:
        return None
    past = anchored(sent, terms).astimezone(UTC) - due.astimezone(UTC)
    return past if past > timedelta() else None


def days_late(terms: Terms, due: datetime, sent: datetime) -> int:
    """Return the number of days started since `due`, or 0 within the grace."""
    sent = anchored(sent, terms)
    if (time_past(terms, due, sent) or timedelta()) <= terms.grace:
        return 0
    # By the wall clock, so that a day ends at the same time after the clocks have changed.
    return max(1, ceil((sent.astimezone(due.tzinfo) - due) / timedelta(days=1)))


def lateness(
    terms: Terms, due: datetime | None, sent: datetime | None, score: float
) -> Late | None:
    """Return how late the work is, with the points lost. A started day or hour counts in full."""
    late_by = time_past(terms, due, sent)
    if not (due and sent and late_by and (days := days_late(terms, due, sent))):
        return None
    periods = ceil(late_by / timedelta(hours=1)) if terms.by_hour else days
    lost = terms.penalty.of(score) * periods if terms.penalty else 0.0
    return Late(
        due, late_by, round(min(lost, score, terms.cap.of(score) if terms.cap else score), 2)
    )
