"""Turning text that nobody vouches for into HTML that only displays it."""

import re
from base64 import b64encode
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Longer text is shown plain: both libraries are slow on it, and a student chooses the length.
LONGEST_STYLED_TEXT = 50_000
LONGEST_STYLED_LINE = 2_000

_BACKTICKS = re.compile(r"`([^`\n]+)`")


def inline(text: str) -> Markup:
    """Return a message, with what stands in `backticks` set as code."""
    return Markup(_BACKTICKS.sub(r"<code>\1</code>", str(escape(text))))


def highlight(source: str) -> list[Markup]:
    """Return Python as one piece of HTML for each of its lines."""
    lines = [line.rstrip() for line in re.split(r"\r\n?|\n", source.rstrip())]
    if len(source) > LONGEST_STYLED_TEXT or max(map(len, lines)) > LONGEST_STYLED_LINE:
        return [escape(line) for line in lines]
    return list(_highlight("\n".join(lines)))


@lru_cache(maxsize=256)  # A class shares its counterexamples.
def _highlight(source: str) -> tuple[Markup, ...]:
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    html = pygments.highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return tuple(map(Markup, html.removesuffix("\n").split("\n")))


def markdown(text: str) -> Markup:
    """Return Markdown as HTML that runs nothing, loads nothing, and adds no heading to the page."""
    if len(text) > LONGEST_STYLED_TEXT:
        return Markup("<pre>{}</pre>").format(text)
    return _markdown(text)


@lru_cache(maxsize=256)  # A class shares its prompts.
def _markdown(text: str) -> Markup:
    parser = _markdown_parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag, token.attrs = "p", {"class": "heading"} if token.nesting > 0 else {}
    return Markup(parser.renderer.render(tokens, parser.options, {}))


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A link is left as typed, so that a reader sees where it would lead.
    inert = ["image", "link", "autolink", "reference"]
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(inert)


def image_uri(image: bytes | str) -> str:
    """Return the `src` of an <img> for PNG or JPEG bytes, or for SVG text, which is inert there."""
    if isinstance(image, str):
        kind, image = "svg+xml", image.encode()
    else:
        kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{b64encode(image).decode()}"
