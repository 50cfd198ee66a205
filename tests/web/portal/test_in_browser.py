"""The portal in Chromium, behind nginx as docs/portal.md sets it up."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import toy
from tests.browser import chromium
from tests.waiting import until
from tests.web.portal.course import BUGGY, TOY
from tests.web.portal.served import Served

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
LAPTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"}
PATIENCE = 40_000  # Milliseconds.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http { client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
       scgi_temp_path .; SERVER }
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture(scope="module")
def portal(make_course, tmp_path_factory):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("It needs nginx and openssl.")
    folder, outer, inner = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    manual = (Path(__file__).parents[3] / "docs/portal.md").read_text()
    server = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{outer}",
        r":8000": f":{inner}",
        r"\S+fullchain.pem": "cert",
        r"\S+privkey.pem": "key",
        "/var/log/nginx/": "",
    }.items():
        server = re.sub(documented, here, server)
    (folder / "nginx.conf").write_text(NGINX.replace("SERVER", server))
    command = [nginx, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "error.log"]
    with subprocess.Popen(command) as proxy:
        try:
            url = f"https://127.0.0.1:{outer}/ml"
            with Served(make_course(TOY), url=url, port=inner) as served:
                until(lambda: is_listening(outer))
                served.proxy_folder = folder
                yield served
        finally:
            proxy.terminate()


@pytest.fixture(scope="module")
def open_link(portal):
    with chromium() as browser:

        def open_link(link, device):
            page = browser.new_context(ignore_https_errors=True, **device).new_page()
            page.set_default_timeout(PATIENCE)
            page.on("filechooser", lambda _: None)  # Listening starts too late otherwise.
            page.goto(link)
            return page

        yield open_link


def tab_to(page, name):
    """Move by keyboard to the control whose text or label starts so."""
    page.wait_for_load_state()
    text = (
        "(e => e === document.body ? '' : (e.labels?.[0] ?? e).innerText)(document.activeElement)"
    )
    for _ in range(80):
        if page.evaluate(text).strip().startswith(name):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard cannot reach {name!r}.")


def follow(page, name):
    tab_to(page, name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def pick(page, path):
    tab_to(page, "Choose files")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files(path)


def sees(page, text):
    expect(page.locator("main")).to_contain_text(text, timeout=PATIENCE)


def check(page):
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_dropped_files_and_a_picked_folder_are_submitted(portal, open_link, tmp_path):
    page = open_link(portal.student("s0").link, LAPTOP)
    page.goto(f"{portal.url}/a/toy/")
    dropped = page.evaluate_handle(
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'toy.py')); return d }",
        BUGGY,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    sees(page, "Ready to submit: toy.py")
    page.get_by_role("button", name="Submit").click()
    sees(page, "Does your loop reach the end?")

    (tmp_path / "hw/lib").mkdir(parents=True)
    (tmp_path / "hw/toy.py").write_text("from lib.parts import *")
    (tmp_path / "hw/lib/parts.py").write_text(toy.RIGHT)
    page.goto(f"{portal.url}/a/toy/")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "hw")
    page.get_by_role("button", name="Submit").click()
    sees(page, "9 of 10")


def test_by_keyboard_from_the_link_to_a_second_attempt_and_a_settled_regrade(
    portal, open_link, tmp_path
):
    links = [portal.student(each).link for each in ("ada", "ben")]
    pages = list(map(open_link, links, [PHONE, LAPTOP]))
    for name, text in ("cut.ipynb", '{"cells": ['), ("bug.py", BUGGY), ("toy.py", toy.RIGHT):
        (tmp_path / name).write_text(text.replace(toy.TYPED, "DATA_MEAN = 2.8"))

    for page in pages:
        check(page)
        follow(page, "A toy")
        follow(page, "Handout")
        check(page)
        follow(page, "Submit")
        pick(page, tmp_path / "cut.ipynb")
        page.keyboard.press("Enter")
        sees(page, "no attempt was used")
        check(page)
        pick(page, tmp_path / "bug.py")
        follow(page, "Submit")
        sees(page, "Does your loop reach the end?")
        check(page)
        follow(page, "Submit another attempt")
        pick(page, tmp_path / "toy.py")
        follow(page, "Submit")
        sees(page, "Better: total")

    portal.write(
        "assignments/toy/assignment.yaml", "title: A toy\nportal: yes\nanswers_released: yes"
    )
    ta = open_link(portal.staff("ta", "Tess").link, LAPTOP)
    for page, name in zip(pages, ["Ada Abara", "Ben Brandt"], strict=True):
        until(lambda: page.reload() and page.get_by_text("Ask for a regrade").count())  # noqa: B023
        tab_to(page, "Ask for a regrade")
        page.keyboard.press("Enter")
        tab_to(page, "Exercise")
        page.keyboard.type("DATA")
        page.keyboard.press("Tab")
        page.keyboard.type("I rounded it.")
        check(page)
        follow(page, "Send the request")
        sees(page, "Waiting for a TA")

        ta.goto(f"{portal.url}/review/a/toy/")
        ta.get_by_role("row", name="I rounded it.").get_by_role("link", name=name).click()
        item = ta.locator("#item-DATA_MEAN")
        item.get_by_text("Mark this student alone").click()
        item.get_by_label("Add or take away points").fill("0.5")
        item.get_by_label("Comment for the student").fill("Nearly.")
        item.get_by_role("button", name="Save the exception").click()
        ta.get_by_label("Answer for the student").fill("Half a point is fair.")
        ta.get_by_role("button", name="Send the answer").click()
        sees(ta, "The student can now read your answer.")

        page.reload()
        sees(page, "Half a point is fair.")
        sees(page, "Its score went from 0 to 0.5 of 1.")
        sees(page, "9.5 of 10")
        check(page)

    [cookie] = pages[0].context.cookies()
    assert cookie["secure"] and cookie["httpOnly"] and cookie["path"] == "/ml"
    logs = "".join(path.read_text() for path in portal.proxy_folder.glob("*.log"))
    assert "/ml/a/toy/" in logs
    assert not [link for link in links if link.rpartition("/")[2] in logs]
