"""The wall around files for root without Landlock: another user, in a root of libraries alone."""

import contextlib
import os
import shutil
import stat
from pathlib import Path

from grader.records.result import Isolation
from grader.runner.sandbox import libc
from grader.runner.sandbox.readable import Readable

_CLONE_NEWNS = 0x00020000
_MS_BIND = 0x1000
_MS_REC = 0x4000
_MS_PRIVATE = 0x40000
_MS_REMOUNT_READ_ONLY = 0x20 | 0x1
_MNT_DETACH = 2

# Containers often have no more ids than 65,536. These lie above the ones given to people.
_USER_IDS = range(61_000, 65_000)


class PrivateRootWall:
    isolation: Isolation = "private root"

    def __init__(self, home: Path, readable: Readable) -> None:
        self._root = home / "root"
        self.scratch_parent = self._root / "scratch"
        os.umask(0o022)
        self.scratch_parent.mkdir(0o711, parents=True)
        self._can_mount = _enter_mount_namespace(self._root)
        for path in readable.paths:
            if path.parts[1] not in ("dev", "proc", "sys"):
                self._graft(path)
        for alias in readable.aliases:
            link = self._inside(alias)
            if not any(os.path.islink(part) for part in (link, *link.parents)):  # noqa: PTH114
                with contextlib.suppress(OSError):  # It came with a grafted folder.
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(alias.resolve())
        # scikit-learn looks here for thread pools to limit, and needs none.
        self._inside(Path("/proc/self")).mkdir(parents=True)
        self._inside(Path("/proc/self/maps")).touch()
        self._inside(Path("/dev")).mkdir()
        for device in Path(os.devnull), Path("/dev/urandom"):
            with contextlib.suppress(OSError):  # Few programs miss them.
                os.mknod(self._inside(device), stat.S_IFCHR, device.stat().st_rdev)
                self._inside(device).chmod(0o666)

    def enter(self, scratch: Path) -> Path:
        """Confine this process, and return its scratch folder as it now sees it."""
        # Scratch folders are numbered, so runners that are alive together differ in their user.
        user = _USER_IDS[int(scratch.name) % len(_USER_IDS)]
        os.chown(scratch, user, user)
        os.chroot(self._root)
        os.chdir("/")
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        return "/" / scratch.relative_to(self._root)

    def dismantle(self) -> None:
        """Detach the libraries, so that removing the root cannot reach them."""
        if self._can_mount:
            libc.call("umount2", bytes(self._root), _MNT_DETACH)

    def _inside(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _graft(self, path: Path) -> None:
        target = self._inside(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not path.is_dir():
            _link_or_copy(str(path), str(target))
        elif self._can_mount:
            target.mkdir()
            libc.call("mount", bytes(path), bytes(target), None, _MS_BIND | _MS_REC, None)
            libc.call("mount", None, bytes(target), None, _MS_BIND | _MS_REMOUNT_READ_ONLY, None)
        else:
            shutil.copytree(
                path, target, symlinks=True, copy_function=_link_or_copy, ignore=_unused
            )
            for folder, _, _ in os.walk(target):
                Path(folder).chmod(0o755)


def _enter_mount_namespace(root: Path) -> bool:
    try:
        libc.call("unshare", _CLONE_NEWNS)
        libc.call("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)
        libc.call("mount", bytes(root), bytes(root), None, _MS_BIND, None)
    except OSError:  # Docker's default profile allows chroot, but no mounts.
        return False
    return True


def _unused(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name == "tests" or name.endswith((".a", ".pyi", ".h"))]


def _link_or_copy(source: str, target: str) -> None:
    # A link shares the file's mode, which must let the runner's user read it and not write it.
    if Path(source).stat().st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
        with contextlib.suppress(OSError):  # It is on another file system.
            os.link(source, target)
            return
    shutil.copyfile(source, target)
    shutil.copystat(source, target)  # Bytecode is valid for one modification time.
    Path(target).chmod(0o755)
