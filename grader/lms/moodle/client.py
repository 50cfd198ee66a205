"""Moodle's web services, which answer HTTP 200 even when they fail."""

from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import urlencode

import requests
from msgspec import Struct

from grader.errors import GraderError
from grader.lms.http import LmsConnection, ReplyLost, RequestRefused, json_of, patiently, typed
from grader.lms.moodle.replies import MoodleRecords, MoodleRecordsByAssignment

T = TypeVar("T")
_NO_ACCESS = "1"
# Text is wanted as it is stored, since it may have to be saved again.
_SETTINGS = {"moodlewsrestformat": "json", "moodlewssettingraw": 1, "moodlewssettingfileurl": 0}


class _MoodleUpload(Struct):
    itemid: int


class MoodleClient:
    def __init__(self, connection: LmsConnection) -> None:
        self._connection = connection
        self._unanswered: set[str] = set()

    def read(self, function: str, kind: type[T], **arguments: object) -> T:
        return typed(patiently(lambda: self.call(function, **arguments)), kind)

    def read_if_allowed(self, function: str, kind: type[T], **arguments: object) -> T | None:
        """Read through a function that the token's service or role may lack."""
        if function in self._unanswered:
            return None
        try:
            return self.read(function, kind, **arguments)
        except ReplyLost:
            self._unanswered.add(function)  # Waiting again for every student would take hours.
            return None
        except RequestRefused:
            return None

    def records(self, function: str, assignment: int, **arguments: object) -> MoodleRecords:
        """Read one of the assignment's lists. Moodle refuses these with only a warning."""
        name = f"mod_assign_{function}"
        found = self.read(name, MoodleRecordsByAssignment, assignmentids=[assignment], **arguments)
        if any(each.warningcode == _NO_ACCESS for each in found.warnings):
            raise GraderError(f"Moodle refused {name}: the token's user may not grade there.")
        return found.assignments[0] if found.assignments else MoodleRecords()

    def call(self, function: str, **arguments: object) -> Any:
        form = {"wstoken": self._connection.token, "wsfunction": function}
        url = f"{self._connection.url}/webservice/rest/server.php"
        fields = [pair for name, value in arguments.items() for pair in _fields(name, value)]
        reply = self._connection.post(url, data=[*form.items(), *_SETTINGS.items(), *fields])
        return self._checked(reply, function)

    def upload(self, files: dict[str, bytes]) -> int:
        """Put the files, by path, in a new draft area, and return its id."""

        def once() -> int:
            draft = 0
            for path, content in files.items():
                folder, _, name = path.rpartition("/")
                form = {"token": self._connection.token, "itemid": draft, "filepath": f"{folder}/"}
                url = f"{self._connection.url}/webservice/upload.php"
                reply = self._connection.post(url, data=form, files={"file_1": (name, content)})
                draft = typed(self._checked(reply, "the upload"), list[_MoodleUpload])[0].itemid
            return draft

        return patiently(once)

    def download(self, url: str, size: int) -> bytes:
        if not self._connection.is_own(url):
            raise RequestRefused(
                "it is at another address than Moodle, and the token goes to no other"
            )
        signed = url + ("&" if "?" in url else "?") + urlencode({"token": self._connection.token})
        return patiently(lambda: self._connection.download(signed, size))

    def _checked(self, reply: requests.Response, what: str) -> Any:
        if not reply.ok:
            raise RequestRefused(
                f"Moodle refused {what} (HTTP {reply.status_code}). Is the address right, and are "
                "web services with the REST protocol enabled?"
            )
        data = json_of(reply)
        first = data[0] if isinstance(data, list) and data else data
        if not isinstance(first, dict) or not {"exception", "error", "errorcode"} & first.keys():
            return data
        if first.get("errorcode") == "invalidtoken":
            raise GraderError("Moodle does not accept MOODLE_TOKEN. Has it expired?")
        cause = self._connection.without_token(str(first.get("message") or first.get("error")))
        raise RequestRefused(f"Moodle refused {what}: {cause}")


def _fields(name: str, value: object) -> Iterator[tuple[str, object]]:
    """Flatten as PHP expects: `plugindata[editor][text]`, `assignmentids[0]`."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(f"{name}[{key}]", part)
    else:
        yield name, value
