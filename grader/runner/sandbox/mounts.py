"""Mount namespaces. Reading through a read-only mount leaves no access time behind."""

import os
import socket
import struct
from collections.abc import Iterable
from pathlib import Path

from grader.runner.sandbox import libc
from grader.runner.sandbox.helper import start_helper

_CLONE_NEWNS = 0x00020000
_CLONE_NEWUSER = 0x10000000
_MS_BIND = 0x1000
_MS_REC = 0x4000
_MS_PRIVATE = 0x40000
_MS_REMOUNT_READ_ONLY = 0x20 | 0x1
_MNT_DETACH = 2
_MOUNT_ATTR_RDONLY = 1
_AT_RECURSIVE = 0x8000
_SPARE_MB = 512

# A file here is dated by the first look at it, which even a read-only mount cannot prevent.
KERNEL_FOLDERS = Path("/proc"), Path("/sys")
# threadpoolctl, which scikit-learn calls, looks here for thread pools to limit. Empty will do.
MEMORY_MAP = Path("/proc/self/maps")
# On any other, such as NFS, a server may record access times whatever the mount says.
_LOCAL_FILE_SYSTEMS = """
    autofs bcachefs btrfs erofs exfat ext2 ext3 ext4 f2fs iso9660 nsfs ntfs3 overlay rootfs squashfs
    tmpfs vfat xfs zfs
"""
_SYSTEM_FOLDERS = "/proc/", "/sys/", "/dev/", "/run/"


def has_network_mounts() -> bool:
    mounted = (line.split() for line in os.fsdecode(Path("/proc/mounts").read_bytes()).splitlines())
    kinds = {
        kind for _, folder, kind, *_ in mounted if not f"{folder}/".startswith(_SYSTEM_FOLDERS)
    }
    return not kinds <= set(_LOCAL_FILE_SYSTEMS.split())


def enter_new_namespace() -> None:
    libc.call("unshare", _CLONE_NEWNS)
    libc.call("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)


def bind(source: Path, target: Path) -> None:
    libc.call("mount", bytes(source), bytes(target), None, _MS_BIND | _MS_REC, None)


def make_read_only(mount: Path) -> None:
    libc.call("mount", None, bytes(mount), None, _MS_BIND | _MS_REMOUNT_READ_ONLY, None)


def detach(mount: Path) -> None:
    libc.call("umount2", bytes(mount), _MNT_DETACH)


def mount_scratch(folder: Path, limit_mb: int) -> None:
    """Give a runner a file system of its own, whose inode numbers count no other runner's files."""
    # The watchdog applies the limit. This bounds what is written between two of its looks.
    options = f"mode=700,size={limit_mb + _SPARE_MB}m,nr_inodes=100k"
    libc.call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, options.encode())


class ReadOnlyView:
    """This machine's files, all read-only but for one folder. Raises OSError if it is not allowed.

    The server stays outside, since it writes bytecode and matplotlib's list of fonts. An ordinary
    user's server joins the view's user namespace, in which its runners may mount.
    """

    def __init__(self, writable: Path, readable: Iterable[Path]) -> None:
        def build(server: socket.socket) -> None:
            _build_view(writable, readable)
            server.sendall(b".")
            server.recv(1)

        pid, builder = start_helper(build)
        try:
            if not builder.recv(1):
                raise PermissionError("mounting is not allowed")
            self._namespace = os.open(f"/proc/{pid}/ns/mnt", os.O_RDONLY)
            self._root = os.open(f"/proc/{pid}/root", os.O_PATH)
            if not (users := Path(f"/proc/{pid}/ns/user")).samefile("/proc/self/ns/user"):
                with users.open("rb") as namespace:
                    libc.call("setns", namespace.fileno(), 0)
            self.from_outside = f"/proc/{os.getpid()}/fd/{self._root}"
        finally:
            builder.close()
            os.waitpid(pid, 0)

    def enter(self) -> None:
        libc.call("setns", self._namespace, 0)
        os.fchdir(self._root)  # Joining a namespace undoes any chroot that we were started in.
        os.chroot(".")


def _build_view(writable: Path, readable: Iterable[Path]) -> None:
    try:
        enter_new_namespace()
    except PermissionError:
        _enter_new_user_namespace()
        enter_new_namespace()
    for folder in filter(Path.exists, KERNEL_FOLDERS):
        _cover(folder, [path for path in readable if path.is_relative_to(folder)])
    MEMORY_MAP.parent.mkdir()
    MEMORY_MAP.touch()
    bind(writable, writable)
    _change_mounts(Path("/"), add=_MOUNT_ATTR_RDONLY)
    _change_mounts(writable, remove=_MOUNT_ATTR_RDONLY)


def _enter_new_user_namespace() -> None:
    user, group = os.geteuid(), os.getegid()
    libc.call("unshare", _CLONE_NEWUSER)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def _cover(folder: Path, kept: list[Path]) -> None:
    """Hide all of `folder` but these files."""
    os.chdir(folder)  # Relative paths go on leading to what is covered.
    libc.call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, b"mode=755")
    for file in kept:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        bind(file.relative_to(folder), file)


def _change_mounts(top: Path, *, add: int = 0, remove: int = 0) -> None:
    change = struct.pack("4Q", add, remove, 0, 0)
    libc.syscall("mount_setattr", libc.AT_FDCWD, bytes(top), _AT_RECURSIVE, change, len(change))
