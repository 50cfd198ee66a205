"""The folders that runners work in."""

import os
import shutil
import socket
import subprocess
from collections.abc import Callable
from pathlib import Path

from grader.runner.sandbox.helper import start_helper


class ScratchFolders:
    def __init__(self, parent: Path, before_removal: Callable[[Path], None]) -> None:
        self._parent, self._before_removal = parent, before_removal
        _, self.remover = start_helper(self._remove_on_request)
        self._being_removed = 0

    def make(self) -> Path:
        """The name is random, so that no runner can find another's folder or count them."""
        folder = self._parent / os.urandom(8).hex()  # A runner inherits any generator's state.
        folder.mkdir(0o700)
        return folder

    def remove(self, folder: Path) -> None:
        """Start to remove it. Unmounting waits for every core, so do other work meanwhile."""
        self.remover.sendall(f"{folder.name}\n".encode())
        self._being_removed += 1

    def finish_removing(self) -> None:
        if self._being_removed:
            self.remover.recv(self._being_removed, socket.MSG_WAITALL)
        self._being_removed = 0

    def _remove_on_request(self, server: socket.socket) -> None:
        for name in server.makefile():
            self._before_removal(folder := self._parent / name.strip())
            remove_tree(folder)
            server.sendall(b".")


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # Folders that are locked, or nested past Python's reach.
        for command in ["chmod", "-R", "u+rwX"], ["rm", "-rf"]:
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
