"""What the requests to one portal share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from flask import current_app

from grader.gradebook.book import Gradebook
from grader.lms.lti.tool import LtiTool
from grader.pipeline.following import CourseFollower
from grader.pipeline.service import GradingService
from grader.policy.leaderboard import Place
from grader.web.portal import limits
from grader.web.portal.limits import OneAtATime, RateLimit


def _limit(a_minute: int, what: str) -> Callable[[], RateLimit]:
    return partial(RateLimit, a_minute, what)


class CachedRanking(NamedTuple):
    revision: int | None
    fresh_until: float  # By `time.monotonic`. Until then it is shown even if it is out of date.
    places: list[Place]


@dataclass
class Portal:
    root: Path  # The course.
    out: Path
    address: str  # As a browser reaches it, with no final slash.
    follower: CourseFollower
    grading: GradingService
    lti: LtiTool = field(init=False)
    # Gives the origins that may show our pages in a frame.
    framers: Callable[[Gradebook], list[str]] = lambda book: []
    rankings: dict[tuple[str, str], CachedRanking] = field(
        default_factory=dict
    )  # By assignment, item.
    unpacking: OneAtATime = field(default_factory=OneAtATime)
    uploads: RateLimit = field(default_factory=_limit(limits.UPLOADS_A_MINUTE, "uploads"))
    forms: RateLimit = field(default_factory=_limit(limits.FORMS_A_MINUTE, "requests"))
    wrong_tokens: RateLimit = field(
        default_factory=_limit(limits.WRONG_TOKENS_A_MINUTE, "wrong links or keys")
    )

    def __post_init__(self) -> None:
        self.lti = LtiTool(self.out)

    def problems(self) -> list[str]:
        """Return what staff must mend before all work can be graded."""
        return list(
            dict.fromkeys([*self.follower.problems, *self.grading.problems.copy().values()])
        )


def portal() -> Portal:
    found: Portal = current_app.extensions["portal"]
    return found
