import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports.markup import LONGEST_STYLED_TEXT, highlight, inline, markdown
from grader.reports.words import percent, points


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"<>&'\"#\n\f\\ x1é", '"""', "def ", "f'{", "</span>"])))
def test_highlighting_keeps_each_line_as_it_was(pieces):
    source = "".join(pieces)

    shown = [html.unescape(re.sub("<[^>]*>", "", line)) for line in highlight(source)]

    assert shown == [line.rstrip() for line in source.rstrip().split("\n")]


def test_code_is_coloured_unless_it_is_enormous():
    assert "<span" in highlight("return 1 < 2")[0]
    assert set(highlight("1 < 2\n" * LONGEST_STYLED_TEXT)) == {"1 &lt; 2"}


def test_backticks_mark_code():
    assert inline("Use `a < b`, <b>") == "Use <code>a &lt; b</code>, &lt;b&gt;"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "![x](http://example.invalid/x.png)",
        "[x](javascript:alert(1))",
        "<http://example.invalid>",
        "# A heading",
    ],
)
def test_markdown_makes_no_script_image_link_or_heading(text):
    assert re.findall(r"<(\w+)", markdown(text)) == ["p"]


def test_numbers_read_plainly():
    assert [points(n) for n in (100, 2.5, 0, 1 / 3, -0.001)] == ["100", "2.5", "0", "0.33", "0"]
    assert [percent(n) for n in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]
