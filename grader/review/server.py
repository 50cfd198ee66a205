"""Serving the review pages until the user stops them."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from waitress.server import create_server

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.review.app import LARGEST_FORM, create_app, warm_up
from grader.review.publisher import Publisher
from grader.review.site import Site


def local_address(host: str, port: int) -> str:
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(
    out: Path, *, host: str, port: int, url: str | None, owner: str, ready: Callable[[Site], None]
) -> None:
    """Serve until Ctrl-C or SIGTERM. `url` is the public address, where a proxy stands in front."""
    with Gradebook(out) as book, _listen(host, port) as listener:
        site = Site(book.out, owner, url or local_address(host, listener.getsockname()[1]))
        site.course.catch_up(book)
        for name in book.assignments():
            site.classrooms.current(book, name)
        address, app = urlsplit(site.address), create_app(site)
        warm_up(app)
        server = create_server(
            app,
            sockets=[listener],
            url_scheme=address.scheme,
            url_prefix=address.path,
            max_request_body_size=2 * LARGEST_FORM,
        )
        # It would warn whenever a request has to wait for a thread.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # A page needs the interpreter back after each query, while the publisher is computing.
        sys.setswitchinterval(0.0005)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        publisher = Publisher(site)
        publisher.start()
        try:
            ready(site)
            server.run()
        finally:
            publisher.finish()
    if site.publishing_problem:
        raise GraderError(
            f"The edits are saved, but the reports are behind them. {site.publishing_problem}"
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise GraderError(
            f"Cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}. "
            "Choose another with --port, or let --port 0 pick one."
        ) from None
