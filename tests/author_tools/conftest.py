"""The grader as a user installs it, and small courses to break."""

import os
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


class Installed:
    """A virtual environment with the wheel in it. It borrows its dependencies from ours."""

    def __init__(self, folder, wheel):
        venv.create(folder, symlinks=True)
        self.site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        (self.site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
        zipfile.ZipFile(wheel).extractall(self.site)
        script = folder / "bin" / "grader"
        script.write_text(f"#!{folder}/bin/python\nfrom grader.__main__ import start\nstart()\n")
        script.chmod(0o755)
        self._environment = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"}

    def shell(self, commands, cwd):
        """Return what the commands print. All of them have to succeed."""
        done = subprocess.run(
            ["sh", "-ec", commands], cwd=cwd, env=self._environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The wheel is built from the sdist, which so has to be complete."""
    folder = tmp_path_factory.mktemp("installed")
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    shutil.unpack_archive(sdist, folder / "source", filter="data")
    [source] = (folder / "source").iterdir()
    [wheel] = WheelBuilder(str(source)).build(directory=str(folder), versions=["standard"])
    return Installed(folder / "venv", wheel)
