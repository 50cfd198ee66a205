"""Serving a web application until the user stops it."""

import logging
import re
import signal
import socket
import sys
from collections.abc import Callable
from urllib.parse import urlsplit

from flask import Flask
from waitress.server import create_server

from grader.errors import GraderError

_CONNECTIONS = 300
_TOKEN = re.compile(r"(?<=/sign-in/)\S+")


def local_address(host: str, port: int) -> str:
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise GraderError(
            f"Cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}. "
            "Choose another with --port, or let --port 0 pick one."
        ) from None


def serve(
    app: Flask,
    listener: socket.socket,
    address: str,
    ready: Callable[[], None],
    largest_body: int,
    threads: int = 4,
) -> None:
    """Serve until Ctrl-C or SIGTERM. `address` is the one that browsers use, perhaps a proxy's."""
    public = urlsplit(address)
    server = create_server(
        app,
        sockets=[listener],
        url_scheme=public.scheme,
        url_prefix=public.path,
        # Above the application's own limit, so that its error page is the one that people see.
        max_request_body_size=2 * largest_body,
        threads=threads,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
    )
    log = logging.StreamHandler()
    log.setFormatter(LogWithoutTokens())
    logging.basicConfig(handlers=[log], force=True)
    # Waitress would warn whenever a request has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Switch threads often, so that work in the background does not hold up a page.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    ready()
    server.run()


class LogWithoutTokens(logging.Formatter):
    """After a fault, Flask and Waitress log the address, which may be a personal link."""

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub("...", super().format(record))
