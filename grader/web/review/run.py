"""Running the review site, with the reports following its edits."""

from collections.abc import Callable
from pathlib import Path

from grader.gradebook.book import Gradebook
from grader.web.application import warm_up
from grader.web.review.app import LARGEST_FORM, create_app
from grader.web.review.publisher import publishing
from grader.web.review.site import Site
from grader.web.server import listen, local_address, serve


def run_review(
    out: Path, *, host: str, port: int, url: str | None, owner: str, ready: Callable[[Site], None]
) -> None:
    """Serve until Ctrl-C or SIGTERM. `url` is the public address, where a proxy stands in front."""
    with Gradebook(out) as book, listen(host, port) as listener:
        site = Site(book.out, owner, url or local_address(host, listener.getsockname()[1]))
        site.course.catch_up(book)
        for name in book.assignments():
            site.classrooms.current(book, name)
        app = create_app(site)
        warm_up(app)
        with publishing(site):
            serve(app, listener, site.address, lambda: ready(site), LARGEST_FORM)
