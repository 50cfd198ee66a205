"""Launching a fork server's process, which imports what it can and then waits for its settings."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import platformdirs

from grader.hash_seed import FIXED_HASH_SEED

PACKAGE = Path(__file__).parents[1]
_START = """
import gc, sys
sys.path[:] = sys.argv[1:-2]
gc.disable()  # Imports make many objects and no garbage.
from grader.runner.server import main
gc.freeze()
gc.enable()
main()
"""
_ENVIRONMENT = {
    "CUDA_VISIBLE_DEVICES": "",  # No device can be opened, so `cuda.is_available()` says so.
    "GRADER": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs` then runs in turn, as no process can be started.
    "LC_ALL": "C.UTF-8",
    "MALLOC_ARENA_MAX": "1",  # Or each thread would take 64 MB of the allowance.
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PATH": os.defpath,
    "PYTHONUTF8": "1",
    **FIXED_HASH_SEED,
}
# Some machines need these to run Python or BLAS at all.
_PASSED_ON = "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"


class Process(Protocol):
    """The part of `Popen` that a fork server needs."""

    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...

    def kill(self) -> None: ...


class Launched(NamedTuple):
    process: Process
    control: socket.socket
    home: str  # A private folder, in which it will look for `settings.json`.


def launch(course: Path, libraries: Sequence[str] = ()) -> Launched:
    """Start a server that imports these `libraries` while it waits."""
    environment = _ENVIRONMENT | {
        name: os.environ[name] for name in _PASSED_ON if name in os.environ
    }
    # Without its list of fonts, importing matplotlib takes seconds.
    environment["MPLCONFIGDIR"] = str(platformdirs.user_cache_path("grader") / "matplotlib")
    path = [entry for entry in sys.path if Path(entry).resolve() not in (Path.cwd(), course)]
    home = tempfile.mkdtemp(prefix="grader-")
    control, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-Pc", _START, *path, PACKAGE.parent, " ".join(libraries), home],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            env=environment,
            cwd="/",
            start_new_session=True,  # Ctrl-C stops the judge, and then the server.
        )
    return Launched(process, control, home)
