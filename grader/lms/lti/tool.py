"""What one running portal holds in memory for LTI."""

import threading
from functools import cache, partial
from pathlib import Path

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.lti import LtiRecords
from grader.lms.lti.login import Logins
from grader.lms.lti.services import LtiServices
from grader.lms.lti.tool_key import ToolKey
from grader.records.lti import LtiCourse


class LtiTool:
    def __init__(self, out: Path) -> None:
        self.key, self.logins = ToolKey(out), Logins()
        self.registering = threading.Lock()
        self.look_again = threading.Event()  # Set to have rosters and columns read at once.
        self.problems: dict[str, list[str]] = {}  # For staff, by the code of the course.
        self._services = cache(partial(LtiServices, key=self.key))

    def services(self, book: Gradebook, course: LtiCourse) -> LtiServices:
        if not (platform := LtiRecords(book).platform(course.issuer, course.client_id)):
            raise GraderError(f"{course.issuer} is not registered with the portal.")
        return self._services(platform)
