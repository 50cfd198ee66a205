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


def lateness(
    terms: Terms, due: datetime | None, sent: datetime | None, score: float
) -> Late | None:
    """Return how late the work is, with the points lost. A started day or hour counts in full."""
    if due is None or sent is None:
        return None
    sent = anchored(sent, terms)
    late_by = sent.astimezone(UTC) - due.astimezone(UTC)
    if late_by <= terms.grace:
        return None
    if terms.by_hour:
        periods = late_by / timedelta(hours=1)
    else:
        # By the wall clock, so that a day ends at the same time after the clocks have changed.
        periods = (sent.astimezone(due.tzinfo) - due) / timedelta(days=1)
    lost = terms.penalty.of(score) * max(1, ceil(periods)) if terms.penalty else 0.0
    return Late(
        due, late_by, round(min(lost, score, terms.cap.of(score) if terms.cap else score), 2)
    )
