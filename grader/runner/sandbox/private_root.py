"""The wall around files for root without Landlock: another user, in a root of libraries alone."""

import contextlib
import os
import shutil
import socket
import stat
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from grader.records.result import Isolation
from grader.runner.sandbox import access_times, mounts, provided
from grader.runner.sandbox.readable import Readable
from grader.runner.sandbox.scratch import remove_tree

# Containers often have no more ids than 65,536. These lie above the ones given to people.
_USER_IDS = range(61_000, 65_000)
_PROTECTED_HARD_LINKS = Path("/proc/sys/fs/protected_hardlinks")


class PrivateRootWall:
    isolation: Isolation = "private root"

    def __init__(
        self, home: Path, readable: Readable, data: Mapping[str, str], prebuilt: Path | None
    ) -> None:
        self.helpers: list[socket.socket] = []
        self._root = home / "root"
        self._root.mkdir()
        self._can_mount = _mount_privately(self._root)
        self.root_for_judge = f"/proc/{os.getpid()}/root" if self._can_mount else ""
        if self._can_mount and mounts.has_network_mounts():
            copy_libraries(self._root, readable)
        elif self._can_mount:
            _fill(self._root, readable, _mount_folder)
        elif prebuilt:
            self._root = prebuilt
        else:
            copy_libraries(self._root, readable)
        _add_devices(self._root)

        # A prebuilt root is shared, so each server works in a folder of its own.
        self._own = Path(tempfile.mkdtemp(prefix="grader-", dir=self._root))
        self._own.chmod(0o711)
        self.scratch_parent = self._own / "scratch"
        self.scratch_parent.mkdir(0o711)
        provided.gather(data, self._own / "provided")

        self._to_pin_again: list[Path] = []
        if self._can_mount:
            mounts.bind(self.scratch_parent, self.scratch_parent)
            mounts.make_read_only(self._root)
        else:
            # In an image, old files and new ones are on different layers, and behave differently.
            access_times.add_sample(self._own)
            self._to_pin_again = [
                folder for folder in (self._root, self._own) if not access_times.hold_still(folder)
            ]
        # Linking to a library would move its change time, for a later runner to read.
        self.allows_hard_links = self._can_mount or (
            _PROTECTED_HARD_LINKS.exists() and _PROTECTED_HARD_LINKS.read_text().strip() == "1"
        )

    def enter(self, scratch: Path, limit_mb: int) -> Path:
        """Confine this process, and return its scratch folder as it now sees it."""
        if self._can_mount:
            mounts.mount_scratch(scratch, limit_mb)
        user = _USER_IDS[int.from_bytes(os.urandom(4)) % len(_USER_IDS)]
        os.chown(scratch, user, user)
        os.chroot(self._root)
        os.chdir("/")
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        return "/" / scratch.relative_to(self._root)

    def erase_traces(self, scratch: Path) -> None:
        if self._can_mount:
            with contextlib.suppress(OSError):  # The runner ended before it had mounted.
                mounts.detach(scratch)
        for folder in self._to_pin_again:
            access_times.pin(folder, leave_out=self.scratch_parent)

    def dismantle(self) -> None:
        if self._can_mount:
            mounts.detach(self._root)  # Removing the root must not reach the libraries.
        remove_tree(self._own)


def copy_libraries(root: Path, readable: Readable) -> None:
    """Fill a root without mounting anything. This takes seconds, or minutes under gVisor."""
    _fill(root, readable, _copy_folder)
    access_times.add_sample(root)


def _fill(root: Path, readable: Readable, graft_folder: Callable[[Path, Path], None]) -> None:
    def inside(path: Path | str) -> Path:
        return root / Path(path).relative_to("/")

    for path in readable.paths:
        if path.parts[1] not in ("dev", "proc", "sys"):
            inside(path).parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                graft_folder(path, inside(path))
            else:
                provided.link_or_copy(str(path), str(inside(path)))
    for alias in readable.aliases:
        link = inside(alias)
        if not any(os.path.islink(part) for part in (link, *link.parents)):  # noqa: PTH114
            with contextlib.suppress(OSError):  # It came with a grafted folder.
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(alias.resolve())
    inside(mounts.MEMORY_MAP).parent.mkdir(parents=True)
    inside(mounts.MEMORY_MAP).touch()


def _add_devices(root: Path) -> None:
    """An image may not keep devices, so they are made at each start."""
    (root / "dev").mkdir(exist_ok=True)
    for device in "dev/null", "dev/urandom":
        with contextlib.suppress(OSError):  # It exists, or cannot be made. Few programs miss it.
            os.mknod(root / device, stat.S_IFCHR, Path("/", device).stat().st_rdev)
            (root / device).chmod(0o666)


def _mount_privately(root: Path) -> bool:
    try:
        mounts.enter_new_namespace()
        mounts.bind(root, root)
    except OSError:  # Docker's default profile allows chroot, but no mounts.
        return False
    return True


def _mount_folder(source: Path, target: Path) -> None:
    target.mkdir()
    mounts.bind(source, target)
    mounts.make_read_only(target)


def _copy_folder(source: Path, target: Path) -> None:
    shutil.copytree(
        source, target, symlinks=True, copy_function=provided.link_or_copy, ignore=_unused
    )
    for folder, _, _ in os.walk(target):
        Path(folder).chmod(0o755)


def _unused(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name == "tests" or name.endswith((".a", ".pyi", ".h"))]
