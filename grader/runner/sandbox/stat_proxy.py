"""Answering a runner's `stat` calls for it, without access times, where reading moves them."""

import contextlib
import ctypes
import errno
import fcntl
import os
import platform
import select
import socket
import struct
from functools import partial

import pyseccomp as seccomp

from grader.runner.sandbox import libc, syscalls
from grader.runner.sandbox.helper import start_helper
from grader.runner.sandbox.mounts import ReadOnlyView

# From linux/seccomp.h.
_RECEIVE, _SEND, _IS_STILL_WAITING, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082102, 0x40082104
_WAKE_ON_THIS_CORE = 1
_REQUEST = struct.Struct("=QIIiIQ6Q")
_REPLY = struct.Struct("=QqiI")

# The size of `struct stat`, and the places of its fields, which are the same on both.
_STAT_BYTES = {"x86_64": 144, "aarch64": 128}
_INODE, _ACCESSED, _MODIFIED, _CHANGED = (
    slice(8, 16),
    slice(72, 88),
    slice(88, 104),
    slice(104, 120),
)

_AT_SYMLINK_NOFOLLOW = 0x100
_AT_EMPTY_PATH = 0x1000
_RESOLVE_NO_MAGICLINKS = 0x02
_PATH_MAX = 4096
_CALLS = {
    seccomp.resolve_syscall(seccomp.Arch.NATIVE, name): name
    for name in ("stat", "lstat", "fstat", "newfstatat")
}


class StatProxy:
    def __init__(self, view: ReadOnlyView | None) -> None:
        if platform.machine() not in _STAT_BYTES:
            raise OSError(f"access times cannot be hidden on {platform.machine()}")
        rules = seccomp.SyscallFilter(seccomp.ALLOW)
        for name in _CALLS.values():
            rules.add_rule(syscalls.NOTIFY, name)
        self._filter = syscalls.as_bpf(rules)
        _, self.helper = start_helper(_serve, first=partial(_look_as_runner, view))

    def enter(self) -> None:
        libc.open_memory_to_helpers()
        socket.send_fds(self.helper, [b"."], [libc.load_seccomp_with_listener(self._filter)])


def _look_as_runner(view: ReadOnlyView | None) -> None:
    """Find no file that a runner could not, but for those in the working folder: `/proc`."""
    processes = os.open("/proc", os.O_PATH)
    if view:
        view.enter()
    os.fchdir(processes)
    libc.drop_privileges()


def _serve(server: socket.socket) -> None:
    waiting = select.poll()
    waiting.register(server, select.POLLIN)
    while True:
        for ready, events in waiting.poll():
            if ready == server.fileno():
                _, listeners, _, _ = socket.recv_fds(server, 1, 1)
                if not listeners:
                    return
                waiting.register(listeners[0], select.POLLIN)
                with contextlib.suppress(OSError):  # It is quicker, from Linux 6.6 on.
                    fcntl.ioctl(listeners[0], _SET_FLAGS, _WAKE_ON_THIS_CORE)
            elif events & select.POLLIN:
                with contextlib.suppress(FileNotFoundError):  # The caller has ended.
                    _answer(ready)
            else:
                waiting.unregister(ready)
                os.close(ready)


def _answer(listener: int) -> None:
    request = bytearray(_REQUEST.size)
    fcntl.ioctl(listener, _RECEIVE, request)
    ticket, thread, _, number, _, _, *args = _REQUEST.unpack(request)
    folder, path, result, flags = _as_fstatat(_CALLS[number], args)
    failure = 0
    try:
        with open(f"{thread}/mem", "r+b", buffering=0) as memory:  # noqa: PTH123 - quicker
            # If the caller still waits, its id has not passed to another process.
            fcntl.ioctl(listener, _IS_STILL_WAITING, struct.pack("Q", ticket))
            name = os.pread(memory.fileno(), _PATH_MAX, path).partition(b"\0")[0] if path else b""
            os.pwrite(memory.fileno(), _status(thread, folder, name, flags), result)
    except OSError as error:
        failure = error.errno or errno.EIO
    except OverflowError:
        failure = errno.EFAULT
    fcntl.ioctl(listener, _SEND, _REPLY.pack(ticket, 0, -failure, 0))


def _as_fstatat(call: str, args: list[int]) -> tuple[int, int, int, int]:
    """Return the descriptor, the addresses of the path and the result, and the flags."""
    descriptor = ctypes.c_int(args[0]).value
    if call == "newfstatat":
        return descriptor, args[1], args[2], args[3]
    if call == "fstat":
        return descriptor, 0, args[1], _AT_EMPTY_PATH
    return libc.AT_FDCWD, args[0], args[1], _AT_SYMLINK_NOFOLLOW if call == "lstat" else 0


def _status(thread: int, folder: int, name: bytes, flags: int) -> bytes:
    with contextlib.ExitStack() as opened:
        start = "cwd" if folder == libc.AT_FDCWD or name.startswith(b"/") else f"fd/{folder}"
        try:
            file = os.open(f"{thread}/{start}", os.O_PATH)
        except FileNotFoundError:
            raise OSError(errno.EBADF, "no such descriptor") from None
        opened.callback(os.close, file)
        if name or not flags & _AT_EMPTY_PATH:
            no_follow = os.O_NOFOLLOW if flags & _AT_SYMLINK_NOFOLLOW else 0
            # The links in /proc would lead to other processes' open files.
            how = struct.pack("3Q", os.O_PATH | no_follow, 0, _RESOLVE_NO_MAGICLINKS)
            file = libc.syscall("openat2", file, name, how, len(how))
            opened.callback(os.close, file)
        buffer = ctypes.create_string_buffer(_STAT_BYTES[platform.machine()])
        libc.syscall("newfstatat", file, b"", buffer, _AT_EMPTY_PATH)
        status = bytearray(buffer.raw)
        if os.fstatvfs(file).f_blocks == 0:  # As in /proc, files are dated and numbered on use.
            status[_MODIFIED] = status[_CHANGED] = bytes(16)
            status[_INODE] = bytes(8)
        status[_ACCESSED] = status[_MODIFIED]
        return bytes(status)
