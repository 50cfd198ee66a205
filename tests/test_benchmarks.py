"""The benchmarks take too long to run here, but a rename must not break them unseen."""

import subprocess
import sys

from tests.conftest import ROOT
from tests.pytorch import needs_torch


@needs_torch
def test_every_benchmark_can_be_imported():
    modules = ", ".join(f"benchmarks.{file.stem}" for file in ROOT.glob("benchmarks/*.py"))

    run = subprocess.run([sys.executable, "-c", f"import {modules}"], cwd=ROOT, capture_output=True)

    assert (run.returncode, run.stderr) == (0, b"")
