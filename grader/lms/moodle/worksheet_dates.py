"""What a row of the grading worksheet says about lateness.

Its status reads like "Submitted for grading - 12 hours late - Extension granted until: <date>".
Once anybody has an override, columns of each student's own dates follow. No date names its zone.
"""

import re
from datetime import UTC, datetime, timedelta

from grader.lms.penalty_check import LmsTiming
from grader.records.moments import read_moment
from grader.records.submission import Sender

DATE = re.compile(r"(?=.*\d{4})(?=.*\d[:.h]\d\d).{10,}")
_ZONE_STEP, _FARTHEST_ZONE = timedelta(minutes=15), timedelta(hours=14)


def timing_in_row(status: str, due: str, modified: str, ours: Sender) -> LmsTiming:
    """`due` is the cell of the student's due date, if any, and `modified` that of their work."""
    # In every language, only a length of time and an extension's date hold digits.
    remarks = [each for each in status.split(" - ")[1:] if re.search(r"\d", each)]
    extensions = [each.partition(": ")[2] or each for each in remarks if DATE.fullmatch(each)]
    is_late = len(remarks) > len(extensions) and bool(DATE.fullmatch(modified))
    own_date = extensions[0] if extensions else due
    own_due = _in_utc(own_date, modified, ours.submitted_at)
    return LmsTiming(
        is_late=is_late,
        knows_due=bool(own_due) if own_date else is_late,
        own_due=own_due,
        deducts=ours.lms_deducts,
    )


def _in_utc(date: str, modified: str, sent: datetime | None) -> datetime | None:
    """Read an English date. Its zone is the one in which `modified` is the time that we hold."""
    if not (sent and sent.tzinfo):
        return None
    try:
        offset = _read(modified) - sent.replace(second=0, microsecond=0)
        is_zone = abs(offset) <= _FARTHEST_ZONE and not offset % _ZONE_STEP
        return _read(date) - offset if is_zone else None
    except ValueError:
        return None


def _read(date: str) -> datetime:
    return read_moment(date, UTC).replace(second=0, microsecond=0)
