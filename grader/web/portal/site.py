"""What the requests to one portal share."""

from pathlib import Path
from typing import NamedTuple

from flask import current_app

from grader.lms.lti.tool import LtiTool
from grader.pipeline.following import CourseFollower
from grader.pipeline.service import GradingService
from grader.policy.leaderboard import Place
from grader.web.portal import limits
from grader.web.portal.limits import OneAtATime, RateLimit


class CachedRanking(NamedTuple):
    revision: int | None
    fresh_until: float  # By `time.monotonic`. Until then it is shown even if it is out of date.
    places: list[Place]


class Portal:
    def __init__(
        self, root: Path, out: Path, address: str, follower: CourseFollower, grading: GradingService
    ) -> None:
        self.root, self.out = root, out  # The course, and the folder of its gradebook.
        self.address = address  # As a browser reaches it, with no final slash.
        self.follower, self.grading = follower, grading
        self.lti = LtiTool(out)
        self.rankings: dict[tuple[str, str], CachedRanking] = {}  # By assignment and item.
        self.unpacking = OneAtATime()
        self.uploads = RateLimit(limits.UPLOADS_A_MINUTE, "uploads")
        self.forms = RateLimit(limits.FORMS_A_MINUTE, "requests")
        self.wrong_tokens = RateLimit(limits.WRONG_TOKENS_A_MINUTE, "wrong links or keys")

    def problems(self) -> list[str]:
        """Return what staff must mend before all work can be graded."""
        problems = *self.follower.problems, *self.grading.problems.copy().values()
        return list(dict.fromkeys(problems))


def portal() -> Portal:
    found: Portal = current_app.extensions["portal"]
    return found
