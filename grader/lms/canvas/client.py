"""canvasapi, with the time-outs, retries and checks that it lacks."""

from typing import Any, TypeVar
from urllib.parse import urljoin

import requests
from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs
from msgspec import Struct

from grader.errors import GraderError
from grader.lms.http import LmsConnection, RequestRefused, json_of, patiently, typed

T = TypeVar("T")


class NotFound(RequestRefused):
    """HTTP 404."""


class _CanvasTicket(Struct):
    upload_url: str
    upload_params: dict[str, Any] = {}


class _CanvasUploaded(Struct):
    id: int


class CanvasClient(Requester):  # type: ignore[misc]
    def __init__(self, connection: LmsConnection) -> None:
        super().__init__(connection.url, connection.token)
        self._session = connection

    def call(self, method: str, path: str, **data: object) -> Any:
        return json_of(self.request(method, path, _kwargs=combine_kwargs(**data)))

    def pages(self, path: str, kind: type[T], **query: object) -> list[T]:
        # canvasapi's own objects try every field as a date, which costs more than the request.
        def record(_: Requester, data: object) -> T:
            return typed(data, kind)

        return list(PaginatedList(record, self, "GET", path, _kwargs=combine_kwargs(**query)))

    def download(self, url: str, size: int) -> bytes:
        return patiently(lambda: self._session.download(url, size, self._sign_in(url)))

    def upload(self, path: str, name: str, html: bytes) -> int:
        """Return the new file's id. canvasapi's uploader would also post a comment of its own."""

        def once() -> int:
            about = {"name": name, "size": len(html), "content_type": "text/html"}
            ticket = typed(self.call("POST", path, **about), _CanvasTicket)
            file = {"file": (name, html, "text/html")}
            reply = self._session.post(
                ticket.upload_url, data=ticket.upload_params, files=file, allow_redirects=False
            )
            if reply.ok and "Location" in reply.headers:
                url = urljoin(ticket.upload_url, reply.headers["Location"])
                reply = self._session.get(url, headers=self._sign_in(url))
            if not reply.ok:
                raise RequestRefused(f"Canvas refused the report (HTTP {reply.status_code}).")
            return typed(json_of(reply), _CanvasUploaded).id

        return patiently(once)

    def request(self, method: str, endpoint: str, **options: Any) -> requests.Response:
        def once() -> requests.Response:
            # canvasapi appends to the list that it is given.
            return self._checked(method, endpoint, options | {"_kwargs": [*query]})

        query = options.get("_kwargs", [])
        return patiently(once) if method == "GET" else once()

    def _checked(self, method: str, endpoint: str, options: dict[str, Any]) -> requests.Response:
        try:
            reply: requests.Response = super().request(method, endpoint, **options)
        except exceptions.InvalidAccessToken:
            raise GraderError("Canvas does not accept CANVAS_TOKEN. Has it expired?") from None
        except exceptions.ResourceDoesNotExist:
            raise NotFound(f"Canvas has no {endpoint}, or hides it from you.") from None
        except (exceptions.CanvasException, requests.JSONDecodeError) as error:
            raise RequestRefused(
                f"Canvas refused: {self._session.without_token(str(error))}"
            ) from None
        if isinstance(data := json_of(reply), dict) and data.get("errors"):
            raise RequestRefused(
                f"Canvas refused: {self._session.without_token(str(data['errors']))}"
            )
        next_page = reply.links.get("next", {}).get("url")
        if next_page and not next_page.startswith(self.base_url):
            raise GraderError(
                f"{self._session.url} puts the next page of a list at another address, and the "
                "token goes to no other. Configure the address that Canvas calls its own."
            )
        return reply

    def _sign_in(self, url: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.access_token}"} if self._session.is_own(url) else {}
