"""Process ids that say nothing about earlier runners.

The kernel numbers processes and threads in turn. So a runner could start as many threads as it
liked, and the next one would read that number from its own id.
"""

import os
import socket
import struct
from pathlib import Path

from grader.runner.sandbox import libc

_CLONE_NEWPID = 0x20000000
_LAST_ID = Path("/proc/sys/kernel/ns_last_pid")
_STARTS = range(1_000, 30_000)  # Every kernel has these ids.


class PrivateIds:
    """Moves this process into a namespace of ids. Raises OSError, unmoved, if that is not allowed.

    The server goes in as well, since whatever it learns is in the memory of every later runner.
    """

    def __init__(self) -> None:
        self._last_id = os.open(_LAST_ID, os.O_WRONLY)
        libc.call("unshare", _CLONE_NEWPID)
        if inside := os.fork():  # Only children are in the new namespace.
            os._exit(bool(os.waitpid(inside, 0)[1]))
        libc.die_with_parent(0)

    def shuffle(self) -> None:
        """Have the numbering go on from a random place."""
        start = _STARTS[int.from_bytes(os.urandom(4)) % len(_STARTS)]
        os.pwrite(self._last_id, b"%d" % start, 0)

    @staticmethod
    def send(line: socket.socket, message: bytes | bytearray, pid: int) -> None:
        """Send a process's id with the message. The kernel turns it into the receiver's own."""
        credentials = struct.pack("iII", pid, os.getuid(), os.getgid())
        line.sendmsg([message], [(socket.SOL_SOCKET, socket.SCM_CREDENTIALS, credentials)])
