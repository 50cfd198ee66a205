"""What is known of an LMS that reaches the portal by LTI."""

import hashlib
from typing import Literal

from msgspec import Struct, json


class Platform(Struct, frozen=True):
    """Our registration with one LMS."""

    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    audience: str = ""  # Of our requests for a token, where that is not `token_url`.


class LtiCourse(Struct, frozen=True):
    """A course in an LMS, as its launches describe it."""

    issuer: str
    client_id: str
    deployment: str
    context: str
    title: str = ""
    product: str = ""
    origin: str = ""  # Of the pages that frame ours. Hosted Canvas schools share one issuer.
    members_url: str = ""
    columns_url: str = ""

    @property
    def code(self) -> str:
        """Its name here. The LMS's own ids are small numbers, which other sites use too."""
        ids = self.issuer, self.client_id, self.deployment, self.context
        return hashlib.sha256(json.encode(ids)).hexdigest()[:20]


class LtiColumn(Struct, frozen=True):
    url: str
    course: str  # Its code.
    assignment: str
    named_in_link: str  # The assignment's name before any renaming.


class GradeDelivery(Struct, frozen=True):
    """How far one student's grade has got to one column. Grades are shares of the maximum."""

    state: Literal["waiting", "confirmed", "left alone"] = "waiting"
    share: float | None = None  # The grade that `state` is about.
    ours: tuple[float, ...] = ()  # Grades that we may have put there. A person gave any other.
    problem: str = ""
