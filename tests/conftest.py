"""Fixtures that grade real work through the real sandbox."""

import errno
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from tests import toy

ROOT = Path(__file__).parents[1]
GRADERS_KEPT = 8  # Each has a fork server, and all the tests' servers would take gigabytes.


class Graded:
    """A result whose outcomes can be looked up by name."""

    def __init__(self, result):
        assert result.fault is None, result.fault
        self.result = result

    def __getitem__(self, name):
        return {outcome.name: outcome for outcome in self.result.outcomes}[name]


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """No test fills the user's cache, or depends on it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def grade():
    """`grade("knn", source or Work)`, on the bundled course or on `course=`."""
    graders = {}  # The one used last comes last.

    def grade(assignment, work, course=ROOT, **options):
        grader = graders.pop((course, assignment), None)
        grader = grader or Grader(load_assignment(find_course(course), assignment))
        graders[course, assignment] = grader
        if len(graders) > GRADERS_KEPT:
            graders.pop(next(iter(graders))).executor.close()
        if isinstance(work, str):
            work = work_from_source(f"{assignment}.py", textwrap.dedent(work))
        return Graded(grader.grade(work, **options))

    yield grade
    for grader in graders.values():
        grader.executor.close()


@pytest.fixture(scope="session")
def run_grader():
    """Run the command, from the repository unless `cwd` is given."""

    def run(*args, cwd=ROOT, **options):
        command = [sys.executable, "-m", "grader", *map(str, args)]
        options.setdefault("timeout", 300)
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="session")
def make_course(tmp_path_factory):
    """Write `{path: text}` into a new folder, with a config.yaml unless one is given."""

    def make(files):
        root = tmp_path_factory.mktemp("course")
        for name, text in {"config.yaml": "seed: 1\nlibraries: [numpy]\n", **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(textwrap.dedent(text))
        return root

    return make


@pytest.fixture(scope="session")
def make_hw(make_course):
    """Write a course whose one assignment is `hw`. A project's reference is `{path: text}`."""

    def make(reference, exercises, others=()):
        files = {"assignment.yaml": "title: H", "exercises.py": exercises}
        files = {f"assignments/hw/{name}": text for name, text in files.items()}
        if isinstance(reference, str):
            files["reference/hw.py"] = reference
        else:
            files |= {f"reference/hw/{path}": text for path, text in reference.items()}
        return make_course(files | dict(others))

    return make


@pytest.fixture(scope="session")
def without_landlock():
    """A `preexec_fn` after which the kernel seems to have no Landlock, as under gVisor."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in "landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self":
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), name)
    return rules.load


@pytest.fixture(scope="session")
def grade_toy(grade, make_course):
    """Grade work on the small course of `tests/toy.py`."""
    course = make_course(toy.FILES)
    return lambda work: grade("toy", work, course)
