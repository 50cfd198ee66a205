import pytest

from grader.author_tools.release.template import make_template
from grader.author_tools.scaffold.imported import import_master
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from tests.judge.notebooks import masters


class Imported:
    def __init__(self, root, name, source):
        self.root, course = root, find_course(root)
        self.said = "\n".join(import_master(course, name, root / source, sandbox=True))
        self.released = make_template(load_assignment(course, name)).files


@pytest.fixture(scope="session")
def import_files(make_course):
    return lambda name, source, files: Imported(make_course(files), name, source)


@pytest.fixture(scope="session")
def cubes(import_files):
    files = {
        "source/ps1/functions.ipynb": masters.notebook(masters.FUNCTIONS),
        "source/ps1/essay.ipynb": masters.notebook(masters.ESSAY),
        "source/ps1/cube.png": "a picture",
    }
    return import_files("hw", "source/ps1", files)


@pytest.fixture(scope="session")
def rain(import_files):
    files = {
        "old/rain.ipynb": masters.notebook(masters.RAIN),
        "old/rain.csv": masters.RAIN_CSV,
        "old/grades.csv": "not for students",
    }
    return import_files("rain", "old/rain.ipynb", files)
