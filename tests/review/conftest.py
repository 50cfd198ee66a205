import pytest

from grader.gradebook.book import Gradebook
from tests.gradebook.invented import OUTLINE


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "out", create=True) as book:
        book.save_outline(OUTLINE)
        yield book
