"""Picking the LMS's column or assignment that stands for one of ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from grader.errors import GraderError
from grader.intake.names import mentions
from grader.tables import heading_key


@dataclass(frozen=True, kw_only=True)
class GradedActivity:
    title: str
    id: str = ""
    heading: str  # As the instructor sees it.

    @staticmethod
    def numbered(title: str, number: int) -> "GradedActivity":
        return GradedActivity(title=title, id=str(number), heading=f"{title} ({number})")


C = TypeVar("C", bound=GradedActivity)


def choose(
    candidates: Sequence[C],
    wanted: str | None,
    name: str,
    title: str,
    *,
    where: object,
    option: str,
) -> C:
    """Return the one that `wanted` names, or else the one named after the assignment."""
    keys = {heading_key(each) for each in ([wanted] if wanted else [name, title])}
    found = (
        [each for each in candidates if wanted and wanted in (each.id, each.heading, each.title)]
        or [each for each in candidates if keys & {*map(heading_key, (each.title, each.heading))}]
        or [each for each in candidates if not wanted and mentions(each.title, name)]
    )
    if len(found) == 1:
        return found[0]
    if not candidates:
        raise GraderError(f"{where}: found nothing there that takes a grade in points.")
    listed = "".join(f"\n  {each.heading}" for each in found or candidates)
    how_many = "more than one assignment is" if found else "no assignment there is"
    raise GraderError(
        f'{where}: {how_many} called "{wanted or name}". Name one of these with {option}:{listed}'
    )
