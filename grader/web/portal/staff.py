"""Letting the portal's staff into the review pages."""

from werkzeug import Response

from grader.gradebook.book import Gradebook
from grader.web.portal import lti_status, session_cookie
from grader.web.portal.site import Portal
from grader.web.review.course_watch import CourseWatch
from grader.web.review.site import Reviewer, Site

REVIEW_PATH = "/review"


def review_site(portal: Portal) -> Site:
    return Site(portal.out, "", portal.address, course=_Followed(portal), host=_PortalHost(portal))


class _PortalHost:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal

    def reviewer(self) -> Reviewer | None:
        who = session_cookie.signed_in(self._portal)
        if not (who and who.is_staff):
            return None
        return Reviewer(
            who.name, who.role == "instructor", session_cookie.session_token(self._portal)
        )

    def sign_out(self, response: Response) -> Response:
        return session_cookie.sign_out(self._portal, response)

    def framers(self) -> list[str]:
        return lti_status.framers()


class _Followed(CourseWatch):
    """The portal already follows the course, and runs none of its code in this process."""

    def __init__(self, portal: Portal) -> None:
        super().__init__()
        self._portal = portal

    def catch_up(self, book: Gradebook) -> None:
        self._portal.follower.wait_briefly()
        self.problem = "\n".join(self._portal.problems()) or None
