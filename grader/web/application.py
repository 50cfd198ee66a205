"""The Flask application that the portal and review each start from."""

from pathlib import Path

from flask import Flask
from werkzeug import Response

from grader.reports import markup, templating
from grader.web.request_book import use_gradebook


def new_application(module: str, out: Path, *, stylesheet: str, largest_form: int) -> Flask:
    """`module` lies beside the folders `templates` and `static`, which holds the `stylesheet`."""
    app = Flask(module)
    app.config.update(PROVIDE_AUTOMATIC_OPTIONS=False, MAX_CONTENT_LENGTH=largest_form)
    use_gradebook(app, out)
    templating.install(app.jinja_env)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True

    @app.get("/style.css", endpoint="stylesheet")
    def styles() -> Response:
        own = Path(app.root_path, "static", stylesheet).read_text(encoding="utf-8")
        return Response(str(templating.stylesheet()) + own, mimetype="text/css")

    return app


def warm_up(app: Flask) -> None:
    """Load the templates and libraries now, so that the first visit to each page is quick."""
    for name in app.jinja_env.list_templates(filter_func=lambda name: "/" not in name):
        app.jinja_env.get_template(name)
    markup.highlight("pass")
    markup.markdown("Text")
