import os
import resource
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Comment, Conflict, Subject
from tests.gradebook.invented import OUTLINE, grade_of, hand_in, result, submission

WRITER = """
import itertools, pathlib, sys
from grader.gradebook.book import Gradebook
from tests.gradebook.invented import OUTLINE, submission

with Gradebook(pathlib.Path(sys.argv[1]), create=True) as book:
    book.save_outline(OUTLINE)
    for batch in itertools.count():
        book.add(submission(f"s{batch}-{n}", f"{batch} {n}" * 500) for n in range(10))
        print(batch, flush=True)
"""


def start_writer(out, **options):
    command, root = [sys.executable, "-c", WRITER, out], Path(__file__).parents[2]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=root, **pipes, **options)


def assert_whole(out, batches):
    with Gradebook(out) as book:
        assert book.database.value("PRAGMA integrity_check") == "ok"
        assert len(book.attempts("hw")) in (10 * batches, 10 * batches + 10)


def codes(book, student):
    return [book.work(each.work).cells[0].source for each in book.attempts("hw")[student]]


def test_equal_work_is_stored_and_graded_once(book):
    first, second = book.add([submission("ada", "x = 1"), submission("bob", "x = 1")])

    assert first == second
    assert book.ungraded("hw") == [first]


def test_the_same_delivery_is_not_a_new_attempt(book):
    for _ in range(2):
        book.add([submission("ada", "v1", origin="a"), submission("ada", "v2", origin="b")])
        book.add(submission("bob", "v1", at=datetime(2027, 2, day)) for day in (1, 2))

    assert codes(book, "ada") == ["v1", "v2"]
    assert codes(book, "bob") == ["v1", "v1"]


def test_going_back_to_earlier_content_makes_it_the_latest(book):
    for code in "v1", "v2", "v1":
        book.add([submission("ada", code)])

    assert codes(book, "ada") == ["v1", "v2", "v1"]


def test_grading_the_old_download_again_does_not_undo_a_late_file(book):
    download = [submission("ada", "v1", origin="class/ada.py"), submission("bob", "v1")]
    book.add(download)
    book.add([submission("ada", "v2", origin="late/ada.py")])
    book.add(download)

    assert (codes(book, "ada"), codes(book, "bob")) == (["v1", "v2"], ["v1"])


def test_a_copy_without_a_time_does_not_shed_the_time(book):
    book.add([submission("ada", "v1", at=datetime(2027, 2, 3), origin="lms.zip")])
    book.add([submission("ada", "v1", origin="unzipped/ada.py")])

    assert grade_of(book, "ada").sender.submitted_at == datetime(2027, 2, 3)


def test_only_a_changed_fingerprint_sends_work_back_to_the_queue(book):
    work = hand_in(book, "ada")
    mean, why = OUTLINE.items

    book.save_outline(replace(OUTLINE, items=[replace(mean, points=50)]))
    assert book.ungraded("hw") == []
    book.save_outline(replace(OUTLINE, items=[replace(mean, fingerprint="m2"), why]))
    assert book.ungraded("hw") == [work]
    assert book.result("hw", work) == result()


def test_a_fault_is_tried_again(book):
    work = hand_in(book, "ada", fault="The reference raised.")

    assert book.ungraded("hw") == [work]


def test_an_unsandboxed_result_does_not_satisfy_a_sandboxed_run(book):
    work = hand_in(book, "ada", isolation="none")

    assert (book.ungraded("hw"), book.ungraded("hw", sandbox=False)) == ([work], [])


def test_an_edit_made_in_ignorance_of_another_is_refused(book):
    log, subject = book.edits("hw"), Subject("comment", "ada")
    first = log.add(subject, Comment("Good"), who="Tess", why="", seen=0)

    with pytest.raises(Conflict, match="Tess"):
        log.add(subject, Comment("Poor"), who="Tom", why="", seen=0)
    assert log.add(subject, Comment("Good"), who="Tess", why="", seen=0) == first
    assert log.history(subject) == [first]


def test_the_files_are_private(book):
    assert {path.stat().st_mode & 0o777 for path in book.out.iterdir()} == {0o600}


def test_a_newer_format_is_refused(book):
    book.database.run("PRAGMA user_version = 99")

    with pytest.raises(GraderError, match=r"format 99.*Upgrade"):
        Gradebook(book.out)


@pytest.mark.parametrize("is_sqlite", [True, False])
def test_a_foreign_file_is_refused_and_left_alone(tmp_path, is_sqlite):
    path = tmp_path / "gradebook.db"
    if is_sqlite:
        sqlite3.connect(path).executescript("CREATE TABLE grade (id)").connection.close()
    else:
        path.write_text("student,score\n" * 20)
    before = path.read_bytes()

    with pytest.raises(GraderError, match=r"gradebook\.db: It is not a gradebook"):
        Gradebook(tmp_path, create=True)
    assert path.read_bytes() == before


@pytest.mark.parametrize("batches", [1, 40])
def test_a_kill_loses_no_finished_batch_and_leaves_no_half_of_one(tmp_path, batches):
    writer = start_writer(tmp_path)
    for _ in range(batches):
        writer.stdout.readline()
    os.kill(writer.pid, signal.SIGKILL)
    finished = batches + len(writer.stdout.readlines())
    writer.communicate()

    assert_whole(tmp_path, finished)


def test_a_file_that_cannot_grow_stops_the_run_and_stays_whole(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    printed, errors = start_writer(tmp_path, preexec_fn=limit).communicate()

    assert "GraderError" in errors
    assert "The disk is full" in errors
    assert_whole(tmp_path, len(printed.split()))


def test_runs_that_start_together_keep_each_others_work(tmp_path):
    def run(name):
        with Gradebook(tmp_path, create=True) as book:
            book.save_outline(OUTLINE)
            for n in range(10):
                hand_in(book, f"{name}{n}")
                hand_in(book, f"shared{n}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, "abcd"))

    with Gradebook(tmp_path) as book:
        assert [len(each) for each in book.attempts("hw").values()] == [1] * 50
        assert book.ungraded("hw") == []
