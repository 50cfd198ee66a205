"""What the reference imports and uses is provided for, with no setting."""

from dataclasses import replace

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import Limits, find_course
from grader.course.fingerprint import fingerprints
from grader.course.loading.usage import Usage
from grader.execution.room import with_room

EXERCISES = '''
from grader import exercise
from reference import big

@exercise(big.total, points=1, cases=1)
def total(rng, size):
    """Add up."""
    return size
'''


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture
def course_with(make_course):
    return lambda reference: make_course(
        {
            "reference/big.py": reference,
            "assignments/big/assignment.yaml": "title: Big",
            "assignments/big/exercises.py": EXERCISES,
        }
    )


def test_a_student_may_use_more_memory_than_a_reference_that_needs_much(grade, course_with):
    source = "import numpy as np\ndef total(n):\n    return n * np.ones({} * 2**17).max()"

    graded = grade("big", source.format(560), course_with(source.format(200)))

    assert graded["total"].credit == 1


def test_the_first_measurement_sets_the_limits_for_every_later_run():
    first = with_room(Limits(), Usage(), Usage(seconds=2), "course")

    assert first == Limits(cpu_seconds=20) == with_room(Limits(), Usage(), Usage(3), "course")


def test_machines_that_measure_a_little_differently_agree_on_the_limits():
    limits = [with_room(Limits(), Usage(), Usage(each), f"machine {each}") for each in (1.1, 1.9)]

    assert limits == [Limits(cpu_seconds=20)] * 2


def test_plain_tests_get_room_over_the_references_time(grade, make_course):
    source = "import time\ndef wait():\n    end = time.process_time() + {}\n"
    source += "    while time.process_time() < end:\n        pass\n    return 1"
    suite = "import big, pytest\n@pytest.mark.points(1)\ndef test_it(): assert big.wait()"
    files = {"assignments/big/assignment.yaml": "title: Big", "assignments/big/test_big.py": suite}
    course = make_course(files | {"reference/big.py": source.format(0.7)})

    assert grade("big", source.format(5.1), course)["test_it"].credit == 1


def test_a_limit_that_the_course_has_set_stays():
    own = Limits(cpu_seconds=1, memory_mb=100)

    assert with_room(own, Usage(), Usage(2, 900), "course") == own


def test_a_library_of_the_references_is_readable_and_in_the_fingerprint(
    grade, course_with, tmp_path, monkeypatch
):
    (tmp_path / "doubling.py").write_text("def double(n):\n    return 2 * n")
    monkeypatch.syspath_prepend(tmp_path)
    source = "def total(n):\n    from doubling import double\n    return double(n)"
    course = course_with(source)
    assignment = load_assignment(find_course(course), "big")

    assert assignment.libraries == ("doubling",)
    assert grade("big", source, course)["total"].credit == 1
    assert fingerprints(assignment) != fingerprints(replace(assignment, libraries=()))
