from itertools import count

import pytest

from tests.intake.builders import work_at, write, zipped


@pytest.fixture(params=["folder", "zip"])
def pack(request, tmp_path):
    """Store files under a name, once as a folder and once as a ZIP, and return the path."""
    homes = (tmp_path / f"run{number}" for number in count())

    def pack(files, name="subs"):
        if request.param == "folder":
            return write(next(homes) / name, files)
        return write(next(homes), {f"{name}.zip": zipped(files)}) / f"{name}.zip"

    return pack


@pytest.fixture
def read(pack):
    """Return the work in one student's files."""
    return lambda files: work_at(pack(files, "ada"))
