"""The user's cache saves time, and changes nothing else."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader import cache
from grader.course import fingerprint
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.file_digests import file_digest
from grader.errors import GraderError
from grader.execution.forkserver import ForkServer
from grader.intake.work import work_from_source
from grader.pipeline.proof import Proof
from grader.pipeline.stages import Grader
from tests import toy
from tests.waiting import until


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def fingerprints_of(course):
    return fingerprint.fingerprints(load_assignment(find_course(course), "toy"))


def test_only_its_user_can_read_the_cache():
    cache.remember("key", b"secret")

    assert cache.recall("key") == b"secret"
    for path in cache.cache_folder(), *cache.cache_folder().iterdir():
        assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-1] + b"?"])
def test_a_damaged_entry_is_worked_out_again(damage):
    cache.remember("key", b"right")
    (entry,) = cache.cache_folder().iterdir()
    entry.write_bytes(damage(entry.read_bytes()))

    assert cache.remembered("key", lambda: b"again") == b"again"
    assert cache.recall("key") == b"again"


def test_another_users_entry_is_ignored(monkeypatch):
    cache.remember("key", b"theirs")
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)

    assert cache.recall("key") is None


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")

    assert cache.remembered("key", lambda: b"right") == b"right"


def test_writers_at_the_same_time_leave_a_whole_entry():
    def write_and_read(number):
        cache.remember("key", bytes([number]) * 100_000)
        return len(set(cache.recall("key")))

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write_and_read, range(40))) == {1}


def test_the_cache_does_not_grow_for_ever(monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ENTRIES", 10)
    for number in range(50):
        cache.remember(str(number), b"small")
    cache.remember("large", bytes(cache.LARGEST_ENTRY + 1))

    assert len(list(cache.cache_folder().iterdir())) <= 10
    assert cache.recall("large") is None


def test_fingerprints_from_the_cache_equal_fresh_ones(make_course, monkeypatch):
    course = make_course(toy.FILES)
    fresh = fingerprints_of(course)
    monkeypatch.delattr(fingerprint, "_split")

    assert fingerprints_of(course) == fresh


def test_a_large_file_is_read_again_only_once_it_has_changed(classroom, monkeypatch):
    file = classroom.root / "assignments/toy/data/large.txt"

    def write(letter):
        file.write_text(letter * 2**21)
        os.utime(file, (1e9, 1e9))

    write("a")
    classroom.submit("ada", toy.RIGHT)
    classroom.grade()
    with monkeypatch.context() as patch:
        patch.delattr("hashlib.file_digest")

        assert file_digest(file) == hashlib.sha256(file.read_bytes()).hexdigest()

    write("b")

    assert file_digest(file) == hashlib.sha256(file.read_bytes()).hexdigest()


def grader_of(course, **options):
    return Grader(load_assignment(find_course(course), "toy"), reference_first=True, **options)


def test_a_grade_is_the_same_once_the_reference_is_known_to_pass(make_course, monkeypatch):
    course = make_course(toy.FILES)
    work = work_from_source("toy.py", toy.RIGHT.replace("sum(values)", "sum(values[:-1])"))
    with grader_of(course) as grader:
        grader.check()
        fresh = grader.grade(work)
    monkeypatch.delattr("grader.pipeline.stages.expect_full_marks")
    with grader_of(course) as grader:
        grader.check()

        assert grader.grade(work) == fresh


def test_the_reference_is_graded_again_after_a_change_to_a_file_that_the_course_read(make_course):
    reading = "open(__file__.replace('course/assignments/toy/exercises.py', 'outside')).close()\n"
    files = {f"course/{name}": text for name, text in toy.FILES.items()}
    files["course/assignments/toy/exercises.py"] += reading
    top = make_course(files | {"outside": "1"})

    def proof():
        return Proof(load_assignment(find_course(top / "course"), "toy"), sandbox=True)

    proof().keep()
    assert proof().holds
    (top / "outside").write_text("22")
    assert not proof().holds


def test_a_reference_that_passed_only_without_the_sandbox_is_refused_each_time(make_course):
    reading = "open('../assignment.yaml').close()\n    return f(f(x))"
    course = make_course(toy.FILES)
    file = course / "reference/toy.py"
    file.write_text(file.read_text().replace("return f(f(x))", reading))
    file.write_text(file.read_text().replace("../", f"{course}/assignments/toy/"))
    with grader_of(course, sandbox=False) as grader:
        grader.check()

    for _ in range(2):
        with grader_of(course) as grader, pytest.raises(GraderError, match="does not pass twice"):
            grader.check()


def test_a_server_that_is_closed_while_it_imports_leaves_nothing(
    make_course, monkeypatch, tmp_path
):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    server = ForkServer(find_course(make_course({})), [], sandbox=True, preload=["pandas"])
    try:
        until(lambda: any(path.is_dir() for path in temporary.glob("*/*")))
    finally:
        server.close()

    assert not list(temporary.iterdir())


def test_a_runner_cannot_read_the_cache(make_course):
    cache.remember("key", b"secret")
    (entry,) = cache.cache_folder().iterdir()
    peeking = toy.RIGHT.replace("return f(f(x))", f"open({str(entry)!r}, 'rb')\n    return f(f(x))")
    course, work = make_course(toy.FILES), work_from_source("toy.py", peeking)
    credit = {}
    for sandbox in True, False:
        with grader_of(course, sandbox=sandbox) as grader:
            credit[sandbox] = {each.name: each.credit for each in grader.grade(work).outcomes}

    assert (credit[True]["twice"], credit[False]["twice"]) == (0, 1)
