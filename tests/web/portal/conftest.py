import pytest

from tests.web.portal.course import CLASS, TERM
from tests.web.portal.served import Served


@pytest.fixture(scope="session")
def served(make_course):
    """A portal whose course no test changes."""
    with Served(make_course(TERM)) as portal:
        yield portal


@pytest.fixture(scope="session")
def newcomer(served):
    """Return a student who has done nothing yet."""
    unused = iter(CLASS)
    return lambda: served.student(next(unused))


@pytest.fixture(scope="session")
def ta(served):
    return served.staff("ta", "Tess")
