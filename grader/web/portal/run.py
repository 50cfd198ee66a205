"""Running the portal: its pages, its workers, and the files that follow them."""

import time
from collections.abc import Callable
from pathlib import Path

from grader.course.config import find_course
from grader.gradebook.book import Gradebook
from grader.gradebook.offers import offers
from grader.lms.lti.courier import Courier
from grader.pipeline.following import CourseFollower
from grader.pipeline.service import GradingService
from grader.pipeline.workers import Workers
from grader.policy.course_copy import remember_course
from grader.web.application import warm_up
from grader.web.portal import limits
from grader.web.portal.app import create_portal
from grader.web.portal.site import Portal
from grader.web.portal.staff import review_site
from grader.web.review.app import create_app
from grader.web.review.publisher import publishing
from grader.web.server import listen, local_address, serve

_THREADS = 12
_QUIET_SECONDS = 3  # The class's files are rewritten only once grading has paused this long.


def run_portal(
    root: Path,
    out: Path,
    start_workers: Callable[[list[str]], Workers],
    *,
    host: str,
    port: int,
    url: str | None,
    sandbox: bool,
    ready: Callable[[Portal], None],
) -> None:
    """Serve until Ctrl-C or SIGTERM. `url` is the public address, where a proxy stands in front."""
    with listen(host, port) as listener, Gradebook(out, create=True) as book:
        # A course that was served before is served again even if it cannot be read now.
        if book.course_root() != root:
            remember_course(book, find_course(root))
        grading = GradingService(book.out, start_workers, sandbox=sandbox)
        follower = CourseFollower(root, book.out, grading.follow)
        follower.start()
        address = url or local_address(host, listener.getsockname()[1])
        portal = Portal(root, book.out, address, follower, grading)
        site = review_site(portal)
        review = create_app(site)
        app = create_portal(portal, review)
        for each in app, review:
            warm_up(each)
        if not offers(book):  # Otherwise work is taken at once, on the stored terms.
            follower.wait_for_first_reading()
        courier = Courier(book.out, portal.lti)
        courier.start()

        def begin() -> None:
            ready(portal)
            grading.start()  # For a cluster it loads the course, which swallows what is printed.

        with publishing(site, lambda: time.monotonic() < grading.last_busy + _QUIET_SECONDS):
            try:
                serve(app, listener, address, begin, limits.UPLOAD_BYTES, _THREADS)
            finally:
                courier.stop()
                follower.stop()
                grading.stop()
