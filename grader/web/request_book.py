"""The gradebook connection of the request in hand."""

from pathlib import Path

from flask import Flask, current_app, g

from grader.gradebook.book import Gradebook


def use_gradebook(app: Flask, out: Path) -> None:
    app.extensions["gradebook folder"] = out
    app.teardown_request(_close)


def book() -> Gradebook:
    if "book" not in g:
        g.book = Gradebook(current_app.extensions["gradebook folder"])
    opened: Gradebook = g.book
    return opened


def _close(_: BaseException | None) -> None:
    if opened := g.pop("book", None):
        opened.close()
