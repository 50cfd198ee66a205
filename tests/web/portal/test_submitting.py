import io
import os
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from grader.author_tools.release import submit_cell
from grader.web.portal import limits
from tests import toy
from tests.intake.builders import notebook, zipped
from tests.web.portal.course import BUGGY, DOUBLE, TOY, small
from tests.web.portal.served import Served, run_submit_cell

HOSTILE = "<script>alert(1)</script>"


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page.text).split())


def test_each_attempt_has_a_report_and_says_what_improved(newcomer):
    student = newcomer()

    first = student.graded(student.submit(BUGGY))
    second = student.graded(student.submit(toy.RIGHT))

    assert first["score"] < second["score"] == 9
    assert second["counts"] and not student.ask(first["id"]).json()["counts"]
    assert "Does your loop reach the end?" in student.get(f"/receipts/{first['id']}").text
    assert re.search("Attempt 2 Counts .* Better: total Attempt 1", words(student.get("/a/toy/")))


@pytest.mark.parametrize(
    "files",
    [
        {"Untitled (1).ipynb": notebook(toy.RIGHT)},
        {"hw/toy.py": "from parts import *", "hw/parts.py": toy.RIGHT, "hw/.DS_Store": "x"},
        {"work.zip": zipped({"toy/toy.py": toy.RIGHT, "__MACOSX/._toy.py": "x"})},
        {"../../toy.py": toy.RIGHT},
        {"C:/Users/Zoë/toy.py": toy.RIGHT.encode("utf-8-sig")},
    ],
)
def test_work_earns_the_same_however_it_is_packed(newcomer, files):
    student = newcomer()

    assert student.graded(student.submit(files))["score"] == 9


def test_the_upload_is_kept_whole_with_what_grading_leaves_out(newcomer):
    student = newcomer()
    files = {"toy.py": toy.RIGHT.encode("utf-8-sig"), ".notes": os.urandom(999)}
    student.submit(files)

    kept = zipfile.ZipFile(io.BytesIO(student.get("/a/toy/attempts/1/upload").content))

    assert {name: kept.read(name) for name in kept.namelist()} == files


@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({"contest.ipynb": '{"cells": ['}, 422, "contest.ipynb"),
        ({"essay.pdf": "%PDF-1.4"}, 422, "essay.pdf"),
        ({"work.zip": "PK"}, 422, "not a ZIP"),
        ({}, 400, "No file was sent"),
        ({"contest.py": bytes(limits.UPLOAD_BYTES + 1)}, 413, "32 MB"),
        ({f"{n}.py": "" for n in range(limits.UPLOAD_FILES + 1)}, 413, "1,000 files"),
    ],
    ids=["cut off", "document", "bad zip", "nothing", "large", "many"],
)
def test_refused_work_is_explained_at_once_and_uses_no_attempt(newcomer, files, status, cause):
    student = newcomer()

    reply = student.send(files, "contest")

    assert reply.status_code == status
    assert cause in reply.json()["error"]
    assert "2 of 2 attempts left" in words(student.get("/a/contest/"))


def test_the_form_works_without_scripts(newcomer):
    student = newcomer()

    refused = student.post("/a/toy/attempts", {"file": ("toy.ipynb", "{")})
    accepted = student.post("/a/toy/attempts", {"file": ("toy.py", toy.RIGHT)})

    assert "no attempt was used" in refused.text and 'id="upload"' in refused.text
    assert "Attempt 1 was received" in words(accepted)


def test_nothing_shown_before_release_tells_a_right_guess_from_a_wrong_one(newcomer):
    seen = []
    for guess in "2.833", "7.777":
        student = newcomer()
        student.graded(student.submit(toy.RIGHT.replace(toy.TYPED, "\nDATA_MEAN = 1.111\n")))
        reply = student.graded(
            student.submit(toy.RIGHT.replace(toy.TYPED, f"\nDATA_MEAN = {guess}\n"))
        )
        pages = [words(student.get(path)) for path in ("/", "/a/toy/", "/a/toy/attempts/2")]
        text = str([reply | {"received_at": ""}, *pages])
        seen.append(re.sub(rf"{guess}|{reply['id']}|\bs\d+|\d\d:\d\d", "", text))

    assert seen[0] == seen[1]


def test_work_is_taken_only_while_an_assignment_is_open_to_that_student(served, newcomer):
    student, extended = newcomer(), served.student("ada")

    assert student.send(DOUBLE, "private").status_code == 404
    assert "opens on 1 January 2999, 00:00 UTC" in student.send(DOUBLE, "future").text
    assert "closed on 3 January 2020, 23:59 JST" in student.send(DOUBLE, "past").text
    assert extended.graded(extended.submit(DOUBLE, "past"))["score"] == 5
    assert "Due 1 January 2999, 23:59 JST, with your extension" in words(extended.get("/"))
    assert "private" not in student.get("/").text
    for path in "", "handout", "handout.md", "template.zip":
        assert student.get(f"/a/future/{path}").status_code == 403


def test_slip_days_keep_the_portal_open_until_they_are_spent(make_course):
    def closed(name, hours_ago):
        due = f"{datetime.now(UTC) - timedelta(hours=hours_ago):%F %T} UTC"
        return small(name, f"portal: {{closes: '{due}'}}\nlateness: {{deadline: '{due}'}}")

    config = {"config.yaml": TOY["config.yaml"] + "slip_days: 2\n", "roster.csv": "id\nada\nben\n"}
    course = make_course(config | closed("first", 30) | closed("second", 5))
    with Served(course) as portal:
        ada, ben = portal.student("ada"), portal.student("ben")

        assert ada.send(DOUBLE, "first").status_code == 201
        assert "closed on" in ada.send(DOUBLE, "second").text
        assert ben.send(DOUBLE, "second").status_code == 201


def test_nobody_who_could_have_read_the_answers_can_resubmit(newcomer, ta):
    student = newcomer()

    student.graded(student.submit(DOUBLE, "released"))

    assert student.send(DOUBLE, "released").status_code == 403
    assert "sent after the answers were released" in ta.get("/review/a/released/").text


def test_a_team_shares_its_attempts_its_daily_limit_and_its_place(served, newcomer, ta):
    ada, ben, rival = served.student("ada"), served.student("ben"), newcomer()
    receipt = ada.submit(DOUBLE, "contest")
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda each: each.send(DOUBLE, "contest"), [ada, ben] * 2))
    rival.graded(rival.submit(DOUBLE.replace("2 *", "1.5 *"), "contest"))

    assert sorted(reply.status_code for reply in replies) == [201, 429, 429, 429]
    assert ben.graded(receipt)["public_figures"] == {"double": 2}
    assert rival.ask(receipt).status_code == 404

    ben.post("/a/contest/leaderboard/name", name=HOSTILE)
    board = rival.get("/a/contest/leaderboard")
    assert "1 &lt;script&gt;alert(1)&lt;/script&gt; 2 2 Anonymous You 1.5" in words(board)
    assert not re.search(r"\b(ada|ben|owls|1\.625|2\.125)\b", board.text, re.IGNORECASE)
    assert rival.post("/a/contest/leaderboard/name", name=HOSTILE).status_code == 409
    assert "alert" not in ta.post("/a/contest/leaderboard/remove", student="ada").text


def test_uploads_past_the_rate_are_refused_with_the_time_to_wait(newcomer):
    student = newcomer()

    *allowed, last = [student.send({}) for _ in range(limits.UPLOADS_A_MINUTE + 1)]

    assert {reply.status_code for reply in allowed} == {400}
    assert last.status_code == 429 and 0 < int(last.headers["Retry-After"]) <= 61
    assert newcomer().send(toy.RIGHT).status_code == 201


def test_only_released_files_can_be_downloaded(served, newcomer):
    student = newcomer()

    template = zipfile.ZipFile(io.BytesIO(student.get("/a/toy/template.zip").content))

    assert template.namelist() == ["toy/toy.py"]
    assert re.search(r"<h2>Adding up</h2>\s.*>a\*b\*c<", student.get("/a/toy/handout").text)
    for path in "..%2f..%2freference%2ftoy.py", "exercises.py", "%2e%2e/private/handout.md":
        assert student.get(f"/a/toy/{path}").status_code == 404


def test_a_students_text_stays_text_on_every_page(served, newcomer, ta):
    student = newcomer()
    source = f"def double(x):\n    print({HOSTILE!r})\n    raise ValueError({HOSTILE!r})\n"
    refused = student.post("/a/released/attempts", {"file": ("<script>.pdf", "%PDF")})
    student.graded(student.submit({"<script>.py": source}, "released"))

    report = student.post("/a/released/regrade", item="double", reason=HOSTILE)
    queue = ta.get("/review/a/released/")
    answering = ta.get(re.findall(r'href="([^"]*)#regrade-', queue.text)[-1])

    for page in refused, report, queue, answering:
        assert "&lt;script&gt;" in page.text and "<script>" not in page.text


def test_a_regrade_can_be_asked_for_only_after_release_and_once_at_a_time(newcomer):
    student = newcomer()
    student.graded(student.submit(toy.RIGHT))
    student.graded(student.submit(DOUBLE, "released"))

    def ask(assignment, item, reason="Please look."):
        return student.post(f"/a/{assignment}/regrade", item=item, reason=reason).status_code

    assert ask("toy", "total") == 403
    assert ask("released", "double", " ") == ask("released", "double", "x" * 2001) == 400
    assert [ask("released", item) for item in ("other", "double", "double")] == [409, 200, 409]


def test_the_notebooks_cell_submits_with_a_key_that_it_does_not_keep(newcomer, tmp_path):
    student, cell = newcomer(), submit_cell.source("toy", "toy.ipynb")
    (tmp_path / "toy.ipynb").write_text(notebook(toy.RIGHT, cell))
    old, key = (re.search(r"Bearer ([\w-]+)", student.post("/a/toy/key").text) for _ in range(2))

    run = partial(run_submit_cell, cell, tmp_path)

    printed = run(f"{student.url}/#{key[1]}\n")

    assert "Score: 9 of 10 so far" in printed and key[1] not in printed
    assert "Not submitted" in run(f"{student.url}/#{old[1]}\n")
    assert run("") == "Nothing was submitted.\n"
    assert "How your work was read" not in student.get("/a/toy/attempts/1").text
