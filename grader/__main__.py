"""Where the `grader` command starts."""

import os
import sys

from grader.hash_seed import FIXED_HASH_SEED


def start() -> None:
    if not FIXED_HASH_SEED.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | FIXED_HASH_SEED)
    from grader.cli import main

    main()


if __name__ == "__main__":
    start()
