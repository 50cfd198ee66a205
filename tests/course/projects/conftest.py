import pytest

from grader.course.starters.project import skeletons
from grader.intake.work import read_work
from tests.course.projects import tiny


@pytest.fixture(scope="session")
def course(make_course):
    return make_course(tiny.FILES)


@pytest.fixture(scope="session")
def projects(course):
    return skeletons(course, ["one", "two", "shapes"])


@pytest.fixture
def read(projects, tmp_path_factory):
    """Return the work in `{path: content}`."""

    def read(files, name="one"):
        folder = tiny.write(tmp_path_factory.mktemp("student"), files)
        return read_work(folder, name, list, projects[name])

    return read
