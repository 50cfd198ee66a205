"""Processes that work for the fork server.

Every runner starts as a copy of the server's memory, freed parts included. So whatever a runner
chose, such as a file's name, is handled in a helper and never in the server.
"""

import os
import socket
from collections.abc import Callable

FIRST_FREE_DESCRIPTOR = 3


def start_helper(
    work: Callable[[socket.socket], None], first: Callable[[], None] = lambda: None
) -> tuple[int, socket.socket]:
    """Fork a process that does `work`, and return its id and a line to it.

    It does `first` while it still has the server's descriptors.
    """
    ours, theirs = socket.socketpair()
    if (pid := os.fork()) == 0:
        try:
            first()
            os.dup2(theirs.fileno(), FIRST_FREE_DESCRIPTOR)
            close_descriptors_after(FIRST_FREE_DESCRIPTOR)
            work(socket.socket(fileno=FIRST_FREE_DESCRIPTOR))
        finally:
            os._exit(0)
    theirs.close()
    return pid, ours


def close_descriptors_after(last: int) -> None:
    os.closerange(last + 1, min(os.sysconf("SC_OPEN_MAX"), 2**20))
