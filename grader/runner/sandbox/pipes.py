"""Pipes that are made in the scratch folder.

The kernel numbers its own pipes and sockets from one counter, which a runner could move for the
next one to read. So the filter refuses them, and these take their place.
"""

import errno
import io
import itertools
import os
import socket
from pathlib import Path
from typing import NoReturn

_numbers = itertools.count()


class _PipeEnd(io.FileIO):
    """As much of a socket as `asyncio` needs to wake its loop."""

    def recv(self, size: int) -> bytes:
        return os.read(self.fileno(), size)

    def send(self, data: bytes) -> int:
        return os.write(self.fileno(), data)

    def setblocking(self, blocking: bool) -> None:
        os.set_blocking(self.fileno(), blocking)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or not hasattr(socket.socket, name):
            raise AttributeError(name)
        raise PermissionError(errno.EPERM, "a socket")


def provide(scratch: Path) -> None:
    def pipe() -> tuple[int, int]:
        path = scratch / f".pipe-{next(_numbers)}"
        os.mkfifo(path)
        try:
            reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # Or it would wait for a writer.
            os.set_blocking(reader, True)
            return reader, os.open(path, os.O_WRONLY)
        finally:
            path.unlink()

    def socketpair() -> tuple[_PipeEnd, _PipeEnd]:
        reader, writer = pipe()
        return _PipeEnd(reader, "r"), _PipeEnd(writer, "w")

    os.pipe = pipe
    socket.socketpair = socketpair  # type: ignore[assignment]
