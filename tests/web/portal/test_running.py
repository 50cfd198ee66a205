"""What happens to a portal in the course of a term."""

import csv
import itertools
import threading
from contextlib import suppress

import psutil
import pytest
import requests

from grader.gradebook.backup import back_up, restore
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Mark, Subject
from grader.gradebook.links import link_tokens, revoke_link
from grader.gradebook.reviewers import invite, revoke
from grader.gradebook.sessions import link_holder
from grader.policy.grades import student_grade
from grader.records.grade import Enrolled
from tests import toy
from tests.waiting import until
from tests.web.portal.course import BUGGY, DOUBLE, ROSTER, TOY, small
from tests.web.portal.served import Person, Served


@pytest.fixture(scope="module")
def portal(make_course):
    with Served(make_course(TOY)) as running:
        yield running


def test_after_a_kill_every_receipt_is_graded_with_its_original_time(portal):
    students, receipts = [portal.student(f"s{n}") for n in range(4)], []

    def keep_sending(student):
        with suppress(requests.RequestException):
            for number in range(4):
                reply = student.send(f"{BUGGY}\nN = {student.token[:6]!r}, {number}\n")
                receipts.append((student, reply.json()))

    senders = [threading.Thread(target=keep_sending, args=[each]) for each in students]
    for sender in senders:
        sender.start()
    until(lambda: len(receipts) >= 6)
    family = psutil.Process(portal.process.pid).children(recursive=True)
    portal.kill()
    for sender in senders:
        sender.join()
    until(lambda: not any(map(is_running, family)))
    portal.start()

    for student, receipt in receipts:
        graded = student.graded(receipt["id"])
        assert graded["received_at"] == receipt["received_at"] and 0 < graded["score"] < 9


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_work_is_graded_again_when_its_worker_is_killed(portal):
    student = portal.student("s10")
    student.graded(student.submit(toy.RIGHT))
    receipt = student.submit(toy.RIGHT + "while True: pass")

    children = psutil.Process(portal.process.pid).children()
    workers = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    assert workers
    for worker in workers:
        worker.kill()

    assert student.graded(receipt)["score"] == 9


def test_a_broken_course_takes_work_and_grades_it_once_mended(portal):
    student, staff = portal.student("s11"), portal.staff("ta", "Tess")
    earlier = student.graded(student.submit(BUGGY))
    exercises = portal.course / "assignments/toy/exercises.py"

    exercises.write_text("import os\nos._exit(1)\n")
    until(lambda: "crashed" in staff.get("/").text)
    receipt = student.submit(toy.RIGHT + "\nBROKEN = 1")
    assert student.ask(earlier["id"]).json()["score"] == earlier["score"]
    assert "crashed" not in student.get("/").text

    portal.write("config.yaml", "seed: [")
    portal.kill()
    portal.start()
    after_restart = student.submit(toy.RIGHT + "\nBROKEN = 2")
    assert student.ask(receipt).json()["state"] == "queued"

    portal.write("config.yaml", TOY["config.yaml"])
    exercises.write_text(toy.EXERCISES)
    assert student.graded(receipt)["score"] == student.graded(after_restart)["score"] == 9
    until(lambda: "mending" not in staff.get("/").text)


def test_a_new_assignment_a_new_reference_and_the_roster_are_picked_up(portal):
    student, leaver = portal.student("s12"), portal.student("s13")
    assert leaver.get("/").ok
    for path, text in (small("new", "portal: true") | small("draft", "portal: [")).items():
        portal.write(path, text)
    until(lambda: "The new one" in student.get("/").text)
    receipt = student.submit(DOUBLE, "new")
    assert student.graded(receipt)["score"] == 5

    portal.write("reference/new.py", DOUBLE.replace("2 *", "3 *"))
    portal.write("roster.csv", ROSTER.replace("s13,,\n", ""))

    until(lambda: student.ask(receipt).json().get("score") == 0)
    until(lambda: leaver.get("/").status_code == 401)


def test_a_mark_follows_a_group_that_a_regrade_only_renames(portal):
    files = small("marked", "portal: true")
    for path, text in files.items():
        portal.write(path, text)
    student = portal.student("s15")
    until(lambda: "The marked one" in student.get("/").text)
    student.graded(student.submit(DOUBLE.replace("2 *", "5 *"), "marked"))

    with Gradebook(portal.out) as book:

        def group():
            [[attempt]] = book.attempts("marked").values()
            return attempt.brief.outcomes[0].behaviour

        until(lambda: not book.unexplained("marked"))
        old, log = group(), book.edits("marked")
        mark = Mark(points=2, group=old)
        log.add(Subject("group", "", "double", old), mark, who="Tess", why="", seen=0)
        exercises = "assignments/marked/exercises.py"
        portal.write(exercises, files[exercises].replace("(1, 99)", "(100, 999)"))

        until(lambda: old != log.since(0)[0].subject.target == group())
        grade = student_grade(book, "marked", "s15")
        assert (grade.score, grade.needs_review) == (2, False)


def test_a_backup_made_while_it_runs_restores_links_uploads_and_waiting_work(portal, tmp_path):
    student = portal.student("s14")
    slow = toy.RIGHT + "while True: pass\n"
    receipts = [student.submit(f"{slow}# {number}") for number in range(3)]

    portal.run("backup", tmp_path / "copy.db")
    assert "already exists" in portal.run("backup", tmp_path / "copy.db", fails=True)
    assert "still holds" in portal.run("restore", tmp_path / "copy.db", fails=True)
    (tmp_path / "cut.db").write_bytes((tmp_path / "copy.db").read_bytes()[:-5000])
    portal.kill()
    portal.out.rename(tmp_path / "lost")
    assert "not a whole gradebook" in portal.run("restore", tmp_path / "cut.db", fails=True)
    portal.run("restore", tmp_path / "copy.db")
    portal.start()

    assert [student.graded(each)["score"] for each in receipts] == [9, 9, 9]
    assert student.get("/a/toy/attempts/3/upload").text == f"{slow}# 2"


def test_a_restore_does_not_bring_back_a_link_that_was_ended(tmp_path):
    ada, ben = Enrolled("ada"), Enrolled("ben")
    with Gradebook(out := tmp_path / "out", create=True) as book:
        book.save_course(tmp_path, [ada, ben])
        tokens = link_tokens(book, [ada, ben]) | {name: invite(book, name) for name in "XYZ"}
        back_up(book, tmp_path / "copy.db")
        revoke_link(book, ada)
        revoke(book, "X")
        invite(book, "Y")
    for each in out.glob("gradebook.db*"):
        each.unlink()

    restore(tmp_path / "copy.db", out)

    with Gradebook(out) as book:
        assert [who for who, token in tokens.items() if link_holder(book, token)] == ["ben", "Z"]


def test_grade_export_and_forget_work_while_it_runs(portal, tmp_path):
    ada, ben = portal.student("ada"), portal.student("ben")
    ada.graded(ada.submit({"toy.py": toy.RIGHT + "# Only Ada wrote this.", ".n": "Her own note."}))
    assert ada.post("/a/toy/key").ok
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ben.py").write_text(BUGGY)
    header = "Student,ID,SIS User ID,SIS Login ID,Section,A toy (1)\n"
    (tmp_path / "in.csv").write_text(f"{header}Points Possible,,,,,10\nAda,1,1,ada,A,\n")

    portal.run("grade", tmp_path / "class", "-a", "toy")
    assert "Does your loop reach the end?" in ben.get("/a/toy/attempts/1").text

    files = "--gradebook", tmp_path / "in.csv", "--to", tmp_path / "up"
    portal.run("export", "canvas", "-a", "toy", "--unreviewed", *files)
    exported = (csv.reader(each.read_text().splitlines()) for each in tmp_path.glob("up/*.csv"))
    assert [float(row[-1]) for row in itertools.chain(*exported) if row[0] == "Ada"] == [10]

    portal.run("forget", "ada")
    stored = b"".join(path.read_bytes() for path in portal.out.rglob("*") if path.is_file())
    for trace in b"Only Ada", b"Her own note", b"Abara":
        assert trace not in stored
    assert ada.get("/").status_code == Person(portal.url, ada.link).send(BUGGY).status_code == 401
    assert ben.graded(ben.submit(toy.RIGHT))["score"] == 9
