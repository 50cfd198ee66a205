"""The real command, on a really graded class of invented students, in real Chromium."""

import csv
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import chromium, serious_findings

RIGHT = "def mean(xs):\n    return sum(xs) / len(xs)\n"
WRONG = "def mean(xs):\n    return sum(xs) + 0.5\n"
MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


def notebook(code, answer):
    printed = nbformat.v4.new_output("display_data", {"text/html": MARKUP, "text/plain": MARKUP})
    cells = [
        nbformat.v4.new_code_cell(f"# {MARKUP}\n{code}", outputs=[printed]),
        nbformat.v4.new_markdown_cell(f"### Your answer (Q_WHY)\n{answer}"),
    ]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells))


COURSE = {
    "config.yaml": "seed: 1\nlibraries: [numpy]\nroster: roster.csv\n",
    "roster.csv": "id,name\nada,Ada Invented\neve,Eve Absent\n",
    "reference/hw.py": RIGHT,
    "assignments/hw/assignment.yaml": "title: Averages\n",
    "assignments/hw/exercises.py": '''
        from grader import exercise
        from reference import hw

        @exercise(hw.mean, points=6)
        def mean(rng, size):
            """The mean."""
            return (rng.uniform(1, 9, size).tolist(),)
        ''',
    "assignments/hw/questions.yaml": """
        - kind: written
          name: Q_WHY
          title: Why scale?
          prompt: Why do we scale features?
          points: 4
          rubric:
            - {id: scale, text: Names the scales, points: 3}
            - {id: fix, text: Proposes a fix, points: 1}
        """,
    "class/ada.py": RIGHT + 'Q_WHY = "Units differ."\n',
    "class/bob.py": WRONG + 'Q_WHY = "units  differ"\n',
    "class/cy.ipynb": notebook(WRONG, f"No idea. {MARKUP} [link](javascript:alert(1))"),
    "class/dee.ipynb": '{"cells": [',
}


class Server:
    def __init__(self, course, link, browser, run_grader):
        self.course, self.link, self.browser, self._run = course, link, browser, run_grader
        self.address = link.partition("/sign-in")[0]

    def run(self, *args):
        done = self._run(*args, cwd=self.course)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def open(self, path="/", link=None):
        page = self.browser.new_page()
        page.goto(link or self.link)
        page.goto(self.address + path)
        return page

    def invite(self, name):
        page = self.open("/team")
        page.get_by_label("A TA's name").fill(name)
        page.get_by_role("button", name="Make a link").click()
        return page.locator("#link").inner_text()

    def scores(self):
        with (self.course / "results/hw/grades.csv").open(encoding="utf-8-sig") as file:
            return {r["student"]: float(r["score"]) for r in csv.DictReader(file) if r["score"]}

    def reports_saying(self, text):
        reports = (self.course / "results/hw/reports").iterdir()
        return {path.stem for path in reports if text in path.read_text()}

    def expect_scores(self, **expected):
        eventually(self.scores, expected)


def eventually(read, expected):
    """Wait for files, which follow the edits by themselves."""
    deadline = time.monotonic() + 60
    while read() != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert read() == expected


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def graded(make_course, run_grader):
    course = make_course(COURSE)
    done = run_grader("grade", "class", "-a", "hw", cwd=course)
    assert done.returncode == 0, done.stderr
    shutil.copytree(course / "results", course / "untouched")
    return course


@contextmanager
def reviewing(course, port="0"):
    command = [sys.executable, "-m", "grader", "review", "--port", port, "--name", "Tess"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.fixture
def server(browser, graded, run_grader):
    shutil.rmtree(graded / "results")
    shutil.copytree(graded / "untouched", graded / "results")
    with reviewing(graded) as link:
        yield Server(graded, link, browser, run_grader)
        for context in browser.contexts:
            context.close()


def press_enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def override(page, score, reason):
    page.get_by_label("Score", exact=True).fill(score)
    page.get_by_label("Reason, for staff").fill(reason)
    press_enter(page)


def test_a_personal_link_signs_in_until_it_is_revoked(server):
    assert server.link.startswith("http://127.0.0.1:")
    stranger = server.browser.new_page()
    assert stranger.goto(server.address).status == 401

    link = server.invite("Tom")
    stranger.goto(link)
    expect(stranger.get_by_role("heading")).to_have_text("Assignments")
    expect(stranger.get_by_role("button", name="Sign out Tom")).to_be_visible()

    server.run("review", "--revoke", "tom")
    assert (stranger.reload().status, stranger.goto(link).status) == (401, 401)


def test_written_answers_are_marked_wholly_by_keyboard(server):
    page = server.open("/a/hw/")
    with page.expect_navigation():
        page.keyboard.press("m")
    expect(page.locator("h3")).to_have_text("Mark for all 2")
    page.keyboard.press("Enter")  # Nothing is chosen, so this must not give a zero.
    page.keyboard.press("Escape")
    page.keyboard.type("122cSay what to do: 1 line.")
    expect(page.locator("output")).to_have_text("3")
    press_enter(page)

    expect(page.locator(".answer")).to_contain_text("No idea.")
    page.keyboard.type("0s1a0.5")
    press_enter(page)

    expect(page.get_by_role("status")).to_contain_text("last group")
    server.expect_scores(ada=9, bob=3, cy=0.5)
    eventually(lambda: server.reports_saying("Say what to do: 1 line."), {"ada", "bob", "cy"})


def test_a_group_comment_reaches_every_member_and_a_late_one(server, tmp_path):
    page = server.open("/a/hw/items/mean/next")
    page.keyboard.type("a2")
    page.keyboard.press("Escape")
    page.keyboard.type("cDivide by the length.")
    press_enter(page)
    (tmp_path / "eve.py").write_text("def mean(values):\n    return 0.5 + sum(values)\n")
    server.run("grade", tmp_path / "eve.py", "-a", "hw")

    server.expect_scores(ada=6, bob=2, cy=2, eve=2)
    assert server.reports_saying("Divide by the length.") == {"bob", "cy", "eve"}


def test_an_override_survives_a_regrade_and_returns_to_the_queue(server, tmp_path):
    page = server.open("/a/hw/students/bob")
    override(page, "7.5", "Explained it in person")
    (tmp_path / "bob.py").write_text(RIGHT)
    server.run("grade", tmp_path / "bob.py", "-a", "hw")

    server.expect_scores(ada=6, bob=7.5, cy=0)
    page.goto(server.address + "/a/hw/")
    row = page.get_by_role("row", name="changed since its score was overridden")
    row.get_by_role("link", name="bob").click()
    expect(page.get_by_role("link", name="Attempt")).to_have_count(2)
    with page.expect_navigation():
        page.get_by_role("button", name="Override").click()
    expect(page.get_by_text("changed since")).to_have_count(0)


def test_two_tas_in_conflict_are_shown_both_changes(server):
    tess = server.open("/a/hw/students/dee")
    tom = server.open("/a/hw/students/dee", server.invite("Tom"))
    override(tess, "5", "Read the PDF")
    override(tom, "8", "Read the email")

    expect(tom.get_by_role("heading", level=1)).to_have_text("Tess changed this first")
    expect(tom.locator(".beside")).to_contain_text("5 of 10: Read the PDF")
    expect(tom.locator(".beside")).to_contain_text("8 of 10: Read the email")
    server.expect_scores(ada=6, bob=0, cy=0, dee=5)

    with tom.expect_navigation():
        tom.keyboard.press("r")
    expect(tom.locator(".score")).to_have_text("8 / 10")
    tess.goto(server.address + "/a/hw/log")
    tess.get_by_role("button", name="Undo").click()
    expect(tess.get_by_text("Undid change 2 by Tom.")).to_be_visible()
    tom.reload()
    expect(tom.locator(".score")).to_have_text("5 / 10")


def test_a_students_markup_stays_text_on_accessible_pages(server):
    page = server.open()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path in "", "items/Q_WHY/", "items/mean/next", "students/cy":
        page.goto(f"{server.address}/a/hw/{path}")
        assert page.title() != "ran"
        assert page.locator("main script, main [onerror], [href^=javascript]").count() == 0
        assert serious_findings(page) == []
    expect(page.locator(".work")).to_contain_text(MARKUP)
    assert all(url.startswith(server.address) for url in requested)

    page.locator("#L1-3 a").click()
    page.get_by_label("Comment on line 3").fill("Why a half?")
    press_enter(page)
    expect(page.locator("#L1-3 + .comment")).to_contain_text("Why a half?")


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_typed_text_outlives_other_forms_a_failed_save_and_a_conflict(server):
    page = server.open("/a/hw/students/bob")
    comment, reason = page.get_by_label("Comment on the whole"), page.get_by_label("for staff")
    comment.fill("Half a thought")
    override(page, "99", "Too much")
    click(page, "Go back to the form", "link")
    expect(reason).to_have_value("Too much")

    override(server.open("/a/hw/students/bob", server.invite("Tom")), "1", "Tom's")
    page.reload()
    override(page, "0,5", "Mine")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tom changed this first")
    click(page, "Hide names")
    assert "bob" not in page.url
    expect(reason).to_have_value("Mine")
    click(page, "Override")
    press(page, "r")

    expect(page.locator(".score")).to_have_text("0.5 / 10")
    expect(comment).to_have_value("Half a thought")
    expect(page.locator(".draft")).to_have_count(1)
    click(page, "Discard it")
    expect(comment).to_have_value("")


def test_a_draft_outlives_paging_and_a_restart(browser, graded):
    page = browser.new_page()
    with reviewing(graded) as link:
        address = link.partition("/sign-in")[0]
        page.goto(link)
        page.goto(f"{address}/a/hw/items/Q_WHY/next")
        page.keyboard.type("2cNot finished")
        page.keyboard.press("Escape")
        for key in "npj":
            press(page, key)
        expect(page.get_by_text("member 2 of 2")).to_be_visible()
        group = page.url
    with reviewing(graded, address.rpartition(":")[2]) as link:
        page.goto(link)
        page.goto(group)
        expect(page.get_by_label("Comment for the student")).to_have_value("Not finished")
        expect(page.locator("output")).to_have_text("1")
    page.close()


def test_a_draft_whose_group_is_gone_is_found_in_the_queue(server, tmp_path):
    page = server.open("/a/hw/items/mean/next")
    page.get_by_label("Comment for the student").fill(f"A long thought {MARKUP}")
    for student in "bob", "cy":
        (tmp_path / f"{student}.py").write_text(RIGHT)
    server.run("grade", tmp_path, "-a", "hw")
    assert page.reload().status == 404

    page.goto(server.address + "/a/hw/")
    expect(page.get_by_text(f"A long thought {MARKUP}")).to_be_visible()
    click(page, "Discard it")
    expect(page.get_by_text("Your unsaved drafts")).to_be_hidden()


def test_none_of_these_clears_the_groups_ticks_in_an_exception(server):
    page = server.open("/a/hw/items/Q_WHY/next")
    page.keyboard.type("12")
    press_enter(page)
    page.goto(server.address + "/a/hw/students/ada")
    item = page.locator("#item-Q_WHY")
    item.get_by_text("Mark this student alone").click()
    item.get_by_label("None of these").check()
    item.get_by_label("Add or take away").fill("0,5")
    click(page, "Save the exception")

    server.expect_scores(ada=6.5, bob=4, cy=0)


def test_a_name_in_a_saved_comment_is_unreadable_until_it_is_edited(server):
    page = server.open("/a/hw/students/bob")
    comment = page.get_by_label("Comment on the whole")
    comment.fill("See me, Bob.")
    click(page, "Save the comment")
    click(page, "Hide names")

    expect(comment).to_have_css("color", "rgba(0, 0, 0, 0)")
    comment.focus()
    expect(comment).not_to_have_css("color", "rgba(0, 0, 0, 0)")


def test_a_line_is_commented_on_by_keyboard(server):
    page = server.open("/a/hw/students/bob")
    for key in "l", "ArrowDown":
        page.keyboard.press(key)
    press_enter(page)
    expect(page.get_by_label("Comment on line 2")).to_be_focused()
    page.keyboard.type("Why a half?")
    press_enter(page)

    expect(page.locator("#L1-2 + .comment")).to_contain_text("Why a half?")


def test_pages_fit_a_phone_even_with_long_names(server):
    page = server.open("/a/hw/items/Q_WHY/", server.invite("Wolfeschlegelsteinhausen " * 2))
    page.set_viewport_size({"width": 390, "height": 800})
    for entry, value in ("scale", "2,5"), ("fix", "1,5"):
        page.get_by_label(f"Value of {entry}").fill(value)
    page.get_by_label("Why the rubric changes").fill("Agreed at the meeting")
    click(page, "Change")

    for path in "", "students", "students/cy", "items/Q_WHY/", "items/Q_WHY/next", "log":
        page.goto(f"{server.address}/a/hw/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
    for value in "+2.5", "+1.5":
        assert page.get_by_text(f"Worth {value}").bounding_box()["width"] > 200


def test_one_click_turns_a_comment_into_a_hint_for_later_work(server):
    page = server.open("/a/hw/items/mean/next")
    page.get_by_label("Comment").fill("What do you divide by?")
    with page.expect_navigation():
        page.get_by_role("button", name="keep the comment as a hint").click()
    expect(page.get_by_text("The hint is saved in the course")).to_be_visible()

    (server.course / "fay.py").write_text("def mean(values):\n    return 0.5 + sum(values)\n")
    try:
        server.run("grade", "fay.py", "-a", "hw", "--out", "next-year")
    finally:
        shutil.rmtree(server.course / "assignments/hw/hints")
    assert "What do you divide by?" in (server.course / "next-year/hw/reports/fay.html").read_text()
