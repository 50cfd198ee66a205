"""The wall around files, built with Landlock."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs

from grader.records.result import Isolation
from grader.runner.sandbox import libc, mounts, provided
from grader.runner.sandbox.readable import Readable
from grader.runner.sandbox.stat_proxy import StatProxy

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
_SCRATCH = (
    _READ
    | AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.MAKE_SYM
    | AccessFs.MAKE_FIFO
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
    | AccessFs.REFER
)


def is_available() -> bool:
    try:
        landlock.get_abi_version()
    except landlock.LandlockError:
        return False
    return True


class LandlockWall:
    isolation: Isolation = "landlock"
    allows_hard_links = True

    def __init__(self, home: Path, readable: Readable, data: Mapping[str, str]) -> None:
        self.scratch_parent = home / "scratch"
        self.scratch_parent.mkdir()
        provided.gather(data, home / "provided")
        # Landlock lets reading move an access time, and lets `stat` show it. One must be stopped.
        self._view: mounts.ReadOnlyView | None = None
        with contextlib.suppress(OSError):
            self._view = mounts.ReadOnlyView(self.scratch_parent, readable.paths)
        self.root_for_judge = self._view.from_outside if self._view else ""
        is_still = self._view and not mounts.has_network_mounts()
        self._proxy = None if is_still else StatProxy(self._view)
        self.helpers = [self._proxy.helper] if self._proxy else []

        self._known = int(get_supported_fs(landlock.get_abi_version()))
        rules = [(path, _READ if path.is_dir() else AccessFs.READ_FILE) for path in readable.paths]
        rules += [(home / "provided", _READ)]
        rules += [(folder, AccessFs.READ_DIR) for folder in readable.listable]
        rules += [(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)]
        # Opened once. A runner closes these before it reads any student's code.
        self._rules = [self._rule(path, access) for path, access in rules]

    def enter(self, scratch: Path, limit_mb: int) -> Path:
        """Confine this process, and return its scratch folder as it now sees it."""
        if self._view:
            self._view.enter()
            mounts.mount_scratch(scratch, limit_mb)
        own = [self._rule(scratch, _SCRATCH), self._rule(mounts.MEMORY_MAP, AccessFs.READ_FILE)]
        ruleset = landlock.create_ruleset(landlock.RulesetAttr(self._known))
        for rule in *self._rules, *own:
            landlock.add_rule(ruleset, rule)
        libc.forbid_new_privileges()
        landlock.restrict_self(ruleset, None)
        if self._proxy:
            self._proxy.enter()
        return scratch

    def erase_traces(self, scratch: Path) -> None:
        """There are none. Removing the scratch folder unmounts what is on it in the view."""

    def dismantle(self) -> None:
        """There is nothing to undo."""

    def _rule(self, path: Path, access: AccessFs) -> landlock.PathBeneathAttr:
        return landlock.PathBeneathAttr(int(access) & self._known, os.open(path, os.O_PATH))
