import pytest

from tests.portal.served import FILES, Served


@pytest.fixture(scope="session")
def served(make_course):
    """A portal whose course no test changes. Each test takes students of its own."""
    with Served(make_course(FILES)) as portal:
        yield portal
