"""Moments in time, as people type them."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

_EXAMPLE = "Write it like 2027-02-01 23:59"
_ZONE = re.compile(
    r"[\s(]+(?P<name>[a-z_]+(/[a-z_+\d-]+)+|aoe)\)?$"
    r"|(?P<fixed>\b(utc|gmt)(\s*[+-]\d\d?(:?\d\d)?)?|(?<=\d)z)\)?$"
    r"|(:\d\d(\.\d+)?|[ap]m)\s*(?P<offset>[+-]\d\d?(:?\d\d)?)$",
    re.IGNORECASE,
)
_LENGTH = re.compile(
    r"(\d+(?:\.\d+)?)\s*(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)"
    r"(?![a-z])(?:,?\s*(?:and\s+)?)",
    re.IGNORECASE,
)
_SECONDS = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1}


def read_zone(text: str) -> tzinfo:
    """Read a place such as Europe/Paris, an offset such as UTC+2, or AoE."""
    word = text.strip().lower().replace(" ", "_")
    if word in ("utc", "gmt", "z"):
        return UTC
    if word == "aoe":
        return timezone(timedelta(hours=-12))
    if offset := re.fullmatch(r"(?:utc|gmt)?_*([+-])(0?\d|1[0-4]):?([0-5]\d)?", word):
        distance = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-distance if offset[1] == "-" else distance)
    # An abbreviation says nothing of summer time, and may mean several places.
    if "/" in word:
        try:
            return ZoneInfo(text.strip())
        except (KeyError, ValueError, OSError):
            for name in available_timezones():
                if name.lower() == word:
                    return ZoneInfo(name)
    raise ValueError(f'"{text}" is not a clear time zone. Name a place, such as America/New_York')


def read_moment(text: str, zone: tzinfo | None, no_time: time = time.max) -> datetime:
    """Read a date, in `zone` unless it names its own. By default a bare day means its end."""
    rest = " ".join(text.split())
    if match := _ZONE.search(rest):
        part = next(name for name, value in match.groupdict().items() if value)
        zone, rest = read_zone(match[part]), rest[: match.start(part)].rstrip(" (")
    rest = re.sub(r"(?i)\b(12(:00)? )?noon\b", "12:00", rest)
    rest = re.sub(r"(?i)\b24:00(:00)?$|(?<=T)24:00(:00)?$", "23:59", rest)
    if not re.search(r"(?<![\d:])\d{4}", rest):
        raise ValueError(f'"{text}" needs a year of four digits. {_EXAMPLE}')
    readings = _readings(rest, text)
    if re.match(r"\d{4}[./-](1[3-9]|[23]\d)", rest):
        raise ValueError(f'"{text}" is not a date: the month follows the year. {_EXAMPLE}')
    if len({moment.date() for moment in readings}) > 1:
        raise ValueError(f'"{text}" could be more than one day. {_EXAMPLE}')
    if zone is None:
        raise ValueError(f'"{text}" has no time zone. Add a line like "time_zone: Europe/Paris"')
    moment = readings[0]
    if moment.hour != readings[-1].hour:
        moment = datetime.combine(moment, no_time)
    elif moment.time() == time(23, 59):
        moment = datetime.combine(moment, time.max)
    # People write 9999-12-31 for "never", and a change of zone would take that out of range.
    return moment.replace(year=min(moment.year, 9998), tzinfo=zone)


def _readings(rest: str, text: str) -> list[datetime]:
    """Parse under opposite assumptions: whatever the text leaves open comes out differently."""
    from dateutil import parser  # Slow to import, and many runs read no date.

    def refuse_abbreviation(name: str | None, _: int | None) -> None:
        if name:
            raise LookupError(name)

    year_first = bool(re.search(r"(?<![\d./-])\d{4}([./-]\d|\d{4})", rest))
    assumptions = (datetime(2000, 1, 1, 0), False), (datetime(2004, 3, 2, 1), not year_first)
    try:
        return [
            parser.parse(rest, default=default, dayfirst=day_first, tzinfos=refuse_abbreviation)
            for default, day_first in assumptions
        ]
    except LookupError as abbreviation:
        raise ValueError(
            f'{abbreviation} in "{text}" is not a clear time zone. '
            'Leave it out, and add a line like "time_zone: America/New_York"'
        ) from None
    except (ValueError, OverflowError):
        raise ValueError(f'"{text}" is not a date. {_EXAMPLE}') from None


def read_length(text: str) -> timedelta | None:
    """Read "2 days" or "1h 30m". Return None if the text is no length of time."""
    text = text.strip().removeprefix("+")
    if text == "0":
        return timedelta()
    if not text or _LENGTH.sub("", text):
        return None
    seconds = sum(float(n) * _SECONDS[unit[0].lower()] for n, unit in _LENGTH.findall(text))
    return timedelta(seconds=seconds) if seconds < 10**9 else None
