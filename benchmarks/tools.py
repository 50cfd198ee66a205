"""Times `grader release` and `grader verify` on each bundled assignment."""

import resource
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]


def timed(*args: str) -> str:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    cpu_before, before = cpu(), time.perf_counter()
    command = [sys.executable, "-m", "grader", *args]
    subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return f"{time.perf_counter() - before:5.1f} s ({cpu() - cpu_before:4.1f} s of CPU)"


if __name__ == "__main__":
    for name in sorted(path.parent.name for path in ROOT.glob("assignments/*/assignment.yaml")):
        print(
            f"{name:8} release {timed('release', '--check', name)}  verify {timed('verify', name)}"
        )
