"""Noting the files that a course's code reads, wherever they are and whenever it reads them.

No fingerprint can cover them all, since a generator or a test may work out a path as it runs. So
each result names a record of those files, and is worked out again once one of them has changed.
"""

import contextlib
import hashlib
import json
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any
from zlib import crc32

from grader.cache import recall, remember
from grader.files import is_in_a_package_folder
from grader.records.result import OTHER_LIBRARIES, OTHER_READS

States = dict[str, list[int]]  # By path, or by `$VARIABLE`. That of a missing one is empty.

_GRADER = f"{Path(__file__).parents[2]}/"
_PYTHON = f"{Path(os.__file__).parent}/"
_NEVER_DATA = _GRADER, "/dev/", "/proc/", "/sys/"
_READS = "open", "os.listdir", "os.scandir", "sqlite3.connect"
_EVENTS = frozenset([*_READS, "os.mkdir"])

_noting: list["Reads"] = []
# A module from outside the course is imported only once, so it serves later assignments unseen.
_of_shared_modules: defaultdict[Path, States] = defaultdict(dict)  # By course.


class Reads:
    """What one loaded assignment has read, each file as it was the first time."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._states: States = {}
        self._written: set[str] = set()
        self._record = 0, ""  # With the number of files that were known then.

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        _install_hook()
        known = len(self._states)
        _noting.append(self)
        try:
            yield
        finally:
            _noting.pop()
        if len(self._states) > known and any(map(self._is_shared_module, self._states)):
            _of_shared_modules[self._root] |= self._states

    def files_in_course(self) -> list[Path]:
        paths = (Path(each) for each in sorted(self._states) if not each.endswith(".py"))
        return [path for path in paths if path.is_relative_to(self._root) and path.is_file()]

    def record(self, covered: Callable[[], Container[Path]]) -> str:
        """Keep the state of those that are not `covered`, and return the record's name, if any."""
        states = _of_shared_modules[self._root] | self._states
        if len(states) > self._record[0]:
            known, name = covered(), ""
            if rest := {path: each for path, each in states.items() if Path(path) not in known}:
                content = json.dumps([str(self._root), rest], sort_keys=True).encode()
                remember(name := f"reads-{hashlib.sha256(content).hexdigest()[:24]}", content)
            self._record = len(states), name
        return self._record[1]

    def adopt(self, record: str) -> None:
        """Count as read what a record holds, where kept cases spare the code from reading it."""
        self._states = (_recalled(record, self._root) or {}) | self._states

    def note(self, path: str, *, is_written: bool) -> None:
        if is_written:  # What the code makes for itself is no input.
            self._written.add(path)
        elif path not in self._written and path not in self._states:
            self._states[path] = _state(path)

    def note_all(self, paths: Iterable[str]) -> None:
        for path in filter(_may_be_data, paths):
            self.note(path, is_written=False)

    def _is_shared_module(self, path: str) -> bool:
        own = f"{self._root}/assignments/", f"{self._root}/reference/"
        return path.endswith(".py") and not path.startswith(own)


def has_same_data(fingerprints: Mapping[str, str], root: Path | None) -> bool:
    """Say whether the other files that went into a result are unchanged, or still missing."""
    libraries = fingerprints.get(OTHER_LIBRARIES, "")
    if libraries != state_of_libraries(each.partition("=")[0] for each in libraries.split()):
        return False
    return is_unchanged(fingerprints.get(OTHER_READS, ""), root)


def state_of_libraries(names: Iterable[str]) -> str:
    """Return text that changes when one is installed or upgraded. None of them is imported."""
    specs = {name: PathFinder.find_spec(name) for name in sorted(names) if name.isidentifier()}
    states = {name: spec and _state(spec.origin or "")[::2] for name, spec in specs.items()}
    return " ".join(f"{name}={crc32(repr(state).encode())}" for name, state in states.items())


def is_unchanged(record: str, root: Path | None) -> bool:
    """Say whether each file is as it was. After a move, the course's paths may lead elsewhere."""
    states = _recalled(record, root)
    return states is not None and all(_state(path) == each for path, each in states.items())


def _recalled(record: str, root: Path | None) -> States | None:
    if not record:
        return {}
    recorded_root, states = json.loads(recall(record) or "[null, null]")
    return states if recorded_root == str(root) else None


def _state(path: str) -> list[int]:
    """A folder's changes when it gains or loses a file."""
    if path.startswith("$"):
        return [crc32(os.fsencode(os.environ[path[1:]]))] if path[1:] in os.environ else []
    try:
        status = os.stat(path)  # noqa: PTH116 - Path is far slower
    except (OSError, ValueError):
        return []
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size]


@cache
def _install_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, args: tuple[Any, ...]) -> None:
    if not (_noting and event in _EVENTS) or isinstance(args[0], int):
        return
    with contextlib.suppress(TypeError, ValueError, OSError):  # The call itself will report it.
        path = os.path.abspath(os.fsdecode(args[0] or "."))  # noqa: PTH100 - links stay
        if not _may_be_data(path):
            return
        caller = sys._getframe(1)
        # Python lists folders to find a module. Only the file that it then loads is read for us.
        is_import = caller.f_code.co_filename.startswith("<frozen importlib")
        if not (event == "open" if is_import else _is_for_the_course(caller)):
            return
        is_written = event not in _READS or (event == "open" and args[2] & os.O_CREAT)
        path = source_from_cache(path) if path.endswith(".pyc") else path
        _noting[-1].note(path, is_written=bool(is_written))


def _may_be_data(path: str) -> bool:
    return not (path.startswith(_NEVER_DATA) or is_in_a_library(path))


def is_in_a_library(path: str) -> bool:
    """The fingerprints have the versions of Python and of the libraries."""
    return path.startswith(_PYTHON) or is_in_a_package_folder(path)


def _is_for_the_course(frame: FrameType | None) -> bool:
    """Look past the libraries on the stack, for who called them. A thread may have nobody."""
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(_GRADER):
            return False
        if not (file.startswith("<") or is_in_a_library(file)):
            return True
        frame = frame.f_back
    return True
