"""Running a released template, as a student would."""

import os
import subprocess
import sys


def run_pytest(folder):
    """Run the public tests in a folder, where `grader` cannot be imported."""
    no_grader = "import sys, pytest; sys.modules['grader'] = None; sys.exit(pytest.main(['-q']))"
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-B", "-c", no_grader]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def run_cells(folder, cells):
    """Run the code of a notebook's cells in order, in one process."""
    (folder / "run.py").write_text("\n".join(cells))
    return subprocess.run([sys.executable, "run.py"], cwd=folder, capture_output=True, text=True)
