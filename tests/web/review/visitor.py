"""A TA at the review site, without a browser."""

import html
import re

from grader.web.review.app import create_app
from grader.web.review.site import Site

ANSWER = "wrote Units differ."  # The group of the invented students' usual written answer.


def review_app(book):
    app = create_app(Site(book.out, "Tess", "http://localhost", owner_token="owner"))
    app.testing = True
    return app


def words(page):
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", page).split()))


class Visitor:
    def __init__(self, app, token):
        self.client = app.test_client()
        self.form_token = self.field(f"/sign-in/{token}", "form_token")

    def html(self, path):
        response = self.client.get(path, follow_redirects=True)
        assert response.status_code == 200, path
        return response.text

    def read(self, path):
        return words(self.html(path))

    def field(self, path, name):
        return re.search(rf'name="{name}" value="([^"]+)"', self.html(path))[1]

    def post(self, path, headers=None, **form):
        return self.client.post(path, data={"form_token": self.form_token} | form, headers=headers)

    def save(self, path, **form):
        """Send a form from a page that was just loaded. Return the words of the next page."""
        response = self.post(f"/a/hw/{path}", seen=self.field("/a/hw/log", "seen"), **form)
        assert response.status_code == 303, words(response.text)
        return self.read(response.location)

    def buttons(self, verb="Undo"):
        """Return where the Log's Undo or Redo buttons lead, from the top down."""
        forms = self.html("/a/hw/log").split("<form")
        return [re.search(r"log/\d+/undo", each)[0] for each in forms if f">{verb}<" in each]

    def undo(self):
        return self.save(self.buttons()[0])
