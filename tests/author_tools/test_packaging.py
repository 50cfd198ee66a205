"""The wheel, installed outside the checkout."""

import json
import zipfile
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def course(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor")
    (folder / "README.md").write_text("Mine.")
    installed.shell("grader init .", cwd=folder)
    return folder


def test_a_new_course_has_its_own_seed_and_a_current_template(installed, course):
    seeds = [yaml.safe_load((each / "config.yaml").read_text())["seed"] for each in (course, ROOT)]

    assert seeds[0] != seeds[1]
    assert seeds[0] > 2**32
    assert "up to date" in installed.shell("grader release erm --check", cwd=course)
    assert "/results/" in (course / ".gitignore").read_text()
    assert any((course / "examples/submissions").iterdir())


def test_init_never_overwrites(run_grader, course):
    before = (course / "config.yaml").read_text()

    again = run_grader("init", course)

    assert again.returncode == 1
    assert "already holds config.yaml" in again.stderr
    assert (course / "config.yaml").read_text() == before
    assert (course / "README.md").read_text() == "Mine."


def test_a_submission_cannot_read_the_reference_in_site_packages(installed, course, tmp_path):
    bundled = installed.site / "grader/bundled/reference/erm.py"
    (tmp_path / "ada.py").write_text(bundled.read_text())
    (tmp_path / "eve.py").write_text(f"exec(open({str(bundled)!r}).read())")
    (tmp_path / "ivy.py").write_text("from grader.bundled.reference.erm import *")

    printed = installed.shell(f"grader grade {tmp_path} -a erm --json", cwd=course)

    scores = {each["student"]: each["score"] for each in json.loads(printed)["results"]}
    assert scores["ada"] > 50
    assert scores["eve"] == scores["ivy"] == 0


def test_the_package_is_typed(installed):
    assert (installed.site / "grader/py.typed").exists()


def test_an_editable_install_puts_no_copy_of_the_course_among_the_libraries(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["editable"])

    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("grader/")]
