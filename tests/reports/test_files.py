import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.reports.publish import publish
from tests.reports.invented import hand_in, page, words, wrong


def files(book):
    folder = book.out / "hw"
    found = (path for path in folder.rglob("*") if path.is_file())
    return {str(p.relative_to(folder)): (p.stat().st_ino, p.stat().st_mtime_ns) for p in found}


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_only_what_changed_is_written_again(book):
    hand_in(book, "ada")
    hand_in(book, "bob")
    publish(book, "hw")
    before = files(book)

    publish(book, "hw")
    assert files(book) == before

    hand_in(book, "bob", wrong("mean"))
    publish(book, "hw")
    changed = {name for name, stamp in files(book).items() if stamp != before[name]}
    assert changed == {"grades.csv", "index.html", "reports/bob.html", "staff/bob.html"}


def test_a_deleted_or_cut_off_page_comes_back(book):
    hand_in(book, "ada")
    publish(book, "hw")
    whole = page(book, "reports/ada"), page(book, "staff/ada")
    (book.out / "hw/reports/ada.html").write_text(whole[0][:500])
    (book.out / "hw/staff/ada.html").unlink()

    publish(book, "hw")

    assert (page(book, "reports/ada"), page(book, "staff/ada")) == whole


def test_orphans_and_litter_go_but_an_instructors_own_file_stays(book):
    hand_in(book, "ada")
    publish(book, "hw")
    ours = set(files(book))
    (book.out / "hw/reports/gone.html").write_text(page(book, "reports/ada"))
    (book.out / "hw/.partial").write_text("<!doctype ht")
    (book.out / "hw/reports/mine.html").write_text("My notes")

    publish(book, "hw")

    assert set(files(book)) == ours | {"reports/mine.html"}


def test_a_failed_write_leaves_whole_files_and_the_next_run_finishes(book):
    hand_in(book, "ada")
    publish(book, "hw")
    names, old = set(files(book)), page(book, "reports/ada")
    hand_in(book, "ada", wrong("mean"))

    with files_limited_to(2000), pytest.raises(GraderError, match="may be out of date"):
        publish(book, "hw")
    assert (set(files(book)), page(book, "reports/ada")) == (names, old)

    publish(book, "hw")
    assert "mean is off" in words(book, "reports/ada")


def test_writers_at_the_same_time_leave_each_student_their_own_page(book):
    def grade_and_publish(number):
        with Gradebook(book.out) as own:
            for student in range(number, 24, 4):
                hand_in(own, f"s{student}")
                publish(own, "hw")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(grade_and_publish, range(4)))

    assert all(words(book, f"reports/s{n}").startswith(f"s{n} ") for n in range(24))
    assert "24 of 24 students graded" in words(book, "index")
