import json
import os
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml

from grader.author_tools.gradescope.bundle import NOT_FOR_GRADING
from grader.runner.sandbox import libc
from tests import toy
from tests.lms.classes import collected

SETTINGS = """
lateness:
  deadline: 2026-03-02 12:00 UTC
  penalty: 10% per day
  extensions: {bo: 5 days}
  excused: [cy]
"""
GENERAL_DUE = "2026-03-09T00:00:00.000000-08:00"  # Later than ours, which is the one that counts.
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope runs the autograder as root")


@pytest.fixture(scope="module")
def bundle(make_course, run_grader):
    settings = toy.FILES["assignments/toy/assignment.yaml"] + SETTINGS
    extra = {"assignments/toy/assignment.yaml": settings, "results/grades.csv": "ada,10"}
    course = make_course(toy.FILES | extra)
    done = run_grader("bundle", "gradescope", "-a", "toy", cwd=course, check=True)
    assert "10 autograder points" in done.stdout
    return course / "autograder.zip"


@pytest.fixture
def root(bundle, tmp_path):
    """Gradescope's /autograder, with this Python in place of the one that setup.sh installs."""
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(tmp_path / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(tmp_path / "source/run_autograder", tmp_path)).chmod(mode)
    for package in *NOT_FOR_GRADING, "jwt":
        (tmp_path / f"source/lib/{package}.py").write_text("raise ImportError('not installed')")
    for folder in "submission", "results":
        (tmp_path / folder).mkdir()
    return tmp_path


@pytest.fixture
def submit(root, without_landlock):
    def run(files, email="ada@example.edu", prepare=without_landlock, due=GENERAL_DUE, mates=()):
        for name, text in files.items():
            (root / "submission" / name).write_text(text)
        about = {
            "created_at": "2026-03-02T13:07:45.120000-08:00",
            "users": [{"email": e, "assignment": {"due_date": due}} for e in (email, *mates)],
            "assignment": {"due_date": GENERAL_DUE},
        }
        (root / "submission_metadata.json").write_text(json.dumps(about))
        env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
        done = subprocess.run(
            ["./run_autograder"],
            cwd=root,
            env=env,
            preexec_fn=prepare,
            capture_output=True,
            text=True,
        )
        done.results = json.loads((root / "results/results.json").read_text())
        done.tests = {test["name"].partition(":")[0]: test for test in done.results["tests"]}
        return done

    return run


def has_no_score(done):
    return not any("score" in each for each in [done.results, *done.results["tests"]])


def test_the_bundle_carries_the_grader_and_the_assignment_but_no_grades(bundle):
    with zipfile.ZipFile(bundle) as archive:
        names, requirements = archive.namelist(), archive.read("requirements.txt").decode().split()

    assert {"setup.sh", "lib/grader/judge/judge.py", "course/reference/toy.py"} <= set(names)
    assert not [name for name in names if name.startswith("course/results") or ".pyc" in name]
    pinned = {line.partition("==")[0] for line in requirements}
    assert {"numpy", "scikit-learn", "pyseccomp"} <= pinned
    assert pinned.isdisjoint({"grader", "flask"})


@as_root
def test_feedback_is_shown_but_nothing_tells_how_a_typed_in_answer_did(submit):
    code = toy.RIGHT.replace("sum(values)", "sum(values[:-1])") + "\nraise Exception('<b>hi</b>')"

    done = submit({"toy.py": code})

    assert done.returncode == 0, done.stdout + done.stderr
    assert "Does your loop reach the end?" in done.tests["total"]["output"]
    assert [done.tests[name]["score"] for name in toy.NAMES] == [0, 3, 1, 1, 1]
    assert done.tests["Late penalty"]["score"] == -0.6
    hidden = {name for name, test in done.tests.items() if test["visibility"] == "after_due_date"}
    assert hidden == {"DATA_MEAN", "Late penalty"}
    assert "score" not in done.results
    assert "your code earns 5 of 9 points" in done.results["output"]
    assert "<b>hi</b>" in done.results["output"]
    assert done.results["output_format"] == done.results["test_output_format"] == "text"


@as_root
def test_an_extension_that_was_given_in_gradescope_counts_there_and_in_its_export(submit, tmp_path):
    done = submit({"toy.py": toy.RIGHT}, due="2026-03-04T00:00:00.000000-08:00")

    assert done.tests["twice"]["score"] == 1
    assert "Late penalty" not in done.tests
    entry = {":submitters": [{":email": "ada@example.edu"}], ":results": done.results}
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as export:
        export.writestr("submission_metadata.yml", yaml.safe_dump({"submission_1": entry}))
        export.writestr("submission_1/hw1.py", toy.RIGHT)
    [exported] = collected(tmp_path / "export.zip")
    assert exported.sender.extended_to == datetime(2026, 3, 4, 8, tzinfo=UTC)


@as_root
def test_one_members_excusal_does_not_spare_the_group_its_penalty(submit):
    assert "Late penalty" in submit({"toy.py": toy.RIGHT}, mates=["cy@example.edu"]).tests


@as_root
def test_without_landlock_a_submission_reaches_neither_source_nor_results(submit, root):
    attempts = f"""
import os, socket
def attempt(action):
    try:
        action()
    except OSError:
        return "refused"
    return "allowed"
def total(values):
    raise ValueError([os.getuid() != 0, *map(attempt, [
        lambda: open("{root}/source/course/reference/toy.py").read(),
        lambda: os.listdir("{root}/source"),
        lambda: open("{root}/submission_metadata.json").read(),
        lambda: open("{root}/results/forged.json", "w"),
        lambda: open("/proc/1/environ").read(),
        lambda: socket.socket(socket.AF_INET),
        lambda: open("scratch.txt", "w"),
    ])])
"""
    done = submit({"toy.py": attempts + toy.APPLY}, email="bo@example.edu")

    assert str([True, *["refused"] * 6, "allowed"]) in done.tests["total"]["output"]
    assert [path.name for path in (root / "results").iterdir()] == ["results.json"]
    assert done.tests["twice"]["score"] == 1
    assert "Late penalty" not in done.tests  # Bo has an extension.


@as_root
def test_without_mounts_a_run_uses_the_root_that_setup_built(submit, root, without_landlock):
    def without_mounts_either():
        without_landlock()
        libc.call("prctl", 24, 21, 0, 0, 0)  # Drop CAP_SYS_ADMIN, as Docker does.

    last_step = (root / "source/setup.sh").read_text().splitlines()[-1]
    subprocess.check_call(
        last_step.replace("python/bin/python", sys.executable), shell=True, cwd=root
    )
    (root / "private-root/built-by-setup").touch()
    assert not list((root / "private-root").rglob("toy.py"))

    done = submit({"toy.py": "open('/built-by-setup')" + toy.RIGHT}, prepare=without_mounts_either)

    assert "your code earns 9 of 9 points" in done.results["output"]
    assert "built-by-setup" not in json.dumps(done.results)
    assert not list((root / "private-root").glob("grader-*"))


def test_unreadable_work_gets_its_cause_and_no_score(submit):
    done = submit({"toy.pdf": "%PDF-1.7"}, prepare=None)

    assert has_no_score(done)
    assert "PDF" in done.results["output"]


def test_an_error_in_the_course_is_no_zero_and_shows_the_student_nothing_of_it(submit, root):
    (root / "source/course/reference/toy.py").write_text("raise ValueError('the secret line')")

    done = submit({"toy.py": toy.RIGHT})

    assert (done.returncode, has_no_score(done)) == (1, True)
    assert "secret" in done.stdout
    assert "secret" not in json.dumps(done.results)
    assert done.results["stdout_visibility"] == "hidden"


def test_with_no_way_to_isolate_it_refuses(submit, without_landlock):
    import pyseccomp as seccomp

    no_chroot = seccomp.SyscallFilter(seccomp.ALLOW)
    no_chroot.add_rule(seccomp.ERRNO(1), "chroot")

    done = submit({"toy.py": toy.RIGHT}, prepare=lambda: (without_landlock(), no_chroot.load()))

    assert (done.returncode, has_no_score(done)) == (1, True)
    assert "our fault" in done.results["output"]
