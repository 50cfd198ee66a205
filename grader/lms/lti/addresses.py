"""The addresses that an LMS gives us."""

import re
from urllib.parse import urlencode, urlsplit

from grader.errors import GraderError

_ORIGIN = re.compile(
    r"(https://[a-z0-9.-]+|http://(localhost|127\.0\.0\.1))(:[0-9]{1,5})?(?=[/?#]|\Z)",
    re.IGNORECASE | re.ASCII,
)


def secure_origin(url: str) -> str:
    """Return the scheme, host and port, fit for a header. Refuse plain HTTP to another machine."""
    if not (found := _ORIGIN.match(url)):
        shown = url.partition("?")[0][:200]  # A query may hold a token.
        raise GraderError(f'LTI needs an address like https://example.edu, and "{shown}" is not.')
    return found[0].lower()


def extended(url: str, path: str = "", **query: str) -> str:
    """Add to the path and to the query. Moodle's addresses come with a query of their own."""
    parts = urlsplit(url)
    return parts._replace(
        path=parts.path.rstrip("/") + path if path else parts.path,
        query="&".join(filter(None, [parts.query, urlencode(query)])),
    ).geturl()
