import pytest

from grader.gradebook.book import Gradebook
from grader.reports.publish import publish
from tests.browser import chromium, serious_findings
from tests.reports.invented import OUTLINE, hand_in, hand_in_everything

MARKUP = "\"'></title></pre></code><script>document.title='ran'</script><u id=in>{{7*7}}`<u>`"
ODD_ID = "a&b #1 <u>"

each_page = pytest.mark.parametrize("name", ["reports/ada", "staff/ada", "index"])


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    with Gradebook(tmp_path_factory.mktemp("results"), create=True) as book:
        book.save_outline(OUTLINE)
        for student in "ada", ODD_ID:
            hand_in_everything(book, student, lambda field: f"{field} {MARKUP} {'w' * 200}")
        hand_in(book, "cy", unreadable=MARKUP)
        publish(book, "hw")
    with chromium() as browser:
        page = browser.new_page()

        def visit(name, *, width=1200, media="screen"):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(media=media)
            page.goto((book.out / "hw" / f"{name}.html").as_uri())
            return page

        yield visit


def unfolded(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return page


@each_page
def test_student_text_in_every_field_stays_text(visit, name):
    page = unfolded(visit(name))

    assert page.locator("script, u, svg").count() == 0
    assert page.title().startswith("Averages")
    assert "<script>document.title='ran'</script><u id=in>{{7*7}}" in page.inner_text("body")


@each_page
def test_a_page_needs_no_other_file(visit, name):
    page = visit(name)

    assert page.locator("img[src^='data:']").count() > 0
    assert page.locator("link, [src]:not([src^='data:'])").count() == 0


@each_page
def test_axe_finds_nothing_serious(visit, name):
    assert serious_findings(unfolded(visit(name))) == []


@each_page
def test_a_phone_needs_no_sideways_scrolling(visit, name):
    page = unfolded(visit(name, width=340))

    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_passed_exercises_are_folded_on_screen_but_printed(visit):
    is_shown = "document.querySelector('details table').checkVisibility()"

    assert not visit("reports/ada").evaluate(is_shown)
    assert visit("reports/ada", media="print").evaluate(is_shown)


def test_the_class_page_links_to_a_student_with_any_id(visit):
    page = visit("index")

    page.get_by_role("link", name=ODD_ID).first.click()
    page.get_by_role("link", name="report").click()

    assert ODD_ID in page.inner_text(".masthead")
    assert "/reports/" in page.url
