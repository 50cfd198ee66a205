import zipfile

import pytest
from click.testing import CliRunner

import grader.cli.lms  # noqa: F401  It registers the commands.
from grader.cli import commands
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.lms import http
from tests.lms.canvas_stand_in import Canvas, FileStore
from tests.lms.classes import OUTLINE
from tests.lms.moodle_stand_in import Moodle
from tests.lms.servers import TOKEN


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "results", create=True) as book:
        book.database.run("PRAGMA synchronous = OFF")
        book.save_outline(OUTLINE)
        yield book


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run a command in this process, where waiting can be cut short. Errors join its output."""
    (tmp_path / "assignments/hw1").mkdir(parents=True)
    (tmp_path / "assignments/hw1/assignment.yaml").write_text("title: Homework one")
    (tmp_path / "config.yaml").write_text("seed: 1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(http, "FIRST_PAUSE_SECONDS", 0.001)
    tokens = {"CANVAS_TOKEN": TOKEN, "MOODLE_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}

    def run(*args, answer=None, **env):
        result = CliRunner().invoke(commands, list(map(str, args)), input=answer, env=tokens | env)
        if not isinstance(result.exception, GraderError | SystemExit | None):
            raise result.exception
        error = result.exception if isinstance(result.exception, GraderError) else ""
        result.text = f"{result.output}{error}"
        assert TOKEN not in result.text
        return result

    return run


@pytest.fixture
def export(command, tmp_path):
    def run(lms, content, *options):
        (tmp_path / "lms.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        done = command("export", lms, "-a", "hw1", "--gradebook", "lms.csv", "--to", "up", *options)
        sheet, reports = (
            tmp_path / f"up/hw1-{lms}-{end}" for end in ("grades.csv", "feedback.zip")
        )
        done.sheet = sheet.read_bytes() if sheet.exists() else None
        done.reports = {}
        if reports.exists():
            with zipfile.ZipFile(reports) as archive:
                done.reports = {name: archive.read(name).decode() for name in archive.namelist()}
        return done

    return run


@pytest.fixture
def canvas(command):
    """`canvas.run("push", ...)` runs a command against the stand-in."""
    with FileStore() as store, Canvas(store) as server:
        where = "canvas", "-a", "hw1", "--url", server.url, "--lms-course", 7
        server.run = lambda verb, *rest, **more: command(verb, *where, *rest, **more)
        yield server
    assert not store.saw_the_token()


@pytest.fixture
def moodle(command):
    with Moodle() as server:
        where = "moodle", "-a", "hw1", "--url", server.url, "--lms-course", 2
        server.run = lambda verb, *rest, **more: command(verb, *where, *rest, **more)
        yield server
