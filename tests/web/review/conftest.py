import pytest

from grader.gradebook import reviewers
from grader.gradebook.book import Gradebook
from tests.gradebook.invented import OUTLINE, hand_in
from tests.web.review.visitor import Visitor, review_app


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "out", create=True) as book:
        book.save_outline(OUTLINE)
        yield book


@pytest.fixture
def app(book):
    hand_in(book, "ada", 0.5)
    return review_app(book)


@pytest.fixture
def tess(app):
    return Visitor(app, "owner")


@pytest.fixture
def tom(app, book):
    return Visitor(app, reviewers.invite(book, "Tom"))
